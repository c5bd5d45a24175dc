// Each feature through each front end, at one size and at ten times that.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { frontEnds } from './front-ends.js';
import { McpClient } from './mcp.js';
import { Repl } from './terminal.js';
import { figure, time } from './timing.js';

const MB = 1_000_000;
const TOOLS_PER_SERVER = 100;
const PROMPT = /> $/m;
const ALLOW = ['Edit', 'Write', 'NotebookEdit', 'Bash', 'WebFetch', 'DatabaseQuery', 'mcp__s0'];

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const holds = (expected) => (text) => assert.ok(text.includes(expected), `No "${expected}" in: ${text.slice(-500)}`);
const lines = (bytes) => times(bytes / 50, (i) => `${String(i).padStart(9, '0')} ${'some text '.repeat(4).trim()}\n`).join('');

function configureServers(scratch, count) {
  const entry = { command: process.execPath, args: [path.join(import.meta.dirname, 'many-tools-server.js'), `${TOOLS_PER_SERVER}`] };
  scratch.configure({ allow: ALLOW }, Object.fromEntries(times(count, (i) => [`s${i}`, entry])));
}

function notebook(scratch, bytes) {
  const output = { output_type: 'display_data', metadata: {}, data: { 'image/png': 'QUJD'.repeat(2400) } };
  const cell = (i) => ({ cell_type: 'code', id: `c${i}`, metadata: {}, execution_count: i, source: [`plot(${i})`], outputs: [output] });
  const cells = times(bytes / 10_000, cell);
  const file = scratch.write('big.ipynb', JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 5 }, null, 1));
  return { file, last: cells.length - 1 };
}

