// Runs what the manual shows. The libraries' code, and the page on batches, are run by their packages' tests.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { withExcerpts } from '../../scripts/excerpts.mjs';
import { moulage, needsCorpus, program, root, runSteps, scratch } from './harness.mjs';
import { files, objects } from './docs_inputs.mjs';

const read = (file) => fs.readFileSync(path.join(root, file), 'utf8');
const pages = ['README.md', ...fs.readdirSync(path.join(root, 'docs')).map((name) => `docs/${name}`)]
  .filter((name) => name.endsWith('.md'));
const blocksOf = (page) =>
  [...read(page).matchAll(/^```(\w*)\n([^]*?)^```$/gm)].map(([, language, code]) => ({ language, code }));

/** A block of JSON as a recipe's text, if it is a recipe or steps of one. */
function recipeOf(code) {
  if (code.startsWith('{"version"')) return code;
  if (!code.startsWith('{"op"')) return null;
  const steps = JSON.parse(`[${code.replaceAll(/}\n(?={"op")/g, '},\n')}]`);
  const granted = Object.keys(objects).filter((name) => code.includes(`"object": "${name}"`));
  const scene = granted.length > 0 ? granted.map((name) => objects[name]) : [{ op: 'add.cube', size: 0.4 }];
  return JSON.stringify({ version: 1, steps: [...scene, ...steps] });
}

for (const page of pages.filter((name) => name !== 'docs/batch.md')) {
  const blocks = blocksOf(page);
  const recipes = blocks.flatMap(({ language, code }) => (language === 'json' && recipeOf(code)) || []);
  const commands = blocks
    .flatMap(({ language, code }) => (language === 'sh' ? code.replaceAll('\\\n', '').split('\n') : []))
    // Studio's own tests open its window.
    .filter((line) => /^(\.\/)?moulage (?!studio)/.test(line));
  if (recipes.length + commands.length === 0) continue;

  test(`the recipes and commands of ${page} run`, (t) => {
    const at = scratch(t);
    fs.symlinkSync(program, at('moulage'));
    fs.symlinkSync(path.join(root, 'examples'), at('examples'));
    const shown = [...recipes, ...commands].join('\n');
    for (const [name, steps] of Object.entries(files)) {
      if (shown.includes(name)) runSteps(at, steps);
    }
    for (const recipe of recipes) {
      if (recipe.includes(objects.fox.path) && needsCorpus.skip) {
        t.diagnostic(`skipped the fox: ${needsCorpus.skip}`);
        continue;
      }
      // A command that runs a recipe of no example means the one that its page shows.
      const name = commands.join('\n').match(/ run ([\w-]+\.json)/)?.[1] ?? 'page.json';
      fs.writeFileSync(at(name), recipe);
      moulage('run', at(name), '--out-dir', at());
    }
    for (const line of commands) {
      const env = { ...process.env, PATH: `${at()}${path.delimiter}${process.env.PATH}` };
      const { status, stderr } = spawnSync('bash', ['-c', line], { cwd: at(), env, encoding: 'utf8' });
      assert.equal(status, 0, `${line}\n${stderr}`);
    }
  });
}

test('links lead to files and headings that exist', () => {
  const anchorOf = (heading) => heading.toLowerCase().replaceAll(/[^\w -]/g, '').replaceAll(' ', '-');
  for (const page of pages) {
    const prose = read(page).replaceAll(/^```[^]*?^```$/gm, '');
    for (const [link, file, anchor] of prose.matchAll(/]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g)) {
      const target = file ? path.join(path.dirname(page), file) : page;
      assert.ok(fs.existsSync(path.join(root, target)), `${page}: ${link}`);
      if (!anchor) continue;
      const anchors = [...read(target).matchAll(/^#+ (.*)$/gm)].map(([, heading]) => anchorOf(heading));
      assert.ok(anchors.includes(anchor), `${page}: ${link}`);
    }
  }
});

test('the page on accuracy has the code as it is, and names tests that exist', () => {
  const page = read('docs/accuracy.md');
  assert.equal(page, withExcerpts(page), 'run node scripts/excerpts.mjs docs/accuracy.md, and check its formulas');
  assert.equal(page, withExcerpts(page.replace('rest * rest', 'rest')), 'an excerpt that has drifted is put right');
  const sources = fs.globSync('tests/*/*_test.cpp', { cwd: root }).map(read).join('');
  const names = [...page.matchAll(/`([A-Z]\w+)\.([A-Z]\w+)`/g)];
  assert.ok(names.length > 20);
  for (const [name, suite, title] of names) assert.match(sources, new RegExp(`\\(${suite},\\s+${title}\\)`), name);
});

test('one script remakes every picture', () => {
  const script = read('scripts/pictures.sh');
  for (const name of fs.readdirSync(path.join(root, 'docs/images'))) {
    assert.match(script, new RegExp(`^(example|screenshot|web_page) ${path.parse(name).name}\\b`, 'm'));
  }
});
