// The package and the program are given the same steps, and must agree in every bit.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';
import { Cloth } from 'moulage/cloth';
import { Sculpture } from 'moulage/sculpt';
import { PNG } from '../node_modules/pngjs/lib/png.js';
import { runSteps, scratch } from '../cli/harness.mjs';
import { globe, square } from './meshes.mjs';

function writeObj(file, { positions, indices }) {
  const lines = [];
  for (let i = 0; i < positions.length; i += 3) lines.push(`v ${positions.slice(i, i + 3).join(' ')}`);
  for (let i = 0; i < indices.length; i += 3)
    lines.push(`f ${Array.from(indices.slice(i, i + 3), (v) => v + 1).join(' ')}`);
  fs.writeFileSync(file, lines.join('\n'));
}

function readObj(file) {
  const lines = fs.readFileSync(file, 'utf8').split('\n').map((line) => line.trim().split(' '));
  const numbers = (tag) => lines.flatMap(([first, ...rest]) => (first === tag ? rest.map(parseFloat) : []));
  return { positions: Float64Array.from(numbers('v')), indices: Uint32Array.from(numbers('f'), (v) => v - 1) };
}

/** Runs the steps on meshes of those names, and returns the one called "it". */
function natively(at, meshes, steps) {
  const imports = Object.entries(meshes).map(([name, mesh]) => {
    writeObj(at(`${name}.obj`), mesh);
    return { op: 'import', path: `${name}.obj`, name };
  });
  runSteps(at, [...imports, ...steps, { op: 'export', path: 'out.obj', object: 'it' }]);
  return readObj(at('out.obj'));
}

function assertSameBits(ours, theirs, start) {
  const bits = ({ positions }) => new BigUint64Array(positions.buffer);
  assert.notDeepEqual(bits(ours), bits(start));
  assert.equal(ours.positions.length, theirs.positions.length);
  const [a, b] = [bits(ours), bits(theirs)];
  const first = a.findIndex((word, i) => word !== b[i]);
  assert.equal(first, -1, `number ${first} is ${ours.positions[first]}, not ${theirs.positions[first]}`);
  assert.deepEqual(ours.indices, theirs.indices);
}

const bare = ({ positions, indices }) => ({ positions, indices });
const step = (stroke) => ({ op: 'sculpt.stroke', object: 'it', ...stroke });
const camera = { position: [0.3, 0.5, 4], target: [0, 0.1, 0], fov: 40 };
const brushes =
  'mask draw inflate flatten clay smooth pinch crease grab clay_strips scrape fill snake_hook smooth_volume';

for (const detail of [undefined, 0.04]) {
  test(`every brush ${detail ? 'with' : 'without'} dynamic detail`, (t) => {
    const mesh = bare(globe(48));
    const strokes = brushes.split(' ').map((brush, i) => ({
      brush,
      detail,
      radius: 0.2 + 0.02 * i,
      invert: i % 4 === 3,
      symmetry: ['none', 'x', 'xz'][i % 3],
      radial: i % 5 === 4 ? 3 : 1,
      smooth: i % 2 === 1,
      connected_only: i % 6 === 1,
      front_faces_only: i % 6 === 2,
      pressure_size: i % 2 === 0,
      path: [[0.6, 0.7 - 0.1 * i, 0.5, 0.5], [0.1, 0.3, 1], [-0.3, 0.1 * i - 0.6, 0.9, 0.8]],
    }));
    const sculpture = new Sculpture(mesh);
    for (const stroke of strokes) assert.equal(sculpture.stroke(stroke), true);
    assert.equal(sculpture.triangleCount > mesh.indices.length / 3, Boolean(detail));
    assertSameBits(sculpture.toMesh(), natively(scratch(t), { it: mesh }, strokes.map(step)), mesh);
  });
}

