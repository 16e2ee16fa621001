import assert from 'node:assert/strict';
import test from 'node:test';
import { Sculpture } from 'moulage/sculpt';
import { Matrix4, Vector3 } from 'three';
import { trianglesOf, Uploads } from './drawing.mjs';
import { globe, square } from './meshes.mjs';

const dab = { radius: 0.2, dabs: [[0, 0, 0]] };
const near = (actual, expected) => assert.ok(Math.abs(actual - expected) < 1e-6, `${actual} is not ${expected}`);

test('a dab of draw raises a sheet by the documented formula', () => {
  const sculpture = new Sculpture(square(20));
  assert.equal(sculpture.stroke({ ...dab, strength: 1 }), true);
  const { positions, normals } = sculpture.update().arrays;
  for (let i = 0; i < positions.length; i += 3) {
    const x = Math.min(1, Math.hypot(positions[i], positions[i + 2]) / 0.2);
    near(positions[i + 1], 0.1 * 0.2 * (1 - x) ** 2 * (1 + 2 * x));
    near(Math.hypot(...normals.subarray(i, i + 3)), 1);
    assert.ok(normals[i] * positions[i] + normals[i + 2] * positions[i + 2] >= -1e-9);
  }
});

test('an update names little more than what changed, and then nothing', () => {
  const [sculpture, gpu] = [new Sculpture(square(200)), new Uploads()];
  const first = sculpture.update();
  const all = gpu.take(first);
  sculpture.stroke({ ...dab, radius: 0.03 });
  const changes = sculpture.update();
  assert.equal(changes.arrays.positions, first.arrays.positions);
  assert.deepEqual([changes.ranges.indices, changes.ranges.uvs, changes.ranges.mask], [[], [], []]);
  const some = gpu.take(changes);
  assert.ok(some > 0 && some < all / 50, `${some} of ${all}`);
  assert.equal(gpu.take(sculpture.update()), 0);
});

test('the ranges keep a copy equal to the mesh through detail, seams, masks, undo and cancelling', () => {
  const mesh = globe(24);
  mesh.colors = mesh.positions.map(Math.abs);
  const [sculpture, gpu] = [new Sculpture(mesh), new Uploads()];
  let seed = 1;
  const random = () => (seed = (seed * 16807) % 2147483647) / 2147483647;
  const pick = (...choices) => choices[Math.floor(random() * choices.length)];
  for (let i = 0; i < 60; i++) {
    const action = pick('end', 'end', 'end', 'cancel', 'undo', 'undo', 'redo', 'clear');
    if (action === 'end' || action === 'cancel') {
      const brush = pick('draw', 'clay', 'smooth', 'mask', 'snake_hook', 'grab');
      const stroke = sculpture.beginStroke({ brush, radius: 0.4, detail: pick(undefined, 0.04, 0.08, 0.4) });
      for (let k = 0; k < 3; k++) {
        stroke.moveTo([0.6 * random() - 0.3, 0.6 * random() - 0.3, 1]);
        if (random() < 0.3) gpu.take(sculpture.update());
      }
      stroke[action]();
    } else if (action === 'clear') sculpture.editMask(action);
    else sculpture[action]();
    if (random() < 0.3) continue;
    gpu.take(sculpture.update());
    assert.ok(trianglesOf(gpu.arrays) === trianglesOf(sculpture.toMesh()), `after step ${i}, ${action}`);
  }
  assert.ok(gpu.replacements > 1);
  while (sculpture.undo());
  gpu.take(sculpture.update());
  assert.ok(trianglesOf(gpu.arrays) === trianglesOf(mesh));
});

test('arrays that are replaced are emptied, and others outlast the engine’s growth and end', () => {
  const sculpture = new Sculpture(square(4));
  const old = sculpture.update().arrays;
  const copy = sculpture.toMesh();
  sculpture.stroke({ ...dab, detail: 0.004 });
  assert.equal(old.positions.length, 75);
  const { arrays, replaced } = sculpture.update();
  assert.deepEqual([replaced, old.positions.length, old.indices.length], [true, 0, 0]);

  const sent = structuredClone(arrays.normals, { transfer: [arrays.normals.buffer] });
  const again = sculpture.update();
  assert.equal(again.replaced, true);
  sculpture.dispose();
  assert.deepEqual(again.arrays.normals, sent);
  assert.deepEqual(copy.positions, square(4).positions);
  assert.throws(() => sculpture.update(), /this sculpture has been disposed of/);
});

test('undo and redo restore the exact bits, within the budget', () => {
  const sculpture = new Sculpture(square(30));
  const states = [sculpture.toMesh()];
  for (const detail of [undefined, 0.01, 0.05]) {
    sculpture.stroke({ ...dab, detail });
    states.push(sculpture.toMesh());
  }
  assert.equal(sculpture.stroke({ ...dab, dabs: [[9, 9, 9]] }), false);
  assert.equal(sculpture.undoCount, 3);
  for (const i of [2, 1, 0]) assert.deepEqual([sculpture.undo(), sculpture.toMesh()], [true, states[i]]);
  assert.deepEqual([sculpture.undo(), sculpture.redoCount], [false, 3]);
  for (const i of [1, 2, 3]) assert.deepEqual([sculpture.redo(), sculpture.toMesh()], [true, states[i]]);
  assert.equal(sculpture.redo(), false);

  for (const [history, kept] of [[0, 0], [1, 1]]) {
    const forgetful = new Sculpture(square(30), { history });
    for (let i = 0; i < 3; i++) forgetful.stroke(dab);
    assert.equal(forgetful.undoCount, kept);
  }
});

