// The npm package in Node 24, on one thread like its peers. A dab on 1.3M triangles includes its
// ray cast and `update()`, and the first stroke pays for compiling, in both. Ours also keeps
// history, and works in 64 bits. Each dab is the best of three processes, taken in turns. The cloth
// is that of `fabric`, without self-collision.
//
// Two limits hold the smallest dab under its target, and each has a row. WebAssembly's vectors hold
// two numbers, so the brush, normals and bounds alone take most of the time that the target allows.
// A first stroke also meets cold memory, and takes about all of that time before any compiling.
import { checkFabricRun } from '../fabric_rows.mjs';
import { buildPackage, measure, nodePeer, root, sphereFile } from '../tools.mjs';

/**
 * Milliseconds a dab, for each radius.
 * @param {string} library
 * @param {number[]} radii
 * @param {string[]} [flags] For Node
 * @returns {number[]}
 */
function strokes(library, radii, flags = []) {
  const driver = `${root}/bench/peers/draw_dabs.mjs`;
  const { runs } = measure(process.execPath, [...flags, driver, library, sphereFile(8), radii.join()]);
  return runs.map((/** @type {any} */ run) => run.ms_per_dab);
}

/** @returns {import('../tools.mjs').Row[]} */
function sculpting() {
  const radii = [0.05, 0.05, 0.2, 0.5];
  const rounds = [0, 1, 2].map(() => [
    strokes('moulage', radii),
    strokes('three', radii),
    strokes('moulage', [0.05], ['--no-liftoff', '--no-wasm-lazy-compilation']),
    strokes('bare', [0.05, 0.05]),
  ]);
  const [whole, three, compiled, bare] = rounds[0].map((times, k) =>
    times.map((_, i) => Math.min(...rounds.map((round) => round[k][i]))),
  );
  /** @type {(radius: string, ours: number, theirs: number) => import('../tools.mjs').Row} */
  const dab = (radius, ours, theirs) => ({
    work: `In Node, a dab of draw, radius ${radius}`, unit: 'ms', ours, peer: 'three.js Sculptor', theirs, target: 8,
  });
  /** @type {(work: string, ours: number, theirs: number) => import('../tools.mjs').Row} */
  const limit = (work, ours, theirs) => ({ work, unit: 'ms', ours, peer: "An eighth of Sculptor's", theirs: theirs / 8 });
  return [
    dab('0.05, first stroke', whole[0], three[0]),
    limit('The same with the WebAssembly compiled beforehand', compiled[0], three[0]),
    dab('0.05, second stroke', whole[1], three[1]),
    limit('The same without its ray cast and `update()`', bare[1], three[1]),
    dab('0.2', whole[2], three[2]),
    dab('0.5', whole[3], three[3]),
  ];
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
