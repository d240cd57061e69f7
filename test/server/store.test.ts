import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createClient } from '@libsql/client';
import { describe, expect, onTestFinished, test } from 'vitest';
// Its thread runs built code.
import { openStore } from '../../dist/server/embedded-store.js';
import { KEPT_KEYS } from '../../src/server/libsql.ts';
import { execute, folderWith } from '../support/command.ts';
import { describeWith, PROJECT } from '../support/needs.ts';
import { testStore } from './store-suite.ts';

const row = (size = 1) => new Map([['x', new Uint8Array(size).fill(7)]]);

async function query(folder: string, sql: string) {
  const client = createClient({ url: pathToFileURL(join(folder, 'rooms.db')).href });
  const { rows } = await client.execute(sql);
  client.close();
  return rows[0]?.[0];
}

describe('the embedded store', () => {
  testStore(() => {
    const folder = folderWith();
    return (options) => openStore(join(folder, 'a #1 100% é'), options);
  });

  test('keeps a bounded number of retry keys, and can be read while it runs', async () => {
    const folder = folderWith();
    const store = await openStore(folder);
    onTestFinished(() => store.close());
    const { fence } = await store.open('a');
    for (let key = 0; key < KEPT_KEYS + 20; key++) await store.commit('a', { fence, key: `${key}`, rows: row() });
    expect(await query(folder, 'SELECT count(*) FROM commits')).toBe(KEPT_KEYS);
    const copy = folderWith();
    await query(folder, `VACUUM INTO '${join(copy, 'rooms.db')}'`);
    const restored = await openStore(copy);
    expect((await restored.open('a')).rows).toEqual(row());
    await restored.close();
  });

  test('is for one server at a time', async () => {
    const folder = folderWith();
    const store = await openStore(folder);
    await expect(openStore(folder)).rejects.toMatchObject({ code: 'store-in-use', file: join(folder, 'rooms.db') });
    await store.close();
    await (await openStore(folder)).close();
  });

  test('refuses a newer version, and leaves it as it is', async () => {
    const folder = folderWith();
    await query(folder, 'PRAGMA user_version = 99');
    const before = readFileSync(join(folder, 'rooms.db'));
    await expect(openStore(folder)).rejects.toThrow(/rooms\.db: it was written as version 99.*Update Cyclorama/);
    expect(readFileSync(join(folder, 'rooms.db')).equals(before)).toBe(true);
  });

  test.each([
    ['is no database', (file: Buffer) => file.fill('text', 0, 100)],
    ['has a ruined page', (file: Buffer) => file.fill(255, 8192, 12_288)],
    ['is cut off', (file: Buffer) => file.subarray(0, 20_000)],
  ])('refuses a file that %s', async (_, spoil) => {
    const folder = folderWith();
    const store = await openStore(folder);
    await store.commit('a', { fence: (await store.open('a')).fence, key: '1', rows: row(1e5) });
    await store.close();
    const file = join(folder, 'rooms.db');
    writeFileSync(file, spoil(readFileSync(file)));
    await expect(openStore(folder)).rejects.toMatchObject({ code: 'store-damaged', file });
  });

  test('names a folder that it cannot use', async () => {
    const folder = folderWith({ file: '', 'taken/rooms.db/file': '' });
    for (const name of ['file', 'file/below', 'taken'])
      await expect(openStore(join(folder, name))).rejects.toMatchObject({
        code: 'store-unwritable',
        message: expect.stringContaining(join(folder, name)),
      });
  });

  test.skipIf(process.platform === 'win32')('makes its folder for its owner alone', async () => {
    const folder = join(folderWith(), 'new');
    await (await openStore(folder)).close();
    expect(statSync(folder).mode & 0o077).toBe(0);
  });
});

describeWith('strace', 'the embedded store, as the system sees it', () => {
  test('syncs its log before each commit resolves', async () => {
    const folder = folderWith({
      'commits.mjs': `import { writeSync } from 'node:fs';
        import { openStore } from '${pathToFileURL(join(PROJECT, 'dist/server/embedded-store.js'))}';
        const store = await openStore('data');
        const { fence } = await store.open('a');
        for (const key of '012345') {
          await store.commit('a', { fence, key, rows: new Map([[key, Uint8Array.of(1)]]) });
          writeSync(1, 'resolved');
        }
        await store.close();`,
    });
    const trace = ['-f', '-y', '-o', 'trace', '-e', 'trace=fsync,fdatasync,pwrite64,write'];
    expect(await execute('strace', [...trace, process.execPath, 'commits.mjs'], folder)).toMatchObject({ status: 0 });
    const commits = readFileSync(join(folder, 'trace'), 'utf8').split('"resolved"').slice(1, -1);
    const lastCalls = commits.map((calls) => [...calls.matchAll(/(\w+)\(\d+<[^>]*rooms\.db-wal>/g)].at(-1)?.[1]);
    expect(lastCalls).toEqual(Array(5).fill(expect.stringMatching(/^f(data)?sync$/)));
  });
});
