// Copies what the engine gives into arrays that are the user's. None is a view of its memory.

/** @typedef {import('./instance.js').Instance} Instance */

/**
 * @param {Instance} instance
 * @returns {import('./types.js').Mesh}
 */
export function readMesh(instance) {
  instance.call('toMesh');
  const [uvs, colors] = [instance.given(2, Float32Array), instance.given(3, Float32Array)];
  const mask = instance.given(4, Float64Array);
  return {
    positions: instance.given(0, Float64Array).slice(),
    indices: instance.given(1, Uint32Array).slice(),
    ...(uvs.length > 0 && { uvs: uvs.slice() }),
    ...(colors.length > 0 && { colors: colors.slice() }),
    ...(mask.length > 0 && { mask: mask.slice() }),
  };
}

/** The arrays that a mesh is drawn from, kept in step with the engine's mirrors. */
export class Drawing {
  /** @type {Record<string, Float32Array | Uint32Array>} */
  #arrays = {};
  #names;

  /** @param {string[]} names Of the mirrors, in the order that the engine gives them */
  constructor(names) {
    this.#names = names;
  }

  /**
   * @param {Instance} instance
   * @returns {any} A Changes of those names
   */
  update(instance) {
    instance.call('update');
    const names = this.#names;
    /** @param {number} i */
    const mirror = (i) => instance.given(2 * i, names[i] === 'indices' ? Uint32Array : Float32Array);
    // A user who has transferred an array to a worker has left it empty, and gets new ones too.
    const replaced = names.some((name, i) => (this.#arrays[name]?.byteLength ?? 0) !== instance.givenBytes(2 * i));
    if (replaced) this.#replace(names.map((_, i) => mirror(i)));

    /** @type {Record<string, import('./types.js').Range[]>} */
    const ranges = {};
    for (let i = 0; i < names.length; i++) {
      const array = this.#arrays[names[i]];
      if (!array) continue;
      const written = (ranges[names[i]] = replaced ? [{ start: 0, count: array.length }] : []);
      if (replaced || instance.givenBytes(2 * i + 1) === 0) continue;
      const [from, pairs] = [mirror(i), instance.given(2 * i + 1, Uint32Array)];
      for (let k = 0; k < pairs.length; k += 2) {
        const start = pairs[k];
        array.set(from.subarray(start, start + pairs[k + 1]), start);
        written.push({ start, count: pairs[k + 1] });
      }
    }
    return { arrays: { ...this.#arrays }, ranges, replaced };
  }

  /**
   * The old arrays are emptied, so that whoever still draws from one finds out at once.
   * @param {(Float32Array | Uint32Array)[]} mirrors
   */
  #replace(mirrors) {
    const old = Object.values(this.#arrays).filter((array) => array.length > 0);
    this.#arrays = Object.fromEntries(
      this.#names.flatMap((name, i) => (mirrors[i].length > 0 ? [[name, mirrors[i].slice()]] : [])),
    );
    structuredClone(null, { transfer: old.map((array) => array.buffer) });
  }
}
