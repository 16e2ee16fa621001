import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';
import { AnimationMixer, LoopOnce, Ray, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import * as h from './harness.mjs';

const floor = { plane: { point: [0, 0, 0], normal: [0, 1, 0] } };
const sheet = (name, position, more) =>
  ({ op: 'add.plane', name, size: 0.6, segments: 12, position, ...more });
const simulate = (more) => ({ op: 'cloth.simulate', object: 'c', ...more });
const rows = (file, key) => fs.readFileSync(file, 'utf8').split('\n')
  .filter((line) => line.startsWith(`${key} `)).map((line) => line.split(' ').slice(1).map(Number));
const points = (file) => rows(file, 'v').map((row) => new Vector3(...row));
const heights = (file) => points(file).map(({ y }) => y);

/** Loads a GLB in three.js without its textures, and returns a function that poses it. */
async function player(file) {
  const loader = new GLTFLoader().register(() => ({ name: 'plain', loadTexture: async () => null }));
  const { scene, animations } = await loader.parseAsync(new Uint8Array(fs.readFileSync(file)).buffer, '');
  const mixer = new AnimationMixer(scene);
  const action = mixer.clipAction(animations[0]).setLoop(LoopOnce, 1).play();
  action.clampWhenFinished = true;
  return (seconds, name) => {
    mixer.setTime(seconds);
    scene.updateMatrixWorld(true);
    const mesh = scene.getObjectByName(name).getObjectByProperty('isMesh', true);
    return Array.from({ length: mesh.geometry.attributes.position.count }, (_, i) =>
      mesh.localToWorld(mesh.getVertexPosition(i, new Vector3())));
  };
}
const nearest = (point, others) => Math.min(...others.map((other) => other.distanceTo(point)));

test('frames, the last shape, the report and the animation in three.js all agree', async (t) => {
  const at = h.scratch(t);
  const report = h.runSteps(at, [
    { op: 'add.sphere', name: 'ball', radius: 0.15, subdivisions: 6 },
    sheet('c', [0, 0.3, 0]),
    simulate({ seconds: 1.5, fps: 30, drag: 8, frames: 'f/{frame}.obj', animation: 'c.glb', tolerance: 0.004,
      colliders: [{ object: 'ball', motion: [{ time: 0.5, move: [0.1, 0, 0] }] }] }),
    { op: 'export', object: 'c', path: 'c.obj' },
  ])[2];
  assert.equal(fs.readdirSync(at('f')).filter((name) => name.endsWith('.obj')).length, 45);
  assert.deepEqual(points(at('f/45.obj')), points(at('c.obj')));
  assert.equal(report.crossings, 0);
  assert.ok(report.stretch < 0.01 && report.stretch_p99 < 0.05 && report.substeps > 1);
  assert.ok(report.keys > 4 && report.keys < 40, `${report.keys} keys`);
  const gap = nearest(new Vector3(0.1, 0, 0), points(at('c.obj'))) - 0.15;
  assert.ok(gap > 0.001 && gap < 0.006, `${gap}`);

  assert.deepEqual(await h.gltfErrors(at('c.glb')), []);
  const morphing = h.gltfJson(at('c.glb')).meshes.find((mesh) => mesh.primitives[0].targets);
  assert.deepEqual(Object.keys(morphing.primitives[0].targets[0]).sort(), ['NORMAL', 'POSITION']);
  const pose = await player(at('c.glb'));
  for (const frame of [1, 7, 13, 29, 44]) {
    const wanted = points(at(`f/${frame}.obj`));
    for (const point of pose(frame / 30, 'c')) assert.ok(nearest(point, wanted) < 0.0041, `${frame}`);
  }
  assert.ok(Math.abs(pose(1, 'ball')[0].distanceTo(new Vector3(0.1, 0, 0)) - 0.15) < 1e-5);
});

test('frames may be pictures, which share one view', (t) => {
  const at = h.scratch(t);
  h.runSteps(at, [sheet('c', [0, 1, 0]), simulate({ seconds: 0.3, fps: 10, frames: '{frame}.png',
    picture: { size: '64x48', shader: 'normal', samples: 1 } })]);
  assert.equal(h.readPng(at('3.png')).width, 64);
  assert.ok(h.pictureDifference(at('1.png'), at('3.png')) > 1);
});

test('pins come from regions and masks, follow objects, and outlast remeshing', (t) => {
  const at = h.scratch(t);
  const last = (steps, more) => {
    h.runSteps(at, [sheet('c', [0, 1, 0]), ...steps, simulate({ seconds: 0.5, ...more }),
      { op: 'export', object: 'c', path: 'c.obj' }]);
    return points(at('c.obj'));
  };
  const held = (all) => all.filter(({ y }) => y === 1).length;
  const edge = { box: { min: [-1, 0, -0.3], max: [1, 2, -0.3] } };
  assert.equal(held(last([], { pins: edge })), 13);
  assert.equal(held(last([], { pins: [3, { sphere: { center: [0, 1, 0], radius: 0.051 } }] })), 6);
  assert.equal(held(last([{ op: 'mask.fill', object: 'c' }], { pins: { mask: 0.5 } })), 169);

  const carried = last([{ op: 'add.cube', name: 'hand', size: 0.1, position: [0, 2, 0] }], {
    pins: { ...edge, follow: 'hand' },
    colliders: [{ object: 'hand', motion: [{ time: 0.4, move: [0, 0.5, 0], turn: [90, 0, 0] }] }],
  });
  assert.equal(carried.filter(({ x, y }) => Math.hypot(x + 0.3, y - 1.5) < 1e-9).length, 13);

  const fine = last([], { pins: [0], edge_length: 0.02 });
  assert.ok(fine.length > 600 && fine.length < 2500, `${fine.length}`);
  assert.equal(held(fine), 1);
  assert.equal(rows(at('c.obj'), 'vt').length, fine.length);
});

test('two cloths of unlike meshes are sewn along their borders', (t) => {
  const at = h.scratch(t);
  const side = (x, object) => ({ box: { min: [x - 0.01, 0, -1], max: [x + 0.01, 2, 1] }, object });
  const report = h.runSteps(at, [
    sheet('c', [-0.35, 1, 0]), sheet('d', [0.35, 1, 0], { segments: 6, rotation: [180, 0, 0] }),
    simulate({ with: [{ object: 'd', fabric: 'denim' }], pins: side(-0.65), seconds: 1.5, drag: 4,
      sew: [{ from: side(-0.05), to: side(0.05, 'd') }] }),
    { op: 'export', object: 'c', path: 'c.obj' }, { op: 'export', object: 'd', path: 'd.obj' },
  ])[2];
  const first = points(at('c.obj'));
  assert.equal(points(at('d.obj')).filter((point) => nearest(point, first) < 5e-4).length, 7);
  assert.ok(Math.abs(Math.min(...heights(at('d.obj'))) + 0.2) < 0.1);
  assert.equal(report.crossings, 0);
});

test('a cape holds on to a running fox, where three.js puts the fox', h.needsCorpus, async (t) => {
  const at = h.scratch(t);
  const report = h.runSteps(at, [
    { op: 'import', path: h.corpus('gltf/Fox.glb'), name: 'animal', scale: 0.01 },
    sheet('c', [0, 0.74, -0.08], { size: 0.5, segments: 16 }),
    simulate({ seconds: 1.5, fps: 30, animation: 'fox.glb', tolerance: 0, wind: 2,
      colliders: [{ object: 'animal', animation: 'Run' }],
      pins: { sphere: { center: [0, 0.74, 0.17], radius: 0.04 }, follow: 'animal' } }),
  ])[2];
  assert.equal(report.crossings, 0);
  assert.deepEqual(await h.gltfErrors(at('fox.glb')), []);
  const pose = await player(at('fox.glb'));

  const tops = [];
  for (const seconds of [0.2, 0.5, 0.9, 1.4]) {
    const [fox, cape] = [pose(seconds, 'fox'), pose(seconds, 'c')];
    tops.push(Math.max(...cape.map(({ y }) => y)));
    for (const point of cape) {
      const ray = new Ray(point, new Vector3(0.01, 1, 0.02).normalize());
      let hits = 0;
      for (let i = 0; i < fox.length; i += 3) {
        if (ray.intersectTriangle(fox[i], fox[i + 1], fox[i + 2], false, new Vector3())) hits++;
      }
      assert.equal(hits % 2, 0, `a vertex is inside the fox at ${seconds} s`);
    }
    assert.ok(Math.min(...cape.map((point) => nearest(point, fox))) < 0.02);
  }
  assert.ok(Math.max(...tops) - Math.min(...tops) > 0.01 && Math.min(...tops) > 0.45, `${tops}`);
});

test('a collider plays its morph targets, where three.js puts them', h.needsCorpus, async (t) => {
  const at = h.scratch(t);
  const cube = h.corpus('gltf/AnimatedMorphCube-Quantized/AnimatedMorphCube.gltf');
  h.runSteps(at, [
    { op: 'import', path: cube, name: 'box', scale: 0.2, rotation: [0, -90, 0] },
    sheet('c', [0, 0.21, 0], { size: 0.2, segments: 4 }),
    simulate({ seconds: 1.2, fps: 20, settle: 0.2, animation: 'box.glb', tolerance: 0,
      colliders: [{ object: 'box', animation: 0 }] }),
  ]);
  assert.deepEqual(await h.gltfErrors(at('box.glb')), []);
  const pose = await player(at('box.glb'));
  const top = (seconds, name) => Math.max(...pose(seconds, name).map(({ y }) => y));
  for (const seconds of [0.1, 0.5, 1]) {
    const gap = top(seconds, 'c') - top(seconds, 'box');
    assert.ok(Math.abs(gap - 0.002) < 0.001, `${gap} at ${seconds} s`);
  }
  assert.ok(top(0.1, 'c') - top(1, 'c') > 0.1);
});

test('a garment with seams keeps them closed', h.needsCorpus, (t) => {
  const at = h.scratch(t);
  const distinct = (file) => new Set(rows(file, 'v').map(String)).size;
  h.runSteps(at, [
    { op: 'import', path: h.corpus('gltf/Avocado/Avocado.gltf'), name: 'c', scale: 10 },
    { op: 'export', path: 'before.obj' },
    simulate({ seconds: 0.6, colliders: [floor] }),
    { op: 'export', path: 'after.obj' }, { op: 'export', path: 'after.glb' },
  ]);
  assert.ok(distinct(at('before.obj')) < points(at('before.obj')).length);
  assert.ok(distinct(at('after.obj')) <= distinct(at('before.obj')));
  assert.ok(Math.min(...heights(at('after.obj'))) > 0);
  assert.ok(Math.max(...heights(at('after.obj'))) < 0.9 * Math.max(...heights(at('before.obj'))));
});

test('nonsense is refused by name', (t) => {
  const at = h.scratch(t);
  fs.writeFileSync(at('dots.obj'), 'v 0 0 0\nv 1 0 0\nl 1 2\n');
  for (const [more, words] of [
    [{ fabric: { density: -1 } }, /density/],
    [{ fabric: 'coton' }, /cotton/],
    [{ pins: [169] }, /pin 169 is out of range/],
    [{ pins: { sphere: { center: [9, 9, 9], radius: 1 } } }, /holds no pin/],
    [{ object: 'dots' }, /"dots" has no faces/],
    [{ colliders: [{ object: 'c' }] }, /the cloth's own/],
    [{ colliders: [{ object: 'dots', animation: 'Run' }] }, /no animations/],
    [{ frames: 'f.obj' }, /\{frame\}/],
    [{ edge_length: 1e-5 }, /edge_length/],
  ]) {
    const steps = [sheet('c'), { op: 'import', path: 'dots.obj', name: 'dots' }, simulate(more)];
    fs.writeFileSync(at('bad.json'), JSON.stringify({ version: 1, steps }));
    const result = h.attempt('run', at('bad.json'), '--out-dir', at());
    assert.equal(result.status, 1);
    assert.match(result.stderr, words);
  }
});

test('the cloak stays on its figure, and crosses nothing', async (t) => {
  const at = h.scratch(t);
  const recipe = fs.readFileSync(`${h.root}/examples/cloak.json`, 'utf8');
  fs.writeFileSync(at('cloak.json'), recipe.replace('800x900', '80x90').replace('"seconds": 3', '"seconds": 1'));
  h.moulage('run', at('cloak.json'), '--out-dir', at(), '--report', at('report.json'));
  const report = JSON.parse(fs.readFileSync(at('report.json'))).steps.find(({ op }) => op === 'cloth.simulate');
  assert.equal(report.crossings, 0);
  assert.deepEqual(await h.gltfErrors(at('cloak.glb')), []);
});
