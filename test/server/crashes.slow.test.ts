import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as wait } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { Random } from 'cyclorama';
import { expect, onTestFinished, test } from 'vitest';
import { folderWith } from '../support/command.ts';
import { PROJECT } from '../support/needs.ts';
import { ACCOUNTS, BANK, balancesIn, OPENING, Pay, plugins, Receipt } from './bank.ts';
import { startRoom, visit } from './kit.ts';

const KILLS = 50;

test('servers that are killed under load lose no acknowledged transaction, and leave none half done', async () => {
  const folder = folderWith({ 'bank.server.ts': BANK });
  const random = new Random(7);
  const acknowledged: string[] = [];
  let sent = 0;

  function audit(world): void {
    const receipts = world.query(Receipt);
    const names = new Set(receipts.map(({ name }) => name));
    expect(acknowledged.filter((name) => !names.has(name))).toEqual([]);
    expect(names.size).toBe(receipts.length);
    const balances = Array(ACCOUNTS).fill(OPENING);
    for (const { from, to, coins } of receipts.map((node) => node.get(Receipt))) {
      balances[from] -= coins;
      balances[to] += coins;
    }
    expect(balancesIn(world)).toEqual(balances);
  }

  for (let kills = 0; kills <= KILLS; kills++) {
    const server = await startRoom(folder, 'bank.server.ts');
    const clients = await Promise.all([0, 1].map(() => visit(server.url, { plugins })));
    audit(clients[0].world);
    if (kills === KILLS) break;
    const pay = async ({ net }): Promise<void> => {
      const [from, to, coins] = [ACCOUNTS, ACCOUNTS, 100].map((bound) => Math.floor(random.next() * bound));
      const name = `payment ${sent++}`;
      await net.command(Pay, { name, from, to, coins, note: '' });
      acknowledged.push(name);
    };
    const keepPaying = async (client): Promise<void> => {
      for (;;) await pay(client);
    };
    await pay(clients[0]);
    for (const client of clients) for (let lane = 0; lane < 8; lane++) keepPaying(client).catch(() => {});
    await wait(new Random(kills).range(0, 400));
    expect(await server.stop('SIGKILL')).toBe('SIGKILL');
    for (const { engine } of clients) engine.dispose();
  }
  expect(acknowledged.length).toBeGreaterThan(10 * KILLS);
  expect(sent - acknowledged.length, 'those that were under way at a kill').toBeGreaterThan(KILLS);
});

// A room spends little of its time in a commit. This writer spends nearly all of it there.
test('a store that is killed while it commits has all of the last commit or none of it', async () => {
  const folder = folderWith({
    'writer.mjs': `import { writeSync } from 'node:fs';
      import { openStore } from '${pathToFileURL(join(PROJECT, 'dist/server/embedded-store.js'))}';
      const store = await openStore('data');
      const { fence, rows } = await store.open('a');
      const counts = new Set([...rows.values()].flatMap((bytes) => [...new Set(new Uint32Array(bytes.buffer))]));
      writeSync(1, JSON.stringify({ rows: rows.size, counts: [...counts] }) + '\\n');
      for (let count = Math.max(0, ...counts) + 1; ; count++) {
        const value = new Uint8Array(new Uint32Array(500).fill(count).buffer);
        await store.commit('a', { fence, key: fence + '/' + count, rows: new Map(Array.from({ length: 600 }, (_, key) => [String(key), value])) });
        writeSync(1, count + '\\n');
      }`,
  });
  const random = new Random(11);
  let last = 0;
  for (let kills = 0; kills <= KILLS; kills++) {
    const child = spawn(process.execPath, ['writer.mjs'], { cwd: folder, stdio: ['ignore', 'pipe', 'inherit'] });
    onTestFinished(() => void child.kill('SIGKILL'));
    const closed = once(child, 'close');
    let output = '';
    child.stdout.on('data', (chunk) => (output += chunk));
    await expect.poll(() => output.split('\n').length, { timeout: 60_000, interval: 10 }).toBeGreaterThan(2);
    await wait(random.range(0, 60));
    child.kill('SIGKILL');
    await closed;
    const [found, ...resolved] = output.trim().split('\n');
    if (kills > 0)
      expect([last, last + 1].map((count) => ({ rows: 600, counts: [count] }))).toContainEqual(JSON.parse(found));
    last = Number(resolved.at(-1));
  }
});
