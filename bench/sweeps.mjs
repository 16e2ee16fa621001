// Recipes that between them use every operation, each at any size, on inputs that nothing is tuned to.
import fs from 'node:fs';
import path from 'node:path';
import { kindFile, runSteps, scratch } from './tools.mjs';

/**
 * A step. Those with one `label` are timed together; by default it is the operation's name, and
 * null leaves a step untimed.
 * @typedef {{op: string, label?: string | null, [field: string]: unknown}} Step
 */

const object = 'it';
const undo = { op: 'undo', label: null };
const across = Array.from({ length: 21 }, (_, i) => [440 + 20 * i, 360 + 60 * Math.sin(i)]);
/** @type {(count: number, step: (i: number) => Step) => Step[]} */
const times = (count, step) => Array.from({ length: count }, (_, i) => step(i));

/** @returns {Step[]} */
function files() {
  return [
    ...['glb', 'obj', 'ply', 'stl'].flatMap((kind) => [
      { op: 'export', path: `swept.${kind}`, label: `export ${kind}` },
      { op: 'import', path: `swept.${kind}`, name: kind, label: `import ${kind}` },
      undo,
    ]),
    { op: 'render', path: 'swept.png' },
    { op: 'save', path: 'swept.moulage' },
    { op: 'open', path: 'swept.moulage' },
  ];
}

/**
 * @param {string} file A closed mesh, about two units across
 * @returns {Step[]}
 */
function onMesh(file) {
  /** @type {(op: string, fields?: object) => Step} */
  const on = (op, fields) => ({ op, object, ...fields });
  /** @type {(op: string, fields?: object) => Step[]} */
  const tried = (op, fields) => [on(op, fields), undo];
  const camera = { position: [0, 0, 4], target: [0, 0, 0] };
  const stroke = { camera, screen: across, pixel_radius: 30 };
  const cloth = { op: 'add.plane', name: 'cloth', size: 2, segments: 32, position: [0, 1.5, 0], label: null };
  return [
    { op: 'import', path: file, name: object, label: null },
    ...files(),
    on('sculpt.stroke', { ...stroke, label: 'sculpt.stroke, the first' }),
    on('sculpt.stroke', { ...stroke, brush: 'smooth' }),
    on('sculpt.stroke', { ...stroke, pixel_detail: 4, label: 'sculpt.stroke with detail' }),
    { op: 'undo', steps: 3 },
    { op: 'redo', steps: 3 },
    { ...undo, steps: 3 },
    ...tried('mesh.subdivide'),
    ...tried('mesh.symmetrize'),
    ...tried('mesh.remesh'),
    ...tried('mesh.smooth'),
    ...tried('paint.stroke', { ...stroke, label: 'paint.stroke on vertices' }),
    ...tried('decimate', { ratio: 0.1 }),
    ...tried('gameready', { triangles: 2000, size: 512 }),
    on('mask.fill'),
    on('mask.clear'),
    on('mask.lasso', { camera, screen: [[0, 0], [1280, 0], [1280, 330], [0, 390]] }),
    ...['blur', 'grow', 'shrink', 'invert'].map((name) => on(`mask.${name}`)),
    ...tried('mask.extract', { name: 'piece', thickness: 0.02 }),
    on('sculpt.hide'),
    on('sculpt.reveal'),
    on('mask.clear', { label: null }),
    cloth,
    { op: 'cloth.simulate', object: 'cloth', colliders: [{ object }], seconds: 1, label: 'cloth.simulate onto it' },
    on('object.duplicate', { name: 'low', label: null }),
    { op: 'decimate', object: 'low', ratio: 0.05, label: null },
    { op: 'unwrap', object: 'low', label: 'unwrap a twentieth of it' },
    { op: 'bake', object: 'low', high: object, size: 512 },
    { op: 'paint.stroke', object: 'low', ...stroke, label: 'paint.stroke on that' },
  ];
}

/**
 * A tilted rod as a CAD program writes it: each side is two triangles of its whole length, and each
 * end is a fan.
 * @param {number} sides
 */
function rodFile(sides) {
  const lines = [];
  for (const y of [-0.9, 0.9]) {
    for (let i = 0; i <= sides; ++i) {
      const [radius, angle] = [i < sides ? 0.5 : 0, (2 * Math.PI * i) / sides];
      const [x, z] = [radius * Math.sin(angle), radius * Math.cos(angle)];
      lines.push(`v ${0.8 * x + 0.6 * y} ${0.8 * y - 0.6 * x} ${z}`);
    }
  }
  for (let a = 1, up = sides + 1; a <= sides; ++a) {
    const b = (a % sides) + 1;
    lines.push(`f ${a} ${b} ${b + up}`, `f ${a} ${b + up} ${a + up}`);
    lines.push(`f ${b} ${a} ${up}`, `f ${a + up} ${b + up} ${2 * up}`);
  }
  const file = path.join(scratch, 'rod.obj');
  fs.writeFileSync(file, lines.join('\n'));
  return file;
}

