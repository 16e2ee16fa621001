// node draw_dabs.mjs three|moulage|bare SPHERE.ply RADIUS[,…]: times `draw` in three.js's Sculptor or in
// the npm package, along the spiral of bench/sculpt.cpp. In both, a dab includes its ray cast, and
// the positions, normals and ranges for drawing. Ours also keeps history; Sculptor has no undo.
// `bare` is ours with neither the ray cast nor `update()`.
import fs from 'node:fs';
import { Mesh, PerspectiveCamera, Ray, Vector3 } from 'three';
import { PLYLoader } from 'three/addons/loaders/PLYLoader.js';
import { Sculptor } from 'three/addons/misc/Sculptor.js';
import { loadPackage } from '../tools.mjs';

const dabs = 200;
const [library, file, radii] = process.argv.slice(2);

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

/** @typedef {(rays: Ray[], radius: number) => () => void} Draw Returns what ends the stroke */

/** @returns {Draw} */
function withThree() {
  const sculptor = new Sculptor(new Mesh(geometry), new PerspectiveCamera());
  sculptor.setTool('brush').setStrength(0.1);
  sculptor.setDetail(0);
  return (rays, radius) => {
    for (const ray of rays) {
      if (!sculptor.strokeFromRay(ray, radius)) throw new Error('a ray missed');
    }
    return () => sculptor.endStroke();
  };
}

/** @returns {Promise<Draw>} */
async function withMoulage() {
  const { Sculpture } = await loadPackage('sculpt');
  const sculpture = new Sculpture({ positions: geometry.attributes.position.array, indices: geometry.index?.array });
  sculpture.update();
  return (rays, radius) => {
    const stroke = sculpture.beginStroke({ radius, strength: 0.1 });
    for (const { origin, direction } of rays) {
      if (library === 'bare') {
        stroke.moveTo([-direction.x, -direction.y, -direction.z]);
        continue;
      }
      stroke.moveTo(sculpture.raycast(origin, direction).position);
      if (sculpture.update().ranges.positions.length === 0) throw new Error('a dab moved nothing');
    }
    return stroke.end;
  };
}

const draw = library === 'three' ? withThree() : await withMoulage();
/** @param {number} radius */
function time(radius) {
  const rays = raysAlongSpiral(radius);
  const start = performance.now();
  const end = draw(rays, radius);
  const ms = performance.now() - start;
  end();
  return ms / dabs;
}

const runs = radii.split(',').map(Number).map((radius) => ({ radius, ms_per_dab: time(radius) }));
console.log(JSON.stringify({ runs }));
