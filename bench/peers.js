// toolhost and the best peer for each path, on the same work.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { McpClient } from './mcp.js';
import { peerProgram } from './scratch.js';
import { figure, interleave, percentile } from './timing.js';

const COLD = { warmUp: 2, timed: 20 };
const WARM = { warmUp: 500, timed: 1000 };
const SMOKE = { warmUp: 1, timed: 2 };

const everything = { command: process.execPath, args: [peerProgram('mcp-server-everything'), 'stdio'] };
const claudeServe = [peerProgram('claude'), 'mcp', 'serve'];

const sourceLines = (version) =>
  Array.from({ length: 300 }, (_, i) =>
    i === 150 ? `const version = ${version};` : `const value${i} = compute(${i}, 'a line of ordinary length');`,
  );
const source = (version) => sourceLines(version).join('\n') + '\n';

function checkRead(text) {
  for (const line of sourceLines(0)) assert.ok(text.includes(line), `Read lacks: ${line}`);
}

const checkEcho = (text, round) => assert.equal(text.trim(), `Echo: m${round}`);
const serve = (scratch, cwd) => McpClient.connect(scratch, [scratch.toolhost, 'serve'], cwd);

/** Gives both programs the everything server, and returns mcporter's command. */
function configureEverything(scratch, lifecycle) {
  scratch.configure({ allow: ['mcp__everything'] }, { everything });
  const file = scratch.write('mcporter.json', { imports: [], mcpServers: { everything: { ...everything, lifecycle } } });
  return [process.execPath, peerProgram('mcporter'), '--config', file];
}

async function echoCommands(scratch, withDaemon) {
  const mcporter = configureEverything(scratch, withDaemon ? 'keep-alive' : 'ephemeral');
  if (withDaemon) await Promise.all([scratch.startDaemon(scratch.toolhost), scratch.startDaemon(...mcporter)]);
  const side = (...command) => ({ run: (round) => scratch.run([...command, `message=m${round}`]), check: checkEcho });
  return [side(scratch.toolhost, 'run', '--tool', 'mcp__everything__echo'), side(...mcporter, 'call', 'everything.echo')];
}

/** toolhost is timed to its exit, and the peer only to its answer. */
async function readCommands(scratch, withDaemon) {
  const file_path = scratch.write('source.js', source(0));
  if (withDaemon) await scratch.startDaemon(scratch.toolhost);
  let claude;
  return [
    { run: () => scratch.run([scratch.toolhost, 'run', '--tool', 'Read', `file_path=${file_path}`]), check: checkRead },
    {
      async run() {
        claude = await McpClient.connect(scratch, claudeServe);
        return claude.call('Read', { file_path });
      },
      async check(text) {
        await claude.close();
        checkRead(text);
      },
    },
  ];
}

/** Both servers, each with a file of its own, and the two sides of each kind of file work. */
async function fileWork(scratch) {
  scratch.configure({ allow: ['Edit', 'Write'] });
  const ours = await serve(scratch);
  const theirs = await McpClient.connect(scratch, [process.execPath, peerProgram('mcp-server-filesystem'), scratch.project]);
  const [file_path, theirFile] = ['ours.js', 'theirs.js'].map((name) => scratch.write(name, source(0)));
  await ours.call('Read', { file_path });
  const line = (version) => `const version = ${version};`;
  const versions = Array.from({ length: 2 }, (_, version) => source(version));
  const changed = (file) => (_, round) => assert.equal(fs.readFileSync(file, 'utf8'), source(round + 1));
  const written = (file) => (_, round) => assert.equal(fs.readFileSync(file, 'utf8'), versions[(round + 1) % 2]);
  return {
    servers: [ours, theirs],
    read: [
      { run: () => ours.call('Read', { file_path }), check: checkRead },
      { run: () => theirs.call('read_text_file', { path: theirFile }), check: checkRead },
    ],
    edit: [
      {
        run: (round) => ours.call('Edit', { file_path, old_string: line(round), new_string: line(round + 1) }),
        check: changed(file_path),
      },
      {
        run: (round) => theirs.call('edit_file', { path: theirFile, edits: [{ oldText: line(round), newText: line(round + 1) }] }),
        check: changed(theirFile),
      },
    ],
    write: [
      { run: (round) => ours.call('Write', { file_path, content: versions[(round + 1) % 2] }), check: written(file_path) },
      {
        run: (round) => theirs.call('write_file', { path: theirFile, content: versions[(round + 1) % 2] }),
        check: written(theirFile),
      },
    ],
  };
}

