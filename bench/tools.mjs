// What benchmark jobs share: running our programs and the peers' drivers, and their inputs.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/**
 * One line of the table.
 * @typedef {object} Row
 * @property {string} work
 * @property {string} unit Such as "ms" or "Mtri/s"; in a unit that ends in "/s", more is better
 * @property {number} ours
 * @property {string} [peer] Its name, if one ran
 * @property {number} [theirs]
 * @property {number} [target] The ratio to reach
 */

export const root = path.resolve(import.meta.dirname, '..');
export const program = path.join(root, 'build/release/bin/moulage');
export const corpus = path.resolve(root, process.env.MOULAGE_CORPUS ?? '../shared/data');

/** A folder for inputs and outputs, which is removed at exit. */
export const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'moulage-bench-'));
process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true }));

/**
 * The most megabytes that each program has taken in this job.
 * @type {Map<string, number>}
 */
export const peaks = new Map();

/**
 * Runs a command, notes its memory under its driver's name or else its own, and returns its stdout.
 * @param {string} command
 * @param {(string | number)[]} args
 * @param {Record<string, string>} [variables] Added to its environment
 */
export function launch(command, args, variables) {
  const [words, file] = [args.map(String), path.join(scratch, 'peak')];
  const env = { ...process.env, ...variables };
  const output = execFileSync('time', ['-f', '%M', '-o', file, command, ...words], { encoding: 'utf8', stdio: 'pipe', env, maxBuffer: Infinity });
  const name = path.basename(words.find((word) => /\.(mjs|py)$/.test(word)) ?? command);
  peaks.set(name, Math.max(peaks.get(name) ?? 0, Number(fs.readFileSync(file, 'utf8')) * 1024e-6));
  return output;
}

/**
 * Runs a command, and returns the last line of JSON that it prints.
 * @param {string} command
 * @param {(string | number)[]} args
 * @param {Record<string, string>} [variables]
 * @returns {any}
 */
export function measure(command, args, variables) {
  const output = launch(command, args, variables);
  const line = output.split('\n').findLast((each) => /^[{[]/.test(each));
  if (!line) throw new Error(`${command} printed no JSON:\n${output}`);
  return JSON.parse(line);
}

/**
 * Runs bench/NAME.cpp.
 * @param {string} name
 * @param {...(string | number)} args
 */
export const native = (name, ...args) =>
  measure(path.join(root, `build/release/bin/bench_${name}`), args);

/** Builds the npm package. */
export const buildPackage = () =>
  execFileSync(path.join(root, 'package'), ['npm'], { stdio: ['ignore', 'ignore', 'inherit'] });

/** Builds the wheel, and returns a Python that has it. */
export function installWheel() {
  const venv = path.join(scratch, 'venv');
  const interpreter = path.join(venv, 'bin/python');
  if (fs.existsSync(interpreter)) return interpreter;
  const wheel = execFileSync(path.join(root, 'package'), ['wheel'], { encoding: 'utf8' }).trim();
  const base = path.join(process.env.MOULAGE_DEPS ?? path.join(root, '.deps'), 'python/bin/python');
  execFileSync(base, ['-m', 'venv', '--without-pip', '--system-site-packages', venv]);
  execFileSync(interpreter, ['-m', 'pip', 'install', '--quiet', '--no-index', wheel]);
  return interpreter;
}

/** @param {string} entry One of the package that was built */
export const loadPackage = (entry) => import(path.join(root, `build/npm/${entry}.js`));

/**
 * Runs a driver in bench/peers with Node.
 * @param {string} script
 * @param {...(string | number)} args
 */
export const nodePeer = (script, ...args) =>
  measure(process.execPath, [path.join(root, 'bench/peers', script), ...args]);

/**
 * Runs a driver in bench/peers with the Blender that an environment variable names, on two threads.
 * Returns null if it is not set. The driver runs from the scratch folder, beside its inputs.
 * @param {'BLENDER_3' | 'BLENDER_4'} variable
 * @param {string} script
 * @param {(string | number)[]} args
 * @param {{ window?: boolean }} [options] Sculpt mode needs a window, which xvfb-run provides
 */
export function blender(variable, script, args, { window = false } = {}) {
  const command = process.env[variable];
  if (!command) {
    console.error(`Skipping ${script}: set ${variable} to a Blender of that version.`);
    return null;
  }
  const copy = path.join(scratch, script);
  fs.copyFileSync(path.join(root, 'bench/peers', script), copy);
  const rest = ['--factory-startup', '-t', '2', '--python-exit-code', '1', '-P', copy, '--', ...args];
  return window ? measure('xvfb-run', ['-a', command, ...rest]) : measure(command, ['-b', ...rest]);
}

/**
 * Runs recipe steps in the scratch folder, and returns the report.
 * @param {object[]} steps
 * @returns {{steps: any[], peak_megabytes: number}}
 */
export function runRecipe(steps) {
  const [recipe, report] = [path.join(scratch, 'recipe.json'), path.join(scratch, 'report.json')];
  fs.writeFileSync(recipe, JSON.stringify({ version: 1, steps }));
  launch(program, ['run', recipe, '--out-dir', scratch, '--report', report]);
  return JSON.parse(fs.readFileSync(report, 'utf8'));
}

/** @param {object[]} steps */
export const runSteps = (steps) => runRecipe(steps).steps;

/**
 * Runs bench/NAME.cpp to make an input, which is no part of what is measured.
 * @param {string} name
 * @param {...(string | number)} args
 */
function make(name, ...args) {
  native(name, ...args);
  peaks.delete(`bench_${name}`);
}

/**
 * The path of a binary PLY file of a unit sphere of 20·4ⁿ triangles. Its positions are floats, and
 * its vertices are numbered by first use, which is the peers' best case.
 * @param {number} subdivisions
 */
export function sphereFile(subdivisions) {
  const file = path.join(scratch, `sphere${subdivisions}.ply`);
  if (!fs.existsSync(file)) make('sphere', subdivisions, file);
  return file;
}

/** A sculpted Spot, a machined part, a drape, a plant of thin parts, and a noisy scan. */
export const kinds = ['sculpt', 'hard', 'drape', 'thin', 'scan'];

/**
 * The path of a binary PLY file of one of `kinds`, in the same form. The first two need the corpus.
 * @param {string} kind
 * @param {number} [triangles] About how many
 */
export function kindFile(kind, triangles = 1e6) {
  const file = path.join(scratch, `${kind}${triangles}.ply`);
  if (!fs.existsSync(file)) make('kinds', kind, triangles, corpus, file);
  return file;
}
