import { generateTangents } from 'moulage';
import { Cloth } from 'moulage/cloth';
import { Sculpture } from 'moulage/sculpt';
import { sheet, square } from '../meshes.mjs';

/** The bits of a job for each entry point, as text. */
export function results() {
  const sculpture = new Sculpture(square(8));
  sculpture.stroke({ radius: 0.3, strength: 5, detail: 0.1, dabs: [[0, 0, 0]] });
  const cloth = new Cloth(square(6, 0.2), { colliders: [{ mesh: sculpture.toMesh() }] });
  cloth.step(15);
  const arrays = [generateTangents(...sheet(8)), sculpture.toMesh().positions, cloth.toMesh().positions];
  return arrays.map(({ buffer }) => new Uint32Array(buffer)).join();
}
