// This side of ../engine/bridge.h. Each sculpture or cloth has a WebAssembly instance of its own,
// so the garbage collector frees all of its memory with it, and no fault in one reaches another.

const decoder = new TextDecoder();

/** @typedef {Float32ArrayConstructor | Float64ArrayConstructor | Uint32ArrayConstructor} Kind */
/** @typedef {{ words: Uint32Array, doubles: Float64Array }} Heap */

export class Instance {
  /** @type {Record<string, any> | undefined} */
  #exports;
  /** @type {ArrayBufferView[]} */
  #queue = [];
  /** @type {number[]} The address and size of each span that the last call gave */
  #given = [];
  #givenLength = 0;
  /** @type {Heap | undefined} */
  #heap;
  /** @type {string | undefined} */
  #failure;
  /** @type {string[]} */
  warnings = [];
  #name;

  /**
   * @param {WebAssembly.Module} module
   * @param {string} name What it holds, for messages
   */
  constructor(module, name) {
    this.#name = name;
    /** @type {(address: number, size: number) => Uint8Array} */
    const bytes = (address, size) => new Uint8Array(this.#memory.buffer, address >>> 0, size >>> 0);
    /** @type {Record<string, (address: number, size: number) => unknown>} */
    const env = {
      nextSize: () => this.#queue[0].byteLength,
      takeNext: (address) => {
        const { buffer, byteOffset, byteLength } = this.#queue[0];
        bytes(address, byteLength).set(new Uint8Array(buffer, byteOffset, byteLength));
        this.#queue.shift();
      },
      give: (address, size) => {
        this.#given[this.#givenLength++] = address >>> 0;
        this.#given[this.#givenLength++] = size >>> 0;
      },
      fail: (address, size) => (this.#failure = decoder.decode(bytes(address, size))),
      warn: (address, size) => this.warnings.push(decoder.decode(bytes(address, size))),
      emscripten_notify_memory_growth: () => this.#growAhead(),
    };
    // The C library imports a clock, files and an environment, which nothing here uses.
    const unused = () => {
      throw new Error('the engine asked for the operating system');
    };
    const wasi_snapshot_preview1 = new Proxy({}, { get: () => unused });
    this.#exports = new WebAssembly.Instance(module, { env, wasi_snapshot_preview1 }).exports;
    this.call('_initialize');
  }

  /** @returns {WebAssembly.Memory} */
  get #memory() {
    return this.#exports?.memory;
  }

  /** The allocator asks for a page at a time, and each request is slow. */
  #growAhead() {
    const pages = this.#memory.buffer.byteLength / 2 ** 16;
    try {
      this.#memory.grow(Math.min(pages >> 1, (2 ** 16 - pages) >> 1));
    } catch {
      // The allocator has what it asked for, and reports it when there is no more.
    }
  }

  /**
   * Calls an export with numbers, and throws a RangeError if it fails.
   * @param {string} name
   * @param {...number} numbers
   * @returns {number}
   */
  call(name, ...numbers) {
    if (!this.#exports) throw new Error(`this ${this.#name} has been disposed of`);
    this.#givenLength = 0;
    let result;
    try {
      result = this.#exports[name](...numbers);
    } catch (cause) {
      this.dispose();
      throw new Error(`the engine stopped, and this ${this.#name} is lost`, { cause });
    }
    const failure = this.#failure;
    this.#failure = undefined;
    if (failure !== undefined) throw new RangeError(failure);
    return result;
  }

  /**
   * The same, with arrays for it to take.
   * @param {ArrayBufferView[]} arrays
   * @param {string} name
   * @param {...number} numbers
   */
  send(arrays, name, ...numbers) {
    this.#queue = arrays;
    try {
      return this.call(name, ...numbers);
    } finally {
      this.#queue = [];
    }
  }

  /**
   * The size in bytes of a span that the last call gave, or 0.
   * @param {number} index
   */
  givenBytes(index) {
    return 2 * index < this.#givenLength ? this.#given[2 * index + 1] : 0;
  }

  /**
   * One of them, in the engine's memory. It lasts until the next call, so no user may see it.
   * @template {Kind} K
   * @param {number} index
   * @param {K} Kind
   * @returns {K['prototype']}
   */
  given(index, Kind) {
    const length = this.givenBytes(index) / Kind.BYTES_PER_ELEMENT;
    return new Kind(this.#memory.buffer, length > 0 ? this.#given[2 * index] : 0, length);
  }

  /**
   * All of the engine's memory, on the same terms.
   * @returns {Heap}
   */
  get heap() {
    if (this.#heap?.words.length) return this.#heap; // Growth empties it.
    const { buffer } = this.#memory;
    return (this.#heap = { words: new Uint32Array(buffer), doubles: new Float64Array(buffer) });
  }

  dispose() {
    this.#exports = this.#heap = undefined;
  }
}
