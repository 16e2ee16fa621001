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

/** @typedef {import('./types.js').Range} Range */

/** @param {Uint32Array} pairs Each a start and a count */
function toRanges(pairs) {
  const ranges = [];
  for (let k = 0; k < pairs.length; k += 2) ranges.push({ start: pairs[k], count: pairs[k + 1] });
  return ranges;
}

/**
 * Rounds the points of a PointList into their rows. `| 0` spares each sum a check for overflow.
 * @param {Uint32Array} runs
 * @param {import('./instance.js').Heap} heap
 * @param {Float32Array | Uint32Array} positions
 * @param {Float32Array | Uint32Array} normals
 */
function scatter(runs, { words, doubles }, positions, normals) {
  for (let k = 0; k < runs.length; k += 4) {
    let vertex = runs[k] >>> 2;
    const end = (vertex + runs[k + 1]) | 0;
    for (let p = runs[k + 2] >>> 3, n = runs[k + 3] >>> 3; vertex < end; vertex++, p++, n++) {
      const to = Math.imul(words[vertex], 3);
      positions[to] = doubles[p];
      positions[(to + 1) | 0] = doubles[(p + 8) | 0];
      positions[(to + 2) | 0] = doubles[(p + 16) | 0];
      normals[to] = doubles[n];
      normals[(to + 1) | 0] = doubles[(n + 8) | 0];
      normals[(to + 2) | 0] = doubles[(n + 16) | 0];
    }
  }
}

/**
 * The arrays that a mesh is drawn from, kept in step with the engine's mirrors. If positions and
 * normals are not among those, they follow as a list: see ../engine/point_list.h.
 */
export class Drawing {
  /** @type {Record<string, Float32Array | Uint32Array>} */
  #arrays = {};
  /** @type {(Float32Array | Uint32Array)[]} The same, in the engine's order, with empty ones */
  #ordered = [];
  /** @type {(Float32Array | Uint32Array)[]} And without. It is empty after an update that failed. */
  #filled = [];
  #names;
  #listsPoints;

  /** @param {string[]} names Of the mirrors, in the order that the engine gives them */
  constructor(names) {
    this.#names = names;
    this.#listsPoints = !names.includes('positions');
  }

  /**
   * @param {Instance} instance
   * @returns {any} A Changes
   */
  update(instance) {
    const names = this.#names;
    const filled = this.#filled;
    // A user who has transferred an array to a worker has left it empty, and gets new ones too.
    let replaced = filled.length === 0;
    for (let i = 0; i < filled.length; i++) replaced ||= filled[i].length === 0;
    this.#filled = [];
    instance.call('update', Number(replaced));
    for (let i = 0; i < names.length; i++) replaced ||= 4 * this.#ordered[i].length !== instance.givenBytes(2 * i);
    if (replaced) return this.#replace(instance);

    /** @type {Record<string, Range[]>} */
    const ranges = {};
    if (this.#listsPoints) {
      this.#writePoints(instance);
      ranges.positions = toRanges(instance.given(2 * names.length + 1, Uint32Array));
      ranges.normals = ranges.positions.slice();
    }
    for (let i = 0; i < names.length; i++) {
      if (instance.givenBytes(2 * i) > 0) ranges[names[i]] = instance.givenBytes(2 * i + 1) > 0 ? this.#copy(instance, i) : [];
    }
    this.#filled = filled;
    return { arrays: { ...this.#arrays }, ranges, replaced };
  }

  /**
   * @param {Instance} instance
   * @param {number} i
   */
  #mirror(instance, i) {
    return instance.given(2 * i, this.#names[i] === 'indices' ? Uint32Array : Float32Array);
  }

  /**
   * Copies what has changed of one mirror, and returns those ranges.
   * @param {Instance} instance
   * @param {number} i
   */
  #copy(instance, i) {
    const from = this.#mirror(instance, i);
    const ranges = toRanges(instance.given(2 * i + 1, Uint32Array));
    for (const { start, count } of ranges) this.#ordered[i].set(from.subarray(start, start + count), start);
    return ranges;
  }

  /** @param {Instance} instance */
  #writePoints(instance) {
    const runs = instance.given(2 * this.#names.length, Uint32Array);
    const { positions, normals } = this.#arrays;
    // After many short calls, as for the first update, the function is compiled whole. After one long
    // call only its loop would be, and the first stroke would be interpreted.
    for (let k = 0; k < runs.length; k += 1024) scatter(runs.subarray(k, k + 1024), instance.heap, positions, normals);
  }

  /**
   * The old arrays are emptied, so that whoever still draws from one finds out at once.
   * @param {Instance} instance
   */
  #replace(instance) {
    const old = Object.values(this.#arrays).filter((array) => array.length > 0);
    const ordered = this.#names.map((_, i) => this.#mirror(instance, i).slice());
    const entries = this.#names.map((name, i) => /** @type {const} */ ([name, ordered[i]]));
    if (this.#listsPoints) {
      const length = 3 * ordered[this.#names.indexOf('mask')].length;
      entries.unshift(['positions', new Float32Array(length)], ['normals', new Float32Array(length)]);
    }
    const kept = entries.filter(([, array]) => array.length > 0);
    this.#arrays = Object.fromEntries(kept);
    this.#ordered = ordered;
    if (this.#listsPoints) this.#writePoints(instance);
    structuredClone(null, { transfer: old.map((array) => array.buffer) });
    this.#filled = Object.values(this.#arrays);
    const ranges = Object.fromEntries(kept.map(([name, array]) => [name, [{ start: 0, count: array.length }]]));
    return { arrays: { ...this.#arrays }, ranges, replaced: true };
  }
}
