// The manual's snippets run, and the declarations name the fields that the engine takes.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { Cloth } from 'moulage/cloth';
import { Sculpture } from 'moulage/sculpt';
import ts from 'typescript';
import { root, scratch } from '../cli/harness.mjs';
import { run } from '../packages/tools.mjs';
import { square } from './meshes.mjs';

const modules = path.join(import.meta.dirname, 'node_modules');

for (const page of ['docs/javascript.md', 'bindings/js/README.md']) {
  test(`${page} runs, and prints what it says`, (t) => {
    const at = scratch(t);
    const snippets = [...fs.readFileSync(path.join(root, page), 'utf8').matchAll(/^```js\n(.*?)^```/gms)];
    const code = snippets.map((match) => match[1]).join('\n');
    const promised = [...code.matchAll(/console\.log\(.*\); \/\/ (.*)/g)].map((match) => match[1]);
    assert.ok(promised.length > 1);
    fs.symlinkSync(modules, at('node_modules'));
    fs.writeFileSync(at('page.mjs'), code);
    assert.deepEqual(run([process.execPath, at('page.mjs')], { env: {} }).trim().split('\n'), promised);
  });
}

test('the declared options are the engine’s', () => {
  const file = path.join(modules, 'moulage/types.d.ts');
  const program = ts.createProgram([file], { types: [] });
  const checker = program.getTypeChecker();
  const types = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)));
  const declared = (name) => {
    const type = checker.getDeclaredTypeOfSymbol(types.find((symbol) => symbol.name === name));
    return type.isUnion() ? type.types.map(({ value }) => value) : type.getProperties().map((each) => each.name);
  };
  // A name that is like no other is answered with the whole list.
  const odd = '?'.repeat(30);
  const [sculpture, cloth] = [new Sculpture(square(1)), new Cloth(square(1))];
  for (const [name, call, more = []] of [
    ['StrokeOptions', () => sculpture.stroke({ [odd]: 1 }), ['alpha']],
    ['BrushOptions', () => sculpture.beginStroke({ [odd]: 1 }), ['alpha']],
    ['Brush', () => sculpture.stroke({ brush: odd })],
    ['Camera', () => sculpture.stroke({ camera: { [odd]: 1 } })],
    ['ClothOptions', () => new Cloth(square(1), { [odd]: 1 })],
    ['ClothChange', () => cloth.set({ [odd]: 1 })],
    ['FabricFigures', () => cloth.set({ fabric: { [odd]: 1 } })],
    ['FabricPreset', () => cloth.set({ fabric: odd })],
  ]) {
    assert.throws(call, ({ message }) => {
      assert.deepEqual(declared(name).sort(), [...message.split('; use ')[1].split(/, | or /), ...more].sort());
      return true;
    });
  }
});
