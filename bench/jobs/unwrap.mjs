// The results of `decimate`, unwrapped for 2048 texels with a gutter of 2. The peer is xatlas, in
// WebAssembly on one thread.
import path from 'node:path';
import { kindFile, kinds, nodePeer, runSteps, scratch } from '../tools.mjs';

/** @returns {import('../tools.mjs').Row[]} */
export default function unwrap() {
  return kinds.flatMap((kind) => {
    const steps = runSteps([
      { op: 'import', path: kindFile(kind), name: 'model' },
      { op: 'decimate', object: 'model', triangles: 10000 },
      { op: 'export', path: 'low.stl' },
      { op: 'unwrap', object: 'model', size: 2048, gutter: 2 },
    ]);
    const [ours, theirs] = [steps.at(-1), nodePeer('watlas.mjs', path.join(scratch, 'low.stl'))];
    /** @type {(what: string, unit: string, read: (result: any) => number, target?: number) => import('../tools.mjs').Row} */
    const row = (what, unit, read, target) => ({
      work: `Unwrap ${kind}: ${what}`,
      unit,
      ours: read(ours),
      peer: 'watlas 1.0',
      theirs: read(theirs),
      target,
    });
    return [
      row('time', 's', (result) => result.seconds, 2),
      row('charts', '', (result) => result.charts, 0.5),
      row('texture left empty', '%', (result) => 100 * (1 - result.coverage)),
      row('stretch over 1', '%', (result) => 100 * (result.stretch - 1)),
    ];
  });
}
