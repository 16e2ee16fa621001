// Each format's reader and writer beside Blender's. Both programs read the same files, and write
// the mesh that they read, except that both make their GLB from the PLY, with normals.
import fs from 'node:fs';
import path from 'node:path';
import { blender, runRecipe, runSteps, scratch } from './tools.mjs';

const kinds = ['obj', 'ply', 'stl', 'glb'];
const peer = 'Blender 4.3';
/** @param {string} kind */
const file = (kind) => path.join(scratch, `files.${kind}`);

/**
 * @param {string} source
 * @returns {import('./tools.mjs').Row[]}
 */
export function fileRows(source) {
  const [{ vertices, triangles }] = runSteps([
    { op: 'import', path: source },
    ...kinds.map((kind) => ({ op: 'export', path: file(kind) })),
  ]);
  const size = `${(triangles / 1e6).toFixed(1)}M triangles`;
  const theirs = blender('BLENDER_4', 'blender_files.py', [path.join(scratch, 'files')]);
  /** @type {(verb: string, kind: string, seconds: number, target: number) => import('./tools.mjs').Row} */
  const timed = (verb, kind, seconds, target) => ({
    work: `${verb} ${kind === 'project' ? 'a project' : kind.toUpperCase()}, ${size}`,
    unit: 'ms',
    ours: 1000 * seconds,
    peer,
    theirs: theirs ? 1000 * theirs[kind][verb.toLowerCase()] : undefined,
    target,
  });

  const rows = kinds.flatMap((kind) => {
    const reading = runRecipe([{ op: 'import', path: file(kind) }]);
    const writing = runRecipe([
      { op: 'import', path: file(kind === 'glb' ? 'ply' : kind) },
      { op: 'export', path: `copy.${kind}` },
    ]);
    fs.rmSync(path.join(scratch, `copy.${kind}`));
    const mesh = (vertices * (kind === 'glb' ? 36 : 24) + triangles * 12) / 1e6;
    const peak = Math.max(reading.peak_megabytes, writing.peak_megabytes);
    return [
      timed('Read', kind, reading.steps[0].seconds, 3),
      timed('Write', kind, writing.steps[1].seconds, 3),
      { work: 'Peak memory of those', unit: 'MB', ours: peak, peer: 'Three times the mesh', theirs: 3 * mesh, target: 1 },
    ];
  });
  const [, saved] = runSteps([{ op: 'import', path: file('ply') }, { op: 'save', path: 'files.moulage' }]);
  const [opened] = runSteps([{ op: 'open', path: 'files.moulage' }]);
  return [...rows, timed('Write', 'project', saved.seconds, 2), timed('Read', 'project', opened.seconds, 2)];
}
