import assert from 'node:assert/strict';

/** Stands for a GPU: it holds copies, and takes only the ranges that an update names. */
export class Uploads {
  arrays = {};
  replacements = 0;

  /** Returns how many numbers were uploaded, having checked that they were enough. */
  take({ arrays, ranges, replaced }) {
    this.replacements += replaced;
    let numbers = 0;
    for (const [name, array] of Object.entries(arrays)) {
      if (replaced) this.arrays[name] = new array.constructor(array.length);
      for (const { start, count } of ranges[name]) {
        this.arrays[name].set(array.subarray(start, start + count), start);
        numbers += count;
      }
      assert.ok(Buffer.from(array.buffer).equals(Buffer.from(this.arrays[name].buffer)), name);
    }
    return numbers;
  }
}

/** Each triangle as the text of its corners' values, in floats, whatever the vertices' numbers. */
export function trianglesOf({ positions, indices, uvs = [], colors = [], mask }) {
  const count = positions.length / 3;
  const columns = [positions, uvs, colors, mask ?? new Float32Array(count)].map((a) => Float32Array.from(a));
  const text = Array.from({ length: count }, (_, v) =>
    columns.map((a) => a.subarray((v * a.length) / count, ((v + 1) * a.length) / count)).join(),
  );
  const triangles = [];
  for (let c = 0; c < indices.length; c += 3) {
    const corners = Array.from(indices.slice(c, c + 3));
    if (corners.some((v) => v !== 0)) triangles.push(corners.map((v) => text[v]).join(' '));
  }
  return triangles.join('\n');
}
