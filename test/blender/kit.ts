import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createEngine } from 'cyclorama';
import { expect, onTestFinished } from 'vitest';
import { execute, folderWith } from '../support/command.ts';
import { PROJECT } from '../support/needs.ts';

export const ADDON = join(PROJECT, 'blender');

/** With preferences of its own in `folder`. */
export function blender(folder: string, args: string[]) {
  const own = join(folder, '.blender');
  const env = { BLENDER_USER_RESOURCES: own, XDG_CONFIG_HOME: own, PWD: folder, PYTHONDONTWRITEBYTECODE: '1' };
  return execute('blender', ['--background', '--factory-startup', '--python-exit-code', '1', ...args], folder, env);
}

/** Runs a script that uses kit.py in an empty scene, and gives what it put in `result`. */
export async function build(script: string, folder = folderWith()) {
  const indent = /^\n*( *)/.exec(script)?.[1] ?? '';
  const code = script.replaceAll(`\n${indent}`, '\n');
  const { status, stdout, stderr } = await blender(folder, [
    '--python',
    join(import.meta.dirname, 'kit.py'),
    '--',
    code,
  ]);
  expect(status, stdout.slice(-2000) + stderr).toBe(0);
  return { folder, ...JSON.parse(readFileSync(join(folder, 'result.json'), 'utf8')) };
}

export async function open(folder: string, name = 'level', plugins = []) {
  const engine = await createEngine({ plugins });
  onTestFinished(() => engine.dispose());
  engine.reporter.listen(() => {});
  const root = await engine.load(join(folder, `${name}.world.json`));
  const warnings = () => engine.reporter.reports.map(({ message }) => message);
  expect(warnings()).toEqual([]);
  const run = (seconds: number) => {
    for (let step = 0; step < Math.round(seconds * 60); step++) engine.step(1 / 60);
  };
  return { engine, world: engine.world, find: (wanted: string) => root.find(wanted), run, warnings };
}

export function expectNear(actual: ArrayLike<number>, expected: ArrayLike<number>, tolerance: number, label = '') {
  const errors = Array.from(expected, (value, index) => Math.abs(actual[index] - value));
  expect(Math.max(...errors), `${label}: ${Array.from(actual)} for ${Array.from(expected)}`).toBeLessThan(tolerance);
}
