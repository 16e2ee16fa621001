// Sculpts a ball of clay, and drapes cloth over it. In this folder: npm install && npm start
import { Sculpture } from 'moulage/sculpt';
import * as THREE from 'three';
import { mergeVertices } from 'three/addons/utils/BufferGeometryUtils.js';
import { Drape } from './drape.js';
import { applyChanges } from './geometry.js';
import { addMesh, camera, canvas, draw, floorHeight, orbit, rayAt, scene } from './stage.js';

/** @type {(selector: string) => any} */
const $ = (selector) => document.querySelector(selector);
const controls = $('form').elements;

const ball = mergeVertices(new THREE.IcosahedronGeometry(-floorHeight, 23).deleteAttribute('uv'), 1e-6);
const sculpture = new Sculpture({ positions: ball.attributes.position.array, indices: ball.index?.array });
const clay = addMesh(new THREE.MeshStandardMaterial({ color: '#c49a7c', roughness: 0.65 }));
const ring = new THREE.Mesh(
  new THREE.RingGeometry(0.97, 1, 64),
  new THREE.MeshBasicMaterial({ depthTest: false, transparent: true, opacity: 0.7, side: THREE.DoubleSide }),
);
ring.visible = false;
scene.add(ring);

/** @type {Drape | undefined} */
let drape;
/** @type {{ move(event: PointerEvent): void, end(): void, cancel?(): void } | undefined} */
let gesture;
let isFrameDue = false;
/** The time that the cloth has been stepped to. It keeps to 60 frames a second on any display. */
let clothTime = 0;
const clothFrame = 1000 / 60;
let lastFrame = 0;

function redraw() {
  if (!isFrameDue) requestAnimationFrame(frame);
  isFrameDue = true;
}

/** @param {number} now */
function frame(now) {
  isFrameDue = false;
  if (drape?.isMoving) {
    // Where drawing is what is slow, the cloth catches up by a few frames at a time.
    const deadline = performance.now() + (now - lastFrame) / 2;
    clothTime = Math.max(clothTime, now - 3.5 * clothFrame);
    while (clothTime <= now) {
      drape.step();
      clothTime += clothFrame;
      if (performance.now() > deadline) break;
    }
    redraw();
  }
  lastFrame = now;
  applyChanges(clay.geometry, sculpture.update());
  draw();

  $('#undo').disabled = Boolean(drape) || sculpture.undoCount === 0;
  $('#redo').disabled = Boolean(drape) || sculpture.redoCount === 0;
  $('#drape').textContent = drape ? 'Lift off' : 'Drape';
  $('#hint').textContent = drape
    ? 'Drag the cloth to pick it up, or the background to turn. Lift it off to sculpt again.'
    : 'Drag the clay to sculpt, or the background to turn. Ctrl digs, Shift smooths and Esc cancels.';
  $('output').textContent = drape
    ? `${drape.seconds.toFixed(1)} s${drape.isMoving ? '' : ', at rest'}`
    : `${sculpture.triangleCount.toLocaleString('en')} triangles`;
}

/**
 * Lays the brush's ring on the clay, and returns whether the pointer is over it.
 * @param {PointerEvent} event
 */
function hover(event) {
  const { origin, direction } = rayAt(event).ray;
  const hit = drape ? null : sculpture.raycast(origin, direction);
  if (hit || ring.visible) redraw();
  ring.visible = hit !== null;
  if (!hit) return false;
  ring.position.set(...hit.position);
  ring.scale.setScalar(controls.radius.valueAsNumber);
  ring.lookAt(new THREE.Vector3(...hit.normal).add(ring.position));
  return true;
}

/** @param {PointerEvent} press */
function beginStroke(press) {
  const brush = press.shiftKey ? 'smooth' : controls.brush.value;
  const radius = controls.radius.valueAsNumber;
  const stroke = sculpture.beginStroke({
    brush,
    radius,
    strength: controls.strength.valueAsNumber,
    spacing: 0.15,
    invert: press.ctrlKey || press.metaKey,
    symmetry: controls.mirror.checked ? 'x' : 'none',
    detail: brush === 'smooth' || brush === 'grab' ? undefined : Math.min(radius / 4, 0.014),
    camera: { position: camera.position, target: orbit.target, fov: camera.fov },
    size: [innerWidth, innerHeight],
  });
  /** @param {PointerEvent} event */
  const move = (event) =>
    stroke.moveTo([event.clientX, event.clientY], event.pointerType === 'pen' ? event.pressure : 1);
  move(press);
  return { move, end: stroke.end, cancel: stroke.cancel };
}

function endGesture(keep = true) {
  (keep ? gesture?.end : (gesture?.cancel ?? gesture?.end))?.();
  gesture = undefined;
  redraw();
}

/** @param {boolean} isOn */
function setDrape(isOn) {
  endGesture();
  drape?.remove();
  drape = isOn ? new Drape(sculpture.toMesh(), controls.fabric.value) : undefined;
}

/** @param {'undo' | 'redo'} way */
function travel(way) {
  if (gesture || drape) return;
  sculpture[way]();
  redraw();
}

// A press on the clay or the cloth is ours, and the orbit controls get any other.
canvas.addEventListener(
  'pointerdown',
  (event) => {
    if (event.button === 0 && !gesture) gesture = hover(event) ? beginStroke(event) : drape?.pickUp(event);
    if (!gesture) return;
    event.stopImmediatePropagation();
    canvas.setPointerCapture(event.pointerId);
    redraw();
  },
  { capture: true },
);
canvas.addEventListener('pointermove', (event) => {
  if (!event.isPrimary) return;
  for (const each of event.getCoalescedEvents?.() ?? [event]) gesture?.move(each);
  if (gesture) redraw();
  hover(event);
});
canvas.addEventListener('pointerup', (event) => event.isPrimary && endGesture());
canvas.addEventListener('pointercancel', () => endGesture(false));
addEventListener('keydown', (event) => {
  if (event.key === 'Escape') endGesture(false);
  if (event.key.toLowerCase() === 'z' && (event.ctrlKey || event.metaKey)) travel(event.shiftKey ? 'redo' : 'undo');
});
$('#undo').onclick = () => travel('undo');
$('#redo').onclick = () => travel('redo');
$('#drape').onclick = () => setDrape(!drape);
controls.fabric.onchange = () => setDrape(Boolean(drape));
orbit.addEventListener('change', redraw);
addEventListener('resize', redraw);
redraw();
