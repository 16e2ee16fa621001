// The peak memory of a sheet that piles up on itself, on one thread. By frame 70 all of it lies in
// the pile. The largest would take half an hour, so its start is measured whole, and its pile on a
// strip of 32 columns.
import { native } from '../tools.mjs';

/** @type {[string, number][]} */
const runs = [['64', 120], ['128', 120], ['256', 70], ['512', 1], ['512x32', 70]];

/** @returns {import('../tools.mjs').Row[]} */
export default () => runs.map(([size, frames]) => ({
  work: `Fabric pile ${size}, memory a vertex by frame ${frames}`,
  unit: 'bytes',
  peer: 'The limit',
  theirs: 2000,
  target: 1,
  ours: native('fabric', 'pile', size, 1, 1, frames, 'unchecked').bytes_a_vertex,
}));