async function bash(scratch) {
  scratch.configure({ allow: ['Bash(echo *)'] });
  const [ours, theirs] = [await serve(scratch), await McpClient.connect(scratch, claudeServe)];
  const input = { command: 'echo hi' };
  return [
    { run: () => ours.call('Bash', input), check: (text) => assert.equal(text.trim(), 'hi') },
    { run: () => theirs.call('Bash', input), check: (text) => assert.equal(JSON.parse(text).stdout.trim(), 'hi') },
  ];
}

async function relay(scratch) {
  const mcporter = configureEverything(scratch, 'keep-alive');
  await scratch.startDaemon(...mcporter);
  const side = (client, tool) => ({ run: (round) => client.call(tool, { message: `m${round}` }), check: checkEcho });
  return [
    side(await serve(scratch), 'mcp__everything__echo'),
    side(await McpClient.connect(scratch, [...mcporter, 'serve', '--stdio']), 'everything__echo'),
  ];
}

async function unpackTree(scratch) {
  const tree = scratch.folder('tree');
  await scratch.run(['tar', '-xzf', process.env.BENCH_PACKAGE_TO_SEARCH, '-C', tree]);
  const filter = (name) => !name.endsWith('/@anthropic-ai') && !name.endsWith('/.bin');
  fs.cpSync(path.join(import.meta.dirname, 'node_modules'), path.join(tree, 'peers'), { recursive: true, filter });
  return tree;
}

