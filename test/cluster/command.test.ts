import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { kioskArguments } from '../../src/cli/cluster/kiosk.ts';
import { Cue } from '../../src/display/cluster/protocol.ts';
import { bodyOf, message, Op } from '../../src/net/wire.ts';
import { cyclorama, folderWith } from '../support/command.ts';
import { PROJECT } from '../support/needs.ts';
import { displayFile, freePort, start, startLeader, until } from './pages.ts';

const CAVE = join(PROJECT, 'examples/cave.display.json');

/** Resolves to why the leader ends a connection that says these things. */
async function farewellAfter(url, ...messages) {
  const socket = new WebSocket(`${url.replace('http', 'ws')}socket`);
  onTestFinished(() => socket.terminate());
  await once(socket, 'open');
  for (const one of messages) socket.send(one);
  return new Promise((resolve) => socket.on('message', (bytes) => bytes[0] === Op.Bye && resolve(bodyOf(bytes))));
}

test.each([
  ['view showroom --join http://127.0.0.1:1/', /--join is for a display\. Give --display/],
  ['view --display cave4', /nothing to show/],
  ['view showroom --display active.json', /active stereo.*side-by-side/],
  ['view showroom --display behind.json', /behind\.json: the head at 0, 1\.6, -5 is behind the wall "front"/],
  ['wall ftp://127.0.0.1', /not a leader's address/],
])('%s fails with one line', async (args, problem) => {
  const { status, stdout, stderr } = await cyclorama(
    folderWith({
      'active.json': displayFile([8, 8], { stereo: 'active' }),
      'behind.json': displayFile([8, 8], { head: [0, 1.6, -5] }),
    }),
    args,
  );
  expect({ status, stdout, lines: stderr.trim().split('\n').length }).toEqual({ status: 1, stdout: '', lines: 1 });
  expect(stderr).toMatch(problem);
});

test('a leader on loopback says which flag lets the other machines in, and refuses what is not a wall', async () => {
  const leader = await startLeader(folderWith(), ['--test-pattern', '--display', CAVE]);
  const { url } = leader;
  expect(leader.stdout).toContain(`${url}?window=desk (control)`);
  await until(() => expect(leader.stderr).toMatch(/render\d, render\d cannot reach this leader.*--host/));

  const statusWith = async (headers) => (await once(get(url, { headers }), 'response'))[0].resume().statusCode;
  expect([
    await statusWith({}),
    await statusWith({ host: 'other.example' }),
    await statusWith({ origin: 'http://other.example' }),
  ]).toEqual([200, 403, 403]);
  const hello = (window) => message(Op.Hello, { window });
  expect(await farewellAfter(url, hello('attic'))).toMatchObject({
    code: 'no-window',
    message: expect.stringContaining('desk'),
    final: true,
  });
  expect(await farewellAfter(url, Uint8Array.of(Op.Hello, 0xff))).toMatchObject({ code: 'bad-message' });
  expect(await farewellAfter(url, hello('left'), message(Cue.Drawn, { busy: 'very' }))).toMatchObject({
    code: 'bad-message',
  });
  expect(Object.values(await leader.states())).toEqual(Array(5).fill('absent'));
});

test('on a network it answers only below its secret, which it keeps from start to start', async () => {
  const folder = folderWith();
  const env = { XDG_CACHE_HOME: folder, LOCALAPPDATA: folder };
  const args = ['--test-pattern', '--display', CAVE, '--bind', '127.0.0.1'];
  const first = await startLeader(folder, args, env);
  const { origin, pathname } = new URL(first.url);
  expect(first.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[\w-]{24}\/$/);
  expect(first.stdout).toContain(`cyclorama wall ${first.url}`);
  const statuses = await Promise.all(
    [first.url, `${origin}/`, `${origin}/page.js`, `${origin}/wrong/layout`].map(
      async (url) => (await fetch(url)).status,
    ),
  );
  expect(statuses).toEqual([200, 403, 403, 403]);
  const [refusal] = await once(new WebSocket(`${origin.replace('http', 'ws')}/socket`), 'error');
  expect(refusal.message).toContain('403');
  await first.stop();
  expect(new URL((await startLeader(folder, args, env)).url).pathname).toBe(pathname);
});

test("a kiosk's place is counted from its monitor, and one that is not there is named", () => {
  const window = { name: 'a & b', size: [800, 600], position: [10, 20], monitor: 1, fullscreen: true };
  const monitors = [
    [0, 0],
    [-1920, 100],
  ];
  expect(kioskArguments('http://127.0.0.1:1/s/', window, monitors)).toEqual(
    expect.arrayContaining(['--window-position=-1910,120', '--kiosk', '--app=http://127.0.0.1:1/s/?window=a+%26+b']),
  );
  expect(() => kioskArguments('http://127.0.0.1:1/', { ...window, monitor: 2 }, monitors)).toThrow(
    '"a & b" is for monitor 2, but this machine has 2',
  );
});

test.skipIf(process.platform === 'win32')(
  '`wall` waits for the leader, opens its own windows, reopens one that dies, and clears up',
  async () => {
    const windows = [
      { name: 'left', machine: 'Second' },
      { name: 'right', machine: 'third' },
    ];
    // It stands in for a browser, and notes its process, its page and its profile.
    const browser = '#!/bin/sh\nfor last; do :; done\necho "$$ $last $1" >> opened\nexec sleep 600\n';
    const folder = folderWith({ 'cave.json': displayFile([8, 8], { windows }) });
    writeFileSync(join(folder, 'browser'), browser, { mode: 0o755 });
    const [port, env] = [await freePort(), { CYCLORAMA_BROWSER: join(folder, 'browser') }];
    const opened = () =>
      (existsSync(join(folder, 'opened')) ? readFileSync(join(folder, 'opened'), 'utf8').trim().split('\n') : []).map(
        (line) => line.split(' '),
      );

    const wall = start(folder, ['wall', `127.0.0.1:${port}`, '--machine', 'second'], env);
    await until(() => expect(wall.stderr).toContain('Waiting for the leader'));
    const lead = (file) => startLeader(folder, ['--test-pattern', '--display', file, '--port', port]);
    const { url, stop } = await lead('cave.json');
    await until(() => expect(opened()[0][1]).toBe(`--app=${url}?window=left&fit=`));
    process.kill(Number(opened()[0][0]));
    await until(() => expect(opened().map(([, page]) => page)).toEqual(Array(2).fill(`--app=${url}?window=left&fit=`)));

    // It sits out a display that has nothing for it.
    await stop();
    const other = await lead('cave3');
    await until(() => expect(wall.stderr).toContain('Waiting for the leader (the display has no window'));
    await other.stop();
    await lead('cave.json');
    await until(() => expect(opened()[2][2]).toMatch(/^--user-data-dir=/));

    process.kill(wall.pid, 'SIGHUP');
    await wall.closed;
    const [pid, , profile] = opened().at(-1);
    expect(() => process.kill(Number(pid), 0)).toThrow('ESRCH');
    expect(existsSync(profile.replace('--user-data-dir=', ''))).toBe(false);

    const { status, stderr } = await cyclorama(folder, ['wall', url, '--machine', 'fourth'], env);
    expect(status).toBe(1);
    expect(stderr).toMatch(/no window for the machine "fourth"\. Give --machine one of .*Second/);
  },
);