/** Checks that the spill file, which the text names, is at least this large, and then deletes it. */
const spilled = (scratch, bytes) => (text) => {
  const files = fs.readdirSync(scratch.env.TMPDIR, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const file = files.map((entry) => path.join(entry.parentPath, entry.name)).find((name) => text.includes(name));
  assert.ok(file, `No spill file is named in: ${text.slice(-500)}`);
  assert.ok(fs.statSync(file).size >= bytes, `${file} is cut short`);
  fs.rmSync(file);
};

/** A row with `prepare` makes a call through every front end. One with `ways` has its own. */
export const rows = {
  'read-text': {
    title: 'Read the last page of a text file',
    large: 200 * MB,
    unit: 'bytes',
    streamed: true,
    prepare: (scratch, bytes) => ({
      tool: 'Read',
      input: { file_path: scratch.write('big.txt', lines(bytes) + 'the end\n'), offset: bytes / 50 },
      check: holds('the end'),
    }),
  },
  write: {
    title: 'Write',
    large: 20 * MB,
    unit: 'bytes',
    prepare(scratch, bytes) {
      const input = { file_path: path.join(scratch.project, 'new.txt'), content: lines(bytes) };
      fs.rmSync(input.file_path, { force: true });
      return { tool: 'Write', input, check: () => assert.equal(fs.statSync(input.file_path).size, bytes) };
    },
  },
  edit: {
    title: 'Edit every line',
    large: 20 * MB,
    unit: 'bytes',
    prepare(scratch, bytes) {
      const before = lines(bytes);
      const file_path = scratch.write('big.txt', before);
      return {
        tool: 'Edit',
        input: { file_path, old_string: 'text\n', new_string: 'words\n', replace_all: true },
        readFirst: file_path,
        check: () => assert.ok(fs.readFileSync(file_path, 'utf8') === before.replaceAll('text\n', 'words\n')),
      };
    },
  },
  'read-notebook': {
    title: 'Read a notebook',
    large: 50 * MB,
    unit: 'bytes',
    prepare: (scratch, bytes) => ({ tool: 'Read', input: { file_path: notebook(scratch, bytes).file }, check: holds('plot(1)') }),
  },
  'edit-notebook': {
    title: 'NotebookEdit of the last cell',
    large: 50 * MB,
    unit: 'bytes',
    prepare(scratch, bytes) {
      const { file, last } = notebook(scratch, bytes);
      return {
        tool: 'NotebookEdit',
        input: { notebook_path: file, cell_id: `c${last}`, new_source: 'done()' },
        readFirst: file,
        check: () => assert.deepEqual(JSON.parse(fs.readFileSync(file)).cells[last].source, ['done()']),
      };
    },
  },
  grep: {
    title: 'Grep for a pattern with no literal',
    large: 200 * MB,
    unit: 'bytes',
    streamed: true,
    prepare: (scratch, bytes) => ({
      tool: 'Grep',
      input: { pattern: '[A-Z]{3}\\d+', output_mode: 'content', path: scratch.write('big.txt', lines(bytes) + 'ABC42\n') },
      check: holds('ABC42'),
    }),
  },
  glob: {
    title: 'Glob in one folder',
    large: 50_000,
    unit: 'files',
    streamed: true,
    prepare(scratch, count) {
      if (!fs.existsSync(path.join(scratch.project, `${count}`))) times(count, (i) => scratch.write(`${count}/f${i}.txt`, ''));
      return { tool: 'Glob', input: { pattern: `${count}/*${count - 1}.txt` }, check: holds(`f${count - 1}.txt`) };
    },
  },
  rows: {
    title: 'DatabaseQuery of every row',
    large: 5_000_000,
    unit: 'rows',
    streamed: true,
    prepare(scratch, count) {
      const database = path.join(scratch.project, `${count}.db`);
      const connection = new DatabaseSync(database);
      connection.exec(`CREATE TABLE IF NOT EXISTS t AS WITH RECURSIVE n(id) AS (VALUES (1) UNION ALL SELECT id + 1 FROM n WHERE id < ${count})
        SELECT id, 'name ' || id AS name, id / 4.0 AS price FROM n`);
      connection.close();
      return { tool: 'DatabaseQuery', input: { database, query: 'SELECT * FROM t' }, check: spilled(scratch, count * 35) };
    },
  },
  'bash-output': {
    title: 'Bash output',
    large: 1000 * MB,
    unit: 'bytes',
    streamed: true,
    prepare: (scratch, bytes) => ({
      tool: 'Bash',
      input: { command: `yes 'a line of output' | head -c ${bytes}` },
      check: spilled(scratch, bytes),
    }),
  },
  'web-fetch': {
    title: 'WebFetch of an HTML page',
    large: 8 * MB,
    unit: 'bytes',
    async prepare(_, bytes) {
      const page = times(bytes / 100, (i) => `<p>Paragraph ${i}, with <a href="/page">a link</a>`.padEnd(96, ' and more') + '</p>').join('');
      const server = http.createServer((_, response) => response.setHeader('Content-Type', 'text/html').end(page));
      await once(server.listen(0, '127.0.0.1').unref(), 'listening');
      return { tool: 'WebFetch', input: { url: `http://127.0.0.1:${server.address().port}/` }, check: holds('Paragraph 1, with [a link]') };
    },
  },
  'mcp-result': {
    title: 'An MCP result',
    large: 50 * MB,
    unit: 'bytes',
    prepare(scratch, bytes) {
      configureServers(scratch, 1);
      return { tool: 'mcp__s0__tool_0_fill', input: { bytes }, check: spilled(scratch, bytes) };
    },
  },
  'call-among-servers': {
    title: `One call, among servers of ${TOOLS_PER_SERVER} tools each`,
    large: 50,
    unit: 'servers',
    prepare(scratch, count) {
      configureServers(scratch, count);
      return { tool: 'mcp__s0__tool_99_fill', input: { bytes: 0 }, check: holds('end') };
    },
  },
  rules: {
    title: 'A Bash call under many rules',
    large: 1000,
    unit: 'rules',
    prepare(scratch, count) {
      const allow = [...times(count / 2 - 1, (i) => `Bash(task${i} *)`), 'Bash(sort *)'];
      scratch.configure({ allow, deny: times(count / 2, (i) => `Read(**/private${i}/**)`) });
      return { tool: 'Bash', input: { command: `sort ${scratch.write('two.txt', 'b\na\n')}` }, check: holds('a\nb') };
    },
  },
  'list-tools': {
    title: `Listing servers of ${TOOLS_PER_SERVER} tools each`,
    large: 50,
    unit: 'servers',
    async ways(scratch, count) {
      configureServers(scratch, count);
      fs.rmSync(path.join(scratch.env.HOME, '.toolhost/cache'), { recursive: true, force: true });
      const check = (text) => assert.equal(new Set(text.match(/mcp__s\d+__tool_\d+_fill/g)).size, count * TOOLS_PER_SERVER);
      const tools = { run: () => scratch.run([scratch.toolhost, 'tools']), check };
      const millis = { 'tools, first': await time(tools), 'tools, again': await time(tools) };
      const client = await McpClient.connect(scratch, [scratch.toolhost, 'serve']);
      const list = async (cursor) => {
        const page = await client.request('tools/list', { cursor });
        return page.tools.map((tool) => tool.name).join(' ') + (page.nextCursor ? ` ${await list(page.nextCursor)}` : '');
      };
      millis.serve = await time({ run: () => list(), check });
      await client.close();
      return millis;
    },
  },
  batch: {
    title: 'Many Reads',
    large: 20_000,
    unit: 'calls',
    streamed: true,
    async ways(scratch, count) {
      const input = `${JSON.stringify({ tool: 'Read', input: { file_path: scratch.write('a.txt', 'marigold\n') } })}\n`.repeat(count);
      const check = (text) => assert.equal(text.match(/marigold/g).length, count);
      return { batch: await time({ run: () => scratch.run([scratch.toolhost, 'batch'], { input }), check }) };
    },
  },
  help: {
    title: '`--help`',
    large: 50,
    unit: 'servers',
    async ways(scratch, count) {
      configureServers(scratch, count);
      return { 'command line': await time({ run: () => scratch.run([scratch.toolhost, '--help']), check: holds('Commands:') }) };
    },
  },
  repl: {
    title: `The REPL, with servers of ${TOOLS_PER_SERVER} tools each`,
    large: 50,
    unit: 'servers',
    async ways(scratch, count) {
      configureServers(scratch, count);
      await scratch.run([scratch.toolhost, 'tools']);
      const start = performance.now();
      const repl = new Repl(scratch);
      await repl.expect(PROMPT);
      const prompted = performance.now();
      repl.type(`mcp__s${count - 1}__tool_99\t`);
      await repl.expect(/_fill/);
      const millis = { 'first prompt': prompted - start, completion: performance.now() - prompted };
      await repl.close();
      return millis;
    },
  },
};

export const columns = ['Work', 'Sizes', 'Heap', 'Through', 'Small', 'Large', 'Growth'];

async function throughEveryFrontEnd(row, scratch, size) {
  const millis = {};
  for (const [name, call] of Object.entries(frontEnds)) {
    millis[name] = await call(scratch, await row.prepare(scratch, size));
  }
  return millis;
}

export async function measure(name, scratch, { smoke }) {
  const row = rows[name];
  const large = smoke ? Math.max(10, row.large / 50) : row.large;
  const sizes = [large / 10, large];
  scratch.configure({ allow: ALLOW });
  if (row.streamed) scratch.env.TOOLHOST_JAVA_OPTS = `${scratch.env.TOOLHOST_JAVA_OPTS ?? ''} -Xmx256m`;
  const results = [];
  for (const size of sizes) {
    results.push(await (row.ways ? row.ways(scratch, size) : throughEveryFrontEnd(row, scratch, size)));
  }
  const [divisor, unit] = row.unit === 'bytes' ? [MB, 'MB'] : [1, row.unit];
  const described = [row.title, `${sizes.map((size) => figure(size / divisor)).join(' and ')} ${unit}`, row.streamed ? '256 MB' : 'default'];
  return Object.keys(results[0]).map((way, i) => {
    const [small, big] = results.map((millis) => millis[way]);
    return [...(i ? ['', '', ''] : described), way, `${figure(small)} ms`, `${figure(big)} ms`, `${(big / small).toFixed(1)}×`];
  });
}
