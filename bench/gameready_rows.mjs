// What the jobs for `moulage gameready` share.
import fs from 'node:fs';
import path from 'node:path';
import { blender, kindFile, launch, program, scratch } from './tools.mjs';

/**
 * Runs a command on two threads. Returns its time from start to exit, its peak memory, and the
 * report of its main step.
 * @param {'bake' | 'gameready'} command
 * @param {...(string | number)} args
 */
function timed(command, ...args) {
  const file = path.join(scratch, 'report.json');
  const start = performance.now();
  launch(program, [command, ...args, '--threads', 2, '--report', file]);
  const seconds = (performance.now() - start) / 1000;
  /** @type {{steps: any[], peak_megabytes: number}} */
  const report = JSON.parse(fs.readFileSync(file, 'utf8'));
  return { seconds, megabytes: report.peak_megabytes, step: report.steps.find(({ op }) => op === command) };
}

const asset = path.join(scratch, 'asset.glb');

/** @param {string} high */
export const gameReady = (high) =>
  timed('gameready', high, asset, '--triangles', 10000, '--size', 2048, '--ao-size', 1024, '--samples', 16);

/**
 * One kind of mesh beside Blender. The bakes alone go onto Blender's own low mesh, so that both
 * programs fill the same texels, and each includes building its trees.
 * @param {string} kind
 * @returns {import('./tools.mjs').Row[]}
 */
export function gameReadyRows(kind) {
  const [high, theirAsset] = [kindFile(kind), path.join(scratch, 'blender.glb')];
  const ours = gameReady(high);
  const theirs = blender('BLENDER_4', 'blender_gameready.py', [high, theirAsset]);
  /** @type {(map: string, size: number) => number} */
  const bake = (map, size) =>
    timed('bake', '--high', high, '--low', theirs ? theirAsset : asset, '--maps', map, '--size', size, '-o', scratch)
      .step.bake_seconds;
  const [normal, ao] = [bake('normal', 2048), bake('ao', 1024)];
  const [judged, theirsJudged] = [asset, theirAsset].map((low) => theirs && blender('BLENDER_4', 'bake_error.py', [high, low]));
  if (judged?.uv_covered_twice > 0) throw new Error(`texels of the ${kind} are covered twice`);

  /** @type {(what: string, unit: string, figure: number, peer?: number, target?: number) => import('./tools.mjs').Row} */
  const row = (what, unit, figure, peer, target) =>
    ({ work: `Game-ready ${kind}: ${what}`, unit, ours: figure, peer: 'Blender 4.3', theirs: peer, target });
  return [
    row('whole command', 's', ours.seconds, theirs?.seconds.total, 6),
    row('peak memory', 'MB', ours.megabytes, theirs?.peak_mb, 3),
    row('normal bake', 's', normal, theirs?.seconds.normal, 8),
    row('occlusion bake', 's', ao, theirs?.seconds.ao, 4),
    row('mean shading error', 'degrees', judged?.error_deg.mean ?? ours.step.shading_error, theirsJudged?.error_deg.mean, 1),
  ];
}
