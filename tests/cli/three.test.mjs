// Painted exports, as three.js shows them.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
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

  await t.test('a white disc on transparency has no dark fringe at any scale', async (t) => {
    const steps = [
      { op: 'add.canvas', name: 'c', resolution: 512, background: '#00000000' },
      { op: 'paint.stroke', object: 'c', color: '#ffffff', radius: 200, uv: [[0.5, 0.5]] },
    ];
    for (const position of [[0.4, 0, 0.2], [0, 0, 15]]) {
      const camera = { position, target: [position[0], 0, 0] };
      for (const picture of await both(h.scratch(t), steps, camera, '#ffffff')) {
        assert.ok(picture.data.every((value) => value >= 254));
      }
    }
  });

  await t.test('layers on a cube, and vertex paint', async (t) => {
    const across = { radius: 0.12, path: [[-0.4, 0.1, 0.4], [0.4, 0.2, 0.4], [0.4, 0.4, -0.2]] };
    const steps = [
      { op: 'add.cube', name: 'c', size: 0.8, segments: 2 },
      { op: 'paint.fill', object: 'c', color: '#e0b040', position: [0, 0, 1], resolution: 512 },
      { op: 'layer.add', object: 'c', mode: 'multiply' },
      { op: 'paint.stroke', object: 'c', color: '#3080ff', ...across },
      { op: 'add.sphere', name: 's', radius: 0.3, subdivisions: 4, position: [-0.7, 0, 0.3] },
      { op: 'paint.stroke', object: 's', color: '#ff2060', radius: 0.15, path: [[-0.5, 0.1, 0.6]] },
    ];
    const [ours, theirs] = await both(h.scratch(t), steps, { position: [1.5, 1.4, 2.6] });
    assert.ok(difference(ours, theirs) < 0.5, `${difference(ours, theirs)}`);
  });

  await t.test('height stands up, and not in', async (t) => {
    const at = h.scratch(t);
    h.runSteps(at, [
      { op: 'add.canvas', name: 'c', resolution: 256 },
      { op: 'paint.relief', object: 'c', relief: 0.2 },
      { op: 'paint.stroke', object: 'c', channel: 'height', hardness: 0, radius: 100, uv: [[0.5, 0.5]] },
      { op: 'export', path: 'a.glb' },
    ]);
    assert.deepEqual(await h.gltfErrors(at('a.glb')), []);
    const normals = await draw(at('a.glb'), { position: [0, 0, 0.5], fov: 90 }, { shading: 'normals' });
    const slope = (1.5 * 0.1) / (100 / 256);
    const tilted = 127.5 * (1 + slope / Math.hypot(1, slope));
    assert.ok(Math.abs(pixel(normals, 178, 128)[0] - tilted) < 3, 'to the right');
    assert.ok(Math.abs(pixel(normals, 128, 78)[1] - tilted) < 3, 'upward');
  });

  await t.test('under the same lights, each channel shows as it does in ours', async (t) => {
    const dots = (object, fields, ...points) =>
      points.map((point) => ({ op: 'paint.stroke', object, ...fields, path: [point] }));
    const ball = [
      { op: 'add.sphere', name: 'o', radius: 0.6, subdivisions: 4 },
      { op: 'paint.fill', object: 'o', color: '#d08040', unwrap: true, resolution: 512 },
      { op: 'material.set', object: 'o', roughness: 0.7 },
      { op: 'paint.relief', object: 'o', relief: 0.1 },
    ];
    const box = [
      { op: 'add.cube', name: 'o', size: [0.5, 0.8, 0.8], scale: [2, 1, 1], rotation: [25, 15, 0] },
      { op: 'material.set', object: 'o', color: '#90a0c0', roughness: 0.5 },
      { op: 'paint.relief', object: 'o', relief: 0.1 },
    ];
    const sheet = (background) => [
      { op: 'add.canvas', name: 'o', width: 1.6, bend: 0.3, resolution: 256, background },
      { op: 'paint.relief', object: 'o', relief: 0.1 },
    ];
    const front = [[-0.2, 0.2, 0.5], [0.2, -0.2, 0.5], [0.3, 0.2, 0.45]];
    const flat = [[-0.2, 0.2, 0], [0.2, -0.1, 0]];
    const bumps = { channel: 'height', hardness: 0, radius: 0.2 };
    const cases = {
      roughness: [[...ball, { op: 'material.set', object: 'o', metallic: 1 }],
        dots('o', { channel: 'roughness', value: 0.2, radius: 0.35 }, ...front)],
      metal: [ball, dots('o', { channel: 'metallic', radius: 0.35 }, ...front)],
      'height across seams': [ball, dots('o', bumps, ...front)],
      'height on a stretched box': [box, dots('o', bumps, ...front)],
      'height on a canvas': [sheet('#c0c0c0'), dots('o', bumps, ...flat)],
      'height from behind': [sheet('#c0c0c0'), dots('o', bumps, ...flat), [0.5, 0.4, -2.4]],
      alpha: [sheet('#ffffff40'), dots('o', { color: '#e03020a0', hardness: 0.3, radius: 0.4 }, ...flat)],
    };
    for (const [name, [bare, paint, position = [0.5, 0.4, 2.4]]] of Object.entries(cases)) {
      const at = h.scratch(t);
      const [camera, background] = [{ position }, '#204060'];
      const render = (file) => ({ op: 'render', path: file, size: '256x256', samples: 4, shadows: false, background, camera });
      h.runSteps(at, [...bare, render('bare.png'), ...paint, render('a.png'), { op: 'export', path: 'a.glb' }]);
      assert.deepEqual(await h.gltfErrors(at('a.glb')), []);
      const theirs = await draw(at('a.glb'), camera, { shading: 'studio', background });
      const [ours, unpainted] = [h.readPng(at('a.png')), h.readPng(at('bare.png'))];
      // Over only the values that the paint changed.
      const changed = [...ours.data.keys()].filter((i) => Math.abs(ours.data[i] - unpainted.data[i]) > 4);
      const gap = (other) => changed.reduce((sum, i) => sum + Math.abs(ours.data[i] - other.data[i]), 0) / changed.length;
      const figures = `${name}: ${gap(theirs).toFixed(1)} from three.js, and ${gap(unpainted).toFixed(1)} from no paint`;
      t.diagnostic(`${figures}; ${difference(ours, theirs).toFixed(2)} over the picture`);
      // Metal is all reflection, and the two blur the studio in different ways.
      assert.ok(gap(theirs) < (['roughness', 'metal'].includes(name) ? 5 : 1.5) && gap(unpainted) > 10, figures);
      assert.ok(difference(ours, theirs) < 2, name);
    }
  });

  await t.test('the harbour example', async (t) => {
    const recipe = fs.readFileSync(path.join(h.root, 'examples/harbour.json'), 'utf8');
    const { steps } = JSON.parse(recipe.replace(/^\s*\/\/.*$/gm, ''));
    const { camera } = steps.findLast(({ op }) => op === 'bookmark.set');
    // Our unlit shader would show a chequerboard on bare paper.
    const bare = ['roof', 'mast', 'jib'].map((object) => ({ op: 'paint.fill', object, color: '#80402010' }));
    const [ours, theirs] = await both(h.scratch(t), [...steps.slice(0, -2), ...bare], camera);
    t.diagnostic(`mean difference ${difference(ours, theirs)}`);
    // They filter thin lines differently, and three.js blends the beam in sRGB.
    assert.ok(difference(ours, theirs) < 2);
  });
});

