// node moulage_cloth.mjs hang|sphere SIDE: the npm package on the scene of jolt_cloth.mjs. The time
// includes setting up, and each frame's positions and normals for drawing.
import { loadPackage } from '../tools.mjs';
import { squareCloth, stretch } from './square_cloth.mjs';

const { Cloth } = await loadPackage('cloth');
const [scene, n, frames] = [process.argv[2], Number(process.argv[3]), 120];
const { points, triangles, pins } = squareCloth(scene, n);
const mesh = { positions: points.flat(), indices: triangles.flat() };
const colliders = scene === 'sphere' ? [{ sphere: { center: [0.5, 0.2, 0.5], radius: 0.2 } }] : [];

let start = performance.now();
const cloth = new Cloth(mesh, { fabric: { density: 0.2 }, pins, colliders, self_collision: false });
let ms = performance.now() - start;
let [worst, inside, bottom] = [[0, 0], 0, Infinity];
for (let frame = 1; frame <= frames; frame++) {
  start = performance.now();
  cloth.step();
  const { positions } = cloth.update().arrays;
  ms += performance.now() - start;
  if (frame % 10 !== 0) continue;
  const at = points.map((_, k) => positions.subarray(3 * k, 3 * k + 3));
  worst = stretch(at, n).map((value, i) => Math.max(value, worst[i]));
  for (const [x, y, z] of at) {
    bottom = Math.min(bottom, y);
    inside += Number(scene === 'sphere' && Math.hypot(x - 0.5, y - 0.2, z - 0.5) < 0.2);
  }
}
console.log(JSON.stringify({ ms: ms / frames, mean_pct: worst[0], p99_pct: worst[1], inside, bottom }));
