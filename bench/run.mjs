// Runs the jobs in bench/jobs, or those named, and prints one Markdown table. A job is a module
// whose default export returns rows, having timed ours and the peer one after the other.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { execFileSync } from 'node:child_process';
import { program } from './tools.mjs';

/** @param {number} value */
const figure = (value) => Number(value.toPrecision(3)).toLocaleString('en', { maximumFractionDigits: 6 });

/** @param {import('./tools.mjs').Row} row */
function line({ work, unit, ours, peer, theirs, target }) {
  const cells = [work, `${figure(ours)} ${unit}`, '', '', '', target ? `${target}x` : ''];
  if (theirs !== undefined) {
    const ratio = unit.endsWith('/s') ? ours / theirs : theirs / ours;
    cells.splice(2, 3, peer ?? '', `${figure(theirs)} ${unit}`, `${figure(ratio)}x`);
    if (target && ratio < target) cells[5] += ', missed';
  }
  return `| ${cells.join(' | ')} |`;
}

const folder = path.join(import.meta.dirname, 'jobs');
const all = fs.readdirSync(folder).map((file) => path.parse(file).name);
const chosen = process.argv.length > 2 ? process.argv.slice(2) : all;
if (!chosen.every((name) => all.includes(name))) {
  console.error(`The jobs are: ${all.join(', ')}`);
  process.exit(2);
}

const version = execFileSync(program, ['--version'], { encoding: 'utf8' }).trim();
console.log(`${version}; ${os.cpus()[0].model}, ${os.availableParallelism()} cores\n`);
console.log('| Work | Moulage | Peer | Its figure | Ratio | Target |\n|---|--:|---|--:|--:|--:|');
for (const name of chosen) {
  const { default: job } = await import(path.join(folder, `${name}.mjs`));
  for (const row of await job()) console.log(line(row));
}
