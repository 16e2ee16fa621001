// Small stand-ins for the files and objects that the manual's examples take for granted.
import { corpus } from './harness.mjs';

const ball = (path, fields = {}) => [
  { op: 'add.sphere', name: 'ball', subdivisions: 3, ...fields },
  { op: 'export', path },
];
const cape = (name) => ({ op: 'add.plane', name, size: 0.5, segments: 8, position: [0, 0.74, -0.08] });

/** By a file's name, the steps that write it. */
export const files = {
  'high.ply': ball('high.ply'),
  'scan.ply': ball('scan.ply', { subdivisions: 5 }),
  'head.obj': ball('head.obj'),
  'fox.moulage': [
    cape('Cape'),
    { op: 'cloth.set', object: 'Cape', pins: [0, 8], seconds: 0.5 },
    { op: 'save', path: 'fox.moulage' },
  ],
  ...Object.fromEntries(
    ['low.obj', 'low.glb', 'hero.glb', 'helmet.gltf', 'prop.glb'].map((path) => [path, ball(path, { uvs: true })]),
  ),
};

/** By an object's name, the step that adds it. */
export const objects = {
  bust: { op: 'add.sphere', name: 'bust', radius: 0.2, subdivisions: 3, position: [0, 0.2, 0] },
  cape: cape('cape'),
  fox: { op: 'import', name: 'fox', path: corpus('gltf/Fox.glb'), scale: 0.01 },
};
