import { Cloth, type ClothOptions } from 'moulage/cloth';
import { Sculpture, type Stroke } from 'moulage/sculpt';

const sculpture = new Sculpture({ positions: new Float32Array() }, { history: 0 });
export const stroke: Stroke = sculpture.beginStroke({ brush: 'clay', radius: 1 });
export const indices: Uint32Array = sculpture.update().arrays.indices;
export const height: number | undefined = sculpture.raycast([0, 1, 0], [0, -1, 0])?.position[1];
// @ts-expect-error There is no such brush.
sculpture.stroke({ brush: 'cley', radius: 1, dabs: [] });

const options: ClothOptions = { pins: [0, { mask: 1 }], colliders: [{ mesh: sculpture.toMesh() }] };
export const start: number = new Cloth({ positions: [] }, options).update().ranges.normals[0].start;
// @ts-expect-error A sphere needs its radius.
new Cloth({ positions: [] }, { colliders: [{ sphere: { center: [0, 0, 0] } }] });
