// Lights a three.js scene as our "pbr" shader does (src/render/studio.cpp), so that what is left of
// the difference between two pictures lies in the materials. It runs in the page.
import * as THREE from 'three';

const { smoothstep, lerp } = THREE.MathUtils;
const toward = (yaw, pitch) => new THREE.Vector3().setFromSphericalCoords(1, Math.PI / 2 - pitch, yaw);
const softboxes = [
  [toward(-0.85, 0.66), [0.36, 0.3], [1.6, 1.55, 1.45]],
  [toward(1.15, 0.3), [0.26, 0.42], [1.25, 1.35, 1.55]],
  [toward(0, 0.05), [0.5, 0.32], [0.6, 0.62, 0.66]],
  [toward(2.6, 0.55), [0.14, 0.5], [2.4, 2.4, 2.5]],
  [toward(-2.3, 0.35), [0.1, 0.42], [2, 2, 2.1]],
];

function radiance(ray) {
  const floor = lerp(0.3, 0.17, smoothstep(ray.y, -0.7, -0.1));
  const wall = lerp(0.38, 0.2, smoothstep(ray.y, 0, 0.6));
  const sum = [0.98, 0.99, 1.04].map((tint) => tint * lerp(floor, wall, smoothstep(ray.y, -0.02, 0.02)));
  for (const [axis, halves, light] of softboxes) {
    const along = ray.dot(axis);
    if (along < 0.5) continue;
    const right = new THREE.Vector3(0, 1, 0).cross(axis).normalize();
    const [x, y] = [right, axis.clone().cross(right)].map((side, i) =>
      smoothstep(halves[i] - Math.abs(ray.dot(side) / along), 0, 0.05));
    light.forEach((value, c) => { sum[c] += value * x * y; });
  }
  return sum;
}

const [width, height] = [256, 128];
const texels = new Uint16Array(4 * width * height);
for (let i = 0; i < width * height; ++i) {
  const longitude = ((i % width) + 0.5) / width - 0.5;
  const latitude = (Math.floor(i / width) + 0.5) / height - 0.5;
  const ray = toward(Math.PI / 2 - 2 * Math.PI * longitude, Math.PI * latitude);
  texels.set([...radiance(ray), 1].map(THREE.DataUtils.toHalfFloat), 4 * i);
}
const panorama = new THREE.DataTexture(texels, width, height, THREE.RGBAFormat, THREE.HalfFloatType);
Object.assign(panorama, {
  mapping: THREE.EquirectangularReflectionMapping,
  magFilter: THREE.LinearFilter,
  minFilter: THREE.LinearFilter,
  needsUpdate: true,
});

const toneCurve = `{
  vec3 color = gl_FragColor.rgb;
  float least = min(min(color.r, min(color.g, color.b)), 0.03);
  color -= least - least * least / 0.06;
  float peak = max(color.r, max(color.g, color.b)), bent = 1.0 - 0.0484 / (peak - 0.56);
  gl_FragColor.rgb = peak <= 0.78 ? color : mix(vec3(bent), color * bent / peak, 1.0 / (0.15 * (peak - bent) + 1.0));
}`;

/** Draws the scene with its own materials, blending in linear light, and returns sRGB bytes. */
export function drawInStudio(renderer, scene, eye, background) {
  const view = eye.getWorldDirection(new THREE.Vector3());
  const turn = new THREE.Euler(0, Math.atan2(-view.x, -view.z), 0);
  const key = new THREE.DirectionalLight(new THREE.Color(0.8, 0.77, 0.72), Math.PI);
  key.position.set(-0.58, 0.6, 0.56).applyEuler(turn);
  Object.assign(scene.add(key), { environment: panorama, background: new THREE.Color(background) });
  scene.environmentRotation.copy(turn);
  scene.traverse(({ material }) => {
    if (!material) return;
    material.onBeforeCompile = (shader) => {
      shader.fragmentShader = shader.fragmentShader.replace('#include <tonemapping_fragment>', toneCurve);
    };
  });

  const { x, y } = renderer.getSize(new THREE.Vector2());
  const target = new THREE.WebGLRenderTarget(x, y, { type: THREE.HalfFloatType, samples: 4 });
  renderer.setRenderTarget(target);
  renderer.render(scene, eye);
  const linear = new Uint16Array(4 * x * y);
  renderer.readRenderTargetPixels(target, 0, 0, x, y, linear);
  renderer.setRenderTarget(null);
  return Uint8ClampedArray.from(linear, (_, i) => {
    const value = THREE.DataUtils.fromHalfFloat(linear[(y - 1 - Math.floor(i / 4 / x)) * 4 * x + (i % (4 * x))]);
    return 255 * (value <= 0.0031308 ? 12.92 * value : 1.055 * value ** (1 / 2.4) - 0.055);
  });
}
