import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';
import * as h from './harness.mjs';
import { needsChromium, threeViewer } from './three_picture.mjs';

const small = ['--size', 128, '--samples', 4];
const pixel = ({ width, data }, x, y) => [...data.subarray(4 * (y * width + x), 4 * (y * width + x) + 3)];
const difference = (a, b) => a.data.reduce((sum, value, i) => sum + Math.abs(value - b.data[i]), 0) / a.data.length;
const figures = (file, op) => JSON.parse(fs.readFileSync(file, 'utf8')).steps.find((step) => step.op === op);

/** Writes high.ply and high.glb, a ball with ridges, and low.obj and low.glb, a plain globe. */
function makePair(at) {
  const strokes = [-0.6, -0.3, 0, 0.3, 0.6].map((y) => ({
    op: 'sculpt.stroke', object: 'high', brush: 'draw', radius: 0.1, strength: 0.4, path: [[-0.6, y, 0.8], [0.6, y + 0.1, 0.8]],
  }));
  h.runSteps(at, [
    { op: 'add.sphere', name: 'high', subdivisions: 6 },
    ...strokes,
    { op: 'add.sphere', name: 'low', uvs: true, subdivisions: 2 },
    ...['high.ply', 'high.glb', 'low.obj', 'low.glb'].map((path) => ({ op: 'export', object: path.split('.')[0], path })),
  ]);
}

/** An OBJ of unit squares, each [name, z, tilt, the left of its half of the texture]. */
function sheets(...parts) {
  return parts.map(([name, z, tilt, u]) => `o ${name}
v 0 0 ${z}\nv 1 0 ${z + tilt}\nv 1 1 ${z + tilt}\nv 0 1 ${z}
vt ${u} 0\nvt ${u + 0.5} 0\nvt ${u + 0.5} 1\nvt ${u} 1
f -4/-4 -3/-3 -2/-2 -1/-1\n`).join('');
}

