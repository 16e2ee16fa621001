// Runs the jobs in bench/jobs, or those named, and prints a table for each. A job is a module whose
// opening comment is its method, and whose default export returns rows, having timed ours and the
// peer one after the other.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { publish, section } from './table.mjs';
import { peaks, program } from './tools.mjs';

const folder = path.join(import.meta.dirname, 'jobs');
const all = fs.readdirSync(folder).map((file) => path.parse(file).name).sort();
const named = process.argv.slice(2).filter((word) => word !== '--write');
if (!named.every((name) => all.includes(name))) {
  console.error(`The jobs are: ${all.join(', ')}`);
  process.exit(2);
}

const simd = execFileSync(program, ['--version'], { encoding: 'utf8' }).match(/SIMD: (.+)\)/)?.[1];
const machine = `${os.cpus()[0].model.trim()}, ${os.availableParallelism()} cores, ${simd}`;
for (const job of named.length > 0 ? named : all) {
  const file = path.join(folder, `${job}.mjs`);
  const method = fs.readFileSync(file, 'utf8').split(/\n(?!\/\/)/)[0].replaceAll(/^\/\/ ?/gm, '');
  peaks.clear();
  const rows = await (await import(file)).default();
  const text = section({ job, method, rows, peaks, machine });
  console.log(text);
  if (process.argv.includes('--write')) publish(text, all);
}
