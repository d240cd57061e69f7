import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { execute, folderWith } from '../support/command.ts';
import { PROJECT } from '../support/needs.ts';

/** A small project with this one's rules and packages. */
function projectWith(files: Record<string, string>): string {
  const folder = folderWith(files);
  for (const name of ['.dependency-cruiser.cjs', 'package.json', 'tsconfig.json', 'scripts/tsconfig.headless.json']) {
    cpSync(join(PROJECT, name), join(folder, name));
  }
  symlinkSync(join(PROJECT, 'node_modules'), join(folder, 'node_modules'), 'junction');
  return folder;
}

const tool = (folder: string, path: string, ...args: string[]) =>
  execute(process.execPath, [join(PROJECT, 'node_modules', path), ...args], folder, { NO_COLOR: '1' });

test('the layer check fails on each kind of wrong import, and on no right one', async () => {
  const folder = projectWith({
    'src/render/a.ts': `import '../core/right.ts'; import 'three/webgpu'; export type A = 1;`,
    'src/core/right.ts': `import 'three';`,
    'src/core/upward.ts': `import type { A } from '../render/a.ts'; export type B = A;`,
    'src/scene/draws.ts': `export const load = () => import('three/webgpu');`,
    'src/files/node.ts': `import 'node:fs';`,
    'src/ocean/new.ts': `import '../core/right.ts';`,
  });
  const { status, stdout } = await tool(folder, 'dependency-cruiser/bin/dependency-cruise.mjs', 'src');
  expect(status).not.toBe(0);
  expect([...stdout.matchAll(/error (\S+: \S+)/g)].map(([, fault]) => fault).sort()).toEqual([
    'browser-code-imports-node: src/files/node.ts',
    'core-imports-a-higher-layer: src/core/upward.ts',
    'headless-code-imports-a-renderer: src/scene/draws.ts',
    'importer-has-no-layer: src/ocean/new.ts',
  ]);
});

test('the layer check fails on the DOM in the core', async () => {
  const folder = projectWith({ 'src/core/a.ts': 'export const title: string = document.title;' });
  const { status, stdout } = await tool(folder, '@typescript/native/bin/tsc', '-p', 'scripts/tsconfig.headless.json');
  expect(status).not.toBe(0);
  expect(stdout).toContain(`Cannot find name 'document'`);
});
