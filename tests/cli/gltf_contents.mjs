// A second reader of glTF, so that tests can compare files without trusting the program's own.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { gltfJson } from './harness.mjs';

const widths = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 };
const components = {
  5120: ['readInt8', 1],
  5121: ['readUInt8', 1],
  5122: ['readInt16LE', 2],
  5123: ['readUInt16LE', 2],
  5125: ['readUInt32LE', 4],
  5126: ['readFloatLE', 4],
};

const digest = (data) => createHash('sha1').update(data).digest('hex');

/** A glTF with the means to read its bytes. Compressed data is not decoded. */
export class Contents {
  constructor(file) {
    this.file = file;
    this.json = gltfJson(file);
    this.buffers = this.json.buffers.map(({ uri }) => (uri ? this.#read(uri) : this.#chunk()));
  }

  #read(uri) {
    if (uri.startsWith('data:')) return Buffer.from(uri.split(',')[1], 'base64');
    return fs.readFileSync(path.join(path.dirname(this.file), decodeURIComponent(uri)));
  }

  #chunk() {
    const bytes = fs.readFileSync(this.file);
    return bytes.subarray(28 + bytes.readUInt32LE(12));
  }

  view(index) {
    const view = this.json.bufferViews[index];
    const { buffer, byteOffset = 0, byteLength } = view.extensions?.EXT_meshopt_compression ?? view;
    return this.buffers[buffer].subarray(byteOffset, byteOffset + byteLength);
  }

  /** An accessor's stored numbers, as an array for each element. */
  rows(index) {
    const accessor = this.json.accessors[index];
    const read = ({ bufferView, byteOffset = 0, componentType, type, count }) => {
      const [method, size] = components[componentType];
      const bytes = this.view(bufferView);
      const stride = this.json.bufferViews[bufferView].byteStride ?? size * widths[type];
      return Array.from({ length: count }, (_, row) =>
        Array.from({ length: widths[type] }, (_, i) =>
          bytes[method](byteOffset + row * stride + i * size),
        ),
      );
    };
    const rows = read(accessor);
    if (accessor.sparse) {
      const { count, indices, values } = accessor.sparse;
      const replacements = read({ ...accessor, byteOffset: 0, ...values, count });
      read({ ...indices, type: 'SCALAR', count }).forEach(([row], i) => {
        rows[row] = replacements[i];
      });
    }
    return rows;
  }

  get primitives() {
    return this.json.meshes.flatMap((mesh) => mesh.primitives);
  }

  get compressed() {
    return (this.json.extensionsUsed ?? []).some((name) => name.endsWith('_compression'));
  }

  /** For each attribute and morph target, a digest of its values at each corner in turn. */
  corners(primitive) {
    const order = primitive.indices === undefined ? null : this.rows(primitive.indices).flat();
    const sets = [primitive.attributes, ...(primitive.targets ?? [])];
    const entries = sets.flatMap((set, target) =>
      Object.entries(set).map(([name, accessor]) => {
        const rows = this.rows(accessor);
        return [`${target}/${name}`, digest(String(order?.map((vertex) => rows[vertex]) ?? rows))];
      }),
    );
    return Object.fromEntries(entries);
  }

  /** Everything but the meshes' own data, in a form that does not depend on where bytes lie. */
  surroundings() {
    const { accessors, bufferViews, buffers, extensionsUsed, extensionsRequired, ...rest } =
      structuredClone(this.json);
    const values = (accessor) => digest(String(this.rows(accessor)));
    rest.images &&= rest.images.map(({ uri, bufferView, mimeType, ...image }) => ({
      ...image,
      bytes: digest(uri ? this.#read(uri) : this.view(bufferView)),
    }));
    for (const sampler of (rest.animations ?? []).flatMap(({ samplers }) => samplers)) {
      sampler.values = [values(sampler.input), values(sampler.output)];
    }
    for (const skin of rest.skins ?? []) skin.values = values(skin.inverseBindMatrices);
    for (const mesh of rest.meshes) {
      mesh.primitives = mesh.primitives.map(({ material, extras, targets = [] }) => ({
        material,
        extras,
        targets: targets.length,
      }));
    }
    return rest;
  }

  /** The meshes as they are stored, compressed or not. */
  storedMeshes() {
    const { meshes, accessors, extensionsUsed, extensionsRequired } = this.json;
    const inImages = new Set((this.json.images ?? []).map(({ bufferView }) => bufferView));
    const views = this.json.bufferViews.flatMap((_, index) =>
      inImages.has(index) ? [] : [[index, digest(this.view(index))]],
    );
    return { meshes, accessors, extensionsUsed, extensionsRequired, views };
  }
}
