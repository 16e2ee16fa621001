// Lays out the package in a folder, ready for `npm pack`: node stage.mjs TANGENTS.wasm FOLDER

import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

import { buildSync } from 'esbuild';
import ts from 'typescript';

const [wasm, folder] = process.argv.slice(2).map((path) => resolve(path));
const here = import.meta.dirname;
const root = join(here, '../..');
const entry = join(here, 'src/index.js');

rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });

for (const [format, name] of /** @type {const} */ ([
  ['esm', 'index.js'],
  ['cjs', 'index.cjs'],
])) {
  buildSync({
    absWorkingDir: root,
    entryPoints: [entry],
    outfile: join(folder, name),
    bundle: true,
    format,
    platform: 'neutral',
    target: 'es2021',
    alias: { 'tangents.wasm': wasm },
    loader: { '.wasm': 'base64' },
  });
}

// The declarations come from the entry point's JSDoc.
const program = ts.createProgram([entry], {
  allowJs: true,
  declaration: true,
  emitDeclarationOnly: true,
  strict: true,
  target: ts.ScriptTarget.ES2022,
  types: [],
});
program.emit(program.getSourceFile(entry), (_, declarations) => {
  for (const name of ['index.d.ts', 'index.d.cts']) writeFileSync(join(folder, name), declarations);
});

const manifest = JSON.parse(readFileSync(join(here, 'package.json'), 'utf8'));
delete manifest.devDependencies;
const version = /project\(moulage VERSION (\S+)/.exec(
  readFileSync(join(root, 'CMakeLists.txt'), 'utf8'),
)?.[1];
writeFileSync(
  join(folder, 'package.json'),
  JSON.stringify({ name: manifest.name, version, ...manifest }, null, 2) + '\n',
);
copyFileSync(join(here, 'README.md'), join(folder, 'README.md'));
copyFileSync(join(root, 'LICENSE'), join(folder, 'LICENSE'));
