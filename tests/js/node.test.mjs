import assert from 'node:assert/strict';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import test from 'node:test';
import * as moulage from 'moulage';
import ts from 'typescript';
import { corpus, needsCorpus } from '../cli/harness.mjs';
import { gather, indexedSheet, sheet } from './meshes.mjs';

const require = createRequire(import.meta.url);
const mikktspace = require('mikktspace');
const { generateTangents, generateIndexedTangents } = moulage;

test('import and require both give mikktspace’s bits at once', () => {
  const expected = mikktspace.generateTangents(...sheet(8));
  assert.match(require.resolve('moulage'), /\.cjs$/);
  for (const module of [moulage, require('moulage')]) {
    assert.equal(module.isReady, true);
    assert.ok(module.ready instanceof Promise);
    assert.deepEqual(module.generateTangents(...sheet(8)), expected);
  }
});

test('every reference mesh matches bit for bit', needsCorpus, () => {
  const words = (name) =>
    new Uint32Array(Uint8Array.from(fs.readFileSync(corpus('tangents', name))).buffer);
  const soups = fs.readdirSync(corpus('tangents')).filter((name) => name.endsWith('.soup'));
  assert.ok(soups.length > 0);
  for (const name of soups) {
    const { 0: count, buffer } = words(name);
    const floats = (start, width) => new Float32Array(buffer, 4 + 4 * start * count, width * count);
    const tangents = generateTangents(floats(0, 3), floats(3, 3), floats(6, 2));
    const answer = name.replace('soup', name === 'lastedge.soup' ? 'fixed-tangents' : 'tangents');
    assert.deepEqual(new Uint32Array(tangents.buffer), words(answer), name);
  }
});

test('the package is small and has no dependencies', () => {
  const manifest = require('moulage/package.json');
  assert.deepEqual(
    Object.keys(manifest).filter((key) => /dependencies/i.test(key)),
    [],
  );
  const folder = path.dirname(require.resolve('moulage'));
  for (const entry of ['index.js', 'index.cjs'])
    assert.ok(fs.statSync(path.join(folder, entry)).size < 100_000, entry);
  for (const entry of ['sculpt.js', 'cloth.js'])
    assert.ok(fs.statSync(path.join(folder, entry)).size < 1_200_000, entry);
});

test('its declarations check both kinds of module', () => {
  const files = ['esm.mts', 'common.cts', 'engine.mts'].map((name) =>
    path.join(import.meta.dirname, 'types', name),
  );
  const options = { strict: true, noEmit: true, module: ts.ModuleKind.Node16, types: [] };
  const problems = ts.getPreEmitDiagnostics(ts.createProgram(files, options));
  assert.deepEqual(
    problems.map(({ messageText }) => messageText),
    [],
  );
});

test('plain arrays, doubles and indices give the same tangents', () => {
  const expected = generateTangents(...sheet(6));
  const [positions, normals, uvs, indices] = indexedSheet(6);
  for (const Kind of [Array, Float64Array])
    assert.deepEqual(generateTangents(...sheet(6).map((array) => Kind.from(array))), expected);
  for (const Kind of [Array, Uint8Array, Uint16Array, Int32Array, Uint32Array])
    assert.deepEqual(generateTangents(positions, normals, uvs, Kind.from(indices)), expected);
  assert.deepEqual(generateTangents([], [], []), new Float32Array());
});

test('a mesh that is welded in several runs gives the same tangents', () => {
  assert.deepEqual(generateTangents(...sheet(160)), generateTangents(...indexedSheet(160)));
});

test('re-indexing splits only the vertices on the mirror', () => {
  for (const mesh of [indexedSheet(6), sheet(6)]) {
    const { indices, sources, tangents } = generateIndexedTangents(...mesh);
    assert.equal(sources.length, 7 * 7 + 7);
    assert.deepEqual(gather(tangents, 4, indices), generateTangents(...mesh));
    assert.deepEqual(gather(gather(mesh[0], 3, sources), 3, indices), sheet(6)[0]);
  }
});

