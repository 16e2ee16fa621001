// The program's archive, unpacked far from the checkout.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { gltfErrors, moulage, pictureDifference, root, scratch } from '../cli/harness.mjs';
import { attempt, bare, deps, run } from './tools.mjs';

const at = scratch(test);
const home = at('a $home & 100%');
fs.mkdirSync(home);
const options = { cwd: home, env: bare(home) };
const archive = run([path.join(root, 'package'), 'archive']).trim();
run(['tar', '-xf', archive], options);
const unpacked = fs.readdirSync(home);
const inside = (name) => path.join(home, unpacked[0], name);
const program = inside('bin/moulage');

test('it unpacks to one folder of its own name, with notices', () => {
  assert.match(path.basename(archive), /^moulage-\d+\.\d+\.\d+-linux-x86_64\.tar\.gz$/);
  assert.deepEqual(unpacked, [path.basename(archive, '.tar.gz')]);
  const notices = fs.readFileSync(inside('THIRD-PARTY-NOTICES'), 'utf8');
  for (const name of ['embree', 'qt6-main', 'mesa-libgallium', 'libstdcxx', 'eigen', 'Lucide']) {
    assert.ok(new RegExp(`=\\n${name} .*\\n\\n\\s*[^=\\s]`).test(notices), name);
  }
});

test('it makes the same still life as the clone, with its own libraries alone', async () => {
  const { status, stderr } = attempt([program, 'run', inside('share/moulage/examples/still-life.json')], {
    cwd: home,
    env: { ...bare(home), LD_DEBUG: 'libs' },
  });
  assert.equal(status, 0, stderr.slice(-2000));
  assert.match(stderr, /calling init: .*libembree/);
  assert.ok(!stderr.match(/calling init: .*/g).some((line) => line.includes(deps)));
  moulage('run', path.join(root, 'examples/still-life.json'), '--out-dir', at());
  const [ours, clones] = [path.join(home, 'still-life'), at('still-life')];
  assert.deepEqual(await gltfErrors(`${ours}.glb`), []);
  assert.ok(fs.readFileSync(`${ours}.glb`).equals(fs.readFileSync(`${clones}.glb`)));
  assert.ok(pictureDifference(`${ours}.png`, `${clones}.png`) < 0.5);
});

const needsXvfb = { skip: attempt(['which', 'Xvfb']).status !== 0 && 'Xvfb is not on PATH' };
test('Studio opens its window', needsXvfb, async (t) => {
  const server = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '1400x900x24', '-fbdir', at()]);
  t.after(() => server.kill());
  const env = { ...bare(home), DISPLAY: `:${parseInt(await once(server.stdout, 'data'))}` };
  const studio = spawn(program, ['studio'], { cwd: home, env, stdio: 'inherit' });
  t.after(() => studio.kill('SIGKILL'));
  const colours = () => {
    const screen = fs.readFileSync(at('Xvfb_screen0')).subarray(-1400 * 900 * 4);
    return new Set(new Uint32Array(new Uint8Array(screen).buffer)).size;
  };
  for (let tries = 0; colours() < 100; ++tries) {
    assert.ok(studio.exitCode === null && !studio.signalCode && tries < 600, 'no window came');
    await pause(200);
  }
  const loaded = fs.readFileSync(`/proc/${studio.pid}/maps`, 'utf8');
  assert.ok(loaded.includes(inside('lib/qt6/plugins/platforms/libqxcb.so')));
  assert.deepEqual(loaded.split('\n').filter((line) => line.includes(deps)), []);
});

test('install.sh adds the command, the menu entry and completions, and takes them out', () => {
  run([inside('install.sh')], options);
  assert.match(run([path.join(home, '.local/bin/moulage'), '--version'], options), /^moulage /);
  const entry = fs.readFileSync(path.join(home, '.local/share/applications/moulage.desktop'), 'utf8');
  assert.ok(entry.includes(String.raw`a \\$home & 100%%/.local/bin/moulage" studio %f`), entry);

  const complete = (...words) => {
    const script = `source ~/.local/share/bash-completion/completions/moulage
      COMP_WORDS=(moulage "$@") COMP_CWORD=$#; _moulage '~/.local/bin/moulage'; echo "\${COMPREPLY[@]}"`;
    return run(['bash', '-c', script, 'bash', ...words], options).trim();
  };
  assert.equal(complete('game'), 'gameready');
  assert.equal(complete('run', 'a.json', '--ou'), '--out-dir');
  assert.equal(complete('ops', 'add.sph'), 'add.sphere');
  assert.equal(complete('render', 'a.glb', '--shader', 'mir'), 'mirror');
  assert.equal(complete('info', ''), '');

  run([inside('install.sh'), '--remove'], options);
  assert.equal(run(['find', '.local', '-type', 'l', '-o', '-name', '*.desktop'], options), '');
});
