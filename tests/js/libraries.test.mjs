import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import test from 'node:test';
import { Document, Logger } from '@gltf-transform/core';
import { tangents, unweld } from '@gltf-transform/functions';
import * as moulage from 'moulage';
import { TorusKnotGeometry } from 'three';
import { computeMikkTSpaceTangents } from 'three/addons/utils/BufferGeometryUtils.js';
import { indexedSheet } from './meshes.mjs';

const mikktspace = createRequire(import.meta.url)('mikktspace');

async function throughGltfTransform({ generateTangents }) {
  const document = new Document().setLogger(new Logger(Logger.Verbosity.ERROR));
  const buffer = document.createBuffer();
  const accessor = (type, array) =>
    document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const [positions, normals, uvs, indices] = indexedSheet(8);
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', accessor('VEC3', positions))
    .setAttribute('NORMAL', accessor('VEC3', normals))
    .setAttribute('TEXCOORD_0', accessor('VEC2', uvs))
    .setIndices(accessor('SCALAR', indices));
  document.createMesh().addPrimitive(primitive);
  await document.transform(unweld(), tangents({ generateTangents }));
  return primitive.getAttribute('TANGENT').getArray();
}

test('it replaces mikktspace in glTF-Transform', async () => {
  assert.deepEqual(await throughGltfTransform(moulage), await throughGltfTransform(mikktspace));
});

test('it works in three.js', () => {
  const through = (module) =>
    computeMikkTSpaceTangents(new TorusKnotGeometry(), module).getAttribute('tangent').array;
  assert.deepEqual(through(moulage), through({ ...mikktspace, isReady: true }));
});
