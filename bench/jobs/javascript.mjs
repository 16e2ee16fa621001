// The npm package in Node 24, on one thread like its peers. A dab on 1.3M triangles includes its
// ray cast and `update()`, and the first stroke pays for compiling, in both. The cloth is that of
// `fabric`, without self-collision.
import { checkFabricRun } from '../fabric_rows.mjs';
import { buildPackage, nodePeer, sphereFile } from '../tools.mjs';

// The first stroke also pays for compiling, in both, so it is made once more.
const radii = [0.05, 0.2, 0.5, 0.05];

/** @returns {import('../tools.mjs').Row[]} */
function sculpting() {
  const [ours, theirs] = ['moulage', 'three'].map(
    (library) => nodePeer('draw_dabs.mjs', library, sphereFile(8), radii.join()).runs,
  );
  return radii.map((radius, i) => ({
    work: `In Node, a dab of draw, radius ${radius}${i === 0 ? ', first stroke' : ''}`,
    unit: 'ms',
    ours: ours[i].ms_per_dab,
    peer: 'three.js Sculptor',
    theirs: theirs[i].ms_per_dab,
    target: 8,
  }));
}

/**
 * @param {'hang' | 'sphere'} scene
 * @param {number} side
 * @returns {import('../tools.mjs').Row}
 */
const cloth = (scene, side) => ({
  work: `In Node, a frame of Fabric ${scene} ${side}`,
  unit: 'ms',
  ours: checkFabricRun(scene, side, nodePeer('moulage_cloth.mjs', scene, side)).ms,
  peer: 'jolt-physics',
  theirs: nodePeer('jolt_cloth.mjs', scene, side).ms,
  target: 1.3,
});

export default function () {
  buildPackage();
  return [...sculpting(), ...[64, 128].flatMap((side) => [cloth('hang', side), cloth('sphere', side)])];
}
