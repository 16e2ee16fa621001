// The lights, the floor and the camera.
import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';

export const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector('canvas'));
export const scene = new THREE.Scene();
export const camera = new THREE.PerspectiveCamera(35, 1, 0.02, 30);
export const floorHeight = -0.25;

const renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
renderer.shadowMap.enabled = true;
scene.background = new THREE.Color('#2b2d33');
scene.fog = new THREE.Fog('#2b2d33', 2.5, 6);

const sun = new THREE.DirectionalLight('#fff3e4', 2.3);
sun.position.set(-1.4, 2.2, 1.8);
sun.castShadow = true;
sun.shadow.radius = 3;
sun.shadow.normalBias = 0.01;
sun.shadow.mapSize.setScalar(1024);
Object.assign(sun.shadow.camera, { left: -1, right: 1, top: 1, bottom: -1, far: 6 });
const rim = new THREE.DirectionalLight('#bcd2ff', 1.1);
rim.position.set(2, 0.6, -0.8);

const floor = new THREE.Mesh(
  new THREE.CircleGeometry(12).rotateX(-Math.PI / 2).translate(0, floorHeight, 0),
  new THREE.MeshLambertMaterial({ color: '#45464b' }),
);
floor.receiveShadow = true;
scene.add(sun, rim, floor, new THREE.HemisphereLight('#dfe6f5', '#8a7d74', 1.1));

camera.position.set(0, 0.4, 1.6);
export const orbit = new OrbitControls(camera, canvas);
Object.assign(orbit, { minDistance: 0.5, maxDistance: 3 });

/** @param {THREE.Material} material */
export function addMesh(material) {
  const mesh = new THREE.Mesh(new THREE.BufferGeometry(), material);
  Object.assign(mesh, { castShadow: true, receiveShadow: true, frustumCulled: false });
  scene.add(mesh);
  return mesh;
}

/** @param {PointerEvent} event */
export function rayAt({ clientX, clientY }) {
  const caster = new THREE.Raycaster();
  const spot = new THREE.Vector2((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight);
  caster.setFromCamera(spot, camera);
  return caster;
}

export function draw() {
  const [width, height] = [innerWidth, innerHeight].map((side) => Math.floor(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) renderer.setSize(width, height, false);
  camera.aspect = width / height;
  camera.updateProjectionMatrix();
  renderer.render(scene, camera);
}
