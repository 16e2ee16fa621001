// Small files that claim to be huge, or are broken, under a cap on memory and on processor time.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';
import zlib from 'node:zlib';
import * as h from './harness.mjs';

const run = (limits, ...args) =>
  spawnSync('bash', ['-c', `ulimit ${limits}; exec "$@"`, '-', h.program, ...args, '--threads', '1'], { encoding: 'utf8' });
// A sanitizer's shadow memory fits under no cap.
const capsMemory = run('-d 200000', '--version').status === 0;
const capped = (...args) => run(capsMemory ? '-d 200000 -t 5' : '-t 20', ...args);

const floats = (...values) => Buffer.from(new Float32Array(values).buffer);
const dataUri = (bytes) => `data:application/octet-stream;base64,${bytes.toString('base64')}`;

function gltf(change, positions = floats(0, 0, 0, 1, 0, 0, 0, 1, 0)) {
  const json = {
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [{ bufferView: 0, componentType: 5126, type: 'VEC3', count: 3 }],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    buffers: [{ byteLength: 36, uri: dataUri(positions) }],
  };
  change(json);
  return JSON.stringify(json);
}

function pngOfSide(side) {
  const chunk = (name, data) => {
    const body = Buffer.concat([Buffer.from(name), data]);
    const bytes = Buffer.alloc(body.length + 8);
    bytes.writeUInt32BE(data.length);
    body.copy(bytes, 4);
    bytes.writeUInt32BE(zlib.crc32(body), body.length + 4);
    return bytes;
  };
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 6, 0, 0, 0]);
  for (const offset of [0, 4]) header.writeUInt32BE(side, offset);
  const chunks = [chunk('IHDR', header), chunk('IDAT', zlib.deflateSync(Buffer.alloc(1e6))), chunk('IEND', Buffer.alloc(0))];
  return Buffer.concat([Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'), ...chunks]);
}

const ply = (format, count) =>
  `ply\nformat ${format} 1.0\nelement vertex ${count}\nproperty float x\nproperty float y\nproperty float z\nend_header\n`;
const chain = (depth) => Array.from({ length: depth }, (_, i) => (i + 1 < depth ? { children: [i + 1] } : { mesh: 0 }));
const meshopt = { buffer: 0, byteLength: 36, byteStride: 12, count: 3e8, mode: 'ATTRIBUTES' };

const refusals = {
  'count.ply': [`${ply('binary_little_endian', 2e9)}123456789012`, /2000000000/],
  'text count.ply': [`${ply('ascii', 2e9)}0 0 0\n`, /2000000000/],
  'nan.ply': [`${ply('ascii', 1)}0 nan 0\n`, /line 8/],
  'count.stl': [Buffer.concat([Buffer.alloc(80), Buffer.from([255, 255, 255, 15]), Buffer.alloc(50)]), /268435455/],
  'index.obj': ['v 0 0 0\nf 1 2 4000000000\n', /line 2/],
  'number.obj': ['v 0 0 0\nv 1 1..5 0\n', /line 2/],
  'count.gltf': [gltf((json) => (json.accessors[0].count = 1e9)), /accessors\[0\]/],
  'zeros.gltf': [gltf((json) => (json.accessors[0] = { componentType: 5126, type: 'VEC3', count: 1e9 })), /accessors\[0\]/],
  'nan.gltf': [gltf(() => {}, floats(0, 0, 0, NaN, 0, 0, 0, 1, 0)), /finite|NaN/],
  'cycle.gltf': [gltf((json) => (json.nodes = [{ children: [1] }, { children: [0], mesh: 0 }])), /nodes\[\d\]/],
  'deep.gltf': [gltf((json) => (json.nodes = chain(20000))), /levels/],
  'nested.gltf': [`{"extras": ${'['.repeat(1e6)}`, /256/],
  'cut.gltf': [gltf(() => {}).slice(0, 150), /line 1/],
  'bomb.gltf': [
    gltf((json) => {
      json.buffers.push({ byteLength: 3.6e9, extensions: { EXT_meshopt_compression: { fallback: true } } });
      json.bufferViews[0] = { buffer: 1, byteLength: 3.6e9, extensions: { EXT_meshopt_compression: meshopt } };
    }),
    /bufferViews\[0\]/,
  ],
};

for (const [name, [bytes, cause]] of Object.entries(refusals)) {
  test(`${name} is refused by name`, (t) => {
    const at = h.scratch(t);
    fs.writeFileSync(at(name), bytes);
    const { status, stderr } = capped('convert', at(name), at('out.obj'));
    assert.equal(status, 1, stderr);
    assert.ok(stderr.includes(name), stderr);
    assert.match(stderr, cause);
    assert.deepEqual(fs.readdirSync(at()), [name]);
  });
}

for (const [side, cause] of [[16385, /16384/], [16384, /cut short/]]) {
  test(`an image that claims ${side} pixels a side is refused by name`, (t) => {
    const at = h.scratch(t);
    fs.writeFileSync(at('bomb.png'), pngOfSide(side));
    const steps = [{ op: 'add.sphere' }, { op: 'sculpt.stroke', object: 'sphere', radius: 1, dabs: [[0, 0, 1]], alpha: 'bomb.png' }];
    fs.writeFileSync(at('a.json'), JSON.stringify({ steps }));
    const { status, stderr } = capped('run', at('a.json'));
    assert.equal(status, 1);
    assert.match(stderr, /bomb\.png/);
    assert.match(stderr, cause);
  });
}

test('256 levels of nodes are read', (t) => {
  const at = h.scratch(t);
  fs.writeFileSync(at('a.gltf'), gltf((json) => (json.nodes = chain(256))));
  assert.equal(h.info(at('a.gltf')).triangles, 1);
});

test('running out of memory is an error that keeps the old file', { skip: !capsMemory }, (t) => {
  const at = h.scratch(t);
  fs.writeFileSync(at('a.ply'), 'old');
  fs.writeFileSync(at('a.json'), JSON.stringify({ steps: [{ op: 'add.sphere', subdivisions: 10 }, { op: 'export', path: 'a.ply' }] }));
  const { status, stderr } = capped('run', at('a.json'), '--out-dir', at());
  assert.equal(status, 1);
  assert.match(stderr, /memory/);
  assert.equal(fs.readFileSync(at('a.ply'), 'utf8'), 'old');
});
