import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import test from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt, info, moulage, program, runSteps, scratch } from './harness.mjs';

const small = ['--triangles', 60, '--size', 16, '--samples', 4];
const read = { op: 'import', path: '${input}', name: 'it' };
const write = { op: 'export', path: '${name}.glb' };

/** A scratch folder with a ball in each of those files under in/, and a recipe of those steps. */
function setUp(t, names, steps = [read, write]) {
  const at = scratch(t);
  const exports = names.map((name) => ({ op: 'export', path: `in/${name}` }));
  runSteps(at, [{ op: 'add.sphere', subdivisions: 2 }, ...exports]);
  fs.writeFileSync(at('recipe.json'), JSON.stringify({ steps }));
  return at;
}

/** Runs a batch, and returns what it did with each file, in order. */
function batch(at, task, ...options) {
  const result = attempt('batch', task, at('in'), '-o', at('out'), '--report', at('r.json'), ...options);
  const { files } = JSON.parse(fs.readFileSync(at('r.json'), 'utf8'));
  const statuses = files.map((file) => file.status).join(' ');
  assert.equal(result.status, statuses.includes('failed') ? 1 : 0, result.stderr);
  return { ...result, files, statuses };
}

/** Waits until the batch has a worker other than those, and returns its process's number. */
async function nextWorker(child, known = []) {
  for (;;) {
    const ids = fs.readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, 'utf8');
    const id = ids.split(' ').map(Number).find((each) => each > 0 && !known.includes(each));
    if (id) return id;
    await sleep(5);
  }
}

test('gameready mirrors the folders, gives the command\'s bytes, and survives a bad file', (t) => {
  const at = setUp(t, ['a.ply', 'props/b c.STL']);
  fs.writeFileSync(at('in/bad.obj'), 'v 1 2\n');
  fs.writeFileSync(at('in/._a.ply'), 'what a Mac leaves');
  const first = batch(at, 'gameready', ...small, '--scale', 2);
  assert.equal(first.statuses, 'made failed made');
  assert.match(first.stdout, /^failed: \S*bad.obj.*line 1.*\n3 files in .* s: 2 made, 0 skipped, 1 failed\n$/);
  assert.equal(first.files[0].steps[1].op, 'gameready');
  moulage('gameready', at('in/props/b c.STL'), at('alone.glb'), ...small, '--scale', 2);
  assert.deepEqual(fs.readFileSync(at('out/props/b c.glb')), fs.readFileSync(at('alone.glb')));

  fs.rmSync(at('in/bad.obj'));
  assert.equal(batch(at, 'gameready', ...small, '--scale', 2).statuses, 'skipped skipped');
  assert.equal(batch(at, 'gameready', ...small).statuses, 'made made');
});

test('an output is finished only while it is whole, and its inputs and settings stand', (t) => {
  const steps = [{ ...read, scale: '${scale}' }, { op: 'export', path: '${name}.gltf' }];
  const at = setUp(t, ['a.gltf', 'b.ply'], steps);
  const run = (...options) => batch(at, at('recipe.json'), '--set', 'scale=1', ...options).statuses;
  const spoil = (file) => fs.writeFileSync(at(file), fs.readFileSync(at(file)).fill(1, 24, 28));
  assert.equal(run(), 'made made');
  assert.equal(run(), 'skipped skipped');
  fs.utimesSync(at('in/b.ply'), 1, 1);
  fs.appendFileSync(at('recipe.json'), '// A remark');
  assert.equal(run(), 'skipped skipped');

  spoil('in/a.bin');
  assert.equal(run(), 'made skipped');
  spoil('out/b.bin');
  assert.equal(run(), 'skipped made');
  fs.truncateSync(at('out/a.gltf'), 10);
  fs.rmSync(at('out/b.bin'));
  assert.equal(run(), 'made made');
  assert.equal(run('--force'), 'made made');
  assert.equal(run('--set', 'scale=2', '--jobs', 1), 'made made');
  assert.equal(run('--set', 'scale=2'), 'skipped skipped');
  for (const name of fs.readdirSync(at('out/.moulage-batch'))) {
    fs.truncateSync(at('out/.moulage-batch', name), 60);
  }
  assert.equal(run('--set', 'scale=2'), 'made made');
  assert.equal(info(at('out/b.gltf')).triangles, 320);
});

