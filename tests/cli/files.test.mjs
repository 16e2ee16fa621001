import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import * as h from './harness.mjs';

const vertices = (file) =>
  [...fs.readFileSync(file, 'utf8').matchAll(/^v (\S+) (\S+) (\S+)/gm)].map((v) => v.slice(1).map((x) => x - 0 || 0));

test('--up and --scale describe whichever file states neither', (t) => {
  const at = h.scratch(t);
  const part = [[0, 0, 0], [500, -250, 0], [0, 0, 2000]];
  fs.writeFileSync(at('cad.obj'), `${part.map((v) => `v ${v.join(' ')}\n`).join('')}f 1 2 3\n`);
  h.moulage('convert', at('cad.obj'), at('a.glb'), '--up', 'Z', '--scale', 0.001);
  h.moulage('convert', at('a.glb'), at('metres.obj'));
  assert.deepEqual(vertices(at('metres.obj')), [[0, 0, 0], [0.5, 0, 0.25], [0, 2, 0]]);
  h.moulage('convert', at('a.glb'), at('back.obj'), '--up', 'z', '--scale', 1000);
  assert.deepEqual(vertices(at('back.obj')), part);

  const axes = { up: 'z', unit: 0.001 };
  h.runSteps(at, [{ op: 'import', path: 'cad.obj', ...axes }, { op: 'export', path: 'again.obj', ...axes }]);
  assert.deepEqual(vertices(at('again.obj')), part);
  assert.match(h.attempt('convert', at('a.glb'), at('b.glb'), '--up', 'z').stderr, /only OBJ, PLY and STL/);
  assert.equal(h.attempt('info', at('cad.obj'), '--scale', 0).status, 2);
});

test('side files outside the folder are read only where the user allows', (t) => {
  const at = h.scratch(t);
  h.runSteps(at, [{ op: 'add.cube', segments: 1 }, { op: 'export', path: 'store/cube.gltf' }]);
  const json = h.gltfJson(at('store/cube.gltf'));
  json.buffers[0].uri = `../store/${json.buffers[0].uri}`;
  for (const folder of ['models', 'other']) fs.mkdirSync(at(folder));
  fs.writeFileSync(at('models/cube.gltf'), JSON.stringify(json));
  const read = (...folders) => h.attempt('info', at('models/cube.gltf'), ...folders.flatMap((f) => ['--allow-folder', at(f)]));
  assert.match(read().stderr, /outside the model's folder.*--allow-folder/);
  assert.equal(read('other').status, 1);
  assert.equal(read('store', 'other').status, 0);
});

test('a kill during a save leaves the old project or the new one', async (t) => {
  const at = h.scratch(t);
  const save = { op: 'save', path: 'work.moulage' };
  h.runSteps(at, [{ op: 'add.sphere', subdivisions: 1 }, save]);
  const steps = [{ op: 'add.sphere', subdivisions: 5 }, ...Array(500).fill(save)];
  fs.writeFileSync(at('saves.json'), JSON.stringify({ steps }));
  for (const delay of [0, 1, 3, 7, 15]) {
    const watcher = fs.watch(at());
    const child = spawn(h.program, ['run', at('saves.json'), '--out-dir', at()]);
    const exit = once(child, 'exit');
    await once(watcher, 'change');
    watcher.close();
    setTimeout(() => child.kill('SIGKILL'), delay);
    assert.equal((await exit)[1], 'SIGKILL');
    assert.ok([80, 20480].includes(h.info(at('work.moulage')).triangles));
  }
});

test('every public model converts to each format and back, and renders', h.needsCorpus, (t) => {
  const at = h.scratch(t);
  const models = fs.readdirSync(h.corpus(), { recursive: true }).filter((name) => /\.(glb|gltf|obj|ply|stl)$/i.test(name));
  assert.ok(models.length > 20);
  for (const name of models) {
    const kinds = ['glb', 'gltf', 'obj', 'ply', 'stl', 'moulage'];
    const home = path.extname(name).slice(1).toLowerCase();
    const { triangles } = h.info(h.corpus(name));
    const outputs = kinds.filter((kind) => triangles > 0 || kind !== 'stl');
    const [, ...exports] = h.runSteps(at, [
      { op: 'import', path: h.corpus(name) },
      ...outputs.map((kind) => ({ op: 'export', path: `there.${kind}` })),
      { op: 'render', path: 'a.png', size: '32x32', shader: 'normal', samples: 1, background: '#00000000' },
    ]);
    assert.ok(triangles === 0 || h.readPng(at('a.png')).data.some((value) => value > 0), name);
    for (const [i, kind] of outputs.entries()) {
      const [there, back] = h.runSteps(at, [{ op: 'import', path: `there.${kind}` }, { op: 'export', path: `back.${home}` }]);
      // Formats without instances hold a mesh once for each node that shows it.
      assert.ok(there.triangles >= exports[i].triangles, `${name} as ${kind}`);
      assert.equal(back.triangles, there.triangles);
    }
  }
});