const needsBoth = { skip: needsChromium.skip || h.needsCorpus.skip };

test('a painted cloak on a running fox plays in three.js as our frames show it', needsBoth, async (t) => {
  const at = h.scratch(t);
  const [camera, background] = [{ position: [1.5, 1.6, -1], target: [0, 0.5, -0.1] }, '#000000'];
  h.runSteps(at, [
    { op: 'import', path: h.corpus('gltf/Fox.glb'), name: 'fox', scale: 0.01 },
    { op: 'add.canvas', name: 'cloak', width: 0.5, height: 0.6, segments: 32, resolution: 256,
      position: [0, 0.74, -0.12], rotation: [0, -90, 0], background: '#23408e' },
    { op: 'paint.stroke', object: 'cloak', color: '#20e040', radius: 16, uv: [[0.5, 0], [0.5, 1]] },
    { op: 'cloth.simulate', object: 'cloak', fabric: 'wool', seconds: 1, fps: 10, wind: 3,
      colliders: [{ object: 'fox', animation: 'Run' }],
      pins: { sphere: { center: [0, 0.74, 0.17], radius: 0.05 }, follow: 'fox' },
      animation: 'fox.glb', frames: '{frame}.png',
      picture: { shader: 'texture', size: '256x256', samples: 4, background, camera } },
  ]);
  assert.deepEqual(await h.gltfErrors(at('fox.glb')), []);
  const draw = await threeViewer(t);
  for (const frame of [3, 8]) {
    const theirs = await draw(at('fox.glb'), camera, { background, seconds: frame / 10 });
    const [same, other] = [frame, frame - 2].map((n) => difference(h.readPng(at(`${n}.png`)), theirs));
    assert.ok(same < 0.5 && other > 4 * same, `${same} and ${other}`);
    const painted = theirs.data.filter((green, i) => i % 4 === 1 && green === 0xe0 && theirs.data[i - 1] === 0x20);
    assert.ok(painted.length > 100, `${painted.length} pixels of paint`);
  }
});