test('a side file that turns up later is a change', (t) => {
  const at = setUp(t, ['a.obj']);
  fs.writeFileSync(at('in/a.obj'), `mtllib late.mtl\nusemtl red\n${fs.readFileSync(at('in/a.obj'))}`);
  assert.match(batch(at, at('recipe.json')).stderr, /warning: .*late.mtl/);
  assert.equal(batch(at, at('recipe.json')).statuses, 'skipped');
  fs.writeFileSync(at('in/late.mtl'), 'newmtl red\nKd 1 0 0\n');
  assert.equal(batch(at, at('recipe.json')).statuses, 'made');
});

test('outputs that clash fail, and the rest go on', (t) => {
  const at = setUp(t, ['a.obj', 'a.ply', 'b.ply']);
  const { statuses, stdout } = batch(at, at('recipe.json'));
  assert.equal(statuses, 'failed failed made');
  assert.match(stdout, /a.obj and \S*a.ply would both be written to \S*a.glb/);
  assert.ok(!fs.existsSync(at('out/a.glb')));
});

test('a request that is wrong for every file is refused once, before any work', (t) => {
  const at = setUp(t, ['a.glb', 'b.glb']);
  const refused = (pattern, steps, ...args) => {
    fs.writeFileSync(at('recipe.json'), JSON.stringify({ steps }));
    const { status, stdout, stderr } = attempt('batch', steps ? at('recipe.json') : 'gameready', ...args);
    assert.deepEqual([status, stdout], [1, '']);
    assert.match(stderr, pattern);
  };
  const usual = [at('in'), '-o', at('out')];
  refused(/put \$\{name\} in/, [read, { op: 'export', path: 'same.glb' }], ...usual);
  refused(/no step reads the input/, [{ op: 'add.cube' }, write], ...usual);
  refused(/no step writes a file/, [read], ...usual);
  refused(/sets "name" itself/, [read, write], ...usual, '--set', 'name=x');
  refused(/write over the input/, null, at('in/a.glb'), '-o', at('in'));
  refused(/take outputs for inputs/, null, at('in'), '-o', at('in'));
  assert.ok(!fs.existsSync(at('out')));
  for (const args of [['gameready', at('in')], ['gameready', ...usual, '--size', 'big'], ['redy', ...usual]]) {
    assert.equal(attempt('batch', ...args).status, 2);
  }
});

const endless = [read, { op: 'cloth.simulate', object: 'it', seconds: 3600, fps: 1000 }, write];

function start(t, at) {
  const child = spawn(program, ['batch', at('recipe.json'), at('in'), '-o', at('out'), '--jobs', '1']);
  t.after(() => child.kill('SIGKILL'));
  let stdout = '';
  child.stdout.on('data', (piece) => (stdout += piece));
  return [child, once(child, 'close').then(([status, signal]) => ({ status, signal, stdout }))];
}

test('a file whose worker dies is tried again alone, and then fails', async (t) => {
  const at = setUp(t, ['a.ply'], endless);
  const [child, ended] = start(t, at);
  const first = await nextWorker(child);
  process.kill(first, 'SIGKILL');
  process.kill(await nextWorker(child, [first]), 'SIGKILL');
  const { status, stdout } = await ended;
  assert.equal(status, 1);
  assert.match(stdout, /a.ply: its worker was killed/);
});

test('Ctrl-C ends the workers, and says what was not done', async (t) => {
  const at = setUp(t, ['a.ply', 'b.ply'], endless);
  const [child, ended] = start(t, at);
  const worker = await nextWorker(child);
  child.kill('SIGINT');
  const { signal, stdout } = await ended;
  assert.equal(signal, 'SIGINT');
  assert.match(stdout, /0 made, 0 skipped, 0 failed, 2 not done/);
  assert.ok(!fs.existsSync(`/proc/${worker}`) && !fs.existsSync(at('out')));
});
