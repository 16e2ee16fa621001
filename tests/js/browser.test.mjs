import assert from 'node:assert/strict';
import path from 'node:path';
import test from 'node:test';
import * as vite from 'vite';
import { scratch } from '../cli/harness.mjs';
import { needsChromium, newPage, serve } from './chromium.mjs';
import { results } from './page/results.mjs';

const here = import.meta.dirname;

/** Opens the page, which must show the bits that Node computes. */
async function checkPage(t, url) {
  const { page, failed } = await newPage(t);
  const shown = page.goto(url).then(() => page.locator('output:not(:empty)').textContent());
  assert.equal(await Promise.race([failed, shown]), results());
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
