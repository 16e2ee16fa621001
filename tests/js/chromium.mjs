import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { chromium } from 'playwright-core';

const executablePath = process.env.PATH.split(path.delimiter)
  .map((folder) => path.join(folder, 'chromium'))
  .find((file) => fs.existsSync(file));
export const needsChromium = { skip: !executablePath && 'chromium is not on PATH' };

/** A page, and a promise that rejects at its first error. */
export async function newPage(t, options) {
  const browser = await chromium.launch({
    executablePath,
    args: ['--disable-quic', '--use-angle=swiftshader', '--enable-unsafe-swiftshader'],
  });
  t.after(() => browser.close());
  const page = await browser.newPage(options);
  const failed = new Promise((_, reject) => {
    page.on('pageerror', reject);
    page.on('console', (line) => line.type() === 'error' && reject(new Error(line.text())));
  });
  return { page, failed };
}

/** Serves a folder's files as they are, and returns its address. */
export async function serve(t, folder) {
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
