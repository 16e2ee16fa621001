// Every call of the npm package in Node 24, on inputs that nothing is tuned to
// (`bench/package_shapes.mjs`), beside ten times its time on a tenth of the input. A ratio of 1x is
// linear growth. Calls under 20 ms are not listed.
import { buildPackage, nodePeer } from '../tools.mjs';

/** @type {[shape: string, what: string, sizes: number[]][]} */
const inputs = [
  ['lumps', 'triangles of a lumpy globe', [5000, 50_000, 500_000]],
  ['rod', 'slivers of a rod', [500, 5000, 50_000]],
  ['sheet', 'triangles of a sheet', [200, 2000, 20_000]],
  ['ribbons', 'slivers of a sheet', [200, 2000]],
];

/** @type {(...args: (string | number)[]) => Record<string, number>} */
const calls = (...args) => nodePeer('moulage_calls.mjs', ...args);

/** @returns {import('../tools.mjs').Row[]} */
export default function () {
  buildPackage();
  const starts = ['index', 'sculpt', 'cloth'].flatMap((entry) =>
    Object.entries(calls('start', entry)).map(([name, ours]) => ({
      work: `Starting \`moulage${entry === 'index' ? '' : `/${entry}`}\`: ${name}`,
      unit: 'ms',
      ours,
    })),
  );
  const growth = inputs.flatMap(([shape, what, sizes]) => {
    const times = sizes.map((size) => calls(shape, size));
    return sizes.flatMap((size, i) =>
      Object.entries(times[i]).filter(([, ms]) => ms >= 20).map(([name, ours]) => ({
        work: `${name}, ${size.toLocaleString('en')} ${what}`,
        unit: 'ms',
        ours,
        ...(i > 0 && { peer: 'Ten times a tenth of it', theirs: 10 * times[i - 1][name] }),
      })),
    );
  });
  return [...starts, ...growth];
}
