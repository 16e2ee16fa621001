import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import * as h from './harness.mjs';

test('a painted canvas with a hole exports as a blended, double-sided material', async (t) => {
  const at = h.scratch(t);
  h.runSteps(at, [
    { op: 'add.canvas', name: 'c', bend: 0.5, resolution: 128, background: '#00000000' },
    { op: 'paint.stroke', object: 'c', color: '#ffffff', radius: 40, uv: [[0.5, 0.5]] },
    { op: 'paint.stroke', object: 'c', brush: 'eraser', radius: 12, uv: [[0.5, 0.5]] },
    { op: 'export.texture', object: 'c', path: 'c.png' },
    { op: 'export', path: 'c.glb' },
  ]);
  assert.deepEqual(await h.gltfErrors(at('c.glb')), []);
  const [material] = h.gltfJson(at('c.glb')).materials;
  assert.equal(material.alphaMode, 'BLEND');
  assert.equal(material.doubleSided, true);

  const { data } = h.readPng(at('c.png'));
  const alpha = (x, y) => data[4 * (128 * y + x) + 3];
  assert.deepEqual([alpha(64, 64), alpha(90, 64), alpha(2, 2)], [0, 255, 0]);
  assert.ok(data.every((value, i) => i % 4 === 3 || value === 255), 'no dark fringe');
});

test('paint crosses the seams of an imported mesh and exports', h.needsCorpus, async (t) => {
  const at = h.scratch(t);
  h.runSteps(at, [
    { op: 'import', path: h.corpus('obj/spot_triangulated.obj'), name: 'cow' },
    { op: 'paint.stroke', object: 'cow', color: '#ff0000', radius: 0.1, resolution: 256,
      path: [[0.5, 0.1, 0.3], [0, 0.5, 0.3], [-0.5, 0.1, 0.3]] },
    { op: 'export.texture', object: 'cow', path: 'cow.png' },
    { op: 'export', path: 'cow.glb' },
  ]);
  assert.deepEqual(await h.gltfErrors(at('cow.glb')), []);
  const { data } = h.readPng(at('cow.png'));
  const red = data.filter((value, i) => i % 4 === 1 && value === 0).length;
  assert.ok(red > 500 && red < 5000, `${red} red texels`);
});

test('the example cloth scene writes the cloth alone', (t) => {
  const at = h.scratch(t);
  h.moulage('cloth', path.join(h.root, 'examples/curtain.json'), '-o', at('c.obj'), '--seconds', 0.2);
  assert.equal(h.info(at('c.obj')).vertices, 49 * 61);
});

test('the still life is a valid GLB with tangents, the same on one thread and two', async (t) => {
  const at = h.scratch(t);
  const recipe = fs.readFileSync(path.join(h.root, 'examples/still-life.json'), 'utf8');
  const { steps } = JSON.parse(recipe.replace(/^\s*\/\/.*$/gm, ''));
  Object.assign(steps.at(-1), { size: '160x90', samples: 1 });
  h.runSteps(at, steps, '--threads', 2);
  const bytes = fs.readFileSync(at('still-life.glb'));
  assert.deepEqual(await h.gltfErrors(at('still-life.glb')), []);
  const primitives = h.gltfJson(at('still-life.glb')).meshes.flatMap((mesh) => mesh.primitives);
  for (const { attributes } of primitives) {
    assert.equal('TANGENT' in attributes, 'TEXCOORD_0' in attributes);
  }
  assert.equal(h.readPng(at('still-life.png')).width, 160);

  h.runSteps(at, steps.slice(0, -1), '--threads', 1);
  assert.ok(fs.readFileSync(at('still-life.glb')).equals(bytes));
});
