// The resources that the conformance suite reads, from an upstream server so that they are relayed.
import { McpServer, ResourceTemplate } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

serveStdio(() => {
  const server = new McpServer({ name: "fixture", version: "1" }, { capabilities: { resources: { subscribe: true } } });
  const add = (name, where, mimeType, content) =>
    server.registerResource(name, where, { description: "Part of the conformance fixture.", mimeType }, (uri, values) => ({
      contents: [{ uri: uri.href, mimeType, ...content(values) }],
    }));
  add("text", "test://static-text", "text/plain", () => ({ text: "Some text." }));
  add("binary", "test://static-binary", "image/png", () => ({ blob: "iVBORw0KGgo=" }));
  add("watched", "test://watched-resource", "text/plain", () => ({ text: "Watched." }));
  add("template", new ResourceTemplate("test://template/{id}/data", { list: undefined }), "application/json", ({ id }) => ({
    text: JSON.stringify({ id }),
  }));
  return server;
});
