// The same as `tangents` on ten million triangles, which needs 8 GB of memory and 1 GB of disk.
import { torus } from '../tangent_meshes.mjs';
import { tangentRows } from '../tangent_rows.mjs';
import { buildPackage } from '../tools.mjs';

export default function () {
  buildPackage();
  return tangentRows('10M triangles', torus(1e7));
}
