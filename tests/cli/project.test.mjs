// Saving and opening a project changes nothing that can be exported, then or later.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { attempt, corpus, gltfErrors, info, moulage, needsCorpus, readPng, runSteps, scratch } from './harness.mjs';

const assertSameBytes = (a, b) => assert.ok(fs.readFileSync(a).equals(fs.readFileSync(b)), `${a} is not ${b}`);

/** Checks that `after` exports the same, whether or not the work was closed after `before`. */
function assertUnbroken(at, before, after, kinds) {
  const finish = (name) => [...after, ...kinds.map((kind) => ({ op: 'export', path: `${name}/out.${kind}` }))];
  runSteps(at, [...before, { op: 'save', path: 'work.moulage' }, ...finish('straight')]);
  runSteps(at, [{ op: 'open', path: 'work.moulage' }, { op: 'save', path: 'again.moulage' }, ...finish('opened')], '--threads', 1);
  assertSameBytes(at('again.moulage'), at('work.moulage'));
  for (const name of fs.readdirSync(at('straight'))) assertSameBytes(at('opened', name), at('straight', name));
}

test('sculpting and painting go on from a project as if it had stayed open', (t) => {
  const strokes = (y) => [
    { op: 'sculpt.stroke', object: 'box', brush: 'clay', radius: 0.4, symmetry: 'x', path: [[0.2, y, 1], [1, y, 0.5]] },
    { op: 'sculpt.stroke', object: 'box', radius: 0.4, detail: 0.03, path: [[0.5, y, 1], [1, 1, 1]] },
    { op: 'sculpt.stroke', object: 'box', radius: 0.5, detail: 0.4, path: [[0.5, y, 1], [1, 1, 1]] },
    { op: 'paint.stroke', object: 'box', brush: 'airbrush', radius: 9, resolution: 200, uv: [[0, y], [1, 0.5]] },
  ];
  assertUnbroken(scratch(t), [{ op: 'add.cube', name: 'box' }, ...strokes(0.1)], strokes(0.3), ['glb', 'obj']);
});

const models = needsCorpus.skip ? [] : fs.readdirSync(corpus(), { recursive: true });
for (const name of models.filter((each) => /\.(glb|gltf|obj)$/.test(each))) {
  test(`${path.basename(name)} exports from a project as it does alone`, (t) => {
    const kind = name.endsWith('.obj') ? 'obj' : 'glb';
    assertUnbroken(scratch(t), [{ op: 'import', path: corpus(name) }], [], [kind]);
  });
}

test('an edited glTF exports from a project as it does alone', (t) => {
  const at = scratch(t);
  const dot = { op: 'paint.stroke', object: 'box', radius: 5, resolution: 32, uv: [[0.5, 0.5]] };
  runSteps(at, [{ op: 'add.cube', name: 'box' }, dot, { op: 'export', path: 'box.glb' }]);
  const edits = [
    { op: 'import', path: 'box.glb' },
    { op: 'object.duplicate', object: 'box', name: 'plain', position: [3, 0, 0] },
    { op: 'sculpt.stroke', object: 'box', radius: 0.5, dabs: [[0, 0, 1]] },
    { op: 'material.set', object: 'box', roughness: 0.1 },
    { ...dot, color: '#ff0000' },
  ];
  assertUnbroken(at, edits, [], ['glb', 'gltf']);
});

test('a project of format version 1 opens', async (t) => {
  const at = scratch(t);
  const file = path.join(import.meta.dirname, 'projects/version1.moulage');
  const { objects, vertices, triangles, meshes, materials, images } = info(file);
  assert.deepEqual(objects, ['from glTF', 'from OBJ', 'ball', 'twin', 'clay', 'shelf', 'canvas']);
  assert.deepEqual([vertices, triangles, meshes, materials, images], [224, 376, 5, 4, 2]);

  // What the scene exported when it was saved.
  runSteps(at, [
    { op: 'open', path: file },
    { op: 'export', path: 'out.obj', hidden: true },
    { op: 'export.texture', object: 'canvas', path: 'canvas.png' },
  ]);
  const hash = (data) => createHash('sha256').update(data).digest('hex').slice(0, 16);
  assert.equal(hash(fs.readFileSync(at('out.obj'), 'utf8').match(/^v .*$/gm).join('\n')), '87da0087ecaecebc');
  assert.equal(hash(readPng(at('canvas.png')).data), '86d89870d803792f');

  moulage('convert', file, at('out.glb'));
  assert.deepEqual(await gltfErrors(at('out.glb')), []);
  moulage('render', file, at('out.png'), '--size', '32x32', '--shader', 'normal');
  assert.equal(readPng(at('out.png')).width, 32);
});

test('a damaged project is refused in one line', (t) => {
  const at = scratch(t);
  runSteps(at, [{ op: 'add.sphere', name: 'ball' }, { op: 'save', path: 'a.moulage' }]);
  const bytes = fs.readFileSync(at('a.moulage'));
  bytes[bytes.length - 9] ^= 1;
  fs.writeFileSync(at('a.moulage'), bytes);
  const { status, stderr } = attempt('info', at('a.moulage'));
  assert.equal(status, 1);
  assert.match(stderr, /^[^\n]*a\.moulage: it is damaged: the piece at byte \d+ fails its checksum\n$/);
});
