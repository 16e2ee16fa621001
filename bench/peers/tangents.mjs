// Usage: node tangents.mjs MESH SECONDS NAME...
// Times npm packages in turns on a mesh from writeMesh(), and prints the best seconds of each.
// The names are moulage (as ./package npm leaves it), meshoptimizer and mikktspace.
import { createRequire } from 'node:module';
import { MeshoptTangents } from 'meshoptimizer';
import { readMesh } from '../tangent_meshes.mjs';

const require = createRequire(import.meta.url);
const moulage = require(`${import.meta.dirname}/../../build/npm/index.cjs`);
const mikktspace = require('mikktspace');
await MeshoptTangents.ready;

const [file, seconds, ...names] = process.argv.slice(2);
const { positions, normals, uvs, indices } = readMesh(file);
/** @type {Record<string, () => Float32Array>} */
const calls = {
  moulage: () => moulage.generateTangents(positions, normals, uvs, indices),
  meshoptimizer: () =>
    MeshoptTangents.generateTangents(indices, positions, 3, normals, 3, uvs, 2, ['Compatible']),
  mikktspace: () => mikktspace.generateTangents(positions, normals, uvs),
};

const ROUNDS = 4;
const best = Object.fromEntries(names.map((name) => [name, Infinity]));
for (let round = 0; round < ROUNDS; round++) {
  for (const name of names) {
    // One call is enough to time a peer that takes seconds and is far behind.
    if (round > 0 && best[name] > Math.max(1, 10 * best.moulage)) continue;
    const until = performance.now() + (1000 * Number(seconds)) / ROUNDS;
    do {
      const start = performance.now();
      calls[name]();
      best[name] = Math.min(best[name], (performance.now() - start) / 1000);
    } while (performance.now() < until);
  }
}
console.log(JSON.stringify(best));
