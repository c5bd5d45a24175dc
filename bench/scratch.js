// A home, a project and a clean environment for one row, and everything started in them.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export const peerProgram = (name) => path.join(import.meta.dirname, 'node_modules/.bin', name);

export class Scratch {
  #children = new Set();
  #stops = [];

  constructor({ toolhost }) {
    this.toolhost = toolhost;
    this.root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'bench-')));
    this.project = this.folder('project');
    this.folder('project/.git');
    this.env = {
      HOME: this.folder('home'),
      TMPDIR: this.folder('tmp'),
      PATH: `${path.dirname(process.execPath)}:${process.env.PATH}`,
      LANG: 'C.UTF-8',
      SHELL: '/bin/bash',
    };
    for (const name of ['JAVA_HOME', 'TOOLHOST_JAVA_OPTS']) {
      if (process.env[name]) this.env[name] = process.env[name];
    }
  }

  folder(name) {
    const folder = path.join(this.root, name);
    fs.mkdirSync(folder, { recursive: true });
    return folder;
  }

  /** Writes a file of the project, and gives its path. */
  write(name, content) {
    const file = path.resolve(this.project, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content));
    return file;
  }

  /** toolhost's user settings: its defaults, but for these rules and servers. */
  configure(permissions, mcpServers = {}) {
    this.write('../home/.toolhost/settings.json', { permissions, mcpServers });
  }

  start(command, cwd = this.project) {
    const child = spawn(command[0], command.slice(1), { cwd, env: this.env });
    child.errors = '';
    child.stderr.on('data', (text) => (child.errors = (child.errors + text).slice(-2000)));
    child.stdin.on('error', () => {}); // A child that has gone is reported by its exit.
    this.#children.add(child);
    child.on('exit', () => this.#children.delete(child));
    return child;
  }

  /** Runs a command to its end, and gives its output. Any exit code but 0 is an error. */
  async run(command, { input, cwd } = {}) {
    const child = this.start(command, cwd);
    const chunks = [];
    child.stdout.on('data', (chunk) => chunks.push(chunk));
    child.stdin.end(input);
    const [code] = await once(child, 'close');
    const output = Buffer.concat(chunks).toString();
    assert.equal(code, 0, `${command.join(' ')} exited with ${code}: ${child.errors}${output.slice(0, 500)}`);
    return output;
  }

  /** Starts the daemon of toolhost or mcporter, which is stopped at the latest by `close`. */
  async startDaemon(...program) {
    this.#stops.push([...program, 'daemon', 'stop']);
    await this.run([...program, 'daemon', 'start']);
  }

  /** Fails unless toolhost's daemon ran this many calls, since a declined one succeeds too. */
  async expectDaemonCalls(count) {
    const status = await this.run([this.toolhost, 'daemon', 'status', '--output', 'json']);
    assert.equal(JSON.parse(status).calls, count, 'calls that the daemon ran');
  }

  async javaVersion() {
    const java = this.env.JAVA_HOME ? path.join(this.env.JAVA_HOME, 'bin/java') : 'java';
    return (await this.run([java, '--version'])).split('\n')[0];
  }

  /** Ends what is running and waits for it, so that nothing writes here after `close`. */
  async settle() {
    await Promise.all([...this.#children].map((child) => child.kill() && once(child, 'exit')));
  }

  close() {
    for (const child of this.#children) child.kill();
    for (const [program, ...words] of this.#stops.splice(0)) {
      spawnSync(program, words, { cwd: this.project, env: this.env, timeout: 30_000 });
    }
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}
