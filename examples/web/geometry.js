import { BufferAttribute } from 'three';

/**
 * Brings a BufferGeometry up to date, and uploads only what changed.
 * @param {import('three').BufferGeometry} geometry
 * @param {import('moulage/sculpt').Changes | import('moulage/cloth').Changes} changes
 */
export function applyChanges(geometry, { arrays, ranges, replaced }) {
  if (replaced) {
    geometry.dispose();
    geometry.setAttribute('position', new BufferAttribute(arrays.positions, 3));
    geometry.setAttribute('normal', new BufferAttribute(arrays.normals, 3));
    if ('indices' in arrays) geometry.setIndex(new BufferAttribute(arrays.indices, 1));
  } else {
    upload(geometry.getAttribute('position'), ranges.positions);
    upload(geometry.getAttribute('normal'), ranges.normals);
    if ('indices' in ranges) upload(geometry.index, ranges.indices);
  }
  geometry.boundingSphere = null;
}

/**
 * @param {any} attribute
 * @param {{ start: number, count: number }[]} ranges
 */
function upload(attribute, ranges) {
  for (const { start, count } of ranges) attribute.addUpdateRange(start, count);
  if (ranges.length > 0) attribute.needsUpdate = true;
}
