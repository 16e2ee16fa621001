// Reading and writing a sphere of 1.3M triangles. Both programs read the same files.
import path from 'node:path';
import { blender, runSteps, scratch, sphereFile } from '../tools.mjs';

const kinds = ['obj', 'ply', 'stl'];

/** @returns {import('../tools.mjs').Row[]} */
export default function files() {
  const paths = kinds.map((kind) => path.join(scratch, `files.${kind}`));
  runSteps([{ op: 'import', path: sphereFile(8) }, ...paths.map((each) => ({ op: 'export', path: each }))]);
  const peer = blender('BLENDER_4', 'blender_files.py', paths);
  return kinds.flatMap((kind, index) => {
    const steps = runSteps([
      { op: 'import', path: paths[index] },
      { op: 'export', path: `copy.${kind}` },
    ]);
    return ['Read', 'Write'].map((verb, step) => ({
      work: `${verb} ${kind.toUpperCase()}, 1.3M triangles`,
      unit: 'ms',
      ours: 1000 * steps[step].seconds,
      peer: 'Blender 4.3',
      theirs: peer ? 1000 * peer[kind][verb.toLowerCase()] : undefined,
      target: 3,
    }));
  });
}
