// The meshes that tangents are timed on, and the files that carry them to each program.
import fs from 'node:fs';
import { NodeIO } from '@gltf-transform/core';

/**
 * @typedef {object} Mesh
 * @property {Float32Array} positions
 * @property {Float32Array} normals
 * @property {Float32Array} uvs
 * @property {Uint32Array | null} indices
 * @typedef {Mesh & { indices: Uint32Array }} IndexedMesh
 */

/**
 * @param {number} vertices
 * @param {number} triangles
 * @returns {IndexedMesh}
 */
const blank = (vertices, triangles) => ({
  positions: new Float32Array(3 * vertices),
  normals: new Float32Array(3 * vertices),
  uvs: new Float32Array(2 * vertices),
  indices: new Uint32Array(3 * triangles),
});

/**
 * A torus of about that many triangles, with two seams and mirrored UVs.
 * @param {number} triangles
 */
export function torus(triangles) {
  const side = 2 * Math.round(Math.sqrt(triangles / 8));
  const mesh = blank((side + 1) ** 2, 2 * side ** 2);
  for (let row = 0, v = 0; row <= side; row++) {
    for (let column = 0; column <= side; column++, v++) {
      const [a, b] = [(2 * Math.PI * column) / side, (2 * Math.PI * row) / side];
      const reach = 1 + 0.4 * Math.cos(b);
      mesh.positions.set([reach * Math.cos(a), 0.4 * Math.sin(b), reach * Math.sin(a)], 3 * v);
      mesh.normals.set([Math.cos(b) * Math.cos(a), Math.sin(b), Math.cos(b) * Math.sin(a)], 3 * v);
      mesh.uvs.set([Math.abs((2 * column) / side - 1), row / side], 2 * v);
      const below = v + side + 1;
      if (row < side && column < side)
        mesh.indices.set([v, below, v + 1, v + 1, below, below + 1], 6 * (v - row));
    }
  }
  return mesh;
}

/**
 * The torus with every tenth triangle collapsed to an edge.
 * @param {number} triangles
 */
export function collapsed(triangles) {
  const mesh = torus(triangles);
  for (let i = 0; i < mesh.indices.length; i += 30) mesh.indices[i + 1] = mesh.indices[i];
  return mesh;
}

/**
 * A disc whose triangles all meet at its centre.
 * @param {number} triangles
 */
export function fan(triangles) {
  const mesh = blank(triangles + 1, triangles);
  mesh.normals[2] = 1;
  for (let v = 1; v <= triangles; v++) {
    const point = [
      Math.cos((2 * Math.PI * v) / triangles),
      Math.sin((2 * Math.PI * v) / triangles),
    ];
    mesh.positions.set(point, 3 * v);
    mesh.normals[3 * v + 2] = 1;
    mesh.uvs.set(point, 2 * v);
    mesh.indices.set([0, v, (v % triangles) + 1], 3 * (v - 1));
  }
  return mesh;
}

/**
 * All the primitives of a glTF file, joined.
 * @param {string} file
 */
export async function model(file) {
  const document = await new NodeIO().read(file);
  const primitives = document
    .getRoot()
    .listMeshes()
    .flatMap((mesh) => mesh.listPrimitives());
  /** @type {number[][]} */
  const [positions, normals, uvs, indices] = [[], [], [], []];
  for (const primitive of primitives) {
    const offset = uvs.length / 2;
    for (const index of primitive.getIndices()?.getArray() ?? []) indices.push(offset + index);
    for (const [name, values] of Object.entries({
      POSITION: positions,
      NORMAL: normals,
      TEXCOORD_0: uvs,
    }))
      for (const value of primitive.getAttribute(name)?.getArray() ?? []) values.push(value);
  }
  return {
    positions: Float32Array.from(positions),
    normals: Float32Array.from(normals),
    uvs: Float32Array.from(uvs),
    indices: Uint32Array.from(indices),
  };
}

/**
 * @param {IndexedMesh} mesh
 * @returns {Mesh}
 */
export function unindexed({ positions, normals, uvs, indices }) {
  /** @type {(values: Float32Array, width: number) => Float32Array} */
  const spread = (values, width) => {
    const rows = new Float32Array(width * indices.length);
    for (let i = 0; i < indices.length; i++)
      for (let k = 0; k < width; k++) rows[width * i + k] = values[width * indices[i] + k];
    return rows;
  };
  return {
    positions: spread(positions, 3),
    normals: spread(normals, 3),
    uvs: spread(uvs, 2),
    indices: null,
  };
}

/**
 * Writes the file that bench/tangents.cpp describes.
 * @param {string} file
 * @param {Mesh} mesh
 */
export function writeMesh(file, { positions, normals, uvs, indices }) {
  fs.writeFileSync(file, Uint32Array.of(uvs.length / 2));
  for (const array of [positions, normals, uvs, indices]) {
    if (array) fs.appendFileSync(file, new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
  }
}

/**
 * @param {string} file
 * @returns {Mesh}
 */
export function readMesh(file) {
  const bytes = fs.readFileSync(file);
  const words = new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  const count = words[0];
  const floats = new Float32Array(bytes.buffer, bytes.byteOffset + 4, 8 * count);
  return {
    positions: floats.subarray(0, 3 * count),
    normals: floats.subarray(3 * count, 6 * count),
    uvs: floats.subarray(6 * count),
    indices: words.length > 1 + 8 * count ? words.subarray(1 + 8 * count) : null,
  };
}
