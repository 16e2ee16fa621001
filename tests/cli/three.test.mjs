// Painted exports, as three.js shows them.
import assert from 'node:assert/strict';
import test from 'node:test';
import * as h from './harness.mjs';
import { needsChromium, threeViewer } from './three_picture.mjs';

const pixel = ({ width, data }, x, y) => [...data.subarray(4 * (y * width + x), 4 * (y * width + x) + 3)];
const difference = (a, b) => a.data.reduce((sum, value, i) => sum + Math.abs(value - b.data[i]), 0) / a.data.length;

test('three.js shows a painted export as we do', needsChromium, async (t) => {
  const draw = await threeViewer(t);
  /** Our picture and theirs, of the base colour. */
  const both = async (at, steps, camera, background = '#000000') => {
    h.runSteps(at, [
      ...steps,
      { op: 'export', path: 'a.glb' },
      { op: 'render', path: 'a.png', shader: 'texture', size: '256x256', samples: 4, background, camera },
    ]);
    assert.deepEqual(await h.gltfErrors(at('a.glb')), []);
    return [h.readPng(at('a.png')), await draw(at('a.glb'), camera, { background })];
  };

  await t.test('erased holes are still holes, from both sides', async (t) => {
    const steps = [
      { op: 'add.canvas', name: 'c', bend: 0.4, resolution: 256, background: '#00000000' },
      { op: 'paint.stroke', object: 'c', color: '#d04020', radius: 100, uv: [[0.5, 0.5]] },
      { op: 'paint.stroke', object: 'c', brush: 'eraser', hardness: 1, radius: 30, uv: [[0.5, 0.5]] },
    ];
    for (const z of [2, -2]) {
      const [ours, theirs] = await both(h.scratch(t), steps, { position: [0, 0, z] }, '#204080');
      assert.deepEqual(pixel(theirs, 128, 128), [0x20, 0x40, 0x80]);
      assert.deepEqual(pixel(theirs, 128, 180), [0xd0, 0x40, 0x20]);
      assert.ok(difference(ours, theirs) < 0.5, `${difference(ours, theirs)}`);
    }
  });
});