test('gameready and bake', async (t) => {
  const at = h.scratch(t);
  makePair(at);
  const pair = ['--high', at('high.ply'), '--low', at('low.obj')];

  await t.test('gameready writes a valid GLB and a report, the same at any thread count', async () => {
    const options = ['--triangles', 500, '--size', 256, '--ao-size', 64, '--samples', 4];
    const said = h.moulage('gameready', at('high.ply'), at('a/out.glb'), ...options, '--report', at('r.json'), '--threads', 3);
    assert.match(said, /Triangles +500, from 81,920/);
    assert.deepEqual(await h.gltfErrors(at('a/out.glb')), []);
    const { materials, meshes } = h.gltfJson(at('a/out.glb'));
    assert.ok(materials[0].normalTexture && materials[0].occlusionTexture && 'TANGENT' in meshes[0].primitives[0].attributes);
    const report = figures(at('r.json'), 'gameready');
    assert.ok(report.missed_rays === 0 && report.overlap === 0 && report.coverage > 0.5);
    assert.ok(report.shading_error < report.unbaked_error / 3, JSON.stringify(report));
    h.moulage('gameready', at('high.ply'), at('out.glb'), ...options, '--threads', 1);
    assert.ok(fs.readFileSync(at('out.glb')).equals(fs.readFileSync(at('a/out.glb'))));
  });

  await t.test('gameready takes the fewest triangles, and keeps the source if asked for a copy', () => {
    h.moulage('gameready', at('high.ply'), at('four.glb'), '--triangles', 4, ...small);
    assert.equal(h.info(at('four.glb')).triangles, 4);
    const steps = h.runSteps(at, [
      { op: 'import', path: 'high.ply', name: 'rock' },
      { op: 'gameready', object: 'rock', name: 'asset', triangles: 100, size: 128, maps: ['normal'] },
      { op: 'export', path: 'asset.glb' },
      { op: 'export', path: 'both.glb', hidden: true },
    ]);
    assert.deepEqual(steps.slice(2).map((step) => step.triangles), [100, 81920 + 100]);
  });

  await t.test('bake adds maps to the low model, and writes those that glTF cannot hold beside it', async () => {
    h.moulage('bake', '--high', at('high.ply'), '--low', at('low.glb'), '--maps', 'normal,ao,height', ...small, '-o', at('b.glb'));
    assert.deepEqual(await h.gltfErrors(at('b.glb')), []);
    const [before, after] = [h.gltfJson(at('low.glb')), h.gltfJson(at('b.glb'))];
    assert.deepEqual(after.nodes, before.nodes);
    assert.deepEqual(after.meshes[0].primitives[0].attributes, before.meshes[0].primitives[0].attributes);
    assert.equal(after.images.length, 2);
    assert.equal(h.readPng(at('b_height.png')).width, 128);
  });

  await t.test('a folder takes loose images, of either depth and either green', () => {
    const maps = 'normal,object_normal,ao,curvature,height,thickness,color';
    h.moulage('bake', ...pair, '--maps', maps, ...small, '-o', at('eight'));
    assert.deepEqual(fs.readdirSync(at('eight')), maps.split(',').map((map) => `low_${map}.png`).sort());
    h.moulage('bake', ...pair, ...small, '--bits', 16, '--green', 'directx', '-o', at('sixteen'));
    const [eight, sixteen] = ['eight', 'sixteen'].map((folder) => h.readPng(at(folder, 'low_normal.png')));
    assert.deepEqual([eight.depth, sixteen.depth], [8, 16]);
    eight.data.forEach((value, i) => assert.ok(Math.abs((i % 4 === 1 ? 255 - value : value) - sixteen.data[i]) <= 1));
    assert.ok(h.pictureDifference(at('eight/low_ao.png'), at('sixteen/low_ao.png')) < 0.5);
    assert.equal(h.readPng(at('sixteen/low_ao.png')).color, false);
  });

  await t.test('parts match by name, and rays run from a cage', () => {
    fs.writeFileSync(at('parts.obj'), sheets(['Arm_low', 0, 0, 0], ['leg_low', 0.01, 0, 0.5]));
    fs.writeFileSync(at('crossed.obj'), sheets(['leg_high', 0, 0, 0], ['arm_high.001', 0.01, 0, 0]));
    fs.writeFileSync(at('cage.obj'), sheets(['a', 0.015, 0, 0], ['b', 0.012, 0, 0]));
    const heights = (...options) => {
      h.moulage('bake', '--high', at('crossed.obj'), '--low', at('parts.obj'), '--maps', 'height', '--height-range', 0.01, ...small, ...options, '-o', at('h.png'));
      return [32, 96].map((x) => pixel(h.readPng(at('h.png')), x, 64)[0]);
    };
    assert.deepEqual(heights(), [128, 128]);
    assert.deepEqual(heights('--match-names'), [255, 0]);
    assert.deepEqual(heights('--cage', at('cage.obj')), [255, 128]);
  });

  await t.test('mistakes are named, and nothing is written', () => {
    const refuses = (status, message, ...args) => {
      const result = h.attempt(...args);
      assert.equal(result.status, status, result.stderr);
      assert.match(result.stderr, message);
      assert.ok(!fs.existsSync(at('no.glb')));
    };
    const out = [...small, '-o', at('no.glb')];
    h.moulage('convert', at('high.ply'), at('centimetres.ply'), '--scale', 100);
    refuses(1, /"high" has no UVs/, 'bake', '--high', at('low.obj'), '--low', at('high.ply'), ...out);
    refuses(1, /does not line up .* 200 × /, 'bake', '--high', at('centimetres.ply'), '--low', at('low.obj'), ...out);
    refuses(1, /matches "low" by name/, 'bake', ...pair, '--match-names', ...out);
    refuses(1, /the cage has/, 'bake', ...pair, '--cage', at('high.ply'), ...out);
    refuses(2, /did you mean "normal"/, 'bake', ...pair, '--maps', 'ao,normals', ...out);
    refuses(2, /8 or 16/, 'bake', ...pair, '--bits', 12, ...out);
    refuses(2, /cannot hold baked maps/, 'gameready', at('high.ply'), at('no.stl'));
    refuses(2, /triangles/, 'gameready', at('high.ply'), at('no.glb'), '--triangles', 0);
  });

  await t.test('three.js shades the asset as it does the source', needsChromium, async (t) => {
    const draw = await threeViewer(t);
    const normals = (file) => draw(at(file), { position: [0.5, 0.4, 3], fov: 22 }, { shading: 'normals' });
    h.moulage('gameready', at('high.ply'), at('asset.glb'), '--triangles', 1000, '--size', 512, '--maps', 'normal');
    h.moulage('bake', ...pair, '--maps', 'normal', '--size', 512, '-o', at('baked.glb'));
    const source = await normals('high.glb');
    const [plain, asset, baked] = [await normals('low.glb'), await normals('asset.glb'), await normals('baked.glb')]
      .map((picture) => difference(picture, source));
    assert.ok(asset < 1 && asset < plain / 5 && baked < plain / 2, `${plain}, ${asset}, ${baked}`);

    // Paint, and a part that is mirrored and stretched.
    h.runSteps(at, [
      { op: 'add.sphere', name: 'ball', uvs: true, subdivisions: 4 },
      { op: 'paint.stroke', object: 'ball', color: '#d04020', radius: 0.3, path: [[-0.6, 0, 0.8], [0.6, 0.3, 0.8]] },
      { op: 'import', path: 'asset.glb', name: 'bumps', position: [1.6, 0, 0], scale: [-0.6, 1, 0.8] },
      { op: 'material.set', object: 'bumps', color: '#2060c0' },
      { op: 'export', path: 'scene.glb' },
      { op: 'gameready', triangles: 2000, size: 512, maps: ['normal', 'color'] },
      { op: 'export', path: 'scene_low.glb' },
    ]);
    assert.deepEqual(await h.gltfErrors(at('scene_low.glb')), []);
    for (const shading of ['color', 'normals']) {
      const view = (file) => draw(at(file), { position: [0.6, 0, 5], target: [0.6, 0, 0] }, { shading });
      const gap = difference(await view('scene.glb'), await view('scene_low.glb'));
      assert.ok(gap < 0.7, `${shading}: ${gap}`);
    }
  });
});

