// The example programs, built against an installed Moulage and against a fetched one.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import test from 'node:test';
import { gltfErrors, info, program, readPng, root, scratch } from '../cli/harness.mjs';
import { attempt, bare, deps, run } from './tools.mjs';

// It holds a compiler and four libraries: no Qt, Embree or OpenGL.
const small = path.join(deps, 'library');
run(['bash', '-c', 'source scripts/setup.sh && use_environment library'], { cwd: root });

const at = scratch(test);
const cmake = path.join(small, 'bin/cmake');
const options = { cwd: at(), env: { ...bare(at()), PATH: `${small}/bin:/usr/bin:/bin` } };
fs.cpSync(path.join(root, 'examples/cpp'), at('examples'), { recursive: true });
run([cmake, '--install', path.join(program, '../..'), '--component=libraries', '--prefix', at('old')]);
fs.renameSync(at('old'), at('installed'));

const configure = (source, name, prefixes, ...more) => [
  ...[cmake, '-S', source, '-B', name, '-GNinja', `-DCMAKE_PREFIX_PATH=${prefixes.join(';')}`],
  ...['-DCMAKE_IGNORE_PREFIX_PATH=/usr;/usr/local;/', ...more],
];

function build(name, prefixes, ...more) {
  run(configure('examples', name, prefixes, ...more), options);
  run([cmake, '--build', name, '-j', `${os.availableParallelism()}`], options);
  return (example) => run([at(name, example)], { cwd: at(), env: bare(at()) });
}

function checkSmallExamples(name, output) {
  assert.equal(output('tangents'), '1 0 0 1\n'.repeat(6));
  const [middle, corner, crossings] = output('drape').match(/[-\d.]+/g).map(Number);
  assert.ok(Math.abs(middle - 0.952) < 0.004, `the middle, at ${middle}, rests on the ball`);
  assert.ok(corner < 0.7, `the corner, at ${corner}, hangs`);
  assert.equal(crossings, 0);
  assert.ok(!fs.existsSync(at(name, 'steps')));
  const libraries = run(['ldd', at(name, 'tangents'), at(name, 'drape')], options);
  assert.doesNotMatch(libraries, /embree|Qt|GL/);
  assert.ok(!libraries.includes(path.join(deps, 'build')), libraries);
}

test('tangents and cloth are found without the other modules’ packages', () => {
  checkSmallExamples('found', build('found', [at('installed'), small]));
});

test('a module whose package is absent is refused by name', () => {
  fs.mkdirSync(at('baker'));
  fs.writeFileSync(
    at('baker/CMakeLists.txt'),
    `cmake_minimum_required(VERSION 3.28)
     project(baker CXX)
     find_package(moulage REQUIRED COMPONENTS bake)`,
  );
  const { status, stderr } = attempt(configure('baker', 'baker/b', [at('installed'), small]), options);
  assert.equal(status, 1);
  assert.match(stderr, /moulage::bake needs packages that were not found: embree/);
});

test('with every package, a program runs steps', async () => {
  const full = path.join(deps, 'build');
  const compiler = `-DCMAKE_CXX_COMPILER=${full}/bin/${os.machine()}-conda-linux-gnu-g++`;
  build('full', [at('installed'), full], compiler)('steps');
  assert.equal(info(at('ball.glb')).triangles, 20480);
  assert.deepEqual(await gltfErrors(at('ball.glb')), []);
  assert.equal(readPng(at('ball.png')).width, 320);
});

test('FetchContent from git builds only what is linked, and gives the same bits', () => {
  const commit = run(['git', 'rev-parse', 'HEAD'], { cwd: root }).trim();
  const output = build(
    'fetched',
    [small],
    `-DMOULAGE_URL=file://${root}`,
    `-DMOULAGE_TAG=${commit}`,
    '-DCMAKE_CXX_FLAGS=-DHWY_COMPILE_ONLY_STATIC', // One SIMD target compiles sooner than three
  );
  checkSmallExamples('fetched', output);
  assert.equal(output('drape'), run([at('found/drape')]));
  assert.ok(!fs.existsSync(at('fetched/_deps/moulage-build/src/paint/libmoulage_paint.a')));
});
