// Every public glTF through each way of writing one: nothing is lost, and the validator finds
// nothing new.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { Contents } from './gltf_contents.mjs';
import {
  corpus,
  gltfErrors,
  info,
  moulage,
  needsCorpus,
  pictureDifference,
  runSteps,
  scratch,
} from './harness.mjs';

const filesIn = (folder, pattern) =>
  needsCorpus.skip
    ? []
    : fs
        .readdirSync(corpus(folder), { recursive: true })
        .filter((name) => pattern.test(name))
        .map((name) => corpus(folder, name));

const hasFaces = ({ mode = 4 }) => mode >= 4;

/** Checks what no command may change, and returns both files' contents. */
async function compare(input, output) {
  const kind = (error) => error.split(' ')[0];
  const known = (await gltfErrors(input)).map(kind);
  const gained = (await gltfErrors(output)).filter((error) => !known.includes(kind(error)));
  assert.deepEqual(gained, []);
  const [before, after] = [new Contents(input), new Contents(output)];
  assert.deepEqual(after.surroundings(), before.surroundings());
  return [before, after];
}

/** Checks that each corner has the values that it had, but for attributes that match `renewed`. */
function assertSameCorners(before, after, renewed) {
  before.primitives.forEach((old, index) => {
    const now = after.primitives[index];
    for (const name of Object.keys(old.attributes)) assert.ok(name in now.attributes, name);
    if (before.compressed) return;
    const corners = after.corners(now);
    for (const [name, values] of Object.entries(before.corners(old))) {
      if (!renewed.test(name)) assert.equal(corners[name], values, name);
    }
  });
}

/** The name of an object that has faces, a point on it, and its size. */
function placeToSculpt(at, input) {
  const { json } = new Contents(input);
  const index = json.nodes.findIndex(({ mesh }) => json.meshes[mesh]?.primitives.some(hasFaces));
  const node = json.nodes[index];
  const object = node.name ?? json.meshes[node.mesh].name ?? `node${index}`;
  runSteps(at, [
    { op: 'import', path: input },
    { op: 'export', path: 'part.obj', object },
  ]);
  const lines = fs.readFileSync(at('part.obj'), 'utf8').split('\n');
  const first = parseInt(lines.find((line) => line.startsWith('f ')).slice(2));
  const point = lines.filter((line) => line.startsWith('v '))[first - 1].split(' ').slice(1, 4);
  const { min, max } = info(at('part.obj')).bounds;
  return { object, point: point.map(Number), size: Math.hypot(...max.map((x, i) => x - min[i])) };
}

for (const input of filesIn('gltf', /\.(glb|gltf)$/)) {
  const name = path.basename(input);

  test(`${name} converts as it came`, async (t) => {
    const at = scratch(t);
    moulage('convert', input, at('out.glb'));
    moulage('convert', input, at('out.gltf'));
    for (const output of [at('out.glb'), at('out.gltf')]) {
      const [before, after] = await compare(input, output);
      assert.deepEqual(after.storedMeshes(), before.storedMeshes());
    }
  });

  test(`${name} gains tangents and nothing else`, async (t) => {
    const at = scratch(t);
    for (const options of [[], ['--overwrite']]) {
      moulage('tangents', input, at('out.glb'), ...options);
      const [before, after] = await compare(input, at('out.glb'));
      assertSameCorners(before, after, options.length > 0 ? /^0\/TANGENT/ : /^$/);
      for (const primitive of after.primitives.filter(hasFaces)) {
        const { TEXCOORD_0, TANGENT } = primitive.attributes;
        assert.ok(TEXCOORD_0 === undefined || TANGENT !== undefined);
      }
    }
  });

  test(`${name} is sculpted and loses nothing`, async (t) => {
    const at = scratch(t);
    const { object, point, size } = placeToSculpt(at, input);
    runSteps(at, [
      { op: 'import', path: input },
      { op: 'sculpt.stroke', object, brush: 'draw', radius: size / 4, dabs: [point] },
      { op: 'export', path: 'out.glb' },
    ]);
    const [before, after] = await compare(input, at('out.glb'));
    assert.notDeepEqual(after.storedMeshes(), before.storedMeshes());
    assertSameCorners(before, after, /^0\/(POSITION|NORMAL|TANGENT)/);
  });

  test(`${name} gains faces and loses nothing`, async (t) => {
    const at = scratch(t);
    const { object, point, size } = placeToSculpt(at, input);
    const stroke = { object, brush: 'draw', radius: size / 8, detail: size / 200, dabs: [point] };
    runSteps(at, [
      { op: 'import', path: input },
      { op: 'sculpt.stroke', ...stroke },
      { op: 'export', path: 'out.glb' },
    ]);
    assertSameCorners(...(await compare(input, at('out.glb'))), /./);
    assert.ok(info(at('out.glb')).triangles > info(input).triangles);
  });
}

