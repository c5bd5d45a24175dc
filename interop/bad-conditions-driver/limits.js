// Goes past the limits that the manual states. Each must be named, soon, and in a small heap.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { Scratch, mock } from "./scratch.js";

const MiB = 1 << 20;
const soon = { timeout: 30_000 };
const nested = depth => "[".repeat(depth) + "]".repeat(depth);

function assertNames(output, pattern) {
  const shown = output.slice(0, 600);
  assert.ok(!/OutOfMemory|out of memory|StackOverflow|"internal"/i.test(output), shown);
  assert.ok(pattern.test(output), `${pattern} is not in: ${shown}`);
  assert.ok(output.length < 150_000, `${output.length} characters came back`);
}

test("settings", async t => {
  const aliases = Array.from({ length: 9 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(5).fill(`*a${n}`)}]\n`);
  for (const [limit, name, content, pattern] of [
    ["size", "s.json", () => " ".repeat(33 * MiB), /32 MiB/],
    ["depth", "s.json", () => `{"a": ${nested(100_000)}}`, /200/],
    ["YAML depth", "s.yaml", () => `a: ${nested(100_000)}`, /200/],
    ["YAML size", "s.yaml", () => "a:\n" + "- item\n".repeat(500_000), /3.?(million|145.?728|000.?000)/],
    ["YAML values", "s.yaml", () => "a0: &a0 [x]\n" + aliases.join(""), /million|1.?000.?000/],
    ["a rule's length", "s.json", () => JSON.stringify({ permissions: { deny: [`Bash(${"x".repeat(MiB)})`] } }), /20.?000/],
  ]) {
    await t.test(limit, soon, async t => {
      const scratch = new Scratch(t);
      scratch.write(name, content());
      const { code, all } = await scratch.run("tools", "--settings", name);
      assertNames(all, pattern);
      assert.equal(code, 4);
    });
  }
});

test("whole commands", async t => {
  const call = (...args) => ["run", "--yes", "--tool", ...args];
  const resource = "../home/.toolhost/resources/r.yaml";
  const many = (scratch, count, name) => Array.from({ length: count }, (_, n) => scratch.write(name(n), ""));
  for (const [limit, prepare, args, pattern] of [
    ["extension files", s => many(s, 10_001, n => `.toolhost/prompts/${n}`), ["tools"], /10.?000/],
    ["sandbox mounts", s => (many(s, 1500, n => `${n}.pem`), s.settings({ sandbox: true })), call("Bash", "command=true", "--deny", "Read(*.pem)"), /1.?400/],
    ["a hook's output", s => s.settings({ hooks: { PreToolUse: [{ hooks: [{ command: "yes" }] }] } }), call("Glob", "pattern=*"), /16 MiB/],
    ["a script to judge", s => s.write("long", "true; ".repeat(100_000)), ["run", "--allow", "Bash", "--tool", "Bash", "command@=long"], /10.?000 characters/],
    ["an argument from a file", s => s.write("big", "x".repeat(65 * MiB)), call("Write", "file_path=a", "content@=big"), /64 MiB/],
    ["a resource", s => (s.write("big", "x".repeat(17 * MiB)), s.write(resource, "uri: a://b\nfile: big")), ["resources", "read", "a://b"], /16 MiB/],
    ["the depth of --input", s => s.write("in.json", `{"a": ${nested(100_000)}}`), call("Read", "--input", "@in.json"), /200/],
    ["a server's pages", s => s.settings({ mcpServers: { s: mock("endless", "1") } }), ["tools"], /1.?000 pages/],
    ["a server's items", s => s.settings({ mcpServers: { s: mock("endless", "5000") } }), ["tools"], /200.?000/],
  ]) {
    await t.test(limit, soon, async t => {
      const scratch = new Scratch(t);
      prepare(scratch);
      assertNames((await scratch.run(...args)).all, pattern);
    });
  }
});

test("calls in one session, which lives on", async t => {
  const scratch = new Scratch(t);
  scratch.settings({ mcpServers: { mock: mock() } });
  const file = (name, start, size) => {
    scratch.write(name, start);
    if (size) fs.truncateSync(scratch.path(name), size);
    return name;
  };
  const web = http.createServer((request, response) => {
    if (request.url === "/loop") return response.writeHead(302, { location: "/loop" }).end();
    const [type, body] = request.url === "/tags" ? ["html", "<b>x</b>".repeat(1_000_000)] : ["plain", Buffer.alloc(300 * MiB, "x")];
    response.writeHead(200, { "content-type": `text/${type}`, "content-encoding": "gzip" }).end(gzipSync(body, { level: 1 }));
  });
  await once(web.listen(0, "127.0.0.1"), "listening");
  t.after(() => web.close().closeAllConnections());
  const url = path => ({ url: `http://127.0.0.1:${web.address().port}${path}` });
  const text = "text\n".repeat(10_000);
  const edit = { old_string: "a", new_string: "b" };
  const query = sql => ({ database: file("a.db", ""), query: sql });
  const cells = () => `{"nbformat":4,"nbformat_minor":4,"metadata":{},"cells":[${Array(500_001).fill('{"cell_type":"raw","metadata":{},"source":""}')}]}`;

  const child = scratch.batch();
  for (const [limit, tool, input, pattern] of [
    ["a line of a batch", "Write", () => ({ file_path: "a", content: "x".repeat(33 * MiB) }), /32 MiB/],
    ["an image", "Read", () => ({ file_path: file("a.png", Buffer.from("89504e470d0a1a0a", "hex"), 21 * MiB) }), /20 MiB/],
    ["a file to edit", "Edit", () => ({ file_path: file("big", text, 65 * MiB), ...edit }), /64 MiB/],
    ["a UTF-16 file to edit", "Edit", () => ({ file_path: file("wide", Buffer.from("\ufeff" + text, "utf16le"), 17 * MiB), ...edit }), /16 MiB/],
    ["edits in a call", "Edit", () => ({ file_path: file("small", "a"), edits: Array(1001).fill(edit) }), /1.?000/],
    ["a notebook's size", "NotebookEdit", () => ({ notebook_path: file("big.ipynb", text, 65 * MiB), cell_index: 0, new_source: "" }), /64 MiB/],
    ["a notebook's cells", "NotebookEdit", () => ({ notebook_path: file("a.ipynb", cells()), cell_index: 0, new_source: "x" }), /500.?000/],
    ["a pattern's parts", "Grep", () => ({ pattern: "((a{1000}){1000}){1000}", path: "small" }), /100.?000/],
    ["a glob's braces", "Glob", () => ({ pattern: "{a,b}".repeat(40) }), /2.?000/],
    ["a path", "Read", () => ({ file_path: "a/".repeat(MiB) }), /4.?096/],
    ["lines of context", "Grep", () => ({ pattern: "a", path: "small", context: 2001 }), /2.?000/],
    ["a multiline search", "Grep", () => ({ pattern: "a.b", multiline: true, path: file("lines", text.repeat(700)) }), /30 MiB/],
    ["a command's time", "Bash", () => ({ command: "true", timeout: 86_400_001 }), /86.?400.?000|24 hours/],
    ["redirects", "WebFetch", () => url("/loop"), /10 (redirects|times)/],
    // The text is 10 MiB after a note of 66 characters.
    ["a page's size", "WebFetch", () => url("/large"), new RegExp(`Truncated: the page is too large.* of ${10 * MiB + 66}\\.`)],
    ["a page's tags", "WebFetch", () => url("/tags"), /Truncated/],
    ["a query's length", "DatabaseQuery", () => query("SELECT 1" + " ".repeat(2_000_000)), /1.?000.?000/],
    ["a value", "DatabaseQuery", () => query("SELECT zeroblob(500000000)"), /16 MiB/],
    ["a row", "DatabaseQuery", () => query(`SELECT ${Array(20).fill("zeroblob(15000000)")}`), /32 MiB/],
    ["a server's message", "mcp__mock__act", () => ({ act: "large", n: 97 * MiB }), /96 MiB/],
    ["a server's nesting", "mcp__mock__act", () => ({ act: "deep", n: 100_000 }), /200/],
  ]) {
    await t.test(limit, soon, async () => assertNames(JSON.stringify(await child.ask(tool, input())), pattern));
  }
  await t.test("background tasks", soon, async () => {
    const start = () => child.ask("Bash", { command: "exec sleep 120", run_in_background: true });
    for (let n = 0; n < 100; n++) assert.ok((await start()).ok);
    assert.match((await start()).error.message, /100/);
  });
  assert.ok((await child.ask("mcp__mock__act", { act: "answer", n: 1 })).ok);
  child.stdin.end();
  await child.code;
});

