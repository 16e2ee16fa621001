// Runs the built program as a user would, and reads what it writes.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import validator from 'gltf-validator';
import { PNG } from 'pngjs';

export const root = path.resolve(import.meta.dirname, '../..');
export const program = process.env.MOULAGE_PROGRAM ?? path.join(root, 'build/release/bin/moulage');

const corpusFolder = path.resolve(root, process.env.MOULAGE_CORPUS ?? '../shared/data');
/** A path among the public test files. */
export const corpus = (...parts) => path.join(corpusFolder, ...parts);
/** Options for a test that needs them. */
export const needsCorpus = { skip: !fs.existsSync(corpusFolder) && `no files at ${corpusFolder}` };

/** A new folder that lasts as long as the test. Call the result with a name to get a path in it. */
export function scratch(test) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'moulage-test-'));
  test.after(() => fs.rmSync(folder, { recursive: true, force: true }));
  return (...parts) => path.join(folder, ...parts);
}

/** Runs the program, and returns its status, stdout and stderr. */
export function attempt(...args) {
  return spawnSync(program, args.map(String), { encoding: 'utf8', maxBuffer: 1 << 28 });
}

/** Runs the program, which must succeed, and returns its stdout. */
export function moulage(...args) {
  const result = attempt(...args);
  assert.equal(result.status, 0, `moulage ${args.join(' ')}\n${result.stderr}`);
  return result.stdout;
}

/** Runs steps as a recipe in a scratch folder, and returns the report's entries. */
export function runSteps(at, steps, ...options) {
  fs.writeFileSync(at('recipe.json'), JSON.stringify({ version: 1, steps }));
  moulage('run', at('recipe.json'), '--out-dir', at(), '--report', at('report.json'), ...options);
  return JSON.parse(fs.readFileSync(at('report.json'), 'utf8')).steps;
}

export const info = (file) => JSON.parse(moulage('info', file, '--json'));

/** The validator's errors for a .gltf or .glb, as lines of text. */
export async function gltfErrors(file) {
  const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), {
    maxIssues: 0,
    externalResourceFunction: async (uri) =>
      new Uint8Array(fs.readFileSync(path.join(path.dirname(file), decodeURIComponent(uri)))),
  });
  const errors = report.issues.messages.filter((message) => message.severity === 0);
  return errors.map(({ code, pointer, message }) => `${code} ${pointer ?? ''}: ${message}`);
}

/** The JSON of a .gltf or .glb. */
export function gltfJson(file) {
  const bytes = fs.readFileSync(file);
  const isBinary = bytes.toString('latin1', 0, 4) === 'glTF';
  return JSON.parse(isBinary ? bytes.subarray(20, 20 + bytes.readUInt32LE(12)) : bytes);
}

/** A PNG as width, height and RGBA data. */
export const readPng = (file) => PNG.sync.read(fs.readFileSync(file));

/** The mean difference between two pictures' channels, out of 255. */
export function pictureDifference(fileA, fileB) {
  const [a, b] = [readPng(fileA).data, readPng(fileB).data];
  assert.equal(a.length, b.length);
  return a.reduce((sum, value, i) => sum + Math.abs(value - b[i]), 0) / a.length;
}
