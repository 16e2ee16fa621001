// The WebAssembly instance: made at the first call, and replaced if it ever runs out of memory.

import base64 from 'tangents.wasm';
import { compile } from './compile.js';

/**
 * What ../engine/tangents.cpp exports. Addresses past 2 GB come back negative.
 * @typedef {object} Engine
 * @property {WebAssembly.Memory} memory
 * @property {() => void} _initialize
 * @property {(vertexCount: number) => number} begin
 * @property {(count: number) => number} addIndices
 * @property {() => number} firstBadCorner
 * @property {() => number} cornerTangents
 * @property {() => number} reindex
 * @property {() => number} newIndices
 * @property {() => number} newSources
 * @property {() => number} newTangents
 * @property {() => void} end
 */

/** Its memory cannot shrink, so an instance that has grown past this may be collected when idle. */
const KEPT_BYTES = 64 << 20;

/** @type {WebAssembly.Module | undefined} */
let compiled;
/** @type {{deref(): Engine | undefined} | undefined} */
let idle;

/** @returns {Engine} */
function instantiate() {
  compiled ??= compile(base64);
  const imports = { env: { emscripten_notify_memory_growth() {} } };
  const engine = /** @type {Engine} */ (new WebAssembly.Instance(compiled, imports).exports);
  engine._initialize();
  return engine;
}

/**
 * Runs one call on the engine, and frees what it allocated.
 * @template Result
 * @param {(engine: Engine) => Result} call
 * @returns {Result}
 */
export function withEngine(call) {
  const engine = idle?.deref() ?? instantiate();
  idle = undefined;
  let stopped = false;
  try {
    return call(engine);
  } catch (error) {
    // The module has no exceptions: an allocation that fails stops it where it stands.
    stopped = error instanceof WebAssembly.RuntimeError;
    throw stopped ? new RangeError('not enough memory for this mesh', { cause: error }) : error;
  } finally {
    if (!stopped) {
      engine.end();
      const large = engine.memory.buffer.byteLength > KEPT_BYTES;
      idle = large ? new WeakRef(engine) : { deref: () => engine };
    }
  }
}
