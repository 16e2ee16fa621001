// A hundred models of 5,120 triangles become assets of 300 by `moulage batch`, beside one command
// after another.
import fs from 'node:fs';
import path from 'node:path';
import { launch, program, scratch, sphereFile } from '../tools.mjs';

/** @param {string[][]} commands The arguments of each */
function secondsOf(commands) {
  const start = performance.now();
  for (const args of commands) launch(program, args);
  return (performance.now() - start) / 1000;
}

/** @returns {import('../tools.mjs').Row[]} */
export default function batch() {
  const [inputs, outputs] = [path.join(scratch, 'props'), path.join(scratch, 'assets')];
  const files = Array.from({ length: 100 }, (_, i) => path.join(inputs, `${i}.ply`));
  fs.mkdirSync(inputs);
  for (const file of files) fs.copyFileSync(sphereFile(4), file);

  const options = ['--triangles', '300', '--size', '128'];
  const theirs = secondsOf(files.map((file) => ['gameready', file, `${outputs}.glb`, ...options]));
  const all = [['batch', 'gameready', inputs, '-o', outputs, ...options]];
  return [
    { work: 'A batch of 100 small assets', unit: 's', ours: secondsOf(all), peer: 'A command for each', theirs },
    { work: 'That batch again, when all is finished', unit: 's', ours: secondsOf(all) },
  ];
}