test('bad arguments are named', () => {
  const [positions, normals, uvs] = sheet(1);
  const fails = (name, message, ...args) =>
    assert.throws(() => generateTangents(...args), { name, message });
  fails(
    'RangeError',
    /positions has 18 numbers, normals 15 and uvs 12/,
    positions,
    normals.subarray(3),
    uvs,
  );
  fails('RangeError', /uvs 14/, positions, normals, [...uvs, 0, 0]);
  fails('RangeError', /is 1 corners/, [0, 0, 0], [0, 0, 1], [0, 0]);
  fails('RangeError', /indices has 2 corners/, positions, normals, uvs, [0, 1]);
  for (const bad of [6, -1, 1.5, NaN, 2 ** 32])
    fails('RangeError', `indices[2] is ${bad}, but there are 6 vertices`, positions, normals, uvs, [
      0,
      1,
      bad,
    ]);
  fails('RangeError', /4 GB/, positions, normals, uvs, new Uint8Array(3e8));
  fails('TypeError', /uvs must be .* not undefined/, positions, normals);
  fails('TypeError', /normals must be .* not ArrayBuffer/, positions, normals.buffer, uvs);
});

test('no input spoils a later call or an earlier result', () => {
  const first = generateTangents(...sheet(4));
  const expected = first.slice();
  for (const odd of [NaN, Infinity, -Infinity, 0, 1e38, 1e-42]) {
    for (const which of [0, 1, 2]) {
      const mesh = sheet(4);
      mesh[which][7] = odd;
      assert.equal(generateTangents(...mesh).length, expected.length);
      mesh[which].fill(odd);
      assert.equal(generateTangents(...mesh).length, expected.length);
    }
  }
  assert.throws(() => generateTangents([1n, 0, 0], [0, 0, 1], [0, 0], [0, 0, 0]), TypeError);
  assert.deepEqual(generateTangents(...sheet(4)), expected);
  assert.deepEqual(first, expected);
});

/** A fresh copy of the package, and the exports of each WebAssembly instance that it makes. */
async function watched(t, change = (exports) => exports) {
  const instances = [];
  const { Instance } = WebAssembly;
  t.mock.method(WebAssembly, 'Instance', function (...args) {
    instances.push(change({ ...new Instance(...args).exports }, instances.length));
    return { exports: instances.at(-1) };
  });
  return [
    await import(`${import.meta.resolve('moulage')}?${encodeURIComponent(t.name)}`),
    instances,
  ];
}

test('memory does not grow over 10,000 calls, good or bad', async (t) => {
  const [fresh, instances] = await watched(t);
  const meshes = [sheet(10), indexedSheet(12), sheet(3)];
  const call = (i) => {
    const mesh = meshes[i % 3];
    (i % 2 ? fresh.generateTangents : fresh.generateIndexedTangents)(...mesh);
    assert.throws(() => fresh.generateTangents(...mesh.slice(0, 3), [0, 1, 1e6]), RangeError);
  };
  for (let i = 0; i < 6; i++) call(i);
  const bytes = instances[0].memory.buffer.byteLength;
  for (let i = 0; i < 10_000; i++) call(i);
  assert.equal(instances.length, 1);
  assert.equal(instances[0].memory.buffer.byteLength, bytes);
});

test('running out of memory throws a RangeError, and the next call works', async (t) => {
  // The first instance asks its allocator for all but 32 bytes of the address space.
  const [fresh] = await watched(t, (exports, earlier) =>
    earlier ? exports : { ...exports, begin: () => exports.begin(2 ** 27 - 1) },
  );
  assert.throws(() => fresh.generateTangents(...sheet(2)), {
    name: 'RangeError',
    message: /not enough memory/,
  });
  assert.deepEqual(fresh.generateTangents(...sheet(2)), generateTangents(...sheet(2)));
});
