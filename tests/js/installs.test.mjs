// The package as users get it: in a project outside the checkout, with none of our tools on PATH.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { moulage, root, scratch } from '../cli/harness.mjs';
import { deps, run } from '../packages/tools.mjs';
import { results } from './page/results.mjs';

const version = /\d\S+/.exec(moulage('--version'))[0];
const at = scratch(test);

// What the manual asks for is Node and, for an install from git, git and micromamba.
fs.mkdirSync(at('bin'));
for (const name of ['node', 'npm']) fs.symlinkSync(path.join(process.execPath, '..', name), at('bin', name));
const folders = process.env.PATH.split(path.delimiter).filter((folder) => !folder.startsWith(deps));
const env = { ...process.env, PATH: [at('bin'), ...folders].join(path.delimiter) };
delete env.NODE_TEST_CONTEXT;

function installAndRun(name, source, moreEnv) {
  fs.mkdirSync(at(name, 'page'), { recursive: true });
  fs.writeFileSync(at(name, 'package.json'), '{}');
  for (const file of ['meshes.mjs', 'page/results.mjs'])
    fs.copyFileSync(path.join(import.meta.dirname, file), at(name, file));
  const cwd = at(name);
  run(['npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', source], { cwd, env: { ...env, ...moreEnv } });

  const node = (code) => run(['node', '-p', code], { cwd, env: { PATH: at('bin') } }).trim();
  assert.equal(node(`require('./page/results.mjs').results()`), results());
  assert.equal(node(`require('moulage/package.json').version`), version);
  const folder = path.dirname(node(`require.resolve('moulage')`));
  assert.ok(folder.startsWith(fs.realpathSync(cwd)));
  const notices = fs.readFileSync(path.join(folder, 'THIRD-PARTY-NOTICES'), 'utf8');
  for (const library of ['libhwy', 'glm', 'fmt', 'nlohmann_json', 'musl']) assert.ok(notices.includes(library), library);
  for (const file of ['sculpt.js', 'cloth.js', 'index.js'])
    assert.ok(!fs.readFileSync(path.join(folder, file), 'utf8').includes(root), `${file} names the checkout`);
}

test('the tarball installs and runs', () => {
  installAndRun('packed', path.join(root, `dist/moulage-${version}.tgz`));
});

test('a git address installs and runs', () => {
  const listed = run(['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: root });
  for (const file of listed.split('\0').filter((each) => each && fs.existsSync(path.join(root, each))))
    fs.cpSync(path.join(root, file), at('source', file));
  const git = (...args) => run(['git', '-c', 'user.name=Test', '-c', 'user.email=test@localhost', ...args], { cwd: at('source') });
  git('init');
  git('add', '.');
  git('commit', '-m', 'The working tree');
  // The toolchain is not downloaded again, and the compiler's cache already holds every object.
  installAndRun('cloned', `git+file://${at('source')}`, { MOULAGE_DEPS: deps });
});
