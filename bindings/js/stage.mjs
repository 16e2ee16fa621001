// Lays out the package in a folder, ready for `npm pack`: node stage.mjs WASM_FOLDER FOLDER

import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';

import { buildSync } from 'esbuild';
import ts from 'typescript';

const [modules, folder] = process.argv.slice(2).map((path) => resolve(path));
const here = import.meta.dirname;
const root = join(here, '../..');
/** @param {string} name */
const source = (name) => join(here, 'src', `${name}.js`);

rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });

for (const [entry, module, format] of /** @type {const} */ ([
  ['index', 'tangents.wasm', 'esm'],
  ['index', 'tangents.wasm', 'cjs'],
  ['sculpt', 'sculpt.wasm', 'esm'],
  ['cloth', 'cloth.wasm', 'esm'],
])) {
  buildSync({
    absWorkingDir: root,
    entryPoints: [source(entry)],
    outfile: join(folder, `${entry}.${format === 'esm' ? 'js' : 'cjs'}`),
    bundle: true,
    format,
    platform: 'neutral',
    target: entry === 'index' ? 'es2021' : 'es2022',
    alias: { [module]: join(modules, module) },
    loader: { '.wasm': 'base64' },
  });
}

// The declarations come from the entry points' JSDoc.
const entries = ['index', 'sculpt', 'cloth'].map(source);
const program = ts.createProgram(entries, {
  allowJs: true,
  declaration: true,
  emitDeclarationOnly: true,
  strict: true,
  target: ts.ScriptTarget.ES2022,
  types: [],
});
for (const entry of entries) {
  program.emit(program.getSourceFile(entry), (file, declarations) =>
    writeFileSync(join(folder, basename(file)), declarations),
  );
}
copyFileSync(join(folder, 'index.d.ts'), join(folder, 'index.d.cts'));
copyFileSync(join(here, 'src/types.d.ts'), join(folder, 'types.d.ts'));

// The root's manifest serves an install from git, which builds this folder and keeps it in place.
const { files, scripts, ...manifest } = JSON.parse(
  readFileSync(join(root, 'package.json'), 'utf8').replaceAll('./build/npm/', './'),
);
writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest, null, 2) + '\n');
copyFileSync(join(here, 'README.md'), join(folder, 'README.md'));
copyFileSync(join(root, 'LICENSE'), join(folder, 'LICENSE'));
