// The same as `files`, on one mesh of two spheres.
import path from 'node:path';
import { fileRows } from '../file_rows.mjs';
import { runSteps, scratch, sphereFile } from '../tools.mjs';

export default function () {
  const balls = [-1.5, 1.5].map((x) => ({ op: 'import', path: sphereFile(9), name: `${x}`, position: [x, 0, 0] }));
  // STL joins them and rounds their positions to floats, and PLY forgets STL's crease angle.
  runSteps([...balls, { op: 'export', path: 'pair.stl' }]);
  runSteps([{ op: 'import', path: 'pair.stl' }, { op: 'export', path: 'pair.ply' }]);
  return fileRows(path.join(scratch, 'pair.ply'));
}
