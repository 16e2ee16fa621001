// Operations that no other job sets beside a peer. The scan has 300,000 triangles, and half of it
// is masked. The cube has 60,000 quads, and the sphere 327,680 triangles. Pictures are 1280x720 at
// 8 samples, beside Workbench and EEVEE, all drawn in software where there is no GPU.
import fs from 'node:fs';
import path from 'node:path';
import { secondsInProgram, totalsOf } from '../sweeps.mjs';
import { blender, kindFile, scratch } from '../tools.mjs';

const objects = 2000;
const camera = { position: [0, 0, 4], target: [0, 0, 0] };

/** @returns {Record<string, import('../sweeps.mjs').Step[]>} Recipes, by their input */
function recipes() {
  const object = 'it';
  const undo = { op: 'undo', label: null };
  const scribble = Array.from({ length: 200 }, (_, i) => [0.5 + (i * Math.cos(i)) / 450, 0.5 + (i * Math.sin(i)) / 450]);
  return {
    'a sphere': [{ op: 'add.sphere', subdivisions: 7 }],
    'a cube': [
      { op: 'add.cube', name: object, segments: 100, label: null },
      { op: 'export', path: 'cube.ply', label: null },
      { op: 'mesh.subdivide', object },
    ],
    'a scan': [
      { op: 'import', path: 'scan.ply', name: object, label: null },
      ...['matcap', 'pbr'].map((shader) => ({ op: 'render', path: 'ours.png', shader, camera, label: `render ${shader}` })),
      { op: 'mesh.smooth', object, keep_volume: false },
      { op: 'mesh.symmetrize', object },
      { ...undo, steps: 2 },
      { op: 'mask.lasso', object, camera, screen: [[0, 0], [1280, 0], [1280, 360], [0, 360]], label: null },
      ...['mask.blur', 'mask.grow', 'mask.shrink', 'mask.invert', 'sculpt.hide'].map((op) => ({ op, object })),
      { op: 'sculpt.reveal', object },
      { op: 'mask.extract', object, name: 'piece' },
    ],
    'a painting of 4096²': [
      { op: 'add.canvas', name: object, resolution: 4096, label: null },
      { op: 'paint.stroke', object, brush: 'airbrush', uv: scribble, radius: 60, label: null },
      { op: 'export.texture', object, path: 'canvas.png' },
    ],
    [`${objects.toLocaleString('en')} objects`]: [
      ...Array.from({ length: objects }, (_, i) => ({ op: 'add.cube', name: `part${i}`, segments: 2, position: [3 * i, 0, 0] })),
      { op: 'export', path: 'part.ply', object: 'part0', label: null },
      ...['glb', 'obj'].flatMap((kind) => [
        { op: 'export', path: `crowd.${kind}`, label: `export ${kind}` },
        { op: 'import', path: `crowd.${kind}`, name: kind, label: `import ${kind}` },
        undo,
      ]),
      { op: 'save', path: 'crowd.moulage' },
      { op: 'open', path: 'crowd.moulage' },
    ],
  };
}

/** @returns {import('../tools.mjs').Row[]} */
export default function operations() {
  fs.copyFileSync(kindFile('scan', 300_000), path.join(scratch, 'scan.ply'));
  const rows = Object.entries(recipes()).flatMap(([input, steps]) =>
    [...totalsOf(steps, secondsInProgram(steps))].map(([label, ours]) => ({ label, work: `${label}, ${input}`, ours })));
  const theirs = blender('BLENDER_4', 'blender_operations.py', [scratch, objects], { window: true });
  return rows.map(({ label, ...row }) => (
    { ...row, unit: 'ms', peer: 'Blender 4.3', theirs: theirs ? 1000 * theirs[label] : undefined, target: 2 }));
}
