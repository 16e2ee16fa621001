// A square of cloth that falls on the sculpture, and can be picked up.
import { Cloth } from 'moulage/cloth';
import * as THREE from 'three';
import { applyChanges } from './geometry.js';
import { addMesh, camera, floorHeight, rayAt } from './stage.js';

const side = 40;
const colors = { silk: '#b3243c', cotton: '#5b8fc2', wool: '#5d8a5a', leather: '#6e4127' };

export class Drape {
  /** @type {{ vertex: number, target: THREE.Vector3 } | undefined} */
  #held;
  #cloth;
  #mesh;

  /**
   * @param {import('moulage/sculpt').Mesh} figure
   * @param {keyof typeof colors} fabric
   */
  constructor(figure, fabric) {
    const top = figure.positions.reduce((most, x, i) => (i % 3 === 1 ? Math.max(most, x) : most), 0);
    const sheet = new THREE.PlaneGeometry(0.95, 0.95, side, side);
    sheet.rotateX(-Math.PI / 2).rotateY(0.5).translate(0, top + 0.05, 0);
    const { position, uv } = sheet.attributes;
    this.#cloth = new Cloth(
      { positions: position.array, indices: sheet.index?.array, uvs: uv.array },
      {
        fabric: { preset: fabric, thickness: 0.005, friction: 0.6 },
        colliders: [{ mesh: figure }, { plane: { point: [0, floorHeight, 0], normal: [0, 1, 0] } }],
      },
    );
    const look = { color: colors[fabric], roughness: fabric === 'silk' ? 0.45 : 0.85 };
    this.#mesh = addMesh(new THREE.MeshStandardMaterial({ ...look, side: THREE.DoubleSide }));
    this.#mesh.geometry.setIndex(sheet.index);
    applyChanges(this.#mesh.geometry, this.#cloth.update());
  }

  get seconds() {
    return this.#cloth.status.seconds;
  }

  get isMoving() {
    return this.#held !== undefined || !this.#cloth.status.at_rest;
  }

  step() {
    if (this.#held) {
      // The hand follows the pointer at no more than 2.4 m/s.
      const { vertex, target } = this.#held;
      const at = this.#position(vertex);
      this.#cloth.pull(vertex, target.clone().sub(at).clampLength(0, 0.04).add(at));
    }
    this.#cloth.step();
    applyChanges(this.#mesh.geometry, this.#cloth.update());
  }

  /**
   * Pins the vertex under the pointer. Returns what moves it and lets it go, if there is one.
   * @param {PointerEvent} press
   */
  pickUp(press) {
    const vertex = rayAt(press).intersectObject(this.#mesh)[0]?.face?.a;
    if (vertex === undefined) return undefined;
    const target = this.#position(vertex);
    const forward = camera.getWorldDirection(new THREE.Vector3());
    const plane = new THREE.Plane().setFromNormalAndCoplanarPoint(forward, target);
    this.#cloth.set({ pin: [vertex] });
    this.#held = { vertex, target };
    return {
      /** @param {PointerEvent} event */
      move: (event) => {
        rayAt(event).ray.intersectPlane(plane, target);
        target.y = Math.max(target.y, floorHeight + 0.01);
      },
      end: () => {
        this.#cloth.set({ unpin: [vertex] });
        this.#held = undefined;
      },
    };
  }

  /** @param {number} vertex */
  #position(vertex) {
    return new THREE.Vector3().fromBufferAttribute(this.#mesh.geometry.attributes.position, vertex);
  }

  remove() {
    this.#mesh.removeFromParent().geometry.dispose();
    this.#cloth.dispose();
  }
}
