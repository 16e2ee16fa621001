import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import {
  attempt, corpus, gltfErrors, gltfJson, info, moulage, needsCorpus, pictureDifference, runSteps, scratch,
} from './harness.mjs';

const objLines = (file, key) =>
  fs.readFileSync(file, 'utf8').split('\n').filter((line) => line.startsWith(`${key} `))
    .map((line) => line.trim().split(/\s+/).slice(1));
const positions = (file) => objLines(file, 'v').map((v) => v.slice(0, 3).map(Number));
const faces = (file) => objLines(file, 'f').map((face) => face.map((corner) => parseInt(corner) - 1));

/** The edges, by their ends' positions, that have no face on their other side. */
function openEdges(file) {
  const at = positions(file);
  const edges = new Set(faces(file).flatMap((face) => face.map((v, i) => `${at[v]} ${at[face.at(i - 1)]}`)));
  return [...edges].filter((edge) => !edges.has(edge.split(' ').reverse().join(' ')));
}

// Spot's seams run along its back and around its legs.
const overSeams = { op: 'sculpt.stroke', object: 'cow', brush: 'clay', radius: 0.15, strength: 1, symmetry: 'x',
  path: [[0, 0.5, 0], [0, 0.4, 0.7], [0.4, 0, 0.7], [0.4, -0.6, 0.7]] };
const importCow = (path) => ({ op: 'import', path, name: 'cow' });

test('Spot sculpts across its seams without tearing, and exports with tangents', needsCorpus, async (t) => {
  const at = scratch(t);
  moulage('convert', corpus('obj/spot_triangulated.obj'), at('split.glb'));
  for (const detail of [undefined, 0.03]) {
    runSteps(at, [
      importCow('split.glb'), { ...overSeams, detail },
      { op: 'export', path: 'cow.glb' }, { op: 'export', path: 'cow.obj' },
    ]);
    assert.deepEqual(openEdges(at('cow.obj')), []);
    assert.deepEqual(await gltfErrors(at('cow.glb')), []);
    assert.ok('TANGENT' in gltfJson(at('cow.glb')).meshes[0].primitives[0].attributes);
    assert.equal(info(at('cow.glb')).triangles > 5856, detail !== undefined);
  }
  for (const name of ['split', 'cow']) moulage('render', at(`${name}.glb`), at(`${name}.png`), '--size', '96x96');
  assert.ok(pictureDifference(at('split.png'), at('cow.png')) > 0.1);
});

test('a sculpted OBJ keeps its order, its quads and the bits of what did not move', needsCorpus, (t) => {
  const at = scratch(t);
  const source = corpus('obj/spot_quadrangulated.obj');
  runSteps(at, [importCow(source), overSeams, { op: 'export', path: 'cow.obj' }]);
  assert.deepEqual(faces(at('cow.obj')), faces(source));
  const before = positions(source);
  const moved = positions(at('cow.obj')).filter((p, i) => `${p}` !== `${before[i]}`);
  assert.ok(moved.length > 100 && moved.every(([, , z]) => z > -0.3));
});

test('a lasso, a screen stroke, an alpha and hiding work from a recipe', (t) => {
  const at = scratch(t);
  const view = { object: 'ball', camera: { position: [0, 0, 4] }, size: '200x200' };
  runSteps(at, [
    { op: 'add.canvas', name: 'tip', resolution: 8, background: '#808080' },
    { op: 'export.texture', object: 'tip', path: 'tip.png' },
    { op: 'add.sphere', name: 'ball', subdivisions: 3 },
    { op: 'export', object: 'ball', path: 'before.obj' },
    { op: 'mask.lasso', ...view, screen: [[0, 0], [100.1, 0], [100.1, 200], [0, 200]] },
    { op: 'sculpt.hide', object: 'ball' },
    { op: 'mask.clear', object: 'ball' },
    { op: 'sculpt.stroke', ...view, pixel_radius: 30, alpha: 'tip.png', screen: [[0, 100], [200, 100, 0.5]] },
    { op: 'export', object: 'ball', path: 'after.obj' },
  ]);
  const before = positions(at('before.obj'));
  const moved = positions(at('after.obj')).filter((p, i) => `${p}` !== `${before[i]}`);
  assert.ok(moved.length > 10 && moved.every(([x]) => x > 0));
  assert.deepEqual(faces(at('after.obj')), faces(at('before.obj')));
});

test('an imported glTF gains tangents only when they are asked for', (t) => {
  const at = scratch(t);
  runSteps(at, [{ op: 'add.torus', name: 'ring', segments: 8 }, { op: 'export', path: 'bare.glb', tangents: false }]);
  const hasTangents = (...options) => {
    moulage('convert', at('bare.glb'), at('out.glb'), ...options);
    return info(at('out.glb')).attributes.includes('TANGENT');
  };
  assert.deepEqual([hasTangents(), hasTangents('--tangents')], [false, true]);
});

test('tangents takes a folder, and one bad file does not stop the rest', async (t) => {
  const at = scratch(t);
  const exports = ['in/a.glb', 'in/deep/b.GLB'].map((path) => ({ op: 'export', path, tangents: false }));
  runSteps(at, [{ op: 'add.torus', name: 'ring', segments: 8 }, ...exports]);
  fs.writeFileSync(at('in/broken.gltf'), '{');
  const result = attempt('tangents', at('in'), at('out'));
  assert.equal(result.status, 1);
  assert.match(result.stderr, /broken\.gltf[^]*1 of 3 files failed/);
  for (const name of ['out/a.glb', 'out/deep/b.GLB']) {
    assert.match(moulage('tangents', '--check', at(name)), /mean 0\.000°/);
    assert.deepEqual(await gltfErrors(at(name)), []);
  }
  // A shell pattern must not turn its last match into the output.
  assert.equal(attempt('tangents', at('in/a.glb'), at('in/deep/b.GLB'), at('out/a.glb')).status, 2);
});