test('other formats convert to valid glTF', needsCorpus, async (t) => {
  const at = scratch(t);
  for (const input of filesIn('', /\.(obj|ply|stl)$/i)) {
    moulage('convert', input, at('out.glb'));
    assert.deepEqual(await gltfErrors(at('out.glb')), [], input);
    assert.equal(info(at('out.glb')).triangles, info(input).triangles, input);
  }
});

test('several files, placed with shear, make one valid file', needsCorpus, async (t) => {
  const at = scratch(t);
  const inputs = filesIn('gltf', /(Fox|Meshopt|Rigged|Instancing|MorphCube|Modes).*\.gl(b|tf)$/);
  runSteps(at, [
    ...inputs.map((input, i) => ({
      op: 'import',
      path: input,
      name: `part${i}`,
      rotation: [10 * i, 20, 0],
      scale: [1, 2, 3],
    })),
    { op: 'export', path: 'all.glb' },
  ]);
  assert.deepEqual(await gltfErrors(at('all.glb')), []);
  const total = (count) => inputs.reduce((sum, input) => sum + count(input), 0);
  const animations = (file) => new Contents(file).json.animations?.length ?? 0;
  const triangles = (file) => info(file).triangles;
  assert.equal(animations(at('all.glb')), total(animations));
  assert.equal(triangles(at('all.glb')), total(triangles));
});

test('NormalTangentMirrorTest renders alike with regenerated tangents', needsCorpus, (t) => {
  const at = scratch(t);
  const own = corpus('gltf/NormalTangentMirrorTest.glb');
  moulage('tangents', own, at('new.glb'), '--overwrite');

  // The same file with every bitangent reversed shows what wrong tangents would look like.
  const bytes = fs.readFileSync(own);
  const { json, primitives } = new Contents(own);
  const { bufferView, byteOffset = 0, count } = json.accessors[primitives[0].attributes.TANGENT];
  const first = 28 + bytes.readUInt32LE(12) + json.bufferViews[bufferView].byteOffset + byteOffset;
  for (let vertex = 0; vertex < count; ++vertex) bytes[first + 16 * vertex + 15] ^= 0x80;
  fs.writeFileSync(at('wrong.glb'), bytes);

  const picture = (model, name) => {
    moulage('render', model, at(name), '--size', '384x384');
    return at(name);
  };
  const reference = picture(own, 'own.png');
  assert.ok(pictureDifference(reference, picture(at('new.glb'), 'new.png')) < 0.005);
  assert.ok(pictureDifference(reference, picture(at('wrong.glb'), 'wrong.png')) > 0.2);
});

for (const input of filesIn('gltf', /(Fox|Rigged|Morph|Lantern|Avocado).*\.gl(b|tf)$/)) {
  test(`${path.basename(input)} stays valid when rebuilt or painted`, async (t) => {
    const at = scratch(t);
    const { object, size } = placeToSculpt(at, input);
    const edits = [{ op: 'mesh.subdivide' }, { op: 'mesh.remesh', voxel_size: size / 24 }];
    if (info(input).attributes.includes('TEXCOORD_0')) {
      edits.push({ op: 'paint.fill', color: '#c04020', resolution: 64 });
    }
    for (const edit of edits) {
      runSteps(at, [
        { op: 'import', path: input },
        { ...edit, object },
        { op: 'export', path: 'out.glb' },
      ]);
      assert.deepEqual(await gltfErrors(at('out.glb')), [], edit.op);
      const before = new Contents(input).surroundings();
      const after = new Contents(at('out.glb')).surroundings();
      assert.deepEqual([after.skins, after.animations], [before.skins, before.animations], edit.op);
    }
  });
}
