import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { Scratch, mock, until } from "./scratch.js";

const hooks = { PreToolUse: [{ matcher: "Bash", hooks: [{ command: "sleep 120 >/dev/null 2>&1 &" }] }] };
const stubborn = "trap '' TERM HUP; setsid sleep 120 & echo >started; sleep 120";
const started = scratch => until("the command starts", () => fs.existsSync(scratch.path("started")));

async function assertNothingLeft(scratch, child, expectedFiles) {
  await child.code;
  await until("every process has ended", () => scratch.processes().length === 0);
  assert.deepEqual(scratch.files(scratch.tmp), []);
  assert.deepEqual(fs.readdirSync(scratch.project).sort(), expectedFiles);
  assert.deepEqual(scratch.files(scratch.home).filter(name => name.endsWith(".tmp")), []);
}

for (const frontEnd of ["batch", "serve"]) {
  for (const ending of ["exit", "SIGTERM", "SIGHUP"]) {
    test(`${frontEnd} leaves nothing after ${ending}`, async t => {
      const scratch = new Scratch(t);
      scratch.settings({ hooks, mcpServers: { mock: mock("stubborn") } });
      const child = await scratch[frontEnd]();
      await child.ask("mcp__mock__act", { act: "answer", n: 0 });
      await child.ask("Bash", { command: "yes | head -c 2000000; sleep 120", run_in_background: true });
      if (ending === "exit") await child.ask("Bash", { command: stubborn, run_in_background: true });
      else child.call("Bash", { command: stubborn });
      await started(scratch);
      assert.ok(scratch.processes().length >= 6);
      if (ending === "exit") child.stdin.end();
      else child.kill(ending);
      await assertNothingLeft(scratch, child, ["received", "started"]);
    });
  }
}

for (const signal of ["SIGTERM", "SIGHUP"]) {
  for (const enabled of [false, true]) {
    test(`run leaves nothing after ${signal}${enabled ? ", in the sandbox" : ""}`, async t => {
      const scratch = new Scratch(t);
      scratch.settings({ hooks, sandbox: { enabled } });
      const child = scratch.start("run", "--yes", "--tool", "Bash", `command=${stubborn}`);
      await started(scratch);
      child.kill(signal);
      await assertNothingLeft(scratch, child, ["started"]);
    });
  }
}

test("descriptors do not pile up in a long session", async t => {
  const scratch = new Scratch(t);
  scratch.settings({ hooks: { PostToolUse: [{ matcher: "Write", hooks: [{ command: "true" }] }] }, mcpServers: { mock: mock() } });
  scratch.write("empty.db", "");
  const child = scratch.batch();
  async function round(n) {
    await child.ask("Write", { file_path: "a.txt", content: `text ${n}` });
    await child.ask("Read", { file_path: "a.txt" });
    await child.ask("Read", { file_path: "missing" });
    await child.ask("Grep", { pattern: "text" });
    await child.ask("Bash", { command: "seq 20000" });
    await child.ask("Bash", { command: "sleep 60", timeout: 10 });
    await child.ask("DatabaseQuery", { database: "empty.db", query: n % 2 ? "SELECT 1" : "SELECT nothing" });
    await child.ask("mcp__mock__act", { act: "crash", n });
    assert.ok((await child.ask("mcp__mock__act", { act: "answer", n })).ok);
  }
  const descriptors = () => fs.readdirSync(`/proc/${child.pid}/fd`).length;
  await round(0);
  const warm = descriptors();
  for (let n = 1; n <= 12; n++) await round(n);
  await until(`about ${warm} descriptors are open`, () => descriptors() <= warm + 3);
  child.stdin.end();
  await child.code;
});
