// node moulage_calls.mjs lumps|rod|sheet|ribbons TRIANGLES: milliseconds for each call of the npm
// package on that shape, by name, after the same calls on a small one have had it compiled.
// node moulage_calls.mjs start index|sculpt|cloth: the same for importing it and a first result.
import { shapes } from '../package_shapes.mjs';
import { loadPackage } from '../tools.mjs';

/** @typedef {import('../tangent_meshes.mjs').IndexedMesh} Mesh */

/** @type {Record<string, number>} */
let times = {};

/**
 * @template T
 * @param {string} name
 * @param {() => T} call
 */
function timed(name, call) {
  const start = performance.now();
  const result = call();
  times[name] = (times[name] ?? 0) + performance.now() - start;
  return result;
}

/** @param {Mesh} mesh */
async function tangents({ positions, normals, uvs, indices }) {
  const entry = await loadPackage('index');
  for (const name of ['generateTangents', 'generateIndexedTangents'])
    timed(name, () => entry[name](positions, normals, uvs, indices));
}

const brushes = `draw inflate flatten clay smooth pinch crease grab mask clay_strips scrape fill
  snake_hook smooth_volume`.split(/\s+/);

/** @param {Mesh} mesh About two units across */
async function sculpting(mesh) {
  const { Sculpture } = await loadPackage('sculpt');
  const sculpture = timed('new Sculpture', () => new Sculpture(mesh));
  timed('update, the first', () => sculpture.update());
  const camera = { position: [0, 0, 4] };
  const screen = Array.from({ length: 21 }, (_, i) => [440 + 20 * i, 360 + 60 * Math.sin(i)]);
  const brush = { camera, pixel_radius: 60 };
  /** @type {(name: string, options: object) => void} */
  const tried = (name, options) => {
    if (!timed(name, () => sculpture.stroke(options))) throw new Error(`${name} reached nothing`);
    timed('update after each stroke', () => sculpture.update());
    timed('undo and redo of each stroke', () => [sculpture.undo(), sculpture.redo(), sculpture.undo()]);
    sculpture.update();
  };
  for (const name of brushes) tried(`stroke of ${name}`, { ...brush, screen, brush: name });
  const alpha = { width: 2, height: 1, data: [255, 255, 255, 255, 99, 99, 99, 255] };
  tried('stroke with symmetry and an alpha', { ...brush, screen, alpha, symmetry: 'x', radial: 3 });
  tried('stroke on what is connected', { ...brush, screen, connected_only: true, front_faces_only: true });
  tried('stroke with detail', { ...brush, screen, pixel_detail: 8 });
  tried('stroke along a path', { radius: 0.3, path: [[-1, 0.5, 0.5], [0, 0.8, 0.5], [1, 0.5, 0.5]] });
  timed('beginStroke, with an update at each point', () => {
    const stroke = sculpture.beginStroke({ ...brush, brush: 'mask' });
    for (const point of screen) {
      stroke.moveTo(point);
      sculpture.update();
    }
    stroke.end();
  });
  for (const action of ['blur', 'grow', 'shrink', 'invert', 'fill', 'clear'])
    timed('editMask, all six', () => sculpture.editMask(action, 4));
  timed('setMatrix', () => sculpture.setMatrix([2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]));
  timed('raycast, 100 times', () => {
    for (let i = 0; i < 100; i++) sculpture.raycast([0, 0, 4], [Math.sin(i), Math.cos(3 * i), -4]);
  });
  timed('toMesh', () => sculpture.toMesh());
  sculpture.dispose();
}

/**
 * @param {Mesh} mesh A level square of one unit
 * @param {Mesh} [under] A collider, in place of a sphere
 */
async function draping(mesh, under) {
  const { Cloth } = await loadPackage('cloth');
  const what = under ? 'Cloth over it' : 'Cloth';
  const collider = under ? { mesh: under } : { sphere: { center: [0, 0.8, 0], radius: 0.2 } };
  const cloth = timed(`new ${what}`, () => new Cloth(mesh, { colliders: [collider], pins: [0] }));
  timed(`${what}, 12 steps`, () => cloth.step(12));
  timed(`${what}, a step that moves its collider`, () => {
    cloth.moveCollider(0, [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0.005, 0, 0, 1]);
    cloth.step();
  });
  if (under) {
    timed(`${what}, a step that deforms its collider`, () => {
      cloth.deformCollider(0, under.positions);
      cloth.step();
    });
  }
  timed(`${what}: set, pull, pins, status, update and toMesh`, () => {
    cloth.set({ fabric: 'silk', wind: 1 });
    cloth.pull(0, mesh.positions.subarray(0, 3));
    return [cloth.pins, cloth.status, cloth.update(), cloth.toMesh()];
  });
  timed(`${what}: countCrossings`, () => cloth.countCrossings());
  cloth.dispose();
}

/** @param {string} entry */
async function start(entry) {
  const mesh = shapes.sheet(200);
  const before = performance.now();
  const { Sculpture, Cloth, generateTangents } = await loadPackage(entry);
  times.import = performance.now() - before;
  timed('the first result', () => {
    if (Sculpture) new Sculpture(mesh).stroke({ radius: 0.2, dabs: [[0, 1, 0]] });
    else if (Cloth) new Cloth(mesh).step();
    else generateTangents(mesh.positions, mesh.normals, mesh.uvs, mesh.indices);
  });
}

const [shape, size] = process.argv.slice(2);
if (shape === 'start') await start(size);
else {
  for (const triangles of [500, Number(size)]) {
    const mesh = shapes[shape](triangles);
    times = {};
    await tangents(mesh);
    if (shape === 'sheet' || shape === 'ribbons') await draping(mesh);
    else await sculpting(mesh).then(() => draping(shapes.sheet(1000), mesh));
  }
}
console.log(JSON.stringify(times));
