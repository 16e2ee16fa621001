import assert from 'node:assert/strict';
import test from 'node:test';
import { Cloth } from 'moulage/cloth';
import { Matrix4 } from 'three';
import { Uploads } from './drawing.mjs';
import { square } from './meshes.mjs';

const floor = { plane: { point: [0, 0, 0], normal: [0, 1, 0] } };
const heights = (cloth) => cloth.toMesh().positions.filter((_, i) => i % 3 === 1);
const near = (actual, expected, within) =>
  assert.ok(Math.abs(actual - expected) < within, `${actual} is not ${expected}`);

test('it falls as a stone does where there is no air', () => {
  const cloth = new Cloth(square(8), { drag: 0, fps: 30 });
  cloth.step(30);
  for (const height of heights(cloth)) near(height, -9.81 / 2, 0.025);
  assert.deepEqual([cloth.status.frames, cloth.status.seconds], [30, 1]);
});

test('the ranges keep a copy current, and end when it rests', () => {
  const [cloth, gpu] = [new Cloth(square(8, 0.1), { colliders: [floor] }), new Uploads()];
  const { positions, normals } = cloth.update().arrays;
  assert.equal(cloth.update().replaced, false);
  gpu.arrays = { positions: positions.slice(), normals: normals.slice() };
  while (!cloth.status.at_rest) {
    assert.ok(cloth.status.seconds < 5);
    cloth.step();
    gpu.take(cloth.update());
    assert.deepEqual(positions, Float32Array.from(cloth.toMesh().positions));
  }
  near(positions[1], 0.002, 5e-4);
  near(normals[1], 1, 1e-4);
  assert.equal(gpu.take(cloth.update()), 0);
});

test('pins hold, can be pulled, and let go', () => {
  const cloth = new Cloth(square(8), { pins: { box: { min: [-1, -1, -1], max: [1, 1, -0.5] } } });
  assert.deepEqual([...cloth.pins], [0, 1, 2, 3, 4, 5, 6, 7, 8]);
  cloth.set({ unpin: cloth.pins.subarray(1) });
  cloth.pull(0, [-0.5, 0.02, -0.5]);
  cloth.step(60);
  assert.deepEqual([...cloth.toMesh().positions.subarray(0, 3)], [-0.5, 0.02, -0.5]);
  assert.ok(heights(cloth)[80] < -0.5 && cloth.status.stretch < 0.01);
  cloth.set({ unpin: [0] });
  cloth.step(30);
  assert.ok(heights(cloth)[0] < -0.5);
});

test('colliders that move or deform carry it', () => {
  const tray = square(2);
  tray.positions = tray.positions.map((x) => 2 * x);
  for (const lift of [
    (cloth, y) => cloth.moveCollider(0, new Matrix4().setPosition(0, y, 0).elements),
    (cloth, y) => cloth.deformCollider(0, tray.positions.map((x, i) => (i % 3 === 1 ? y : x))),
  ]) {
    const cloth = new Cloth(square(8, 0.01), { colliders: [{ mesh: tray }] });
    for (let frame = 1; frame <= 60; frame++) {
      lift(cloth, Math.min(frame, 30) / 300);
      cloth.step();
    }
    for (const height of heights(cloth)) near(height, 0.102, 1e-3);
  }
});

test('triangles that cross at the start get a warning', () => {
  const positions = [0, 0, 0, 1, 0, 0, 0, 1, 0, 0.2, 0.2, -0.5, 0.2, 0.2, 0.5, 1, 1, 0.1];
  assert.match(new Cloth({ positions }).warnings.join(), /cross at the start/);
  assert.deepEqual(new Cloth(square(2)).warnings, []);
});

test('bad input is named, and a running cloth survives it', () => {
  const fails = (message, call) => assert.throws(call, { name: 'RangeError', message });
  for (const [options, message] of [
    [{ fabric: 'sillk' }, /did you mean "silk"/],
    [{ fabric: { density: -1 } }, /"fabric.density": must be a number above 0, not -1/],
    [{ selfCollision: false }, /did you mean "self_collision"/],
    [{ pins: [25] }, /pin 25 is out of range: the cloth's vertices are 0 to 24/],
    [{ pins: { sphere: { center: [0, 9, 0], radius: 1 } } }, /a region holds no pin/],
    [{ colliders: [{}] }, /"colliders\[0\]": give one of sphere, plane, capsule or mesh/],
    [{ colliders: [floor, { mesh: { positions: [0, 0, 0] } }] }, /colliders\[1\].mesh has 1 corners/],
    [{ colliders: [{ plane: { point: [0, 0, 0], normal: [0, 0, 0] } }] }, /normal has no direction/],
    [{ gravity: [0, -Infinity, 0] }, /"gravity\[1\]": must be a number, not "-Infinity"/],
  ])
    fails(message, () => new Cloth(square(4), options));

  const [cloth, undisturbed] = [0, 1].map(() => new Cloth(square(4), { pins: [0], colliders: [floor] }));
  fails(/vertex 3 cannot be pulled, since it is not pinned/, () => cloth.pull(3, [0, 0, 0]));
  fails(/the vertex is -1/, () => cloth.pull(-1, [0, 0, 0]));
  fails(/the point must be 3 numbers/, () => cloth.pull(0, [0, NaN, 0]));
  fails(/25/, () => cloth.set({ pin: [25], fabric: 'leather', wind: 5 }));
  fails(/there is no collider 1/, () => cloth.moveCollider(1, new Matrix4().elements));
  fails(/collider 0 is not a mesh/, () => cloth.deformCollider(0, [0, 0, 0]));
  fails(/frames is 0.016/, () => cloth.step(0.016));
  cloth.step(5);
  undisturbed.step(5);
  assert.deepEqual(cloth.toMesh(), undisturbed.toMesh());
  cloth.dispose();
  assert.throws(() => cloth.step(), /this cloth has been disposed of/);
});
