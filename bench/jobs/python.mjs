// What Python adds to the C++ calls, from the installed wheel, and what importing it takes. It takes
// turns with a C++ program that makes the same calls, five in a row, and these are the medians of
// seven pairs of processes. A target of 0.953x allows 5%.
import path from 'node:path';
import { installWheel, measure, root, scratch } from '../tools.mjs';

/** @returns {import('../tools.mjs').Row[]} */
export default function python() {
  const native = path.join(root, 'build/release/bin/bench_python');
  const times = measure(installWheel(), [path.join(root, 'bench/python_calls.py'), native, scratch]);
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
