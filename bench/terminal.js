// The REPL on a pseudo-terminal, which util-linux's `script` provides.
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';

const PATIENCE_MILLIS = 60_000;

export class Repl {
  #child;
  #shown = '';

  constructor(scratch) {
    const command = 'stty cols 120 rows 40; exec "$BENCH_TOOLHOST"';
    const variables = ['TERM=xterm-256color', `BENCH_TOOLHOST=${scratch.toolhost}`];
    this.#child = scratch.start(['env', ...variables, 'script', '--quiet', '--flush', '--command', command, '/dev/null']);
    this.#child.stdout.on('data', (text) => (this.#shown += text));
  }

  type(keys) {
    this.#shown = '';
    this.#child.stdin.write(keys);
  }

  /** Waits until what has been shown since the last keys matches. */
  async expect(pattern) {
    const signal = AbortSignal.timeout(PATIENCE_MILLIS);
    while (!pattern.test(stripVTControlCharacters(this.#shown))) {
      await once(this.#child.stdout, 'data', { signal }).catch(() => {
        throw new Error(`The REPL did not show ${pattern}, but: ${JSON.stringify(this.#shown.slice(-500))}`);
      });
    }
  }

  async close() {
    const closed = once(this.#child, 'close');
    this.type('\x15\x04'); // Ctrl-U, Ctrl-D
    await closed;
  }
}