test('strokes and rays are in the world, and take three.js’s vectors', () => {
  const sculpture = new Sculpture(square(20));
  sculpture.setMatrix(new Matrix4().makeScale(2, 2, 2).setPosition(0, 3, 0).elements);
  sculpture.stroke({ radius: 0.4, strength: 1, dabs: [new Vector3(0, 3, 0)] });
  const hit = sculpture.raycast(new Vector3(0, 5, 0), [0, -7, 0]);
  near(hit.position[1], 3.04);
  near(hit.distance, 1.96);
  assert.ok(hit.normal[1] > 0.99);
  const { positions, indices } = sculpture.update().arrays;
  near(Math.max(...Array.from(indices.subarray(3 * hit.triangle, 3 * hit.triangle + 3), (v) => positions[3 * v + 1])), 0.02);
  assert.equal(sculpture.raycast([0, 5, 0], [0, 1, 0]), null);
});

test('a mesh without indices is welded, and a mask that it comes with holds it', () => {
  const { positions, indices } = square(10);
  const soup = indices.flatMap((v) => [...positions.subarray(3 * v, 3 * v + 3)]);
  const sculpture = new Sculpture({ positions: soup, mask: indices.map((v) => Number(positions[3 * v] < 0)) });
  sculpture.stroke({ brush: 'grab', radius: 0.3, dabs: [[0, 0, 0]], delta: [0, 1, 0] });
  const moved = sculpture.update().arrays.positions;
  const heights = new Map(indices.map((v, c) => [v, moved[3 * c + 1]]));
  indices.forEach((v, c) => assert.equal(moved[3 * c + 1], positions[3 * v] < 0 ? 0 : heights.get(v)));
  assert.equal(heights.get(60), 1);
});

test('a bad mesh is named', () => {
  const good = square(1);
  for (const [change, name, message] of [
    [{ positions: undefined }, 'TypeError', /mesh.positions must be a typed array .* not undefined/],
    [{ positions: [0, 0, 0, 1] }, 'RangeError', /mesh.positions has 4 numbers/],
    [{ positions: good.positions.with(4, NaN) }, 'RangeError', /mesh.positions\[4\] is NaN/],
    [{ indices: [0, 1, 4] }, 'RangeError', /mesh.indices\[2\] is 4, but there are 4 vertices/],
    [{ indices: [0, 1.5, 2] }, 'RangeError', /mesh.indices\[1\] is 1.5/],
    [{ indices: null }, 'RangeError', /mesh has 4 corners, but each triangle needs 3/],
    [{ indices: [] }, 'RangeError', /mesh has no triangles/],
    [{ colors: [1, 1, 1] }, 'RangeError', /mesh.colors has 3 numbers, but needs 3 or 4 for each of 4/],
    [{ mask: [0, 0, 2, 0] }, 'RangeError', /mesh.mask\[2\] is 2/],
  ])
    assert.throws(() => new Sculpture({ ...good, ...change }), { name, message });
  assert.throws(() => new Sculpture(good.positions), /mesh must be an object, not Float64Array/);
  assert.throws(() => new Sculpture(good, { undo: 1 }), /unknown field "undo"/);
});

test('a bad call is named, and changes nothing', () => {
  const sculpture = new Sculpture(square(10));
  const fails = (message, call) => assert.throws(call, { name: 'RangeError', message });
  for (const [change, message] of [
    [{ brush: 'cley' }, /"cley" is unknown; did you mean "clay"/],
    [{ frontFacesOnly: true }, /unknown field "frontFacesOnly"; did you mean "front_faces_only"/],
    [{ radius: undefined }, /"radius" is missing/],
    [{ strength: NaN }, /"strength": must be a number from 0 to 10, not "NaN"/],
    [{ dabs: undefined }, /give one of dabs, path or screen/],
    [{ dabs: [[0, 0]] }, /"dabs\[0\]": must be a list of 3 or 4 numbers/],
    [{ brush: 'grab' }, /grab needs a "delta"/],
    [{ alpha: { width: 2, height: 2, data: [0] } }, /alpha.data has 1 bytes/],
    [{ detail: 1e-7 }, /million|triangles/],
  ])
    fails(message, () => sculpture.stroke({ ...dab, ...change }));
  fails(/needs a "camera"/, () => sculpture.beginStroke({ pixel_radius: 9 }));
  fails(/did you mean "blur"/, () => sculpture.editMask('blurr'));
  fails(/no direction/, () => sculpture.raycast([0, 1, 0], [0, 0, 0]));
  fails(/scaled to nothing/, () => sculpture.setMatrix(new Matrix4().makeScale(1, 0, 1).elements));
  fails(/column by column/, () => sculpture.setMatrix(new Matrix4().setPosition(1, 0, 0).transpose().elements));

  const stroke = sculpture.beginStroke({ radius: 0.2, detail: 1e-7 });
  fails(/the point must be 3 numbers/, () => stroke.moveTo([0, 0]));
  fails(/the pressure is 2/, () => stroke.moveTo([0, 0, 0], 2));
  fails(/a stroke is in progress/, () => sculpture.undo());
  fails(/a stroke is in progress/, () => sculpture.stroke(dab));
  fails(/million|triangles/, () => stroke.moveTo([0, 0, 0]));
  assert.throws(() => stroke.moveTo([0, 0, 0]), /this stroke is over/);
  stroke.end();

  assert.deepEqual([sculpture.undoCount, sculpture.toMesh().positions], [0, square(10).positions]);
  assert.equal(sculpture.stroke(dab), true);
});
