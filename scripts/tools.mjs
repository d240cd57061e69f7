// Runs the project's tools through Node itself, so that no shell is involved on any system.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const project = fileURLToPath(new URL('..', import.meta.url));

/** Runs a program in the project's folder, and exits with its status if it fails. */
export function run(program, args) {
  const { status, error } = spawnSync(program, args, { cwd: project, stdio: 'inherit' });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

export function node(...args) {
  run(process.execPath, args);
}

/** Runs the npm that started this script; on Windows, `npm` itself is a batch file that needs a shell. */
export function npm(...args) {
  if (!process.env.npm_execpath) throw new Error('Run this script with "npm run".');
  node(process.env.npm_execpath, ...args);
}

/** Replaces a generated module in one step, and only if it differs: a test run may be importing it. */
export function writeGenerated(path, text) {
  if (existsSync(path) && readFileSync(path, 'utf8') === text) return;
  writeFileSync(`${path}.${process.pid}`, text);
  renameSync(`${path}.${process.pid}`, path);
}
