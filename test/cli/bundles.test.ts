import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { keptBundle } from '../../src/cli/kept-bundle.ts';
import { cyclorama, folderWith, writeFiles } from '../support/command.ts';

test('a bundle is kept until a file in it changes, and not at all without the cache', async () => {
  const folder = folderWith({
    'a.ts': "export { b } from './b.ts';",
    'b.ts': "export const b = 'first';",
    'kept/x': '',
  });
  vi.stubEnv('CYCLORAMA_CODE_CACHE', join(folder, 'kept'));
  onTestFinished(() => void vi.unstubAllEnvs());
  await vi.waitUntil(() => Date.now() > statSync(join(folder, 'b.ts')).ctimeMs + 50);
  let builds = 0;
  const plugins = [{ name: 'counter', setup: () => void builds++ }];
  const text = async (useCache = true) => {
    const { built } = await keptBundle({ entryPoints: { a: join(folder, 'a.ts') }, plugins }, null, useCache);
    return new TextDecoder().decode(built.get('/a.js'));
  };
  await text(false);
  expect(readdirSync(join(folder, 'kept'))).toEqual(['x']);
  expect([await text(), await text()]).toEqual(Array(2).fill(expect.stringContaining('first')));
  expect(builds).toBe(2);
  writeFiles(folder, { 'b.ts': "export const b = 'later';" });
  expect(await text()).toContain('later');
});

test('a name that the engine does not export is an error at its line', async () => {
  const folder = folderWith({ 'a.ts': "\nimport { Mush } from 'cyclorama';\nexport default () => Mush;" });
  const { status, stderr } = await cyclorama(folder, 'render a.ts -o a.png');
  expect([status, stderr]).toEqual([1, expect.stringMatching(/a\.ts.*2.*"Mush"/)]);
});
