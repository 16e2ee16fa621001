// The square metre of n × n vertices that the cloth drivers share.

/**
 * @param {string} scene
 * @param {number} n
 */
export function squareCloth(scene, n) {
  const hang = scene === 'hang';
  const points = Array.from({ length: n * n }, (_, k) => [(k % n) / (n - 1), hang ? 1 : 0.45, Math.floor(k / n) / (n - 1)]);
  const triangles = points.flatMap((_, k) =>
    k % n === n - 1 || k >= n * (n - 1) ? [] : [[k, k + n, k + 1], [k + 1, k + n, k + n + 1]]);
  return { points, triangles, pins: hang ? [0, n - 1] : [] };
}

/**
 * The mean and the 99th percentile of the grid's strains, in percent.
 * @param {ArrayLike<number>[]} at
 * @param {number} n
 */
export function stretch(at, n) {
  const strains = at.flatMap((p, k) => [...(k % n > 0 ? [at[k - 1]] : []), ...(k >= n ? [at[k - n]] : [])]
    .map((q) => 100 * Math.abs(Math.hypot(p[0] - q[0], p[1] - q[1], p[2] - q[2]) * (n - 1) - 1)));
  const sorted = Float64Array.from(strains).sort();
  return [sorted.reduce((a, b) => a + b) / sorted.length, sorted[Math.floor(0.99 * sorted.length)]];
}
