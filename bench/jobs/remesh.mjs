// The voxel remesh of a unit sphere of 1.3M triangles, which makes about 750k vertices. Blender 4.3
// is slower at it than 3.4.
import path from 'node:path';
import { blender, runSteps, scratch, sphereFile } from '../tools.mjs';

const voxelSize = 0.005;

/** @returns {import('../tools.mjs').Row[]} */
export default function remesh() {
  const steps = runSteps([
    { op: 'import', path: sphereFile(8), name: 'sphere' },
    { op: 'export', path: 'sphere.stl' },
    { op: 'mesh.remesh', object: 'sphere', voxel_size: voxelSize },
  ]);
  const peer = blender('BLENDER_3', 'blender_remesh.py', [path.join(scratch, 'sphere.stl'), voxelSize]);
  return [
    {
      work: `Voxel remesh of 1.3M triangles at ${voxelSize}`,
      unit: 's',
      ours: steps.at(-1).seconds,
      peer: 'Blender 3.4',
      theirs: peer?.seconds,
      target: 5,
    },
  ];
}
