// node three_sculpt.mjs SPHERE.ply RADIUS[,…]: times `draw` in three.js's Sculptor, along the spiral
// of bench/sculpt.cpp. A dab includes its ray cast, normals and octree; Sculptor has no undo.
import fs from 'node:fs';
import { Mesh, PerspectiveCamera, Ray, Vector3 } from 'three';
import { PLYLoader } from 'three/addons/loaders/PLYLoader.js';
import { Sculptor } from 'three/addons/misc/Sculptor.js';

const dabs = 200;
const [file, radii] = process.argv.slice(2);

/** @param {number} radius */
function raysAlongSpiral(radius) {
  const step = radius / 4;
  const climb = Math.min(1.2 / dabs, step / 2);
  let longitude = 0;
  return Array.from({ length: dabs }, (_, i) => {
    const latitude = (i - dabs / 2) * climb;
    const ring = Math.cos(latitude);
    const point = new Vector3(ring * Math.cos(longitude), ring * Math.sin(longitude), Math.sin(latitude));
    longitude += Math.sqrt(step * step - climb * climb) / ring;
    return new Ray(point.clone().multiplyScalar(3), point.negate());
  });
}

const geometry = new PLYLoader().parse(new Uint8Array(fs.readFileSync(file)).buffer);
const sculptor = new Sculptor(new Mesh(geometry), new PerspectiveCamera());
sculptor.setTool('brush').setStrength(0.1);
sculptor.setDetail(0);

const runs = radii.split(',').map(Number).map((radius) => {
  const rays = raysAlongSpiral(radius);
  const start = performance.now();
  for (const ray of rays) {
    if (!sculptor.strokeFromRay(ray, radius)) throw new Error('a ray missed');
  }
  const time = performance.now() - start;
  sculptor.endStroke();
  return { radius, ms_per_dab: time / dabs };
});
console.log(JSON.stringify({ runs }));
