// See bench/soak. Every call carries a mark of its own, which its reply and no other must hold.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { referenceServer, scratch } from "../interop/scratch.js";
import { serveHttp } from "../interop/serving.js";

const [calls = 100_000, seconds = 600] = process.argv.slice(2).map(Number);
const CALLERS = 64;
const ROUNDS = 10;
const REPLY_LIMIT_MS = 60_000;
const ALLOWED_HEAP_GROWTH_MB = 1;
const ALLOWED_RESIDENT_GROWTH = 1.25;

const place = scratch(
  { after: (cleanUp) => process.on("exit", cleanUp) },
  { mcpServers: { everything: referenceServer("everything") }, permissions: { allow: ["mcp__everything", "Edit(out/**)", "Bash(echo *)"] } },
);
const server = await serveHttp(place);
const agent = new http.Agent({ keepAlive: true });
const problems = { lost: 0, wrong: 0 };

function post(headers, message) {
  return new Promise((resolve, reject) => {
    const all = { ...server.headers, ...headers, "Content-Type": "application/json", Accept: "application/json, text/event-stream" };
    const options = { method: "POST", agent, headers: all, signal: AbortSignal.timeout(REPLY_LIMIT_MS) };
    const read = async (response) => {
      const body = await text(response);
      const isStream = response.headers["content-type"] === "text/event-stream";
      const messages = isStream ? [...body.matchAll(/^data: (.*)$/gm)].map((event) => event[1]) : [body];
      return { session: response.headers["mcp-session-id"], reply: JSON.parse(messages.at(-1)) };
    };
    http
      .request(server.url, options, (response) => resolve(read(response)))
      .on("error", reject)
      .end(JSON.stringify({ jsonrpc: "2.0", ...message }));
  });
}

/** Even callers are legacy and odd ones modern. All count ids from 1, so that a mix-up would show. */
async function connect(number) {
  const clientInfo = { name: `caller ${number}`, version: "1" };
  let id = 0;
  if (number % 2 === 0) {
    const params = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo };
    const { session } = await post({}, { id, method: "initialize", params });
    return async (params) => [++id, await post({ "Mcp-Session-Id": session }, { id, method: "tools/call", params })];
  }
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
    "io.modelcontextprotocol/clientInfo": clientInfo,
  };
  return async (params) => {
    const headers = { "MCP-Protocol-Version": "2026-07-28", "Mcp-Method": "tools/call", "Mcp-Name": params.name };
    return [++id, await post(headers, { id, method: "tools/call", params: { ...params, _meta } })];
  };
}

/** A tool, its input, what the reply must hold, and whether it is an error. */
function nextCall(caller, serial) {
  const mark = `mark-${caller.number}-${serial}.`;
  const file_path = `out/${caller.number}.txt`;
  const pick = (serial * 37) % 100;
  if (!caller.written || pick < 8) {
    caller.written = mark;
    return ["Write", { file_path, content: mark }, file_path];
  }
  if (pick < 40) return ["Read", { file_path }, caller.written];
  if (pick < 75) return ["mcp__everything__echo", { message: mark }, mark];
  if (pick < 85) return ["Grep", { pattern: "mark", path: file_path, output_mode: "content" }, caller.written];
  if (pick < 92) return ["TodoWrite", { todos: [{ content: mark, status: "pending" }] }, mark];
  if (pick < 94) return ["Bash", { command: `echo ${mark}` }, mark];
  if (pick < 97) return ["Read", { file_path: mark }, mark, true];
  return ["Write", { file_path: mark, content: "" }, mark, true];
}

async function makeCall(caller, serial) {
  const [name, input, expected, isError = false] = nextCall(caller, serial);
  const report = (kind, detail) => problems[kind]++ < 5 && console.error(kind, name, JSON.stringify(input), detail);
  try {
    const [id, { reply }] = await caller.send({ name, arguments: input });
    const result = JSON.stringify(reply.result ?? {});
    if (reply.id !== id || !result.includes(expected) || !!reply.result.isError !== isError) report("wrong", JSON.stringify(reply));
  } catch (error) {
    report("lost", error.message);
  }
}

/** In MB. Taking the histogram collects garbage first, so its total is what is still in use. */
async function memory() {
  const run = async (...command) => (await promisify(execFile)(command[0], command.slice(1), { maxBuffer: 1 << 26 })).stdout;
  const resident = Number(await run("ps", "-o", "rss=", "-p", `${server.pid}`)) / 1024;
  const histogram = await run("jcmd", `${server.pid}`, "GC.class_histogram");
  return { resident, heap: Number(/Total\s+\d+\s+(\d+)/.exec(histogram)[1]) / 2 ** 20 };
}

try {
  fs.mkdirSync(path.join(place.project, "out"));
  const callers = await Promise.all(Array.from({ length: CALLERS }, async (_, number) => ({ number, send: await connect(number) })));
  const deadline = Date.now() + seconds * 1000;
  const samples = [];
  let made = 0;
  let busyMs = 0;
  for (let round = 1; round <= ROUNDS && Date.now() < deadline; round++) {
    const began = Date.now();
    await Promise.all(
      callers.map(async (caller) => {
        while (made < (calls * round) / ROUNDS && Date.now() < deadline) await makeCall(caller, made++);
      }),
    );
    busyMs += Date.now() - began;
    const sample = await memory();
    samples.push(sample);
    console.log(`${made} calls: live heap ${sample.heap.toFixed(1)} MB, resident ${sample.resident.toFixed(0)} MB`);
  }
  console.log(`${made} calls by ${CALLERS} callers in ${(busyMs / 1000).toFixed(1)} s: ${problems.lost} lost, ${problems.wrong} crossed or wrong`);
  assert.deepEqual(problems, { lost: 0, wrong: 0 });
  assert.equal(made, calls, "The time ran out.");
  // The first rounds load classes and compile code.
  const [warm, last] = [samples[2], samples.at(-1)];
  assert.ok(last.heap - warm.heap < ALLOWED_HEAP_GROWTH_MB, "The live heap grew.");
  assert.ok(last.resident / warm.resident < ALLOWED_RESIDENT_GROWTH, "The resident size grew.");
} finally {
  agent.destroy();
  await server.stop();
}
