// Meshes for the package's tests, as the arguments of generateTangents. Browsers load this too.

/** A bumpy sheet of side × side cells whose UVs are mirrored down the middle. */
export function indexedSheet(side) {
  const [positions, normals, uvs, indices] = [[], [], [], []];
  for (let y = 0; y <= side; y++) {
    for (let x = 0; x <= side; x++) {
      const [tilt, v] = [((x * 7 + y * 3) % 5) / 10, uvs.length / 2];
      positions.push(x + tilt, y, tilt * tilt);
      normals.push(tilt, 0, Math.sqrt(1 - tilt * tilt));
      uvs.push(Math.abs(x - side / 2), y + tilt / 2);
      if (x < side && y < side) indices.push(v, v + 1, v + side + 2, v, v + side + 2, v + side + 1);
    }
  }
  return [...[positions, normals, uvs].map((a) => Float32Array.from(a)), Uint32Array.from(indices)];
}

/** The rows of `values`, each of `width` numbers, that `indices` lists. */
export const gather = (values, width, indices) =>
  Float32Array.from(
    { length: width * indices.length },
    (_, i) => values[width * indices[Math.floor(i / width)] + (i % width)],
  );

export function sheet(side) {
  const [positions, normals, uvs, indices] = indexedSheet(side);
  return [gather(positions, 3, indices), gather(normals, 3, indices), gather(uvs, 2, indices)];
}

/** A level square of side × side cells and 1 m, about (0, height, 0), as a package's mesh. */
export function square(side, height = 0) {
  const [positions, uvs, indices] = [[], [], []];
  for (let row = 0; row <= side; row++) {
    for (let column = 0; column <= side; column++) {
      const v = uvs.length / 2;
      positions.push(column / side - 0.5, height, row / side - 0.5);
      uvs.push(column / side, row / side);
      if (column < side && row < side) indices.push(v, v + side + 1, v + 1, v + 1, v + side + 1, v + side + 2);
    }
  }
  return { positions: Float64Array.from(positions), indices, uvs: Float32Array.from(uvs) };
}

/** A unit globe, whose vertices are split along a seam and at the poles. */
export function globe(side) {
  const mesh = square(side);
  for (let v = 0; v < mesh.uvs.length / 2; v++) {
    const [row, column] = [Math.floor(v / (side + 1)), v % (side + 1)];
    const [down, around] = [(Math.PI * row) / side, (2 * Math.PI * (column % side)) / side];
    const ring = row % side === 0 ? 0 : Math.sin(down);
    mesh.positions.set([ring * Math.sin(around) + 0, Math.cos(down), ring * Math.cos(around) + 0], 3 * v);
  }
  return mesh;
}
