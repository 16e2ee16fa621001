// Meshes of any size that nothing is tuned to, as the npm package's typed arrays.

/** @typedef {import('./tangent_meshes.mjs').IndexedMesh} Mesh */

let seed = 1;
const random = () => (seed = (seed * 16807) % 2147483647) / 2147483647;

/**
 * A grid laid over a shape, with its diagonals and the order of its cells at random.
 * @param {number} columns
 * @param {number} rows
 * @param {(u: number, v: number) => number[]} place A position, then a normal
 * @returns {Mesh}
 */
function grid(columns, rows, place) {
  const count = (columns + 1) * (rows + 1);
  const [positions, normals, uvs] = [3, 3, 2].map((width) => new Float32Array(width * count));
  for (let i = 0; i < count; i++) {
    const [u, v] = [(i % (columns + 1)) / columns, Math.floor(i / (columns + 1)) / rows];
    const numbers = place(u, v);
    positions.set(numbers.slice(0, 3), 3 * i);
    normals.set(numbers.slice(3), 3 * i);
    uvs.set([u, v], 2 * i);
  }
  const cells = new Uint32Array(columns * rows);
  for (let i = 0; i < cells.length; i++) {
    const other = Math.floor(random() * (i + 1));
    cells[i] = cells[other];
    cells[other] = i + Math.floor(i / columns);
  }
  const indices = new Uint32Array(6 * cells.length);
  cells.forEach((a, i) => {
    const [b, c, d] = [a + columns + 1, a + columns + 2, a + 1];
    indices.set(random() < 0.5 ? [a, b, c, a, c, d] : [a, b, d, b, c, d], 6 * i);
  });
  return { positions, normals, uvs, indices };
}

/** @type {(triangles: number) => number} */
const side = (triangles) => Math.round(Math.sqrt(triangles / 2));
/** @type {(u: number, v: number) => number[]} */
const level = (u, v) => [u - 0.5, 1.02, v - 0.5, 0, 1, 0];

/** @type {Record<string, (triangles: number) => Mesh>} */
export const shapes = {
  // A lumpy globe, with a seam, and collapsed triangles at its poles.
  lumps: (triangles) =>
    grid(side(triangles), side(triangles), (u, v) => {
      const [around, ring] = [2 * Math.PI * (u % 1), v % 1 === 0 ? 0 : Math.sin(Math.PI * v)];
      const out = [ring * Math.sin(around), Math.cos(Math.PI * v), ring * Math.cos(around)];
      const radius = 0.92 + 0.07 * Math.sin(7 * out[0]) * Math.cos(5 * out[1] + 3 * out[2]);
      return [...out.map((x) => radius * x), ...out];
    }),
  // A tilted tube, whose triangles are each a third of its length.
  rod: (triangles) =>
    grid(Math.round(triangles / 6), 3, (u, v) => {
      const [x, z] = [Math.sin(2 * Math.PI * (u % 1)), Math.cos(2 * Math.PI * (u % 1))];
      const y = 0.85 - 1.7 * v;
      return [0.4 * x + 0.6 * y, 0.8 * y - 0.3 * x, 0.5 * z, 0.8 * x, -0.6 * x, z];
    }),
  sheet: (triangles) => grid(side(triangles), side(triangles), level),
  ribbons: (triangles) => grid(Math.round(triangles / 16), 8, level),
};
