// What the Fabric jobs share: a run that counts only within the quality limits, and Jolt's rows.
import { native, nodePeer } from './tools.mjs';

/**
 * Runs a benchmark scene natively.
 * @param {'hang' | 'sphere' | 'pile'} scene
 * @param {number} side
 * @param {number} threads
 * @param {boolean} selfCollision
 */
export const fabric = (scene, side, threads, selfCollision) =>
  checkFabricRun(scene, side, native('fabric', scene, side, threads, Number(selfCollision)));

/**
 * Throws unless every frame was good and the cloth fell.
 * @param {'hang' | 'sphere' | 'pile'} scene
 * @param {number} side
 * @param {any} run
 * @returns {{ ms: number }}
 */
export function checkFabricRun(scene, side, run) {
  const isGood = run.mean_pct <= 1 && run.p99_pct <= 5 && run.inside === 0 && !run.crossings;
  const fell = scene === 'pile' ? run.top < 0.15 : run.bottom < 0.3;
  if (!isGood || !fell) throw new Error(`${scene} ${side} is out of its limits: ${JSON.stringify(run)}`);
  return run;
}

/**
 * Both scenes that Jolt can run, at one size.
 * @param {number} side
 * @param {number} [peerFrames] Jolt takes the same substeps on each, so fewer can stand for all.
 * @returns {import('./tools.mjs').Row[]}
 */
export function besideJolt(side, peerFrames = 120) {
  return /** @type {const} */ (['hang', 'sphere']).flatMap((scene) => {
    const theirs = nodePeer('jolt_cloth.mjs', scene, side, peerFrames).ms;
    /** @param {number} threads @param {boolean} selfCollision @param {number} target */
    const row = (threads, selfCollision, target) => ({
      work: `Fabric ${scene} ${side}, a frame on ${threads === 1 ? 'one thread' : 'two threads'}` +
        (selfCollision ? ', with self-collision' : ''),
      unit: 'ms',
      ours: fabric(scene, side, threads, selfCollision).ms,
      peer: 'jolt-physics',
      theirs,
      target,
    });
    return [row(1, false, 3), row(2, false, 5), ...(scene === 'sphere' && side === 64 ? [row(2, true, 2)] : [])];
  });
}
