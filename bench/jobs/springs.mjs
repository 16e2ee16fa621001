// The Springs model beside the plain scalar version in `tests/cloth/plain_springs.h`: the mean of
// the five classic scenes, and the one that gains least. The small grid is too small to share
// between threads.
import { native } from '../tools.mjs';

/** @typedef {{ scene: string, plain_ms: number, ms: number }} Timing */

/** @returns {import('../tools.mjs').Row[]} */
export default function springs() {
  return [[50, 180], [128, 60]].flatMap(([side, frames]) => {
    /** @type {Timing[]} */
    const scenes = native('springs', side, frames);
    /** @param {'plain_ms' | 'ms'} key */
    const mean = (key) => scenes.reduce((sum, each) => sum + each[key], 0) / scenes.length;
    const worst = scenes.reduce((a, b) => (a.plain_ms / a.ms < b.plain_ms / b.ms ? a : b));
    const all = { scene: 'mean of five scenes', plain_ms: mean('plain_ms'), ms: mean('ms') };
    return [all, worst].map(({ scene, plain_ms, ms }) => ({
      work: `Springs ${side}×${side}, a frame: ${scene}`,
      unit: 'ms',
      ours: ms,
      peer: 'Plain scalar version',
      theirs: plain_ms,
      target: 3,
    }));
  });
}
