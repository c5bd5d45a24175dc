// The least MCP client that will do, so that its own time hides no difference between servers.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import readline from 'node:readline';

export const textOf = (result) => result.content.map((block) => block.text ?? '').join('\n');

export class McpClient {
  #child;
  #lastId = 0;
  #waiting = new Map();

  static async connect(scratch, command, cwd) {
    const client = new McpClient(scratch.start(command, cwd));
    await client.request('initialize', {
      protocolVersion: '2025-11-25',
      capabilities: {},
      clientInfo: { name: 'bench', version: '1' },
    });
    client.#send({ method: 'notifications/initialized' });
    return client;
  }

  constructor(child) {
    this.#child = child;
    readline.createInterface({ input: child.stdout }).on('line', (line) => {
      const message = JSON.parse(line);
      if (!message.method) this.#waiting.get(message.id)?.(message);
    });
    this.closed = once(child, 'close').then(([code]) => {
      const error = { message: `${child.spawnfile} exited with ${code}: ${child.errors}` };
      for (const settle of this.#waiting.values()) settle({ error });
    });
  }

  #send(message) {
    this.#child.stdin.write(JSON.stringify({ jsonrpc: '2.0', ...message }) + '\n');
  }

  async request(method, params) {
    assert.equal(this.#child.exitCode, null, this.#child.errors);
    const id = ++this.#lastId;
    const reply = await new Promise((settle) => {
      this.#waiting.set(id, settle);
      this.#send({ id, method, params });
    });
    this.#waiting.delete(id);
    if (reply.error) throw new Error(reply.error.message);
    return reply.result;
  }

  /** The text of a tool's result, which must not be an error. */
  async call(name, input) {
    const result = await this.request('tools/call', { name, arguments: input });
    if (result.isError) throw new Error(textOf(result));
    return textOf(result);
  }

  peakMegabytes() {
    const status = fs.readFileSync(`/proc/${this.#child.pid}/status`, 'utf8');
    return (Number(/VmHWM:\s*(\d+)/.exec(status)[1]) * 1024) / 1e6;
  }

  async close() {
    this.#child.kill();
    await this.closed;
  }
}
