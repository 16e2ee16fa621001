import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { attempt, corpus, gltfErrors, gltfJson, info, needsCorpus, runSteps, scratch } from './harness.mjs';

const positions = (file) =>
  [...fs.readFileSync(file, 'utf8').matchAll(/^v (\S+) (\S+) (\S+)/gm)].map((v) => v.slice(1).map(Number));

test('every base mesh exports as valid glTF', async (t) => {
  const at = scratch(t);
  const shapes = ['sphere', 'cube', 'cylinder', 'torus', 'plane'];
  runSteps(at, [...shapes.map((shape) => ({ op: `add.${shape}` })), { op: 'export', path: 'a.glb' }]);
  assert.deepEqual(await gltfErrors(at('a.glb')), []);
  assert.deepEqual(gltfJson(at('a.glb')).nodes.map((node) => node.name), shapes);
});

test('smoothing rounds a cube, keeps its volume unless told not to, and spares what is masked', (t) => {
  const at = scratch(t);
  const smoothed = (fields, ...before) => {
    runSteps(at, [
      { op: 'add.cube', name: 'a', size: 2, segments: 12 },
      ...before,
      { op: 'mesh.smooth', object: 'a', passes: 40, ...fields },
      { op: 'export', path: 'a.obj' },
    ]);
    const radii = positions(at('a.obj')).map((position) => Math.hypot(...position));
    return [Math.min(...radii), Math.max(...radii)];
  };
  const [middle, corner] = smoothed({});
  assert.ok(middle > 1.05 && corner < 1.5, `${middle} ${corner}`);
  assert.ok(smoothed({ keep_volume: false })[0] < 1);
  assert.deepEqual(smoothed({}, { op: 'mask.fill', object: 'a' }), [1, Math.hypot(1, 1, 1)]);
});

test('a remesh merges objects where they stand in the world, and keeps their materials', (t) => {
  const at = scratch(t);
  const ball = { op: 'add.sphere', subdivisions: 4 };
  const steps = [
    { ...ball, name: 'a', radius: 0.5, scale: 2, rotation: [30, 0, 0], position: [0, 5, 0] },
    { ...ball, name: 'b', position: [1, 5, 0] },
    { op: 'material.set', object: 'b', color: '#ff0000' },
    { op: 'mesh.remesh', object: 'a', merge: ['b'], voxel_size: 0.05 },
    { op: 'export', path: 'a.obj' },
  ];
  runSteps(at, steps, '--threads', 1);
  const obj = fs.readFileSync(at('a.obj'), 'utf8');
  assert.deepEqual(obj.match(/^o .*/gm), ['o a']);
  assert.equal(new Set(obj.match(/^usemtl .*/gm)).size, 2);
  for (const [x, y, z] of positions(at('a.obj'))) {
    const nearest = Math.min(Math.hypot(x, y - 5, z), Math.hypot(x - 1, y - 5, z));
    assert.ok(Math.abs(nearest - 1) < 0.02, `${x} ${y} ${z}`);
  }
  runSteps(at, steps, '--threads', 3);
  assert.ok(fs.readFileSync(at('a.obj'), 'utf8') === obj);
});

test('an extracted piece stands off a scaled object by world lengths', (t) => {
  const at = scratch(t);
  runSteps(at, [
    { op: 'add.sphere', radius: 0.25, scale: 4, position: [2, 0, 0] },
    { op: 'sculpt.stroke', object: 'sphere', brush: 'mask', radius: 0.8, strength: 1, dabs: Array(4).fill([2, 1, 0]) },
    { op: 'mask.extract', object: 'sphere', name: 'cap', offset: 0.1 },
    { op: 'export', object: 'cap', path: 'cap.obj' },
  ]);
  const cap = positions(at('cap.obj'));
  assert.ok(cap.length > 100);
  for (const [x, y, z] of cap) assert.ok(y > 0.7 && Math.abs(Math.hypot(x - 2, y, z) - 1.1) < 1e-3);
});

test('work that cannot fit in memory is refused, with what can', (t) => {
  const at = scratch(t);
  for (const [step, advice] of [
    [{ op: 'mesh.remesh', voxel_size: 1e-6 }, /or more fits/],
    [{ op: 'mesh.subdivide', levels: 12 }, /use at most \d/],
  ]) {
    const steps = [{ op: 'add.sphere' }, { ...step, object: 'sphere' }];
    fs.writeFileSync(at('recipe.json'), JSON.stringify({ version: 1, steps }));
    const result = attempt('run', at('recipe.json'));
    assert.equal(result.status, 1);
    assert.match(result.stderr, advice);
  }
});

test('skins, morphs and animations outlive each tool', needsCorpus, async (t) => {
  const at = scratch(t);
  for (const model of ['Fox.glb', 'AnimatedMorphCube-Quantized/AnimatedMorphCube.gltf']) {
    const before = gltfJson(corpus('gltf', model));
    for (const step of [
      { op: 'mesh.subdivide' },
      { op: 'mesh.symmetrize' },
      { op: 'mesh.remesh', voxel_size: model === 'Fox.glb' ? 3 : 0.2 },
    ]) {
      runSteps(at, [
        { op: 'import', path: corpus('gltf', model), name: 'model' },
        { ...step, object: 'model' },
        { op: 'export', path: 'a.glb' },
      ]);
      assert.deepEqual(await gltfErrors(at('a.glb')), [], `${model} ${step.op}`);
      const after = gltfJson(at('a.glb'));
      const carried = ({ meshes: [{ primitives: [first] }], animations }) => [
        'JOINTS_0' in first.attributes,
        first.targets?.length,
        animations.length,
      ];
      assert.deepEqual(carried(after), carried(before));
      assert.ok(info(at('a.glb')).triangles > 0);
    }
  }
});
