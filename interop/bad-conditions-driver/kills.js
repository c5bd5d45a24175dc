// 200 SIGKILLs in all. Each is set off by a change on disk, so that it lands inside a save.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { Scratch, seeded } from "./scratch.js";

const random = seeded();

async function killAfterChanges(child, folder, changes) {
  const watcher = fs.watch(folder, () => --changes === 0 && child.kill("SIGKILL"));
  await child.code;
  watcher.close();
}

for (const linked of [false, true]) {
  test(`200 edits under SIGKILL leave a ${linked ? "hard-linked file whole or recoverable" : "file whole"}`, async t => {
    const scratch = new Scratch(t);
    // Each version moves every later byte, so a mix of two cannot pass for either.
    const label = n => `<${"#".repeat(n)}>`;
    const version = n => label(n) + "a line of text\n".repeat(40_000);
    scratch.write("file", version(0));
    if (linked) fs.linkSync(scratch.path("file"), scratch.path("link"));
    let edits = 0;
    let kills = 0;
    let interrupted = 0;
    while (edits < 200 || kills < 70 || interrupted === 0) {
      assert.ok(kills++ < 200, "the kills miss every save, or no edit gets through");
      const child = scratch.batch();
      for (let n = edits; n < edits + 100; n++) {
        child.call("Edit", { file_path: "file", old_string: label(n), new_string: label(n + 1) });
      }
      child.stdin.end();
      await killAfterChanges(child, scratch.project, 1 + random(45));
      for (let answer; (answer = await child.next()); edits++) assert.ok(answer.ok, JSON.stringify(answer));

      const left = scratch.files(scratch.project).filter(name => name.includes(".toolhost-"));
      interrupted += Math.sign(left.length);
      if (left.includes("file.toolhost-recovery")) scratch.write("file", scratch.read("file.toolhost-recovery"));
      left.forEach(name => fs.rmSync(scratch.path(name)));
      const found = scratch.read("file").indexOf(">") - 1;
      assert.ok(found >= edits, `edit ${edits} was reported done, and the file has ${found}`);
      assert.ok(scratch.read("file") === version(found), `torn after edit ${edits}`);
      if (linked) assert.ok(scratch.read("link") === version(found), "the link was broken");
      edits = found;
    }
    t.diagnostic(`${edits} edits, ${kills} kills, ${interrupted} inside a save`);
  });
}

test("settings writes under SIGKILL leave the file whole and the project trusted", async t => {
  const scratch = new Scratch(t);
  const name = ".toolhost/settings.json";
  const padding = "x".repeat(500_000);
  scratch.write(name, JSON.stringify({ env: { PADDING: padding }, mcpServers: {} }, null, 2));
  await scratch.run("trust");
  let servers = [];
  let killed = 0;
  for (let n = 0; killed < 60; n++) {
    assert.ok(n < 200, "the kills miss every write");
    const child = scratch.start("mcp", "add", `s${n}`, "--scope", "project", "--", "true");
    await killAfterChanges(child, scratch.path(".toolhost"), 1 + random(7));
    const code = await child.code;
    assert.ok(code === 0 || code === "SIGKILL", await child.errors);
    killed += code === "SIGKILL";
    const now = JSON.parse(scratch.read(name));
    assert.ok(now.env.PADDING === padding);
    if (code === 0 || `s${n}` in now.mcpServers) servers.push(`s${n}`);
    assert.deepEqual(Object.keys(now.mcpServers), servers);
  }
  // Trust that any one kill had lost would still be lost.
  assert.match((await scratch.run("trust", "--dry-run")).out, /^Trusted/);
  t.diagnostic(`${killed} kills, ${servers.length} servers saved`);
});
