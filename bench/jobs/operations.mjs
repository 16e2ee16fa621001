// Every operation through the program, on inputs that nothing is tuned to (`bench/sweeps.mjs`),
// beside ten times its time on a tenth of the input. A ratio of 1x is linear growth. Steps under
// 20 ms are not listed. `SWEEPS=rod,crowd` runs only those.
import { chosenSweeps, secondsInProgram, totalsOf } from '../sweeps.mjs';

/** @param {import('../sweeps.mjs').Step[]} steps */
const timed = (steps) => totalsOf(steps, secondsInProgram(steps));

/** @returns {import('../tools.mjs').Row[]} */
export default function operations() {
  return chosenSweeps.flatMap(({ size, what, steps }) => {
    const [small, large] = [timed(steps(size)), timed(steps(10 * size))];
    return [...large].filter(([, ms]) => ms >= 20).map(([label, ours]) => ({
      work: `${label}, ${(10 * size).toLocaleString('en')} ${what}`,
      unit: 'ms',
      ours,
      peer: 'Ten times a tenth of it',
      theirs: 10 * (small.get(label) ?? NaN),
    }));
  });
}
