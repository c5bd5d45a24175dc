import assert from "node:assert/strict";
import { test } from "node:test";
import { Scratch, mock, seeded } from "./scratch.js";

const CALLS = 1000;
const kinds = { refuse: "failed", stall: "timeout", late: "timeout", crash: "unavailable", cut: "unavailable" };

function plan() {
  const random = seeded();
  const odds = { stall: 1, late: 1, crash: 2, cut: 2, refuse: 10, twice: 10, noise: 24, answer: 150 };
  const bag = Object.entries(odds).flatMap(([act, count]) => Array(count).fill(act));
  return Array.from({ length: CALLS }, () => bag[random(bag.length)]);
}

function project(t) {
  const scratch = new Scratch(t);
  scratch.settings({ mcpServers: { mock: { ...mock(), timeout: 500 } } });
  return scratch;
}

function assertNoneSentTwiceAndAllLogged(scratch) {
  const received = scratch.read("received").trim().split("\n");
  assert.equal(new Set(received).size, received.length);
  const audit = "../home/.toolhost/audit";
  const log = scratch.files(scratch.path(audit)).map(name => scratch.read(`${audit}/${name}`)).join("");
  const logged = log.trim().split("\n").map(line => JSON.parse(line).input.n);
  assert.deepEqual(logged.sort((a, b) => a - b), [...Array(CALLS).keys()]);
}

test("batch gives each of 1,000 calls to an unruly server its own outcome", async t => {
  const scratch = project(t);
  const acts = plan();
  const child = scratch.batch();
  acts.forEach((act, n) => child.call("mcp__mock__act", { act, n }, n));
  child.stdin.end();
  let mistimed = 0;
  for (const [n, act] of acts.entries()) {
    const outcome = await child.next();
    assert.equal(outcome.id, n);
    if (outcome.ok) assert.equal(outcome.content[0].text, String(n));
    if (outcome.error?.kind !== kinds[act]) {
      // A busy machine can make a prompt answer late, or a late one prompt.
      assert.ok(act === "late" || outcome.error?.kind === "timeout", `${act}: ${JSON.stringify(outcome)}`);
      mistimed++;
    }
  }
  assert.ok(mistimed < 20, `${mistimed} calls were mistimed`);
  assert.equal(await child.next(), undefined);
  await child.code;
  assertNoneSentTwiceAndAllLogged(scratch);
});

test("serve answers each of 1,000 such calls once, eight at a time", async t => {
  const scratch = project(t);
  const acts = plan();
  const child = await scratch.serve();
  const open = new Set();
  let succeeded = 0;
  for (let sent = 0; sent < CALLS || open.size > 0; ) {
    for (; sent < CALLS && open.size < 8; open.add(sent++)) child.call("mcp__mock__act", { act: acts[sent], n: sent }, sent);
    const { id, result } = await child.next();
    assert.ok(open.delete(id), `a second answer to ${id}`);
    if (result && !result.isError) {
      assert.equal(result.content[0].text, String(id));
      succeeded++;
    }
  }
  // A crash also fails the calls that were open beside it.
  assert.ok(succeeded > CALLS / 2, `only ${succeeded} succeeded`);
  child.stdin.end();
  assert.equal(await child.next(), undefined);
  await child.code;
  assertNoneSentTwiceAndAllLogged(scratch);
});
