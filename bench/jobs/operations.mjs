// Every operation through the program, on inputs that nothing is tuned to (`bench/sweeps.mjs`),
// beside ten times its time on a tenth of the input. A ratio of 1x is linear growth. Steps under
// 20 ms are not listed. `SWEEPS=rod,crowd` runs only those.
import { sweeps } from '../sweeps.mjs';
import { runSteps } from '../tools.mjs';

/**
 * Milliseconds by label.
 * @param {import('../sweeps.mjs').Step[]} steps
 */
function timed(steps) {
  const report = runSteps(steps.map((step) => ({ ...step, label: undefined })));
  /** @type {Map<string, number>} */
  const totals = new Map();
  steps.forEach(({ op, label = op }, i) => {
    if (label) totals.set(label, (totals.get(label) ?? 0) + 1000 * report[i].seconds);
  });
  return totals;
}

/** @returns {import('../tools.mjs').Row[]} */
export default function operations() {
  const chosen = Object.entries(sweeps).filter(([name]) => process.env.SWEEPS?.split(',').includes(name) ?? true);
  return chosen.flatMap(([, { size, what, steps }]) => {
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
