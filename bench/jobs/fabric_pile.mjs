// A sheet that falls into a pile on itself, beside Blender's cloth, which takes over a minute.
import { fabric } from '../fabric_rows.mjs';
import { blender, native } from '../tools.mjs';

/** @returns {import('../tools.mjs').Row[]} */
export default function pile() {
  const { ms } = fabric('pile', 64, 2, true);
  const bytes = native('fabric', 'pile', 64, 2, 1, 120, 'unchecked').bytes_a_vertex;
  const theirs = blender('BLENDER_4', 'blender_pile.py', [64])?.ms;
  return [
    { work: 'Fabric pile 64, a frame', unit: 'ms', ours: ms, peer: 'Blender 4.3', theirs, target: 50 },
    { work: 'Fabric pile 64, memory a vertex', unit: 'bytes', ours: bytes },
  ];
}
