// Draws a GLB with three.js in Chromium, to see an export as another viewer does.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { chromium } from 'playwright-core';

const threeFolder = path.resolve(import.meta.dirname, '../node_modules/three');
const executablePath = process.env.PATH.split(path.delimiter)
  .map((folder) => path.join(folder, 'chromium'))
  .find((file) => fs.existsSync(file));

/** Options for a test that draws. */
export const needsChromium = { skip: !executablePath && 'chromium is not on PATH' };

const html = `<!doctype html><script type="importmap">
{"imports": {"three": "/build/three.module.js"}}</script>`;

/** Runs in the page, and returns the pixels in base 64. */
async function drawInPage({ url, camera, width, height, shading, background, light, seconds }) {
  const THREE = await import('three');
  const { GLTFLoader } = await import('/examples/jsm/loaders/GLTFLoader.js');
  const { scene: model, animations } = await new GLTFLoader().loadAsync(url);
  if (seconds !== undefined) {
    const mixer = new THREE.AnimationMixer(model);
    mixer.clipAction(animations[0]).play();
    mixer.setTime(seconds);
  }
  const scene = new THREE.Scene().add(model);
  model.traverse((mesh) => {
    if (!mesh.isMesh || shading === 'lit' || shading === 'studio') return;
    const { color, map, vertexColors, opacity, transparent, alphaTest, side, depthWrite } = mesh.material;
    const { normalMap, normalScale, flatShading } = mesh.material;
    mesh.material = shading === 'normals'
      ? new THREE.MeshNormalMaterial({ normalMap, normalScale, flatShading, side })
      : new THREE.MeshBasicMaterial({ color, map, vertexColors, opacity, transparent, alphaTest, side, depthWrite });
  });
  const { position, target = [0, 0, 0], up = [0, 1, 0], fov = 35, orthographic } = camera;
  const away = Math.hypot(...position.map((value, i) => value - target[i]));
  const [half, aspect] = [away * Math.tan((fov * Math.PI) / 360), width / height];
  const eye = orthographic
    ? new THREE.OrthographicCamera(-half * aspect, half * aspect, half, -half, 0, away * 100)
    : new THREE.PerspectiveCamera(fov, aspect, away / 100, away * 100);
  eye.position.set(...position);
  eye.up.set(...up);
  eye.lookAt(...target);

  const renderer = (globalThis.renderer ??= new THREE.WebGLRenderer({ antialias: true }));
  renderer.setSize(width, height);
  const encoded = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  if (shading === 'studio') {
    return encoded((await import('/studio.js')).drawInStudio(renderer, scene, eye, background));
  }
  const key = new THREE.DirectionalLight(0xffffff, 2.2);
  key.position.set(...light);
  scene.add(key, new THREE.AmbientLight(0xffffff, 1));
  renderer.setClearColor(background);
  renderer.render(scene, eye);
  const flat = new OffscreenCanvas(width, height).getContext('2d');
  flat.drawImage(renderer.domElement, 0, 0);
  return encoded(flat.getImageData(0, 0, width, height).data);
}

/**
 * Starts Chromium for as long as a test lasts, and returns draw(glbPath, camera, options), which
 * gives { width, height, data } as readPng() does. `camera` is a recipe's. The options are:
 *   width, height  256 each
 *   background     "#000000"
 *   seconds        the time in its first animation; by default that does not play
 *   shading        "color": base colour and alpha, as our "texture" shader draws them
 *                  "normals": shading normals in the camera's frame, with normal maps
 *                  "lit": three's own materials, under an even light and one from `light`
 *                  "studio": those materials, under the lights of our "pbr" shader
 */
export async function threeViewer(t) {
  const models = new Map([['/studio.js', path.join(import.meta.dirname, 'three_studio.mjs')]]);
  const server = http.createServer((request, response) => {
    const { pathname } = new URL(request.url, 'http://localhost');
    if (pathname === '/') return response.writeHead(200, { 'content-type': 'text/html' }).end(html);
    fs.readFile(models.get(pathname) ?? path.join(threeFolder, pathname), (error, bytes) => {
      response.writeHead(error ? 404 : 200, { 'content-type': 'text/javascript' }).end(bytes);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  const browser = await chromium.launch({
    executablePath,
    args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-quic'],
  });
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);

  return async (glbPath, camera, options = {}) => {
    const url = `/model${models.size}.glb`;
    models.set(url, glbPath);
    const settings = { width: 256, height: 256, shading: 'color', background: '#000000', light: [-1, 1, 2], ...options };
    const pixels = await page.evaluate(drawInPage, { url, camera, ...settings });
    return { width: settings.width, height: settings.height, data: Buffer.from(pixels, 'base64') };
  };
}
