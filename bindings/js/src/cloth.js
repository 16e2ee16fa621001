import base64 from 'cloth.wasm';
import { compile } from './compile.js';
import { checkIsIndex, checkIsObject, matrixInput, meshInput, numbersOf, optionsInput, positionsInput } from './inputs.js';
import { Instance } from './instance.js';
import { Drawing, readMesh } from './outputs.js';

/** @typedef {import('./types.js').MeshInput} MeshInput */
/** @typedef {import('./types.js').Mesh} Mesh */
/** @typedef {import('./types.js').Point} Point */
/** @typedef {import('./types.js').Fabric} Fabric */
/** @typedef {import('./types.js').Collider} Collider */
/** @typedef {import('./types.js').Region} Region */
/** @typedef {import('./types.js').ClothOptions} ClothOptions */
/** @typedef {import('./types.js').ClothChange} ClothChange */
/** @typedef {import('./types.js').ClothStatus} ClothStatus */
/** @typedef {import('./types.js').Changes<import('./types.js').ClothArrays>} Changes */

/** @type {WebAssembly.Module | undefined} */
let compiled;

/**
 * The options, in which a collider's mesh is only `true`, and then the arrays of those meshes.
 * @param {ClothOptions} options
 */
function setupInput(options) {
  checkIsObject('the options', options);
  if (!Array.isArray(options.colliders)) return [optionsInput(options)];
  /** @type {ArrayBufferView[]} */
  const meshes = [];
  const colliders = options.colliders.map((collider, i) => {
    const { mesh } = Object(collider);
    if (mesh === undefined || mesh === null) return collider;
    meshes.push(...meshInput(`colliders[${i}].mesh`, mesh));
    return { ...collider, mesh: true };
  });
  return [optionsInput({ ...options, colliders }), ...meshes];
}

/** Woven cloth that passes through nothing. It gives the same bits as `cloth.simulate`. */
export class Cloth {
  #instance = new Instance((compiled ??= compile(base64)), 'cloth');
  #drawing = new Drawing(['positions', 'normals']);

  /**
   * @param {MeshInput} mesh In the world, in its rest shape. It is copied.
   * @param {ClothOptions} [options]
   */
  constructor(mesh, options = {}) {
    this.#instance.send([...meshInput('mesh', mesh), ...setupInput(options)], 'open');
  }

  /**
   * What was amiss but could be worked with, such as triangles that cross at the start.
   * @returns {string[]}
   */
  get warnings() {
    return [...this.#instance.warnings];
  }

  /**
   * Advances by frames of 1 ÷ `fps` seconds.
   * @param {number} [frames]
   */
  step(frames = 1) {
    checkIsIndex('frames', frames);
    try {
      for (let i = 0; i < frames; i++) this.#instance.call('step');
    } catch (error) {
      this.dispose(); // Half a frame cannot be carried on from.
      throw error;
    }
  }

  /**
   * Changes the fabric, the air, gravity or the pins, from the next frame.
   * @param {ClothChange} change
   */
  set(change) {
    checkIsObject('the change', change);
    this.#instance.send([optionsInput(change)], 'change');
  }

  /**
   * The vertices that are pinned, in order.
   * @returns {Uint32Array}
   */
  get pins() {
    this.#instance.call('pins');
    return this.#instance.given(0, Uint32Array).slice();
  }

  /**
   * Takes a pinned vertex to a point, at an even speed through the next frame.
   * @param {number} vertex
   * @param {Point} to
   */
  pull(vertex, to) {
    checkIsIndex('the vertex', vertex);
    this.#instance.call('pull', vertex, ...numbersOf('the point', to, 3));
  }

  /**
   * Takes a collider, through the next frame, to a rigid motion of the shape that it was given.
   * @param {number} collider Its place in `colliders`
   * @param {Iterable<number>} matrix Sixteen numbers, column by column, as in three.js and glTF
   */
  moveCollider(collider, matrix) {
    checkIsIndex('the collider', collider);
    this.#instance.send([matrixInput(matrix)], 'moveCollider', collider);
  }

  /**
   * Takes each vertex of a collider that is a mesh to a new place, through the next frame.
   * @param {number} collider Its place in `colliders`
   * @param {ArrayLike<number>} positions
   */
  deformCollider(collider, positions) {
    checkIsIndex('the collider', collider);
    this.#instance.send([positionsInput('positions', positions)], 'deformCollider', collider);
  }

  /** @returns {ClothStatus} */
  get status() {
    this.#instance.call('status');
    const [frames, seconds, substeps, rests, stretch, stretchP99] = this.#instance.given(0, Float64Array);
    return { frames, seconds, substeps, at_rest: rests !== 0, stretch, stretch_p99: stretchP99 };
  }

  /** Counts the pairs of triangles that cross now. */
  countCrossings() {
    return this.#instance.call('crossings');
  }

  /**
   * Brings the arrays for drawing up to date. They change only here, and keep the mesh's order.
   * @returns {Changes}
   */
  update() {
    return this.#drawing.update(this.#instance);
  }

  /**
   * A copy of the mesh in its present shape, in 64 bits.
   * @returns {Mesh}
   */
  toMesh() {
    return readMesh(this.#instance);
  }

  /** Lets go of the engine's memory, as dropping the cloth would. Later calls throw. */
  dispose() {
    this.#instance.dispose();
  }
}
