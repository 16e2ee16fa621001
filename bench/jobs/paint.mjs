// Soft round dabs on a 2048² image, blended into its tiles.
import { native } from '../tools.mjs';

/** @returns {import('../tools.mjs').Row[]} */
export default function paint() {
  /** @type {{ radius: number, strokes: number }[]} */
  const timings = native('paint');
  return timings.map(({ radius, strokes }) => ({
    work: `Soft dabs of radius ${radius} on 2048²`,
    unit: 'Mpx/s',
    ours: strokes,
  }));
}
