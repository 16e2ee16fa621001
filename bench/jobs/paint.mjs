// Soft round dabs, blended into their tiles, in millions of pixels a second (πr² a dab). The mesh's
// figures include laying the path on it. libmypaint 1.6 is on a flat 2048², at its best of one and
// two threads and of three batch sizes.
import { execSync } from 'node:child_process';
import path from 'node:path';
import { measure, native, root, scratch } from '../tools.mjs';

/** The path of libmypaint's driver, or null where it cannot be built. */
function buildPeer() {
  const program = path.join(scratch, 'mypaint');
  const command =
    '/usr/bin/cc -O2 "$SOURCE" -o "$PROGRAM" $(/usr/bin/pkg-config --cflags --libs libmypaint) -lm';
  const env = { PATH: '/usr/bin', SOURCE: path.join(root, 'bench/peers/mypaint.c'), PROGRAM: program };
  try {
    execSync(command, { env, stdio: 'pipe' });
    return program;
  } catch {
    console.error('Skipping libmypaint: install gcc, pkg-config and libmypaint-dev.');
    return null;
  }
}

/** @returns {import('../tools.mjs').Row[]} */
export default function paint() {
  const peer = buildPeer();
  return [4, 32, 256].flatMap((radius) => {
    /** Its best on one thread and on two, with any of those numbers of dabs to a batch.
     * @param {number[]} batches */
    const best = (batches) => {
      if (!peer) return {};
      const rates = [1, 2].flatMap((threads) =>
        batches.map((batch) => measure(peer, [radius, batch], { OMP_NUM_THREADS: `${threads}` }).rate),
      );
      return { peer: 'libmypaint', theirs: Math.max(...rates) };
    };
    const ours = native('paint', radius);
    const [unit, theirs] = ['Mpx/s', best([1, 16, 400])];
    return [
      { work: `Soft dabs of radius ${radius} on 2048²`, unit, ours: ours.strokes, ...theirs, target: 3 },
      { work: 'The same, finished after every dab', unit, ours: ours.single_dabs, ...best([1]), target: 3 },
      { work: 'On 100,000 triangles and 4096²', unit, ours: ours.mesh, ...theirs, target: 1 },
    ];
  });
}
