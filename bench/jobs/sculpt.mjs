// Brushes on a unit sphere of 1.3M triangles. A stroke is 200 dabs, and each figure is the best of
// three strokes. Ours include normals, bounds and the copies that undo needs. Blender's leave out
// normals and the ray cast. Dynamic detail is on 82k triangles, at radius 0.2 and edge 0.005.
//
// The host moves these two virtual cores about: a cache line takes from 23 to 190 ns to pass between
// them. When they share one real core, or are far apart, the second thread gains little, and the
// widest dab takes about as long as on one thread, which has a row of its own.
//
// Of our bytes a vertex, 48 are the imported mesh, and 74 are the positions, the normals and one
// step of undo, all in 64 bits. Which faces and points are neighbours takes 30.
import { blender, native, nodePeer, sphereFile } from '../tools.mjs';

const peer = 'Blender 4.3';
const radii = '0.05,0.2,0.5';

/** @param {number[]} values */
const geometricMean = (values) => Math.exp(values.reduce((sum, x) => sum + Math.log(x), 0) / values.length);

/** @returns {import('../tools.mjs').Row[]} */
export default function () {
  const [small, large] = [sphereFile(6), sphereFile(8)];
  /** @param {...(string | number)} args */
  const inBlender = (...args) => blender('BLENDER_4', 'blender_sculpt.py', args, { window: true });
  const ours = native('sculpt', large, 'draw,clay,smooth,grab', radii);
  const theirs = inBlender(large, 'draw,clay,smooth,grab', radii);
  const three = nodePeer('draw_dabs.mjs', 'three', large, radii);

  /**
   * @param {string} work
   * @param {string} unit
   * @param {number} target
   * @param {(result: any) => number} figure
   */
  const row = (work, unit, target, figure, results = [ours, theirs], name = peer) => ({
    work, unit, target, peer: name, ours: figure(results[0]), theirs: results[1] ? figure(results[1]) : undefined,
  });
  /** @param {number} i */
  const dab = (i) => (/** @type {any} */ result) => result.runs[i].ms_per_dab;
  /** @type {{brush: string, radius: number}[]} */
  const runs = ours.runs;
  const names = runs.map(({ brush, radius }) => `A dab of ${brush}, radius ${radius}`);
  const detailed = [native('sculpt', small, 'draw', 0.2, 'detail=0.005'), inBlender(small, 'draw', 0.2, 0.005)];
  return [
    ...names.map((name, i) => row(name, 'ms', 1.5, dab(i))),
    row('Those dabs, geometric mean', 'ms', 8, (result) => geometricMean(names.map((_, i) => dab(i)(result)))),
    ...names.slice(0, 3).map((name, i) => row(name, 'ms', 10, dab(i), [ours, three], 'three.js Sculptor')),
    { work: `${names[2]}, on one thread`, unit: 'ms', ours: dab(0)(native('sculpt', large, 'draw', 0.5, 'threads=1')) },
    row('A dab with dynamic detail', 'ms', 5, dab(0), detailed),
    row('Preparing the mesh', 'ms', 2, (result) => result.enter_ms),
    row('Undoing a stroke of radius 0.2', 'ms', 2, (result) => result.runs[1].undo_ms),
    row('Undoing a stroke of radius 0.5', 'ms', 2, (result) => result.runs[2].undo_ms),
    row('Peak memory', 'bytes a vertex', 2, (result) => result.peak_bytes_per_vertex),
  ];
}