/** Both must list the files that ripgrep found beforehand, told to cover what toolhost does. */
async function search(scratch, { tree }, tool, input, rgArguments) {
  const cwd = tree ?? (await unpackTree(scratch));
  const rg = (...words) =>
    scratch.run(['rg', '--hidden', '--no-require-git', '--no-ignore-dot', ...words, '--glob=!.git', '.'], { cwd });
  const files = (text) => text.trim().split('\n').map((name) => name.replace(/^\.\//, '')).sort();
  const size = files(await rg('--files')).length;
  assert.ok(size >= 20_000, `${cwd} has ${size} files, and 20,000 are needed.`);
  const expected = files(await rg(...rgArguments));
  const check = (text) => assert.deepEqual(files(text.replace(/^\[.*\]$/gm, '')), expected);
  const ours = await serve(scratch, cwd);
  const sides = [
    { run: () => ours.call(tool, { ...input, head_limit: 0 }), check },
    { run: () => rg(...rgArguments), check },
  ];
  return Object.assign(sides, { note: `, ${size.toLocaleString('en')} files` });
}

/** The same row, with a new change time on every folder before each round, so no listing is reused. */
const afterChanges = (title, row) => ({
  ...row,
  title,
  async sides(scratch, options) {
    const tree = options.tree ?? (await unpackTree(scratch));
    const sides = await row.sides(scratch, { tree });
    const { check } = sides[1];
    sides[1].check = async (text) => {
      check(text);
      await scratch.run(['find', tree, '-type', 'd', '-exec', 'chmod', 'u+r', '{}', '+']);
    };
    return sides;
  },
});

const fileRow = (tool) => ({
  title: `${tool} of a 300-line file through \`serve\``,
  peer: 'server-filesystem',
  goal: 0.5,
  rounds: WARM,
  sides: async (scratch) => (await fileWork(scratch))[tool.toLowerCase()],
});

const grepRow = (kind, pattern, { ignoreCase = false } = {}) => ({
  title: `Grep for ${kind}, \`${pattern}\`, warm`,
  peer: '`rg -l`',
  goal: 1,
  rounds: { warmUp: 4, timed: 12 },
  sides: (scratch, options) =>
    search(scratch, options, 'Grep', { pattern, '-i': ignoreCase }, ['-l', ...(ignoreCase ? ['-i'] : []), pattern]),
});

const literalRow = grepRow('a literal', 'AbortController');

const globRow = {
  title: 'Glob `**/README*`, warm',
  peer: '`rg --files`',
  goal: 1,
  rounds: { warmUp: 10, timed: 30 },
  sides: (scratch, options) => search(scratch, options, 'Glob', { pattern: '**/README*' }, ['--files', '--glob=README*']),
};

export const rows = {
  'cold-mcp': {
    title: 'Cold `run` of the everything server\'s echo',
    peer: '`mcporter call`',
    goal: 0.5,
    rounds: COLD,
    sides: (scratch) => echoCommands(scratch, false),
  },
  'daemon-mcp': {
    title: 'That echo with the daemon up',
    peer: '`mcporter call`, keep-alive',
    goal: 0.2,
    rounds: { warmUp: 5, timed: 30 },
    throughDaemon: true,
    sides: (scratch) => echoCommands(scratch, true),
  },
  'cold-read': {
    title: 'Cold `run --tool Read`',
    peer: '`claude mcp serve`, start to first Read',
    goal: 1.5,
    rounds: COLD,
    sides: (scratch) => readCommands(scratch, false),
  },
  'daemon-read': {
    title: 'That Read with the daemon up',
    peer: '`claude mcp serve`, start to first Read',
    goal: 0.7,
    rounds: { warmUp: 5, timed: 30 },
    throughDaemon: true,
    sides: (scratch) => readCommands(scratch, true),
  },
  read: fileRow('Read'),
  edit: fileRow('Edit'),
  write: fileRow('Write'),
  bash: {
    title: 'Bash `echo hi` through `serve`',
    peer: '`claude mcp serve`',
    goal: 0.5,
    rounds: { warmUp: 200, timed: 400 },
    sides: bash,
  },
  relay: { title: 'Echo relayed through `serve`', peer: '`mcporter serve`', goal: 0.1, rounds: WARM, sides: relay },
  glob: globRow,
  'glob-changed': afterChanges('That Glob after every folder has changed', globRow),
  'grep-literal': literalRow,
  'grep-changed': afterChanges('That Grep after every folder has changed', literalRow),
  'grep-case': grepRow('any case', 'deprecated', { ignoreCase: true }),
  'grep-regex': grepRow('a regex with a literal', 'Invalid \\w+ length'),
  'grep-no-literal': grepRow('a regex without one', '[A-Z]{5}\\d{3}'),
  memory: { title: 'Peak memory of `serve` after Read, Edit and Write', peer: 'server-filesystem', goal: 1, rounds: WARM },
};

export const columns = ['Path', 'Peer', 'toolhost median', 'p99', 'Peer median', 'p99', 'Ratio', 'p99 ratio', 'Goal', 'Rounds (warm-up + timed)'];

async function peakMemory(scratch, rounds) {
  const work = await fileWork(scratch);
  for (const sides of [work.read, work.edit, work.write]) await interleave(sides, rounds);
  return work.servers.map((server) => server.peakMegabytes());
}

export async function measure(name, scratch, options) {
  const row = rows[name];
  const rounds = options.smoke ? SMOKE : row.rounds;
  const verdict = (ratio) => `${row.goal.toFixed(1)}, ${ratio <= row.goal ? 'met' : 'missed'}`;
  if (!row.sides) {
    const [ours, theirs] = await peakMemory(scratch, rounds);
    const [ratio, calls] = [ours / theirs, `${rounds.warmUp + rounds.timed} of each`];
    return [[row.title, row.peer, `${figure(ours)} MB`, '', `${figure(theirs)} MB`, '', ratio.toFixed(2), '', verdict(ratio), calls]];
  }
  const sides = await row.sides(scratch, options);
  const samples = await interleave(sides, rounds);
  if (row.throughDaemon) await scratch.expectDaemonCalls(rounds.warmUp + rounds.timed);
  const [ours, theirs] = samples.map((side) => [percentile(side, 50), percentile(side, 99)]);
  const ratios = [ours[0] / theirs[0], ours[1] / theirs[1]];
  return [
    [
      row.title + (sides.note ?? ''),
      row.peer,
      ...[...ours, ...theirs].map((millis) => `${figure(millis)} ms`),
      ...ratios.map((ratio) => ratio.toFixed(2)),
      verdict(ratios[0]),
      `${rounds.warmUp} + ${rounds.timed}`,
    ],
  ];
}
