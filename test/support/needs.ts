import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, test } from 'vitest';

export const PROJECT = fileURLToPath(new URL('../..', import.meta.url));
export const SHARED = join(PROJECT, '..', 'shared');

/** A path under `../shared`. */
export function shared(...parts: string[]): string {
  return join(SHARED, ...parts);
}

/** The system's own, which sees the packages that apt installs. */
export const PYTHON = existsSync('/usr/bin/python3') ? '/usr/bin/python3' : 'python3';

function isPresent(need: string): boolean {
  if (need === 'pillow') return spawnSync(PYTHON, ['-c', 'import PIL']).status === 0;
  if (need === 'shared') return existsSync(shared('corpus'));
  const folders = (process.env.PATH ?? '').split(delimiter);
  return folders.some((folder) => existsSync(join(folder, need)) || existsSync(join(folder, `${need}.exe`)));
}

/**
 * A suite that needs `'shared'` (the folder beside the checkout), `'pillow'` or programs on the PATH. Without them `body` never
 * runs: the suite is skipped by name, or fails in CI.
 */
export function describeWith(needs: string | string[], name: string, body: () => void): void {
  const missing = [needs].flat().filter((need) => !isPresent(need));
  if (missing.length === 0) {
    describe(name, body);
    return;
  }
  const reason = `needs ${missing.map((need) => (need === 'shared' ? '../shared' : need)).join(' and ')}`;
  test(`${name} (${reason})`, ({ skip }) => {
    if (process.env.CI) throw new Error(`"${name}" ${reason}, which CI must provide`);
    console.warn(`Skipped "${name}": it ${reason}`);
    skip(reason);
  });
}
