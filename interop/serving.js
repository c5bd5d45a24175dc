// Starts the real "toolhost serve --http" in a scratch project.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";
import { launcher } from "./scratch.js";

export async function serveHttp({ project, env }, ...flags) {
  const child = spawn(launcher, ["serve", "--http", "0", ...flags], { cwd: project, env, stdio: ["ignore", "inherit", "pipe"] });
  const exited = once(child, "exit");
  const url = await new Promise((resolve, reject) => {
    readline.createInterface({ input: child.stderr }).on("line", (line) => {
      const address = /Serving (http:\S+)/.exec(line);
      if (address) resolve(new URL(address[1]));
      else console.error(line);
    });
    exited.then(() => reject(new Error("toolhost serve ended before it listened.")));
  });
  const token = fs.readFileSync(path.join(env.HOME, ".toolhost/tokens/serve-bearer"), "utf8").trim();
  return { url, pid: child.pid, headers: { Authorization: `Bearer ${token}` }, stop: () => (child.kill(), exited) };
}
