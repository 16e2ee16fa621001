// A pen's event of four dabs, through to the GPU's texture, and a click. Each stands beside our own
// plain case, so a target under 1x is the most that it may fall behind. Every layer has paint under
// the stroke, and the blend modes above the brush include overlay and add.
//
// One layer is not blended at all. Any more take one pass over what lies below and above, each kept
// merged, which waits on memory. Overlay and add are not linear in what is under them, so they
// cannot be merged: each adds itself and the layers over it to that pass.
import { native } from '../tools.mjs';

/** @returns {import('../tools.mjs').Row[]} */
export default function paintScaling() {
  /** @type {{ click: number[], events: Record<string, number>[] }} */
  const { click, events } = native('paint_events');
  const rows = events.flatMap(({ radius, plain, large, layers, blends }) => {
    const beside = { unit: 'µs', peer: 'One layer of 2048²', theirs: plain };
    return [
      { work: `A pen's event of radius ${radius} on 8192²`, ours: large, ...beside },
      { work: 'Among 16 layers', ours: layers, ...beside, target: 0.67 },
      { work: 'Among 16, five with blend modes', ours: blends, ...beside, target: 0.67 },
    ];
  });
  const picking = { unit: 'µs', ours: click[1], peer: 'One canvas', theirs: click[0], target: 0.33 };
  return [...rows, { work: 'Picking among 1,000 canvases', ...picking }];
}
