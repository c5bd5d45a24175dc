// Runs in a mount namespace of its own.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { Scratch, mock } from "./scratch.js";

function mount(scratch, folder, options) {
  execFileSync("mount", ["-t", "tmpfs", "-o", options, "tmpfs", folder]);
  scratch.beforeRemoval.push(() => execFileSync("umount", ["--lazy", folder]));
}

function fill(folder) {
  assert.throws(() => fs.writeFileSync(`${folder}/filler`, Buffer.alloc(2 << 20)), { code: "ENOSPC" });
}

function assertRan({ code, all }, wanted, pattern) {
  assert.match(all, pattern);
  assert.doesNotMatch(all, /Exception|internal/);
  assert.equal(code, wanted, all);
}

test("a full project disk refuses each save, and loses nothing", async t => {
  const scratch = new Scratch(t);
  mount(scratch, scratch.project, "size=1m");
  const files = {
    ".toolhost/settings.json": "{}",
    "a.ipynb": '{"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}',
    linked: "old",
    plain: "old",
  };
  Object.entries(files).forEach(([name, content]) => scratch.write(name, content));
  fs.linkSync(scratch.path("linked"), scratch.path("link"));
  fill(scratch.project);
  const child = scratch.batch();
  const long = "new ".repeat(5000);
  for (const [tool, input] of [
    ["Edit", { file_path: "plain", old_string: "old", new_string: long }],
    ["Edit", { file_path: "linked", old_string: "old", new_string: long }],
    ["Write", { file_path: "plain", content: long }],
    ["Write", { file_path: "fresh", content: long }],
    ["NotebookEdit", { notebook_path: "a.ipynb", insert_after: -1, new_source: long }],
  ]) {
    const { error } = await child.ask(tool, input);
    assert.match(`${error?.kind}: ${error?.message}`, /^failed: .*no space left/i);
  }
  assert.match((await scratch.run("mcp", "add", "s", "--scope", "project", "--", "true")).all, /no space left/i);
  Object.entries(files).forEach(([name, content]) => assert.equal(scratch.read(name), content));
  assert.deepEqual(scratch.files(scratch.project), [...Object.keys(files), "filler", "link"].sort());

  fs.rmSync(scratch.path("filler"));
  assert.ok((await child.ask("Edit", { file_path: "linked", old_string: "old", new_string: long })).ok);
});

test("with a full temp folder, a large result says what is missing", async t => {
  const scratch = new Scratch(t);
  mount(scratch, scratch.tmp, "size=1m");
  fill(scratch.tmp);
  const bash = command => scratch.run("run", "--yes", "--tool", "Bash", `command=${command}`);
  assertRan(await bash("cd /; echo small"), 0, /^small/);
  const large = await bash("seq 200000");
  assertRan(large, 0, /no space left/i);
  assert.match(large.out, /200000/);
});

test("a folder past the limits of a search and of the sandbox is named", async t => {
  const scratch = new Scratch(t);
  // In memory, where this many are quick to make and remove.
  mount(scratch, scratch.project, "nr_inodes=400k");
  for (let n = 0; n <= 300_000; n++) fs.mkdirSync(`${scratch.project}/${n}`);
  assertRan(await scratch.run("run", "--tool", "Glob", "pattern=*"), 0, /300.?000/);
  scratch.settings({ sandbox: true });
  assertRan(await scratch.run("run", "--yes", "--deny", "Read(*.pem)", "--tool", "Bash", "command=true"), 1, /200.?000 folders/);
});

for (const [state, reason] of [["full", /no space left/i], ["read-only", /read-only/i]]) {
  test(`with a ${state} home, calls work, and what cannot be saved says so`, async t => {
    const scratch = new Scratch(t);
    mount(scratch, scratch.home, "size=1m");
    scratch.settings({ permissions: { deny: ["Bash(rm *)"] }, mcpServers: { mock: mock() } });
    if (state === "full") fill(scratch.home);
    else execFileSync("mount", ["-o", "remount,ro,bind", scratch.home]);
    scratch.write("empty.db", "");
    scratch.write("settings.json", '{"permissions": {"allow": ["Edit"]}}');
    const call = (...args) => scratch.run("run", "--yes", "--tool", ...args);

    assertRan(await call("Write", "file_path=a", "content=saved"), 0, /not being logged/);
    assertRan(await call("Bash", "command=true && cat a | cat"), 0, /^saved/);
    assertRan(await call("Bash", "command=true && rm a"), 3, /Bash\(rm \*\)/);
    assertRan(await call("DatabaseQuery", "database=empty.db", "query=SELECT 6 * 7"), 0, /42/);
    assertRan(await call("mcp__mock__act", "act=noise", "n:=7"), 0, /^7/);
    assertRan(await call("TodoWrite", 'todos:=[{"content": "a", "status": "pending"}]'), 1, reason);
    assertRan(await scratch.run("trust"), 4, reason);
    assertRan(await scratch.run("mcp", "add", "s", "--scope", "user", "--", "true"), 4, reason);
    assertRan(await scratch.run("doctor"), 1, /problem +home/);
    assert.deepEqual(scratch.files(scratch.home).filter(name => name.endsWith(".tmp")), []);
  });
}
