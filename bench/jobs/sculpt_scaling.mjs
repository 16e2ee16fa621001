// What a dab costs on a tiny and a huge mesh, with every brush, and on an irregular mesh. Each stands
// beside our own plain case, so a target under 1x is the most that it may fall behind.
import fs from 'node:fs';
import path from 'node:path';
import { corpus, native, sphereFile } from '../tools.mjs';

const brushes =
  'draw,inflate,flatten,clay,smooth,pinch,crease,grab,mask,clay_strips,scrape,fill,snake_hook,smooth_volume';

/** @param {{ms_per_dab: number, under_brush: number}} run */
const cost = (run) => (1e6 * run.ms_per_dab) / run.under_brush;

/** @returns {import('../tools.mjs').Row[]} */
export default function () {
  const unit = 'ns a vertex';
  const [small, huge] = [native('sculpt', 6, 'draw', 0.2), native('sculpt', 10, 'draw', 0.0125)];
  const [draw, ...others] = native('sculpt', sphereFile(8), brushes, 0.2).runs;
  const besideDraw = { unit, peer: 'draw on the sphere', theirs: cost(draw), target: 0.33 };
  const rows = [
    { work: '400 vertices of 21M triangles', unit, ours: cost(huge.runs[0]), peer: 'of 82k triangles', theirs: cost(small.runs[0]), target: 0.67 },
    ...others.map((/** @type {any} */ run) => ({ work: run.brush, ours: cost(run), ...besideDraw })),
  ];
  const spot = path.join(corpus, 'obj/spot_triangulated.obj');
  if (fs.existsSync(spot)) {
    for (const run of native('sculpt', spot, 'draw,smooth', 0.12, 'irregular=0.005').runs) {
      rows.push({ work: `${run.brush} on Spot, irregular and shuffled`, ours: cost(run), ...besideDraw });
    }
  }
  return rows;
}
