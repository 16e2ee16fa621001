// How the whole command grows from a sculpt of 1M triangles to one of 10M.
import { gameReady } from '../gameready_rows.mjs';
import { kindFile } from '../tools.mjs';

/** @returns {import('../tools.mjs').Row[]} */
export default function growth() {
  const [small, large] = [kindFile('sculpt'), kindFile('sculpt', 1e7)].map(gameReady);
  const against = { peer: 'Ten times that at 1M', target: 1 };
  return [
    { work: 'Game-ready sculpt of 10M triangles', unit: 's', ours: large.seconds, theirs: 10 * small.seconds, ...against },
    { work: 'Peak memory of that', unit: 'MB', ours: large.megabytes, theirs: 10 * small.megabytes, ...against },
  ];
}
