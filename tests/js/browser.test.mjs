import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import test from 'node:test';
import { generateTangents } from 'moulage';
import { chromium } from 'playwright-core';
import * as vite from 'vite';
import { scratch } from '../cli/harness.mjs';
import { sheet } from './meshes.mjs';

const here = import.meta.dirname;
const executablePath = process.env.PATH.split(path.delimiter)
  .map((folder) => path.join(folder, 'chromium'))
  .find((file) => fs.existsSync(file));
const needsChromium = { skip: !executablePath && 'chromium is not on PATH' };

/** Opens the page, which must show the bits that Node computes. */
async function checkPage(t, url) {
  const browser = await chromium.launch({
    executablePath,
    args: ['--disable-gpu', '--disable-quic'],
  });
  t.after(() => browser.close());
  const page = await browser.newPage();
  const failed = new Promise((_, reject) => page.on('pageerror', reject));
  const shown = page.goto(url).then(() => page.locator('output:not(:empty)').textContent());
  const expected = new Uint32Array(generateTangents(...sheet(8)).buffer).join();
  assert.equal(await Promise.race([failed, shown]), expected);
}

/** Serves a folder's files as they are, and returns its address. */
async function serve(t, folder) {
  const server = http.createServer((request, response) => {
    const file = path.join(folder, new URL(request.url, 'http://localhost').pathname);
    fs.readFile(file, (error, bytes) => {
      const type = file.endsWith('.html') ? 'text/html' : 'text/javascript';
      response.writeHead(error ? 404 : 200, { 'content-type': type }).end(bytes);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

const viteOptions = { root: path.join(here, 'page'), configFile: false, logLevel: 'warn' };

test('it runs in Chromium with no bundler', needsChromium, async (t) => {
  await checkPage(t, `${await serve(t, here)}/page/index.html`);
});

test('it runs in Chromium from a Vite build', needsChromium, async (t) => {
  const outDir = scratch(t)();
  await vite.build({ ...viteOptions, build: { outDir, emptyOutDir: true } });
  await checkPage(t, `${await serve(t, outDir)}/index.html`);
});

test('it runs in Chromium from Vite’s development server', needsChromium, async (t) => {
  const server = await vite.createServer({
    ...viteOptions,
    cacheDir: scratch(t)(),
    server: { host: '127.0.0.1', port: 0 },
  });
  await server.listen();
  t.after(() => server.close());
  await checkPage(t, server.resolvedUrls.local[0]);
});
