import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import Ajv from 'ajv/dist/2020.js';
import { attempt, info, moulage, program, root, runSteps, scratch } from './harness.mjs';

const ball = { op: 'add.sphere', name: 'ball', subdivisions: 1 };
const save = { op: 'export', path: 'ball.obj' };
/** Goes on for minutes. */
const endless = [
  { ...ball, subdivisions: 5 },
  { op: 'sculpt.stroke', object: 'ball', brush: 'smooth', radius: 2, spacing: 0.01,
    path: Array.from({ length: 9000 }, (_, i) => [i % 2, 1 - (i % 2), 0]) },
  save,
];

function write(at, recipe) {
  fs.writeFileSync(at('recipe.json'), typeof recipe === 'string' ? recipe : JSON.stringify(recipe));
  return ['run', at('recipe.json'), '--out-dir', at('out')];
}

test('the version names the SIMD target', () => {
  assert.match(moulage('--version'), /^moulage \d+\.\d+\.\d+ \(SIMD: \S+\)\n$/);
});

test('bad usage exits 2, and bad input exits 1 with one line', (t) => {
  const at = scratch(t);
  for (const args of [[], ['convrt'], ['info'], ['info', 'a.obj', '--threads', '0'], ['run', 'a.json', '--set', 'x']]) {
    assert.equal(attempt(...args).status, 2, args.join(' '));
  }
  assert.match(attempt('info', 'a.obj', '--jsn').stderr, /did you mean "--json"/);
  const result = attempt('convert', at('gone.obj'), at('out.glb'));
  assert.equal(result.status, 1);
  assert.match(result.stderr, /^moulage: .*gone\.obj.*No such file.*\n$/);
  assert.deepEqual(fs.readdirSync(at()), []);
});

test('a recipe is checked whole before its first step runs', (t) => {
  const at = scratch(t);
  for (const [step, message] of [
    [{ ...ball, name: 'b', raduis: 1 }, /step 3 \(add\.sphere\): unknown field "raduis"; did you mean "radius"/],
    [{ op: 'exprot' }, /step 3: unknown operation "exprot"; did you mean "export"/],
    [{ ...save, object: 'bal' }, /step 3 .*did you mean "ball"/],
    [{ ...save, path: 'ball.fbx' }, /step 3 .*must end in/],
    [{ op: 'import', path: 'gone.obj' }, /step 3 .*no file .*gone\.obj/],
    [{ ...save, path: '${where}.obj' }, /step 3 .*--set where=VALUE/],
  ]) {
    const result = attempt(...write(at, { version: 1, steps: [ball, save, step] }));
    assert.equal(result.status, 1);
    assert.match(result.stderr, message);
    assert.ok(!fs.existsSync(at('out')));
  }
  assert.match(attempt(...write(at, { version: 2, steps: [] })).stderr, /version is 2/);
  assert.match(attempt(...write(at, '{"steps": [\n{"op" 1}]}')).stderr, /line 2/);
});

test('variables take defaults and --set, typed by their fields', (t) => {
  const at = scratch(t);
  const run = write(at, {
    variables: { level: 0, at: [0, 0, 0] },
    steps: [{ ...ball, name: '${name}', subdivisions: '${level}', position: '${at}' }, { ...save, path: '${name}-$${x}.obj' }],
  });
  moulage(...run, '--set', 'name=7');
  assert.equal(info(at('out/7-${x}.obj')).triangles, 20);
  moulage(...run, '--set', 'name=a "b" ${level}=', '--set', 'level=2', '--set', 'at=[5, 0, 0]');
  const made = info(at('out/a "b" ${level}=-${x}.obj'));
  assert.deepEqual([made.triangles, made.bounds.max[0]], [320, 6]);
  assert.match(attempt(...run, '--set', 'name=a', '--set', 'levle=1').stderr, /did you mean "level"/);
});