test('strokes that come a point at a time, with masks, an alpha and undo between them', (t) => {
  const [at, mesh] = [scratch(t), bare(globe(40))];
  const alpha = new PNG({ width: 5, height: 4 });
  alpha.data.forEach((_, i) => (alpha.data[i] = (i * 37) % 256));
  fs.writeFileSync(at('alpha.png'), PNG.sync.write(alpha));
  const screen = [[560, 300, 0.4], [640, 330, 1], [700, 420, 0.7]];
  const dabs = [[0, 0, 1, 1], [0.1, 0.1, 1, 0.5], [0.2, 0.1, 1.1, 1]];

  const sculpture = new Sculpture(mesh);
  const live = (options, points) => {
    const stroke = sculpture.beginStroke({ ...options, alpha: options.alpha && alpha });
    for (const point of points) stroke.moveTo(point.slice(0, -1), point.at(-1));
    stroke.end();
    return step({ ...options, [options.camera ? 'screen' : 'dabs']: points });
  };
  const mask = (action, steps) => (sculpture.editMask(action, steps), { op: `mask.${action}`, object: 'it', steps });
  const steps = [
    live({ brush: 'mask', radius: 0.3 }, dabs),
    ...[mask('grow', 2), mask('blur', 3), mask('invert'), mask('shrink', 1)],
    live({ brush: 'clay', pixel_radius: 50, pixel_detail: 8, stabiliser: 10, camera }, screen),
    mask('clear'),
    live({ brush: 'snake_hook', radius: 0.3, detail: 0.05 }, dabs),
    (sculpture.undo(), { op: 'undo' }),
    live({ brush: 'grab', radius: 0.5, camera }, screen),
    live({ brush: 'clay_strips', radius: 0.3, detail: 0.05, alpha: 'alpha.png' }, dabs),
  ];
  assertSameBits(sculpture.toMesh(), natively(at, { it: mesh }, steps), mesh);
});

const floor = { plane: { point: [0, 0, 0], normal: [0, 1, 0] } };

test('cloth that piles on itself', (t) => {
  const mesh = bare(square(20));
  mesh.positions = mesh.positions.map((x, i, all) =>
    i % 3 === 0 ? x : i % 3 === 1 ? 0.6 + all[i + 1] : 0.02 * Math.sin(15 * x + 2 * all[i - 2]),
  );
  const options = { fabric: 'silk', colliders: [floor] };
  const [cloth, ghost] = [true, false].map((self_collision) => new Cloth(mesh, { ...options, self_collision }));
  cloth.step(60);
  ghost.step(60);
  assert.equal(cloth.countCrossings(), 0);
  assert.ok(ghost.countCrossings() > 0);
  const steps = [{ op: 'cloth.simulate', object: 'it', seconds: 1, ...options }];
  assertSameBits(cloth.toMesh(), natively(scratch(t), { it: mesh }, steps), mesh);
});

test('cloth with pins, a seam, wind, events and each kind of collider', (t) => {
  const mesh = bare(square(36, 0.5));
  const rock = bare(globe(10));
  rock.positions = rock.positions.map((x, i) => 0.2 * x + (i % 3 === 1 ? 0.22 : 0));
  const shapes = [
    floor,
    { sphere: { center: [0.35, 0.3, 0.3], radius: 0.1 }, friction: 0.1 },
    { capsule: { from: [-0.3, 0.4, -1], to: [-0.3, 0.4, 1], radius: 0.02 } },
  ];
  const options = {
    fabric: { preset: 'wool', friction: 0.4 },
    pins: [0, { sphere: { center: [0.5, 0.5, -0.5], radius: 0.05 } }],
    sew: [{ from: [1340, 1341], to: [1345, 1344] }],
    wind: [0.5, 0, 1],
    velocity: [0, -0.2, 0],
    warp: [1, 0, 0.2],
    fps: 50,
  };
  const change = { fabric: 'cotton', gravity: [1, -8, 0], unpin: [0], pin: [18] };
  const cloth = new Cloth(mesh, { ...options, colliders: [...shapes, { mesh: rock }] });
  cloth.step(10);
  cloth.set(change);
  cloth.pull(18, [0, 0.51, -0.5]);
  cloth.step(15);
  const simulate = {
    op: 'cloth.simulate',
    object: 'it',
    seconds: 0.5,
    ...options,
    colliders: [...shapes, { object: 'rock' }],
    events: [{ frame: 10, ...change, pull: { vertex: 18, to: [0, 0.51, -0.5] } }],
  };
  assertSameBits(cloth.toMesh(), natively(scratch(t), { it: mesh, rock }, [simulate]), mesh);
});
