// Real models, and tori of up to a million triangles. Each figure is the best of repeated calls,
// and those in Node 24 include copying in and out. meshoptimizer 1.3 runs in its compatible mode,
// which is not exact.
import fs from 'node:fs';
import path from 'node:path';
import { collapsed, fan, model, torus } from '../tangent_meshes.mjs';
import { tangentRows } from '../tangent_rows.mjs';
import { buildPackage, corpus } from '../tools.mjs';

export default async function () {
  buildPackage();
  const rows = [];
  for (const name of ['Corset', 'FlightHelmet']) {
    const file = path.join(corpus, 'gltf', name, `${name}.gltf`);
    if (fs.existsSync(file)) rows.push(...tangentRows(name, await model(file)));
    else console.error(`Skipping ${name}: there is no ${file}`);
  }
  return [
    ...rows,
    ...tangentRows('1k triangles', torus(1e3)),
    ...tangentRows('100k triangles', torus(1e5)),
    ...tangentRows('1M triangles', torus(1e6)),
    ...tangentRows('100k, a tenth collapsed', collapsed(1e5), { awkward: true }),
    ...tangentRows('a fan of 100k', fan(1e5), { awkward: true }),
  ];
}
