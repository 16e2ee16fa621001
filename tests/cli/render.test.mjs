import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import test from 'node:test';
import { attempt, moulage, program, readPng, root, runSteps, scratch } from './harness.mjs';

/** A scratch folder that holds square.obj, which faces +Z. */
function withSquare(t) {
  const at = scratch(t);
  fs.writeFileSync(at('square.obj'), 'v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n');
  return at;
}

function middle(file) {
  const { width, height, data } = readPng(file);
  const start = 4 * (width * (height >> 1) + (width >> 1));
  return [...data.subarray(start, start + 4)];
}

test('render keeps out of the shader cache that other versions of Mesa resize', (t) => {
  const at = withSquare(t);
  const args = ['render', at('square.obj'), at('out.png'), '--size', '8x8'];
  const result = spawnSync(program, args, { env: { XDG_CACHE_HOME: at('cache') }, encoding: 'utf8' });
  assert.equal(result.status, 0, result.stderr);
  assert.ok(!fs.existsSync(at('cache/mesa_shader_cache')));
});

test('render needs no display and no environment', (t) => {
  const at = withSquare(t);
  const args = ['render', at('square.obj'), at('new/out.png'), '--shader', 'normal'];
  const result = spawnSync(program, [...args, '--size', '48x32'], { env: {}, encoding: 'utf8' });
  assert.equal(result.status, 0, result.stderr);
  const { width, height } = readPng(at('new/out.png'));
  assert.deepEqual([width, height], [48, 32]);
  middle(at('new/out.png')).forEach((value, i) => {
    assert.ok(Math.abs(value - [127.5, 127.5, 255, 255][i]) <= 1);
  });
});

test('without OpenGL, render says so and writes nothing', (t) => {
  const at = withSquare(t);
  const env = { __EGL_VENDOR_LIBRARY_DIRS: at() };
  const args = ['render', at('square.obj'), at('out.png')];
  const result = spawnSync(program, args, { env, encoding: 'utf8' });
  assert.equal(result.status, 1);
  assert.match(result.stderr, /need OpenGL 3\.3/);
  assert.ok(!fs.existsSync(at('out.png')));
});

test('a recipe renders from its own camera, with the shader beside it', (t) => {
  const at = withSquare(t);
  fs.writeFileSync(at('side.glsl'), 'vec3 shade(Surface s) { return vec3(s.position.x > 0); }');
  const picture = (path, x) => ({
    op: 'render',
    path,
    shader: 'side.glsl',
    size: [16, 16],
    background: '#00000000',
    camera: { position: [x, 0, 3], target: [x, 0, 0], orthographic: true },
  });
  const steps = [picture('left.png', -0.5), picture('right.png', 0.5), picture('past.png', 5)];
  const report = runSteps(at, [{ op: 'import', path: 'square.obj' }, ...steps]);
  assert.deepEqual(middle(at('left.png')), [0, 0, 0, 255]);
  assert.deepEqual(middle(at('right.png')), [255, 255, 255, 255]);
  assert.equal(middle(at('past.png'))[3], 0);
  assert.ok(report[1].device.length > 0);
});

test('one term of phong is shown alone', (t) => {
  const at = withSquare(t);
  const options = ['--shader', 'phong', '--term', 'ambient', '--phong', '{"ambient": 1}'];
  moulage('render', at('square.obj'), at('out.png'), '--size', '16x16', ...options);
  // Clay is 0.6 in linear light.
  assert.deepEqual(middle(at('out.png')), [203, 203, 203, 255]);
});

test("the manual's shader compiles", (t) => {
  const at = withSquare(t);
  const [, code] = fs.readFileSync(`${root}/docs/rendering.md`, 'utf8').match(/```glsl\n(.*?)```/s);
  fs.writeFileSync(at('toon.glsl'), code);
  moulage('render', at('square.obj'), at('out.png'), '--size', '8x8', '--shader', at('toon.glsl'));
});

test('bad picture options are named', (t) => {
  const at = withSquare(t);
  fs.writeFileSync(at('bad.glsl'), 'vec3 shade(Surface s) {\n\n  return oops;\n}\n');
  fs.writeFileSync(at('torn.png'), 'not a picture');
  for (const [options, message] of [
    [['--shader', at('bad.glsl')], /bad\.glsl:3: .*oops/],
    [['--shader', at('absent.glsl')], /no file .*absent\.glsl/],
    [['--shader', 'fong'], /"fong" is unknown/],
    [['--shader', 'matcap', '--image', at('torn.png')], /torn\.png/],
    [['--image', at('torn.png')], /pbr shader takes no image/],
    [['--term', 'specular'], /have terms/],
    [['--camera', '{"position": [0, 0, 0]}'], /looks in no direction/],
    [['--camera', '{"position": [0, 0, 1]}', '--yaw', '10'], /not both/],
  ]) {
    const result = attempt('render', at('square.obj'), at('out.png'), ...options);
    assert.ok([1, 2].includes(result.status), options.join(' '));
    assert.match(result.stderr, message);
    assert.ok(!fs.existsSync(at('out.png')));
  }
});
