// Saving and opening a sculpted sphere. Saving includes the wait for the disk.
import { runSteps, sphereFile } from '../tools.mjs';

/** @returns {import('../tools.mjs').Row[]} */
export default function project() {
  return [8, 9].flatMap((subdivisions) => {
    const [{ triangles }, , saved] = runSteps([
      { op: 'import', path: sphereFile(subdivisions), name: 'ball' },
      { op: 'sculpt.stroke', object: 'ball', radius: 0.3, dabs: [[0, 0, 1]] },
      { op: 'save', path: 'ball.moulage' },
    ]);
    const [opened] = runSteps([{ op: 'open', path: 'ball.moulage' }]);
    const what = `a project of ${(triangles / 1e6).toFixed(1)}M triangles`;
    return [
      { work: `Save ${what}`, unit: 'ms', ours: 1000 * saved.seconds },
      { work: `Open ${what}`, unit: 'ms', ours: 1000 * opened.seconds },
      { work: `Size of ${what}`, unit: 'MB', ours: saved.bytes / 1e6 },
    ];
  });
}
