// What Studio adds to a clay dab on a unit sphere. A pointer event is the ray cast, the dab and the
// upload. The ring is laid on the surface once a frame. With a GPU, frames are also timed beside a
// bare indexed draw.
import { native } from '../tools.mjs';

/** @returns {import('../tools.mjs').Row[]} */
export default function editor() {
  const events = [6, 9].flatMap((subdivisions) =>
    [0.1, 0.3].flatMap((radius) => {
      const { triangles, dab_ms, event_ms, cursor_ms } = native('pointer', subdivisions, radius);
      const where = `radius ${radius}, ${triangles.toLocaleString('en')} triangles`;
      const event = {
        work: `Pointer event with its upload, ${where}`,
        unit: 'ms',
        ours: event_ms,
        peer: `Twice the bare dab of ${dab_ms} ms, plus 0.2`,
        theirs: 2 * dab_ms + 0.2,
        target: 1,
      };
      return [event, { work: `Ring under the pointer, ${where}`, unit: 'ms', ours: cursor_ms }];
    }),
  );
  if (native('frame', 0, 1).device.startsWith('llvmpipe')) {
    console.error('Skipping frames: there is no GPU');
    return events;
  }
  const times = native('frame', 9);
  const frames = ['matcap', 'pbr'].map((shader) => ({
    work: `Quick ${shader} frame of 10.5M triangles at 1080p, on ${times.device}`,
    unit: 'ms',
    ours: times[`live_${shader}_ms`],
    peer: `1.3 times a bare draw of ${times.bare_ms} ms`,
    theirs: 1.3 * times.bare_ms,
    target: 1,
  }));
  return [...events, ...frames];
}
