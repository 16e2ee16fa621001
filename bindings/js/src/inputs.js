// Turns a user's arguments into what the engine takes. The engine checks the options themselves,
// against the fields of the recipe step that they stand for.

import { checkIsArray } from './arguments.js';

const encoder = new TextEncoder();
/** As in recipes: beyond it, squares and products of lengths lose all meaning. */
const LARGEST = 1e15;

/**
 * JSON.stringify would drop the sign of −0, and turn NaN into null, which means the default.
 * @param {any} value
 * @returns {string}
 */
function toJson(value, depth = 0) {
  if (value === null || value === undefined) return 'null';
  if (Object.is(value, -0)) return '-0.0';
  if (typeof value === 'boolean' || Number.isFinite(value)) return String(value);
  if (typeof value !== 'object' || depth > 8) return JSON.stringify(String(value));
  if (Symbol.iterator in value) return `[${Array.from(value, (item) => toJson(item, depth + 1))}]`;
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return `{${entries.map(([key, item]) => `${JSON.stringify(key)}:${toJson(item, depth + 1)}`)}}`;
}

/** @param {object} options */
export const optionsInput = (options) => encoder.encode(toJson(options));

/**
 * @param {string} name
 * @param {unknown} value
 */
export function checkIsObject(name, value) {
  if (typeof value === 'object' && value !== null && !(Symbol.iterator in value)) return;
  const kind = value === null || value === undefined ? value : Object(value).constructor?.name;
  throw new TypeError(`${name} must be an object, not ${kind}`);
}

/**
 * @param {string} name
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function checkBetween(name, value, least, most) {
  if (typeof value !== 'number' || !(value >= least && value <= most))
    throw new RangeError(`${name} is ${value}, but must be a number from ${least} to ${most}`);
}

/**
 * @param {string} name
 * @param {number} value
 */
export function checkIsIndex(name, value) {
  if (typeof value !== 'number' || value >>> 0 !== value)
    throw new RangeError(`${name} is ${value}, but must be a whole number from 0`);
}

/**
 * A point, a direction or a matrix.
 * @param {string} name
 * @param {Iterable<number>} given
 * @param {number} count
 */
export function numbersOf(name, given, count) {
  const numbers = typeof given?.[Symbol.iterator] === 'function' ? [...given] : undefined;
  if (!numbers) throw new TypeError(`${name} must be a list of ${count} numbers`);
  let fits = numbers.length === count;
  for (let i = 0; fits && i < count; i++) fits = typeof numbers[i] === 'number' && Math.abs(numbers[i]) <= LARGEST;
  if (fits) return numbers;
  throw new RangeError(`${name} must be ${count} numbers within ±1e15, not [${numbers.join(', ')}]`);
}

/** @param {Iterable<number>} matrix */
export const matrixInput = (matrix) => Float64Array.from(numbersOf('the matrix', matrix, 16));

/**
 * @param {string} name
 * @param {ArrayLike<number>} positions
 */
export function positionsInput(name, positions) {
  checkIsArray(name, positions);
  if (positions.length % 3 !== 0)
    throw new RangeError(`${name} has ${positions.length} numbers, but each vertex needs 3`);
  const copy = new Float64Array(positions);
  for (let i = 0; i < copy.length; i++) {
    if (!(Math.abs(copy[i]) <= LARGEST))
      throw new RangeError(`${name}[${i}] is ${positions[i]}, but must be a number within ±1e15`);
  }
  return copy;
}

/**
 * @param {string} name
 * @param {ArrayLike<number> | null | undefined} indices
 * @param {number} vertices
 */
function indicesInput(name, indices, vertices) {
  indices ??= new Uint32Array(vertices).map((_, i) => i);
  checkIsArray(name, indices);
  const copy = new Uint32Array(indices);
  for (let i = 0; i < copy.length; i++) {
    if (copy[i] !== indices[i] || copy[i] >= vertices)
      throw new RangeError(`${name}[${i}] is ${indices[i]}, but there are ${vertices} vertices`);
  }
  return copy;
}

/**
 * The five arrays of a mesh.
 * @param {string} name
 * @param {import('./types.js').MeshInput} mesh
 */
export function meshInput(name, mesh) {
  checkIsObject(name, mesh);
  const positions = positionsInput(`${name}.positions`, mesh.positions);
  const vertices = positions.length / 3;
  const indices = indicesInput(`${name}.indices`, mesh.indices, vertices);
  if (indices.length === 0) throw new RangeError(`${name} has no triangles`);
  if (indices.length % 3 !== 0)
    throw new RangeError(`${name} has ${indices.length} corners, but each triangle needs 3`);

  /** @type {(key: 'uvs' | 'colors' | 'mask', ...widths: number[]) => ArrayLike<number>} */
  const column = (key, ...widths) => {
    const values = mesh[key];
    if (values === undefined || values === null) return [];
    checkIsArray(`${name}.${key}`, values);
    if (widths.includes(values.length / vertices)) return values;
    throw new RangeError(
      `${name}.${key} has ${values.length} numbers, but needs ${widths.join(' or ')} for each of ${vertices} vertices`,
    );
  };
  const mask = new Float64Array(column('mask', 1));
  const bad = mask.findIndex((value) => !(value >= 0 && value <= 1));
  if (bad >= 0) checkBetween(`${name}.mask[${bad}]`, mask[bad], 0, 1);
  const [uvs, colors] = [column('uvs', 2), column('colors', 3, 4)];
  return [positions, indices, new Float32Array(uvs), new Float32Array(colors), mask];
}
