// A job's results as Markdown, and their place in the performance page.
import fs from 'node:fs';
import path from 'node:path';
import { root } from './tools.mjs';

/** @param {number} value */
const figure = (value) => Number(value.toPrecision(3)).toLocaleString('en', { maximumFractionDigits: 6 });

/** @param {import('./tools.mjs').Row} row */
function line({ work, unit, ours, peer, theirs, target }) {
  const cells = [work, `${figure(ours)} ${unit}`, '', '', '', target ? `${target}x` : ''];
  if (theirs !== undefined) {
    const ratio = unit.endsWith('/s') ? ours / theirs : theirs / ours;
    cells.splice(2, 3, peer ?? '', `${figure(theirs)} ${unit}`, Number.isFinite(ratio) ? `${figure(ratio)}x` : '');
    if (target && ratio < target) cells[5] += ', **missed**';
  }
  return `| ${cells.map((cell) => cell.trim()).join(' | ')} |`;
}

/**
 * @param {object} result
 * @param {string} result.job
 * @param {string} result.method
 * @param {import('./tools.mjs').Row[]} result.rows
 * @param {Map<string, number>} result.peaks Megabytes, by program
 * @param {string} result.machine
 */
export function section({ job, method, rows, peaks, machine }) {
  const memory = [...peaks].map(([name, megabytes]) => `\`${name}\` ${figure(megabytes)}`).join(', ');
  return [
    `### ${job}\n\n${method}\n`,
    '| Work | Moulage | Beside | Its figure | Ratio | Target |\n|---|--:|---|--:|--:|--:|',
    ...rows.map(line),
    `\nPeak MB: ${memory}.\n${machine}.\n`,
  ].join('\n');
}

/**
 * Puts a section in place of the job's old one, and drops those of jobs that are gone.
 * @param {string} fresh
 * @param {string[]} jobs All that there are, in order
 */
export function publish(fresh, jobs) {
  const page = path.join(root, 'docs/performance.md');
  const [preface, ...old] = fs.readFileSync(page, 'utf8').split(/\n(?=### )/);
  const sections = jobs.flatMap((job) => [fresh, ...old].find((each) => each.startsWith(`### ${job}\n`)) ?? []);
  fs.writeFileSync(page, [preface, ...sections].join('\n'));
}
