// A sheet falls on edge into a pile on itself, for 120 frames. None of ours has a crossing.
import { fabric } from '../fabric_rows.mjs';
import { blender } from '../tools.mjs';

/** @returns {import('../tools.mjs').Row[]} */
export default function pile() {
  const { ms } = fabric('pile', 64, 2, true);
  const theirs = blender('BLENDER_4', 'blender_pile.py', [64])?.ms;
  return [
    { work: 'Fabric pile 64, a frame', unit: 'ms', ours: ms, peer: 'Blender 4.3', theirs, target: 50 },
  ];
}
