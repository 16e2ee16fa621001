// Whole commands, from start to exit. On a scan of a million triangles each stands beside ten times
// its time on a tenth of that, so 1x is linear growth. Starting stands beside Blender with nothing
// to do, and is the best of three.
import fs from 'node:fs';
import path from 'node:path';
import { blender, kindFile, launch, program, runSteps, scratch } from '../tools.mjs';

/** @type {(work: () => unknown) => number} */
function millisecondsOf(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** @type {(name: string) => string} */
const file = (name) => path.join(scratch, name);

/**
 * Each command's milliseconds, on a scan of that many triangles. The cloth has a fiftieth as many.
 * @param {number} triangles
 */
function timed(triangles) {
  const scan = kindFile('scan', triangles);
  const side = Math.round(Math.sqrt(triangles / 100));
  const cloth = {
    width: 1, height: 1, num_width_points: side, num_height_points: side, thickness: 0.0095, orientation: 0,
    damping: 0.2, density: 150, ks: 5000, enable_structural: true, enable_shearing: true, enable_bending: true,
    pinned: [[0, 0], [side - 1, 0]],
  };
  fs.writeFileSync(file('cloth.json'), JSON.stringify({ cloth }));
  runSteps([
    { op: 'add.plane', segments: Math.round(Math.sqrt(triangles / 2)) },
    { op: 'export', path: 'plane.glb', tangents: false },
  ]);
  return [
    ['info', scan],
    ['convert', scan, file('scan.glb')],
    ['tangents', file('plane.glb'), file('tangents.glb')],
    ['cloth', file('cloth.json'), '--seconds', 1, '-o', file('cloth.obj')],
    ['gameready', scan, file('low.glb')],
    ['bake', '--high', scan, '--low', file('low.glb'), '-o', file('baked.glb')],
    ['render', scan, file('scan.png')],
  ].map((args) => ({ name: args[0], ms: millisecondsOf(() => launch(program, args)) }));
}

/** @returns {import('../tools.mjs').Row[]} */
export default function commands() {
  /** @param {() => unknown} work */
  const best = (work) => Math.min(...[1, 2, 3].map(() => millisecondsOf(work)));
  const theirs = process.env.BLENDER_4 ? best(() => blender('BLENDER_4', 'blender_nothing.py', [])) : undefined;
  const [small, large] = [timed(100_000), timed(1_000_000)];
  return [
    { work: 'Starting: `moulage ops`', ours: best(() => launch(program, ['ops'])), peer: 'Blender 4.3', theirs, target: 2 },
    ...large.map(({ name, ms }, i) => (
      { work: `\`moulage ${name}\``, ours: ms, peer: 'Ten times a tenth of it', theirs: 10 * small[i].ms })),
  ].map((row) => ({ ...row, unit: 'ms' }));
}