test('a recipe may have a BOM, CRLF and comments, and read what it wrote', (t) => {
  const at = scratch(t);
  const steps = [ball, save, { op: 'import', path: 'ball.obj', name: 'again' }, { ...save, path: 'two.PLY' }];
  moulage(...write(at, `\ufeff// Two balls\r\n${JSON.stringify({ steps }, null, '\t').replaceAll('\n', '\r\n')}`));
  assert.equal(info(at('out/two.PLY')).triangles, 160);
});

test('the report has an entry for each step', (t) => {
  const stroke = { op: 'sculpt.stroke', object: 'ball', radius: 1, dabs: [[0, 0, 1], [0, 1, 0]] };
  const report = runSteps(scratch(t), [ball, stroke, save]);
  assert.deepEqual(report.map(({ op }) => op), ['add.sphere', 'sculpt.stroke', 'export']);
  assert.ok(report.every(({ seconds }) => seconds > 0));
  assert.deepEqual([report[1].dabs, report[2].triangles], [2, 80]);
});

test('Ctrl-C stops long work and leaves no file', { timeout: 120_000 }, async (t) => {
  const at = scratch(t);
  const steps = [{ op: 'add.cube', name: 'cube' }, { ...save, path: 'started.obj' }, ...endless];
  const child = spawn(program, [...write(at, { steps }), '--report', at('out/report.json')]);
  t.after(() => child.kill('SIGKILL'));
  while (!fs.existsSync(at('out/started.obj'))) await new Promise((wake) => setTimeout(wake, 20));
  child.kill('SIGINT');
  assert.deepEqual(await once(child, 'exit'), [null, 'SIGINT']);
  assert.deepEqual(fs.readdirSync(at('out')).filter((name) => !name.startsWith('started')), []);
});

test('a terminal gets a progress bar', { timeout: 120_000, skip: !!spawnSync('script', ['-V']).error }, async (t) => {
  const at = scratch(t);
  write(at, { steps: endless });
  const child = spawn('script', ['-qec', 'exec "$PROGRAM" run recipe.json', '/dev/null'], {
    cwd: at(),
    env: { ...process.env, PROGRAM: program },
  });
  const exit = once(child, 'exit');
  let screen = '';
  child.stdout.on('data', (data) => {
    screen += data;
    if (/%.*sculpt\.stroke/.test(screen) && child.stdin.writable) child.stdin.end('\x03');
  });
  await exit;
  assert.match(screen, /░.*\d+%\s+step 2 \(sculpt\.stroke\)[^]*interrupted/);
});

/** Every recipe in the examples, and in the manual's JSON blocks. */
function documentedRecipes() {
  const read = (folder) =>
    fs.readdirSync(path.join(root, folder), { withFileTypes: true })
      .filter((entry) => /\.(md|json)$/.test(entry.name))
      .map((entry) => fs.readFileSync(path.join(root, folder, entry.name), 'utf8'));
  const blocks = [...read('docs'), ...read('.')].flatMap((page) => [...page.matchAll(/```json\n([^]*?)```/g)]);
  return [...read('examples'), ...blocks.map((match) => match[1])]
    .filter((text) => text.includes('"steps": [\n'))
    .map((text) => JSON.parse(text.replace(/^\s*\/\/.*$/gm, '')));
}

test('the schema accepts the documented recipes, and refuses a mistyped one', () => {
  const fits = new Ajv().compile(JSON.parse(moulage('ops', '--schema')));
  const recipes = documentedRecipes();
  assert.ok(recipes.length > 3);
  for (const recipe of recipes) assert.ok(fits(recipe), JSON.stringify(recipe).slice(0, 300));
  assert.ok(!fits({ steps: [{ ...ball, radius: -1 }] }));
  assert.ok(!fits({ steps: [{ ...ball, raduis: 1 }] }));
});

test('the reference page is what the registry says', () => {
  const page = fs.readFileSync(path.join(root, 'docs/operations.md'), 'utf8');
  assert.ok(page === moulage('ops', '--markdown'), 'run ./moulage ops --markdown > docs/operations.md');
  assert.match(moulage('ops'), /^sculpt\.stroke +Sculpts/m);
});
