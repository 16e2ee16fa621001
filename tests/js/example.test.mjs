// examples/web in Chromium, by real pointer events. MOULAGE_SCREENSHOTS names a folder for pictures.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import * as vite from 'vite';
import { pictureDifference, readPng, root, scratch } from '../cli/harness.mjs';
import { needsChromium, newPage, serve } from './chromium.mjs';

const viewport = { width: 900, height: 600 };
const folder = process.env.MOULAGE_SCREENSHOTS;
const middle = { x: 200, y: 110, width: 500, height: 450 };

async function use(page, at) {
  const status = () => page.locator('output:not(:empty)').textContent();
  const frame = () => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  const triangles = async () => (await frame(), Number((await status()).replace(/\D/g, '')));
  const picture = async (name, clip = middle) => {
    await frame();
    if (folder && clip === middle) await page.screenshot({ path: path.join(folder, `${name}.png`) });
    await page.screenshot({ path: at(`${name}.png`), clip });
    return at(`${name}.png`);
  };
  const drag = async (points, beforeRelease) => {
    await page.mouse.move(...points[0]);
    await page.mouse.down();
    for (const point of points.slice(1)) await page.mouse.move(...point);
    await beforeRelease?.();
    await page.mouse.up();
    await page.mouse.move(20, 300);
  };
  const simulated = async (seconds) => {
    const until = (parseFloat(await status()) || 0) + seconds;
    const isDone = (time) => {
      const text = document.querySelector('output').textContent;
      return text.endsWith('at rest') || (text.endsWith(' s') && parseFloat(text) >= time);
    };
    await page.waitForFunction(isDone, until, { timeout: 300_000 });
  };
  /** The share of a picture that is red silk. */
  const silk = (file) => {
    const { data } = readPng(file);
    return (4 * data.filter((red, i) => i % 4 === 0 && red > 50 && red > 2.5 * data[i + 1]).length) / data.length;
  };

  const [start, ball] = [await triangles(), await picture('ball')];
  await drag([[470, 270], [520, 250], [550, 280]], () => page.keyboard.press('Escape'));
  assert.equal(await triangles(), start);
  assert.equal(await page.locator('#undo').isDisabled(), true);

  await drag([[470, 280], [510, 255], [550, 280]]);
  await page.getByText('Crease').click();
  await drag([[450, 385], [490, 378], [525, 350]]);
  await page.getByText('Pull').click();
  await drag([[520, 190], [560, 150], [565, 120]]);
  const [sculpted, head] = [await triangles(), await picture('sculpted')];
  assert.ok(sculpted > start);
  assert.ok(pictureDifference(ball, head) > 0.5);

  // Only ranges are uploaded, so the very same pictures show that none was missed.
  for (let i = 0; i < 3; i++) await page.keyboard.press('Control+z');
  assert.equal(pictureDifference(ball, await picture('undone')), 0);
  for (let i = 0; i < 3; i++) await page.getByText('Redo').click();
  assert.equal(pictureDifference(head, await picture('redone')), 0);

  await drag([[100, 300], [150, 310]]);
  assert.ok(pictureDifference(head, await picture('turned')) > 0.5);
  assert.equal(await triangles(), sculpted);

  await page.getByRole('button', { name: 'Drape' }).click();
  await frame();
  await simulated(0.7);
  const draped = await picture('draped');
  assert.ok(silk(head) < 0.001 && silk(draped) > 0.25, `${silk(draped)} of it is silk`);
  const atPointer = { x: 660, y: 120, width: 60, height: 60 };
  assert.equal(silk(await picture('beside', atPointer)), 0);
  await drag([[450, 330], [690, 140]], async () => {
    await simulated(0.4);
    assert.ok(silk(await picture('pulled', atPointer)) > 0.05);
  });
  await page.getByRole('button', { name: 'Lift off' }).click();
  assert.equal(await triangles(), sculpted);
}

test('the example sculpts, undoes, drapes and pulls', needsChromium, async (t) => {
  const at = scratch(t);
  fs.cpSync(path.join(root, 'examples/web'), at('web'), { recursive: true, filter: (file) => !file.endsWith('node_modules') });
  fs.symlinkSync(path.join(import.meta.dirname, 'node_modules'), at('web/node_modules'));
  await vite.build({ root: at('web'), configFile: false, logLevel: 'error' });
  // Without a GPU, time goes by the pixel.
  const { page, failed } = await newPage(t, { viewport, deviceScaleFactor: folder ? 1 : 0.4 });
  page.setDefaultTimeout(120_000);
  await page.goto(`${await serve(t, at('web/dist'))}/index.html`);
  await Promise.race([failed, use(page, at)]);
});