test('gameready puts the textures of many materials in one atlas, and glass stays glass', h.needsCorpus, async (t) => {
  const at = h.scratch(t);
  const source = h.corpus('gltf/FlightHelmet/FlightHelmet.gltf');
  h.moulage('gameready', source, at('helmet.glb'), '--triangles', 2000, '--size', 256, '--samples', 1);
  assert.deepEqual(await h.gltfErrors(at('helmet.glb')), []);
  const [before, after] = [h.gltfJson(source), h.gltfJson(at('helmet.glb'))];
  assert.deepEqual(after.images.map(({ name }) => name).sort(), ['ao', 'color', 'metallic_roughness', 'normal']);
  const kept = ({ materials }) => materials.map(({ name, extensions, doubleSided }) => [name, extensions, doubleSided]);
  assert.deepEqual(kept(after), kept(before));
});

test('gameready keeps a skin, morph targets and animations', h.needsCorpus, async (t) => {
  const at = h.scratch(t);
  for (const name of ['Fox.glb', 'MorphStressTest.glb']) {
    h.moulage('gameready', h.corpus('gltf', name), at(name), '--triangles', 400, ...small);
    assert.deepEqual(await h.gltfErrors(at(name)), []);
    const [before, after] = [h.gltfJson(h.corpus('gltf', name)), h.gltfJson(at(name))];
    const rig = ({ skins, animations, meshes }) => [
      skins?.length, animations.length, meshes[0].primitives[0].targets?.length, 'JOINTS_0' in meshes[0].primitives[0].attributes,
    ];
    assert.deepEqual(rig(after), rig(before));
    assert.ok(after.materials.every((material) => material.pbrMetallicRoughness.baseColorTexture));
  }
});
