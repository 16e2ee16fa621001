import { loadMesh } from './arguments.js';
import { withEngine } from './engine.js';

/** Always true: there is nothing to wait for. three.js asks for it. */
export const isReady = true;

/** Already resolved. three.js asks for it. */
export const ready = Promise.resolve();

/**
 * A copy of part of the engine's memory. Unlike slice(), the constructor does not zero it first.
 * @param {import("./engine.js").Engine} engine
 * @param {number} address
 * @param {number} count Of four-byte numbers
 */
function copyOut(engine, address, count) {
  return new Uint32Array(new Uint32Array(engine.memory.buffer, address >>> 0, count)).buffer;
}

/**
 * MikkTSpace's tangents for a mesh of triangles, bit for bit. Negate each w for glTF.
 *
 * @param {ArrayLike<number>} positions x, y and z for each vertex
 * @param {ArrayLike<number>} normals x, y and z for each vertex, of unit length
 * @param {ArrayLike<number>} uvs u and v for each vertex
 * @param {ArrayLike<number> | null} [indices] The vertex at each corner; by default, one each
 * @returns {Float32Array} x, y, z and w for each corner
 * @throws {RangeError} If the lengths disagree, an index is out of range, or the mesh is too large
 */
export function generateTangents(positions, normals, uvs, indices) {
  return withEngine((engine) => {
    const corners = loadMesh(engine, { positions, normals, uvs, indices });
    return new Float32Array(copyOut(engine, engine.cornerTangents(), 4 * corners));
  });
}

/**
 * @typedef {object} IndexedTangents A mesh with one tangent a vertex
 * @property {Uint32Array} indices The new vertex at each corner
 * @property {Uint32Array} sources The old vertex that each new one copies
 * @property {Float32Array} tangents x, y, z and w for each new vertex
 */

/**
 * The same tangents, re-indexed: a vertex is split where its corners disagree. Vertices that
 * `indices` tells apart stay apart; without it, equal corners are welded.
 *
 * @param {ArrayLike<number>} positions x, y and z for each vertex
 * @param {ArrayLike<number>} normals x, y and z for each vertex, of unit length
 * @param {ArrayLike<number>} uvs u and v for each vertex
 * @param {ArrayLike<number> | null} [indices] The vertex at each corner; by default, one each
 * @returns {IndexedTangents}
 * @throws {RangeError} If the lengths disagree, an index is out of range, or the mesh is too large
 */
export function generateIndexedTangents(positions, normals, uvs, indices) {
  return withEngine((engine) => {
    const corners = loadMesh(engine, { positions, normals, uvs, indices });
    const vertices = engine.reindex();
    return {
      indices: new Uint32Array(copyOut(engine, engine.newIndices(), corners)),
      sources: new Uint32Array(copyOut(engine, engine.newSources(), vertices)),
      tangents: new Float32Array(copyOut(engine, engine.newTangents(), 4 * vertices)),
    };
  });
}
