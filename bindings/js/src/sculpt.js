import base64 from 'sculpt.wasm';
import { checkIsArray } from './arguments.js';
import { compile } from './compile.js';
import { checkBetween, checkIsIndex, checkIsObject, matrixInput, meshInput, numbersOf, optionsInput } from './inputs.js';
import { Instance } from './instance.js';
import { Drawing, readMesh } from './outputs.js';

/** @typedef {import('./types.js').MeshInput} MeshInput */
/** @typedef {import('./types.js').Mesh} Mesh */
/** @typedef {import('./types.js').Point} Point */
/** @typedef {import('./types.js').Hit} Hit */
/** @typedef {import('./types.js').Brush} Brush */
/** @typedef {import('./types.js').BrushOptions} BrushOptions */
/** @typedef {import('./types.js').StrokeOptions} StrokeOptions */
/** @typedef {import('./types.js').Stroke} Stroke */
/** @typedef {import('./types.js').Changes<import('./types.js').SculptureArrays>} Changes */

/** @type {WebAssembly.Module | undefined} */
let compiled;

/** A mesh that is being sculpted, with its history. It gives the same bits as `sculpt.stroke`. */
export class Sculpture {
  #instance = new Instance((compiled ??= compile(base64)), 'sculpture');
  #drawing = new Drawing(['indices', 'mask', 'uvs', 'colors']);

  /**
   * @param {MeshInput} mesh It is copied. Vertices at one position move as one.
   * @param {{ history?: number }} [options] The bytes that undo may keep; 512 MB by default
   */
  constructor(mesh, options = {}) {
    checkIsObject('the options', options);
    const { history = 2 ** 29, ...rest } = options;
    for (const key in rest) throw new RangeError(`unknown field "${key}"; use history`);
    checkBetween('history', history, 0, 2 ** 31);
    this.#instance.send(meshInput('mesh', mesh), 'open', history);
  }

  /**
   * Places the mesh in the world, where strokes, rays and lengths are. Its arrays do not change.
   * @param {Iterable<number>} matrix Sixteen numbers, column by column, as in three.js and glTF
   */
  setMatrix(matrix) {
    this.#instance.send([matrixInput(matrix)], 'setMatrix');
  }

  /**
   * Applies a whole stroke, as one step of history. If it throws, nothing changes.
   * @param {StrokeOptions} options
   * @returns {boolean} Whether it reached any vertex
   */
  stroke(options) {
    return this.#sendBrush('stroke', options) !== 0;
  }

  /**
   * Begins a stroke whose points come one at a time. With a `camera` they are pixels, and dabs are
   * spaced along them; without one, each is the centre of a dab in the world.
   * @param {BrushOptions} options
   * @returns {Stroke}
   */
  beginStroke(options) {
    this.#sendBrush('beginStroke', options);
    const instance = this.#instance;
    const coordinates = options.camera ? 2 : 3;
    let isOpen = true;
    /** @param {boolean} keep */
    const close = (keep) => {
      if (!isOpen) return;
      isOpen = false;
      instance.call('endStroke', Number(keep));
    };
    return {
      moveTo(point, pressure = 1) {
        if (!isOpen) throw new Error('this stroke is over; begin another');
        const at = numbersOf('the point', point, coordinates);
        checkBetween('the pressure', pressure, 0, 1);
        isOpen = false; // If this fails, the engine cancels the stroke.
        instance.call('moveTo', at[0], at[1], at[2] ?? 0, pressure);
        isOpen = true;
      },
      end: () => close(true),
      cancel: () => close(false),
    };
  }

  /**
   * @param {string} call
   * @param {BrushOptions} options
   */
  #sendBrush(call, options) {
    checkIsObject('the options', options);
    const { alpha, ...rest } = options;
    const { width, height, data } = alpha ?? { width: 0, height: 0, data: [] };
    checkIsArray('alpha.data', data);
    checkIsIndex('alpha.width', width);
    checkIsIndex('alpha.height', height);
    if (alpha && (data.length === 0 || data.length !== 4 * width * height))
      throw new RangeError(`alpha.data has ${data.length} bytes, but needs 4 for each of ${width} × ${height} pixels`);
    return this.#instance.send([optionsInput(rest), new Uint8Array(data)], call, width, height);
  }

  /**
   * Changes the whole mask, as one step of history. The `mask` brush paints it.
   * @param {'clear' | 'fill' | 'invert' | 'blur' | 'grow' | 'shrink'} action
   * @param {number} [steps] How many edges the last three reach
   */
  editMask(action, steps = 1) {
    this.#instance.send([optionsInput({ action, steps })], 'editMask');
  }

  /** How many steps can be undone. */
  get undoCount() {
    return this.#instance.call('steps', 0);
  }

  /** How many steps can be redone. */
  get redoCount() {
    return this.#instance.call('steps', 1);
  }

  /** Restores the exact bits from before the last step. Returns false if there is none. */
  undo() {
    return this.#instance.call('travel', 0) !== 0;
  }

  /** Returns false if there is no step to redo. */
  redo() {
    return this.#instance.call('travel', 1) !== 0;
  }

  get triangleCount() {
    return this.#instance.call('triangleCount');
  }

  /**
   * Where a ray first meets the surface, from either side.
   * @param {Point} origin
   * @param {Point} direction
   * @returns {Hit | null}
   */
  raycast(origin, direction) {
    const from = numbersOf('the origin', origin, 3);
    const along = numbersOf('the direction', direction, 3);
    this.#instance.call('raycast', from[0], from[1], from[2], along[0], along[1], along[2]);
    if (this.#instance.givenBytes(0) === 0) return null;
    const hit = this.#instance.given(0, Float64Array);
    return {
      position: [hit[0], hit[1], hit[2]],
      distance: hit[3],
      normal: [hit[4], hit[5], hit[6]],
      triangle: hit[7],
    };
  }

  /**
   * Brings the arrays for drawing up to date, at a cost that follows what changed. They change only
   * here, so call it once a frame.
   * @returns {Changes}
   */
  update() {
    return this.#drawing.update(this.#instance);
  }

  /**
   * A copy in 64 bits, with no gaps or spare room.
   * @returns {Mesh}
   */
  toMesh() {
    return readMesh(this.#instance);
  }

  /** Lets go of the engine's memory, as dropping the sculpture would. Later calls throw. */
  dispose() {
    this.#instance.dispose();
  }
}
