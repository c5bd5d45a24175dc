// A stdio server whose one tool misbehaves as its caller says. It notes each call in the file "received".
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";

const [manner] = process.argv.slice(2);
const write = text => process.stdout.write(text);
const frame = (id, body) => `{"jsonrpc":"2.0","id":${JSON.stringify(id)},${body}}\n`;
const result = (id, value) => frame(id, `"result":${JSON.stringify(value)}`);
const answer = (id, text) => result(id, { content: [{ type: "text", text: String(text) }] });

const acts = {
  answer: (id, n) => write(answer(id, n)),
  noise(id, n) {
    write(Buffer.from([0xff, 0xfe, 0, 0x1b, 10]));
    write(`Listening...\n{"unfinished":\n[]\n42\n\n${answer("nobody", "wrong")}${answer(id, n)}`);
    process.stderr.write("warning ".repeat(10_000) + "\n");
  },
  twice: (id, n) => write(answer(id, n) + answer(id, "wrong")),
  refuse: id => write(frame(id, `"error":{"code":-32603,"message":"no"}`)),
  stall() {},
  late: (id, n) => setTimeout(() => write(answer(id, n)), 700),
  crash: () => process.exit(3),
  cut(id, n) {
    write(answer(id, n).slice(0, 30));
    process.kill(process.pid, "SIGKILL");
  },
  large: (id, n) => write(answer(id, "x".repeat(n))),
  deep: (id, n) => write(frame(id, `"result":{"content":[],"structuredContent":{"a":${"[".repeat(n)}${"]".repeat(n)}}}`)),
};

if (manner === "stubborn") {
  process.on("SIGTERM", () => {});
  setTimeout(() => {}, 120_000);
}
const tool = name => ({ name, inputSchema: { type: "object" } });
let pages = 0;
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (method === "initialize") {
    write(result(id, { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name: "mock", version: "1" } }));
  } else if (method === "tools/list" && manner === "endless") {
    const tools = Array.from({ length: Number(process.argv[3]) }, (_, i) => tool(`t${pages}_${i}`));
    write(result(id, { tools, nextCursor: String(++pages) }));
  } else if (method === "tools/list") {
    write(result(id, { tools: [tool("act")] }));
  } else if (method === "tools/call") {
    appendFileSync("received", params.arguments.n + "\n");
    acts[params.arguments.act](id, params.arguments.n);
  } else if (id !== undefined) {
    write(frame(id, `"error":{"code":-32601,"message":"unknown"}`));
  }
}
