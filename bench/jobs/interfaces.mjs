// The steps of `operations` through Python and through Studio, at both sizes, beside the program.
// Python's figure is the sum of all steps. Studio takes one step of each kind, with its journal,
// its panels and the upload of what changed, but not the drawing, which is the GPU's work. Its
// figures are what it adds to the step, beside a tenth of a second, which feels instant.
import fs from 'node:fs';
import path from 'node:path';
import { chosenSweeps, labelOf, secondsInProgram, withoutLabels } from '../sweeps.mjs';
import { installWheel, measure, root, scratch } from '../tools.mjs';

/** @typedef {import('../sweeps.mjs').Step} Step */

/** @param {object[]} steps */
function fileOf(steps) {
  const file = path.join(scratch, 'steps.json');
  fs.writeFileSync(file, JSON.stringify(steps));
  return file;
}

/** @type {(seconds: number[]) => number} */
const sum = (seconds) => seconds.reduce((a, b) => a + b);

/**
 * @param {Step[]} steps
 * @param {number[]} program Its seconds for each
 * @returns {{label: string, ms: number}[]} In rising order
 */
function addedByStudio(steps, program) {
  const labels = steps.map(labelOf);
  const shown = labels.map((label, i) => label !== null && label !== labels[i + 1]);
  const file = fileOf(withoutLabels(steps).map((step, i) => (shown[i] ? { ...step, shown: true } : step)));
  const seconds = measure('xvfb-run', ['-a', path.join(root, 'build/release/bin/bench_studio'), file]);
  return labels
    .flatMap((label, i) => (label && shown[i] ? [{ label, ms: 1000 * (seconds[i] - program[i]) }] : []))
    .sort((a, b) => a.ms - b.ms);
}

/** @returns {import('../tools.mjs').Row[]} */
export default function interfaces() {
  return chosenSweeps.flatMap(({ size: usual, what, steps: stepsAt }) => [usual, 10 * usual].flatMap((size) => {
    const [steps, input] = [stepsAt(size), `${size.toLocaleString('en')} ${what}`];
    const program = secondsInProgram(steps);
    const python = measure(installWheel(), [path.join(root, 'bench/python_steps.py'), fileOf(withoutLabels(steps))]);
    const added = addedByStudio(steps, program);
    const [median, worst] = [added[added.length >> 1], added[added.length - 1]];
    const instant = { unit: 'ms', peer: 'An instant', theirs: 100 };
    return [
      { work: `Python, ${input}`, unit: 's', ours: sum(python), peer: 'The program', theirs: sum(program) },
      { work: 'Studio adds to the median step', ours: median.ms, ...instant },
      { work: `Studio adds most to ${worst.label}`, ours: worst.ms, ...instant },
    ];
  }));
}
