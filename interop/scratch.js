// A throwaway project and home folder in which to run the real bin/toolhost.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

export const root = path.dirname(import.meta.dirname);
export const launcher = path.join(root, "bin/toolhost");

/** The settings entry for one of the pinned reference servers. */
export function referenceServer(name, ...args) {
  const script = path.join(root, `interop/node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);
  return { command: process.execPath, args: [script, ...args] };
}

/** The folders, and an environment that points at them. The caller removes `base`. */
export function folders() {
  const base = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "toolhost interop ")));
  const [project, home, tmp] = ["project", "home", "tmp"].map((name) => path.join(base, name));
  [project, home, tmp].forEach((folder) => fs.mkdirSync(folder));
  // No locale is set, as under cron or an MCP client.
  const env = { PATH: process.env.PATH, JAVA_HOME: process.env.JAVA_HOME, HOME: home, TMPDIR: tmp };
  return { base, project, home, tmp, env };
}

export function scratch(t, settings) {
  const { base, project, env } = folders();
  t.after(() => fs.rmSync(base, { recursive: true, force: true }));
  const run = (...args) => spawnSync(launcher, args, { cwd: project, env, encoding: "utf8", timeout: 120_000 });
  const json = (...args) => JSON.parse(run("--output", "json", ...args).stdout);
  if (settings) {
    fs.writeFileSync(path.join(project, "settings.json"), JSON.stringify(settings));
    run("trust");
  }
  return { base, project, env, run, json };
}
