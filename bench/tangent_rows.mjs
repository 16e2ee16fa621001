// Times tangents on one mesh, indexed and not: natively, in WebAssembly, and with the npm peers.
import path from 'node:path';
import { unindexed, writeMesh } from './tangent_meshes.mjs';
import { native, nodePeer, scratch } from './tools.mjs';

// For each program. In much less, a large mesh has too few calls for their best to be steady.
const SECONDS = 0.5;

/**
 * @param {string} name
 * @param {import('./tangent_meshes.mjs').IndexedMesh} mesh
 * @param {{ awkward?: boolean }} [options] Awkward meshes take mikktspace quadratic time
 * @returns {import('./tools.mjs').Row[]}
 */
export function tangentRows(name, mesh, { awkward = false } = {}) {
  const triangles = mesh.indices.length / 3;
  const file = path.join(scratch, 'tangents.soup');
  const targets = awkward
    ? { native: 0.5, wasm: 0.5 }
    : { native: triangles < 90_000 ? 1 : 2.4, wasm: 1.5 };

  return [true, false].flatMap((indexed) => {
    writeMesh(file, indexed ? mesh : unindexed(mesh));
    const withMikktspace = !indexed && !awkward && triangles < 2e6;
    const ours = native('tangents', file, 2, SECONDS);
    const npm = nodePeer(
      'tangents.mjs',
      file,
      SECONDS,
      'moulage',
      'meshoptimizer',
      ...(withMikktspace ? ['mikktspace'] : []),
    );

    const work = `Tangents, ${name}, ${indexed ? 'indexed' : 'unindexed'}`;
    /** @type {(how: string, seconds: number, peer: string, target: number) => import('./tools.mjs').Row} */
    const row = (how, seconds, peer, target) => ({
      work: `${work}, ${how}`,
      unit: 'Mtri/s',
      ours: triangles / seconds / 1e6,
      peer: `npm ${peer}`,
      theirs: triangles / npm[peer] / 1e6,
      target,
    });
    return [
      row('two threads', ours.seconds, 'meshoptimizer', targets.native),
      row('WebAssembly', npm.moulage, 'meshoptimizer', targets.wasm),
      ...(withMikktspace ? [row('WebAssembly', npm.moulage, 'mikktspace', 20)] : []),
      {
        work: `${work}, working memory`,
        unit: 'bytes a triangle',
        ours: ours.working_bytes / triangles,
      },
    ];
  });
}