test("a spill file", async t => {
  const { all } = await new Scratch(t).run("run", "--yes", "--tool", "Bash", "command=yes | head -c 1100M");
  assertNames(all, /cut after 1073741824 of/);
});

test("rows that are not spilled", soon, async t => {
  const scratch = new Scratch(t);
  scratch.write("a.db", "");
  const rows = "query=WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n LIMIT 400000";
  const { out } = await scratch.run("run", "--no-spill", "--output", "json", "--tool", "DatabaseQuery", "database=a.db", rows);
  const { count, truncated } = JSON.parse(out).structured;
  assert.deepEqual({ count, truncated }, { count: 400_000, truncated: true });
});

test("a client's message to serve", soon, async t => {
  const child = await new Scratch(t).serve();
  assertNames(JSON.stringify(await child.ask("Write", { file_path: "a", content: "x".repeat(97 * MiB) })), /96 MiB/);
  assert.ok((await child.ask("Glob", { pattern: "*" })).result);
});

test("a client's batch, and the resources that it listens to", soon, async t => {
  const child = await new Scratch(t).serve();
  child.send(Array.from({ length: 10_001 }, (_, id) => ({ jsonrpc: "2.0", id, method: "ping" })));
  assertNames(JSON.stringify(await child.next()), /10.?000 messages/);
  const _meta = { "io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {} };
  const resourceSubscriptions = Array.from({ length: 10_001 }, (_, n) => `a://${n}`);
  child.send({ jsonrpc: "2.0", id: 1, method: "subscriptions/listen", params: { _meta, notifications: { resourceSubscriptions } } });
  assertNames(JSON.stringify(await child.next()), /10.?000/);
});

test("requests waiting in serve", soon, async t => {
  const scratch = new Scratch(t);
  scratch.settings({ mcpServers: { mock: mock() } });
  const child = await scratch.serve();
  for (let n = 0; n < 10_300; n++) child.call("mcp__mock__act", { act: "stall", n }, n);
  assertNames(JSON.stringify(await child.next()), /10.?000|too many/i);
  child.kill("SIGTERM");
  while (await child.next());
});
