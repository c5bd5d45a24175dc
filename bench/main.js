// Picks the rows that the command line names, runs them, and prints their table.
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import * as breadth from './breadth.js';
import * as peers from './peers.js';
import { Scratch } from './scratch.js';

const usage = `Usage: bench/run [OPTION...] [ROW...]            toolhost against its peers
       bench/run breadth [OPTION...] [ROW...]    each feature, at one and ten times the size

  --smoke          A few small rounds, to see that it works. The figures mean nothing.
  --tree DIR       The folder for glob and grep. Default: unpacked npm packages.
  --toolhost FILE  The launcher to time. Default: this checkout's bin/toolhost.

Rows:         ${Object.keys(peers.rows).join(' ')}
Breadth rows: ${Object.keys(breadth.rows).join(' ')}`;

function readCommandLine() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      smoke: { type: 'boolean' },
      tree: { type: 'string' },
      toolhost: { type: 'string' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  const suite = positionals[0] === 'breadth' ? breadth : peers;
  const named = positionals.slice(suite === breadth ? 1 : 0);
  const unknown = named.find((name) => !Object.hasOwn(suite.rows, name));
  if (unknown) throw new Error(`There is no row named "${unknown}".`);
  const fromCaller = (name) => name && path.resolve(process.env.BENCH_CALLER_DIRECTORY, name);
  return {
    ...values,
    suite,
    names: named.length ? named : Object.keys(suite.rows),
    tree: fromCaller(values.tree),
    toolhost: fromCaller(values.toolhost) ?? path.resolve('bin/toolhost'),
  };
}

let options;
try {
  options = readCommandLine();
} catch (error) {
  console.error(`${error.message}\n\n${usage}`);
  process.exit(2);
}
if (options.help) {
  console.log(usage);
  process.exit(0);
}

let scratch;
process.on('exit', () => scratch?.close());
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(130));

const load = os.loadavg()[0];
const table = [options.suite.columns, options.suite.columns.map(() => '---')];
let java;
for (const name of options.names) {
  console.error(`bench: ${name}`);
  scratch = new Scratch(options);
  try {
    java ??= await scratch.javaVersion();
    table.push(...(await options.suite.measure(name, scratch, options)));
  } catch (error) {
    console.error(error);
    table.push([name, 'FAILED']);
    process.exitCode = 1;
  } finally {
    await scratch.settle();
    scratch.close();
  }
}

console.log(table.map((cells) => `| ${cells.join(' | ')} |`).join('\n'));
console.log(
  `\n${os.availableParallelism()} cores of ${os.cpus()[0].model}, ${Math.round(os.totalmem() / 2 ** 30)} GiB, ` +
    `${os.type()} ${os.release()}, ${java}, Node ${process.versions.node}. Load before the run: ${load.toFixed(1)}.`,
);
if (options.smoke) console.log('This was a smoke run: take no figures from it.');
process.exit();