/** @type {(count: number) => Step[]} */
function crowd(count) {
  const side = Math.ceil(Math.sqrt(count));
  /** @param {number} i */
  const place = (i) => [3 * (i % side), 0, 3 * Math.floor(i / side)];
  /** @type {(op: string, fields?: (i: number) => object) => Step[]} */
  const each = (op, fields) => times(count, (i) => ({ op, object: `part${i}`, ...fields?.(i) }));
  return [
    { op: 'add.group', name: 'all' },
    ...times(count, (i) => ({ op: 'add.cube', name: `cube${i}`, segments: 2 })),
    ...times(count, (i) => ({ op: 'object.rename', object: `cube${i}`, name: `part${i}` })),
    ...each('object.transform', (i) => ({ position: place(i) })),
    ...each('object.parent', () => ({ parent: 'all' })),
    ...each('material.set', (i) => ({ roughness: i / count })),
    ...each('object.show'),
    ...each('sculpt.stroke', (i) => ({ dabs: [place(i)], radius: 1.2 })),
    ...each('object.duplicate', (i) => ({ name: `copy${i}` })),
    ...times(count, (i) => ({ op: 'object.delete', object: `copy${i}` })),
    ...times(count / 50, (i) => ({ op: 'bookmark.set', name: `${i}`, camera: { position: [i, 1, 1], target: [0, 0, 0] } })),
    ...times(count / 50, (i) => ({ op: 'bookmark.rename', name: `${i}`, to: `view${i}` })),
    ...times(count / 50, (i) => ({ op: 'bookmark.delete', name: `view${i}` })),
    ...files(),
    { op: 'gameready', triangles: 12 * count, size: 1024, maps: ['normal'] },
  ];
}

/** @type {(texels: number) => Step[]} */
function canvas(texels) {
  const side = Math.round(Math.sqrt(texels));
  /** @type {(op: string, fields?: object) => Step} */
  const on = (op, fields) => ({ op, object, ...fields });
  const uv = Array.from({ length: 40 }, (_, i) => [0.5 + (i * Math.cos(i)) / 90, 0.5 + (i * Math.sin(i)) / 90]);
  const brushes = ['pencil', 'ink', 'marker', 'airbrush', 'eraser', 'smudge'];
  return [
    { op: 'add.canvas', name: object, resolution: side },
    on('paint.fill', { color: '#d0b080' }),
    on('layer.add'),
    ...brushes.map((brush) => on('paint.stroke', { brush, uv, radius: side / 40, label: `paint.stroke, ${brush}` })),
    on('paint.fill', { uv: [0.01, 0.01], color: '#305070', label: 'paint.fill from a point' }),
    on('paint.pick', { uv: [0.5, 0.5] }),
    on('export.texture', { path: 'swept.png' }),
    on('layer.duplicate'),
    on('layer.set', { mode: 'overlay' }),
    on('layer.mask', { action: 'invert' }),
    on('layer.move', { to: 0 }),
    on('layer.merge'),
    on('layer.delete'),
    on('paint.decal', { image: 'swept.png', uv: [0.5, 0.5], width: side / 2, angle: 20 }),
    on('paint.stroke', { uv, radius: side / 40, channel: 'height', label: null }),
    on('paint.relief', { relief: 0.02 }),
    on('canvas.set', { bend: 0.5 }),
    on('canvas.cut', { outline: [[0.1, 0.1], [0.9, 0.2], [0.5, 0.9]], smooth: true }),
    { op: 'render', path: 'swept.png' },
    { op: 'export', path: 'swept.glb' },
    { op: 'save', path: 'swept.moulage' },
    { op: 'open', path: 'swept.moulage' },
  ];
}

/** @type {(vertices: number) => Step[]} */
function made(vertices) {
  const side = Math.round(Math.sqrt(vertices));
  return [
    ...['cube', 'cylinder', 'torus', 'plane'].map((shape) => ({ op: `add.${shape}`, name: shape, segments: side })),
    { op: 'add.sphere', subdivisions: Math.floor(Math.log2(side)) - 1 },
    { op: 'cloth.simulate', object: 'plane', pins: [0, side], seconds: 0.25 },
    { op: 'cloth.set', object: 'plane', fabric: 'wool' },
    { op: 'cloth.reset', object: 'plane' },
    { op: 'cloth.springs', name: 'sheet', num_width_points: side, num_height_points: side, seconds: 0.25 },
  ];
}

/** Each kind of input: its usual size, in what, and its steps at any size. */
const sweeps = {
  scan: { size: 100_000, what: 'triangles of a scan', steps: (/** @type {number} */ size) => onMesh(kindFile('scan', size)) },
  rod: { size: 2000, what: 'long thin triangles', steps: (/** @type {number} */ size) => onMesh(rodFile(size / 4)) },
  crowd: { size: 500, what: 'small objects', steps: crowd },
  canvas: { size: 1_600_000, what: 'texels', steps: canvas },
  made: { size: 2000, what: 'vertices a face', steps: made },
};

/** Those that `SWEEPS=rod,crowd` names, or all. */
export const chosenSweeps = Object.entries(sweeps).flatMap(([name, sweep]) =>
  (process.env.SWEEPS?.split(',').includes(name) ?? true) ? [sweep] : []);

/** @type {(steps: Step[]) => object[]} */
export const withoutLabels = (steps) => steps.map((step) => ({ ...step, label: undefined }));

/** @type {(step: Step) => string | null} */
export const labelOf = ({ op, label = op }) => label;

/**
 * Milliseconds by label.
 * @param {Step[]} steps
 * @param {number[]} seconds Of each
 */
export function totalsOf(steps, seconds) {
  /** @type {Map<string, number>} */
  const totals = new Map();
  steps.map(labelOf).forEach((label, i) => {
    if (label) totals.set(label, (totals.get(label) ?? 0) + 1000 * seconds[i]);
  });
  return totals;
}

/** @type {(steps: Step[]) => number[]} */
export const secondsInProgram = (steps) => runSteps(withoutLabels(steps)).map((step) => step.seconds);
