// Usage: node watlas.mjs MESH.stl
// Unwraps with xatlas for a texture of 2048 texels and two of padding, and prints what it made.
import fs from 'node:fs';
import * as watlas from 'watlas';

await watlas.Initialize();
const file = fs.readFileSync(process.argv[2]);
/** @type {Map<string, number>} */
const numbers = new Map();
/** @type {number[]} */
const coordinates = [];
// A binary STL has a header of 84 bytes, and then 50 for each triangle, of which 12 are its normal.
const indices = Uint32Array.from({ length: 3 * file.readUInt32LE(80) }, (_, corner) => {
  const at = 96 + 50 * Math.floor(corner / 3) + 12 * (corner % 3);
  const point = [0, 4, 8].map((offset) => file.readFloatLE(at + offset));
  const number = numbers.get(String(point)) ?? numbers.size;
  if (number === numbers.size) coordinates.push(...point);
  numbers.set(String(point), number);
  return number;
});
const positions = Float32Array.from(coordinates);

const start = performance.now();
const atlas = new watlas.Atlas();
atlas.addMesh({
  vertexPositionData: positions,
  vertexCount: positions.length / 3,
  vertexPositionStride: 12,
  indexData: indices,
  indexCount: indices.length,
});
atlas.generate({}, { resolution: 2048, padding: 2 });
const seconds = (performance.now() - start) / 1000;

const mesh = atlas.getMesh(0);
const corners = new Uint32Array(mesh.indexCount);
mesh.getIndexArray(corners);
let [area, flatArea, squares] = [0, 0, 0];
for (let first = 0; first < corners.length; first += 3) {
  const [a, b, c] = [0, 1, 2].map((k) => mesh.getVertex(corners[first + k]));
  const [p, q] = [b, c].map((to) => [0, 1, 2].map((k) => positions[3 * to.xref + k] - positions[3 * a.xref + k]));
  const [s, t] = [b, c].map((to) => [to.uv[0] - a.uv[0], to.uv[1] - a.uv[1]]);
  const doubled = Math.abs(s[0] * t[1] - s[1] * t[0]);
  if (doubled === 0) continue;
  const size = Math.hypot(p[1] * q[2] - p[2] * q[1], p[2] * q[0] - p[0] * q[2], p[0] * q[1] - p[1] * q[0]) / 2;
  const slopes = [0, 1].flatMap((axis) => p.map((_, k) => (p[k] * t[axis] - q[k] * s[axis]) / doubled));
  area += size;
  flatArea += doubled / 2;
  squares += (size * Math.hypot(...slopes) ** 2) / 2;
}
console.log(
  JSON.stringify({
    seconds,
    charts: atlas.chartCount,
    coverage: flatArea / (atlas.width * atlas.height * atlas.atlasCount),
    stretch: Math.sqrt(squares * flatArea) / area,
  }),
);
