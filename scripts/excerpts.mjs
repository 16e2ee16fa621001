// Keeps the code that a page quotes the same as the source.
//   node scripts/excerpts.mjs PAGE.md    rewrites the page's excerpts
//
// An excerpt is the fenced block under a comment of the form <!-- FILE from `START` to `END` -->.
// It runs from the one line of FILE that holds START, through the next that holds END. Without
// `to`, it runs to the end of the block that START opens.
import fs from 'node:fs';
import path from 'node:path';

const root = path.resolve(import.meta.dirname, '..');
const quotation = /^(<!-- (\S+) from `(.+?)`(?: to `(.+?)`)? -->\n```\w*\n)[^]*?^```$/gm;

/** @param {string} line */
const indentOf = (line) => line.search(/\S|$/);

/** @param {string} file @param {string} start @param {string | undefined} end */
function excerpt(file, start, end) {
  const lines = fs.readFileSync(path.join(root, file), 'utf8').split('\n');
  const starts = lines.flatMap((line, i) => (line.includes(start) ? [i] : []));
  if (starts.length !== 1) throw new Error(`${file} has ${starts.length} lines with "${start}", and needs one`);
  const rest = lines.slice(starts[0]);
  const closing = `${' '.repeat(indentOf(rest[0]))}}`;
  const last = rest.findIndex((line) => (end ? line.includes(end) : line.startsWith(closing)));
  if (last < 0) throw new Error(`${file} has no "${end ?? '}'}" after "${start}"`);
  const taken = rest.slice(0, last + 1);
  const indent = Math.min(...taken.filter(Boolean).map(indentOf));
  return taken.map((line) => `${line.slice(indent)}\n`).join('');
}

/**
 * The page with each excerpt as the source has it now. Throws if one cannot be found.
 * @param {string} page
 */
export function withExcerpts(page) {
  return page.replace(quotation, (_, head, file, start, end) => `${head}${excerpt(file, start, end)}\`\`\``);
}

if (process.argv[1] === import.meta.filename) {
  for (const file of process.argv.slice(2)) fs.writeFileSync(file, withExcerpts(fs.readFileSync(file, 'utf8')));
}
