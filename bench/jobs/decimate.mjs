// Five meshes of 0.86 to 1M triangles, from `bench/kinds.cpp`, to 10,000: a sculpted Spot, a
// machined part, a drape, a plant of thin parts and a noisy scan. Distance is the mean from the
// result to the source, in millionths of its diagonal. A backward face is one that faces against
// the nearest point of the source.
import path from 'node:path';
import { blender, kindFile, kinds, native, runSteps, scratch } from '../tools.mjs';

const triangles = 10000;

/** @returns {import('../tools.mjs').Row[]} */
export default function decimate() {
  return kinds.flatMap((kind) => {
    const [high, low] = [kindFile(kind), path.join(scratch, 'low.ply')];
    const [, step] = runSteps([
      { op: 'import', path: high, name: 'model' },
      { op: 'decimate', object: 'model', triangles },
      { op: 'export', path: low },
    ]);
    const ours = { ...native('closeness', high, low), seconds: step.seconds };
    const timed = blender('BLENDER_4', 'blender_decimate.py', [high, triangles, low]);
    const theirs = timed && { ...native('closeness', high, low), seconds: timed.seconds };
    /** @type {(what: string, unit: string, read: (result: any) => number) => import('../tools.mjs').Row} */
    const row = (what, unit, read) => ({
      work: `Decimate ${kind}: ${what}`,
      unit,
      ours: read(ours),
      peer: 'Blender 4.3',
      theirs: theirs ? read(theirs) : undefined,
    });
    return [
      row('time', 's', (result) => result.seconds),
      row('distance', 'ppm', (result) => result.distance * 1e6),
      row('backward or non-manifold', 'faces', (result) => result.backward + result.non_manifold),
    ];
  });
}
