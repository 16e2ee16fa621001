// Checks a call's arrays, and copies them into the engine.

/**
 * @typedef {object} Mesh
 * @property {ArrayLike<number>} positions
 * @property {ArrayLike<number>} normals
 * @property {ArrayLike<number>} uvs
 * @property {ArrayLike<number> | null | undefined} indices
 */

const MEMORY_BYTES = 2 ** 32;
const BYTES_A_VERTEX = 32;
/** An index, a tangent, and a third of a triangle's working memory. */
const BYTES_A_CORNER = 4 + 16 + 24;

/**
 * @param {string} name
 * @param {unknown} array
 */
export function checkIsArray(name, array) {
  if (Array.isArray(array) || (ArrayBuffer.isView(array) && 'length' in array)) return;
  const kind = array === null || array === undefined ? array : Object(array).constructor?.name;
  throw new TypeError(`${name} must be a typed array or an array of numbers, not ${kind}`);
}

/**
 * Returns the number of corners.
 * @param {Mesh} mesh
 */
function checkLengths({ positions, normals, uvs, indices }) {
  const vertices = positions.length / 3;
  const corners = indices ? indices.length : vertices;
  const lengths = `positions has ${positions.length} numbers, normals ${normals.length} and uvs ${uvs.length}`;
  if (vertices % 1 !== 0 || normals.length !== 3 * vertices || uvs.length !== 2 * vertices)
    throw new RangeError(`${lengths}, but each vertex needs 3, 3 and 2`);
  if (corners % 3 !== 0) {
    const counted = indices ? 'indices has' : `${lengths}, which is`;
    throw new RangeError(`${counted} ${corners} corners, but each triangle needs 3`);
  }
  if (BYTES_A_VERTEX * vertices + BYTES_A_CORNER * corners > MEMORY_BYTES) {
    throw new RangeError(
      `${vertices} vertices and ${corners / 3} triangles do not fit in WebAssembly's 4 GB`,
    );
  }
  return corners;
}

/**
 * @param {import("./engine.js").Engine} engine
 * @param {ArrayLike<number>} indices
 * @param {number} vertices
 */
function copyIndices(engine, indices, vertices) {
  const address = engine.addIndices(indices.length) >>> 0;
  const copy = new Uint32Array(engine.memory.buffer, address, indices.length);
  copy.set(indices);
  let bad = engine.firstBadCorner();
  if (!(indices instanceof Uint32Array || indices instanceof Uint16Array)) {
    // Copying would have turned 1.5, NaN or 2³² into an index that looks valid.
    for (let i = 0; i < bad; i++) if (copy[i] !== indices[i]) bad = i;
  }
  if (bad < indices.length)
    throw new RangeError(`indices[${bad}] is ${indices[bad]}, but there are ${vertices} vertices`);
}

/**
 * Begins a call on the mesh, and returns its number of corners.
 * @param {import("./engine.js").Engine} engine
 * @param {Mesh} mesh
 */
export function loadMesh(engine, mesh) {
  const { positions, normals, uvs, indices } = mesh;
  checkIsArray('positions', positions);
  checkIsArray('normals', normals);
  checkIsArray('uvs', uvs);
  if (indices !== undefined && indices !== null) checkIsArray('indices', indices);
  const corners = checkLengths(mesh);

  const vertices = positions.length / 3;
  const address = engine.begin(vertices) >>> 0;
  const copy = new Float32Array(engine.memory.buffer, address, 8 * vertices);
  copy.set(positions);
  copy.set(normals, 3 * vertices);
  copy.set(uvs, 6 * vertices);
  if (indices) copyIndices(engine, indices, vertices);
  return corners;
}
