// A project and a home folder in which to run the real launcher, with a 256 MB heap.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { folders, launcher } from "../scratch.js";

/** Gives a function from n to a seeded whole number below n. */
export function seeded() {
  let state = Number(process.env.SEED ?? 1);
  return n => (state = (state * 48271) % 2147483647) % n;
}

export async function until(what, condition) {
  for (const end = Date.now() + 30_000; !condition(); await sleep(10)) {
    if (Date.now() > end) throw new Error(`Gave up waiting until ${what}`);
  }
}

/** The settings entry of mock-server.js. */
export const mock = (...args) => ({
  command: process.execPath,
  args: [path.join(import.meta.dirname, "mock-server.js"), ...args],
  protocol: "legacy",
});

export class Scratch {
  children = [];
  beforeRemoval = [];

  constructor(test) {
    Object.assign(this, folders());
    // In a file, since the variable is split at spaces.
    this.write("../java.options", `-Xmx256m "-Djava.io.tmpdir=${this.tmp}"`);
    this.env.TOOLHOST_JAVA_OPTS = "@../java.options";
    test.after(() => {
      this.children.forEach(child => child.kill("SIGKILL"));
      this.beforeRemoval.forEach(step => step());
      fs.rmSync(this.base, { recursive: true, maxRetries: 3 });
    });
  }

  path(name) {
    return path.resolve(this.project, name);
  }

  read(name) {
    return fs.readFileSync(this.path(name), "utf8");
  }

  write(name, content) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), content);
  }

  settings(value) {
    this.write("../home/.toolhost/settings.json", JSON.stringify(value));
  }

  /** Gives the process, with promises of its exit code and its standard error. */
  start(...args) {
    const child = spawn(launcher, ["--project", this.project, ...args], { cwd: this.project, env: this.env });
    this.children.push(child);
    child.stdin.on("error", () => {}); // It may be killed before it has read everything.
    child.code = once(child, "exit").then(([code, signal]) => code ?? signal);
    child.errors = text(child.stderr);
    return child;
  }

  async run(...args) {
    const child = this.start(...args);
    child.stdin.end();
    const out = await text(child.stdout);
    return { code: await child.code, out, all: out + (await child.errors) };
  }

  /** Starts a front end that speaks in lines of JSON. `next` gives undefined at the end. */
  talk(...args) {
    const child = this.start(...args);
    const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    child.send = message => child.stdin.write(JSON.stringify(message) + "\n");
    child.next = () => lines.next().then(line => (line.done ? undefined : JSON.parse(line.value)));
    return child;
  }

  /** Both give a process whose `call` sends one call. */
  batch(...args) {
    const child = this.talk("batch", "--yes", ...args);
    child.call = (tool, input, id) => child.send({ tool, input, id });
    child.ask = (tool, input) => (child.call(tool, input), child.next());
    return child;
  }

  async serve() {
    const child = this.talk("serve", "--yes");
    const request = (id, method, params) => child.send({ jsonrpc: "2.0", id, method, params });
    request("start", "initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "check", version: "1" } });
    await child.next();
    request(undefined, "notifications/initialized");
    const next = child.next;
    child.next = () => next().then(message => (message?.method ? child.next() : message));
    child.call = (name, input, id = 0) => request(id, "tools/call", { name, arguments: input });
    child.ask = (tool, input) => (child.call(tool, input), child.next());
    return child;
  }

  /** The ids of the processes that work in this project. */
  processes() {
    return fs.readdirSync("/proc").filter(id => {
      try {
        return /^\d+$/.test(id) && fs.readlinkSync(`/proc/${id}/cwd`).startsWith(this.project);
      } catch {
        return false; // It has just ended, or is another user's.
      }
    });
  }

  files(folder) {
    return fs
      .readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter(entry => !entry.isDirectory())
      .map(entry => path.relative(folder, path.join(entry.parentPath, entry.name)))
      .sort();
  }
}
