// What Python adds to the C++ calls, from the installed wheel; and what importing it takes.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { measure, root, scratch } from '../tools.mjs';

/** @returns {import('../tools.mjs').Row[]} */
export default function python() {
  const wheel = execFileSync(path.join(root, 'package'), ['wheel'], { encoding: 'utf8' }).trim();
  const base = path.join(process.env.MOULAGE_DEPS ?? path.join(root, '.deps'), 'python/bin/python');
  const venv = path.join(scratch, 'venv');
  const interpreter = path.join(venv, 'bin/python');
  execFileSync(base, ['-m', 'venv', '--without-pip', '--system-site-packages', venv]);
  execFileSync(interpreter, ['-m', 'pip', 'install', '--quiet', '--no-index', wheel]);

  const native = path.join(root, 'build/release/bin/bench_python');
  const times = measure(interpreter, [path.join(root, 'bench/python_calls.py'), native, scratch]);
  const calls = [
    ['tangents', 'tangents for 130,560 triangles'],
    ['small', 'a stroke on 327,680 triangles'],
    ['large', 'a stroke on 1.3M triangles'],
    ['cloth', 'a frame of 50×50 cloth'],
  ].map(([key, work]) => ({
    work: `From Python: ${work}`,
    ours: times[key].python,
    peer: 'The C++ call',
    theirs: times[key].cpp,
    target: 0.953,
  }));
  const { moulage, numpy } = times.import;
  const importing = { work: '`import moulage`', ours: moulage, peer: '`import numpy`', theirs: numpy, target: 0.5 };
  return [...calls, importing].map((row) => ({ ...row, unit: 'ms' }));
}
