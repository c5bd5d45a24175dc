// Each way to make one call. All give the time that it took, and hand its text to `work.check`.
import assert from 'node:assert/strict';
import { McpClient, textOf } from './mcp.js';
import { time } from './timing.js';

function viaCommand(scratch, work, words, input) {
  return time({
    run: () => scratch.run([scratch.toolhost, ...words], { input }),
    check(output) {
      const envelope = JSON.parse(output);
      assert.ok(envelope.ok, envelope.error?.message);
      return work.check(textOf(envelope));
    },
  });
}

const run = (scratch, work) =>
  viaCommand(scratch, work, ['run', '--output', 'json', '--tool', work.tool, '--input', '-'], JSON.stringify(work.input));

export const frontEnds = {
  run,

  async daemon(scratch, work) {
    await scratch.startDaemon(scratch.toolhost);
    const millis = await run(scratch, work);
    await scratch.expectDaemonCalls(1);
    await scratch.run([scratch.toolhost, 'daemon', 'stop']);
    return millis;
  },

  batch: (scratch, work) => viaCommand(scratch, work, ['batch'], JSON.stringify({ tool: work.tool, input: work.input }) + '\n'),

  /** From the request to its answer, after the handshake. */
  async serve(scratch, work) {
    const client = await McpClient.connect(scratch, [scratch.toolhost, 'serve']);
    if (work.readFirst) await client.call('Read', { file_path: work.readFirst, limit: 1 });
    const millis = await time({ run: () => client.call(work.tool, work.input), check: work.check });
    await client.close();
    return millis;
  },
};
