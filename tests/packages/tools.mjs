// Runs installed packages as on a machine that has never seen this checkout.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { root } from '../cli/harness.mjs';

export const deps = process.env.MOULAGE_DEPS ?? path.join(root, '.deps');

/** An environment with nothing of ours on any path. */
export const bare = (home) => ({ PATH: '/usr/bin:/bin', HOME: home });

export function attempt([program, ...args], options) {
  return spawnSync(program, args, { encoding: 'utf8', maxBuffer: 1 << 28, ...options });
}

/** Runs a command, which must succeed, and returns its stdout. */
export function run(command, options) {
  const { status, stdout, stderr, error } = attempt(command, options);
  assert.equal(status, 0, `${command.join(' ')}\n${error ?? ''}${stdout}${stderr}`);
  return stdout;
}
