import { once } from 'node:events';
import { connectDevices } from 'cyclorama/devices';
import { serveDevices } from 'cyclorama/server';
import { describe, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { BRIDGE_PROTOCOL, Word } from '../../src/devices/bridge/protocol.ts';
import { bodyOf, message, Op } from '../../src/net/wire.ts';
import { MOST_WAITING } from '../../src/server/devices/page-link.ts';
import { freePort, until } from '../cluster/pages.ts';
import { CAVE_ROLES, handSource, labEngine } from './hand-source.ts';

async function served(source, options) {
  const bridge = await serveDevices(source, options);
  onTestFinished(() => bridge.close());
  return bridge;
}

function connected(url) {
  const source = connectDevices(url);
  onTestFinished(() => source.close());
  return source;
}

/** A page that takes no batch until it is told to. */
async function rawPage(url, { protocol = BRIDGE_PROTOCOL, ...options } = {}) {
  const socket = new WebSocket(`${url.replace('http', 'ws')}socket`, options);
  const heard = [];
  socket.on('message', (bytes) => bytes[0] !== Op.Beat && heard.push([bytes[0], bodyOf(bytes)]));
  await once(socket, 'open');
  onTestFinished(() => socket.terminate());
  socket.send(message(Op.Hello, { protocol, key: '' }));
  await until(() => expect(heard).not.toEqual([]));
  return { socket, heard };
}

test('a page gets the roles, how things stand and what follows, and outlasts its bridge', async () => {
  const [source, port] = [handSource(CAVE_ROLES), Number(await freePort())];
  source.pose(0, [1, 2, 3]);
  source.button(2, true);
  const bridge = await served(source, { port });
  const { lab } = await labEngine(connected(bridge.url));
  await until(() => expect([...lab.get('W').pressed]).toEqual([2]));
  expect([lab.roles, lab.get('T').pose.position]).toEqual([source.roles, [1, 2, 3]]);

  bridge.close();
  await until(() => expect(lab.links).toMatchObject([{ name: 'bridge', state: 'offline' }]));
  expect([lab.get('W').pressed.size, lab.get('T').state, lab.get('T').pose.position]).toEqual([
    0,
    'offline',
    [1, 2, 3],
  ]);
  source.pose(0, [4, 5, 6]);
  await served(source, { port });
  await until(() => expect([...lab.get('W').pressed]).toEqual([2]));
  expect(lab.get('T')).toMatchObject({ state: 'live', pose: { position: [4, 5, 6] } });
});

test('a slow page gets the newest pose and every button change, and one that is too slow is dropped', async () => {
  const source = handSource();
  source.pose(0, [0, 0, 0]);
  const { socket, heard } = await rawPage((await served(source)).url);
  await until(() => expect(heard).toHaveLength(2));
  for (let i = 1; i <= 1000; i++) {
    source.pose(0, [i, 0, 0]);
    if (i % 100 === 50) source.button(0, i % 200 === 50);
    await Promise.resolve();
  }
  socket.send(message(Word.Taken));
  await until(() => expect(heard).toHaveLength(3));
  const presses = Array.from({ length: 10 }, (_, index) => [{ pressed: index % 2 === 0 }, 1]);
  expect(heard[2]).toMatchObject([Word.Reports, [...presses, [{ position: [1000, 0, 0] }, 1000]]]);

  for (let i = 0; i <= MOST_WAITING; i++) source.button(0, i % 2 === 0);
  await until(() => expect(heard.at(-1)).toMatchObject([Op.Bye, { code: 'too-slow', final: false }]));
});

test('it refuses other sites, other versions and what it does not understand', async () => {
  const { url } = await served(handSource(), { origins: ['http://localhost:5173/'] });
  await expect(rawPage(url, { origin: 'http://localhost:5174' })).rejects.toThrow('403');
  await expect(rawPage(url, { headers: { host: 'rebound.test' } })).rejects.toThrow('403');
  expect((await rawPage(url, { protocol: 99 })).heard[0][1].message).toBe('it speaks version 1, and the page 99');
  const { socket, heard } = await rawPage(url, { origin: 'http://localhost:5173' });
  socket.send(message(Word.OpenLoop));
  await until(() =>
    expect(heard).toMatchObject([
      [Op.Welcome, {}],
      [Op.Bye, { code: 'bad-message' }],
    ]),
  );
  expect(() => connectDevices('localhost')).toThrow(/url/);
});

describe('the haptic loop', () => {
  function withLoops() {
    const loops = [];
    const openLoop = () => {
      const loop = { isLocal: true, got: [], isClosed: false };
      loop.send = (body, transfer) => loop.got.push({ body: structuredClone(body, { transfer }), transfer });
      loop.listen = (listener) => (loop.say = listener);
      loop.onEnd = (listener) => (loop.end = listener);
      loop.close = () => (loop.isClosed = true);
      loops.push(loop);
      return loop;
    };
    return { loops, source: handSource({ stylus: { device: 'Phantom0' } }, { openLoop }) };
  }

  async function openFrom(page) {
    const port = await until(() => page.openLoop());
    const heard = [];
    port.listen((body) => heard.push(body));
    port.onEnd((reason) => heard.push(reason));
    return { port, heard };
  }

  test('carries a large mesh one way and answers the other, for one page at a time', async () => {
    const { source, loops } = withLoops();
    const { url } = await served(source);
    const [page, other] = [connected(url), connected(url)];
    const { port, heard } = await openFrom(page);
    const positions = Float32Array.from({ length: 3e6 }, (_, index) => index);
    port.send({ meshes: [{ positions, indices: new Uint32Array(3e6).fill(7), small: new Float64Array([Math.PI]) }] });
    const { body, transfer } = await until(() => loops[0].got[0] ?? expect.fail());
    expect([body.meshes[0].positions.at(-1), body.meshes[0].small[0], transfer.length]).toEqual([3e6 - 1, Math.PI, 2]);
    loops[0].say({ force: [0, 1, 0] });
    await until(() => expect(heard).toEqual([{ force: [0, 1, 0] }]));
    expect(port.isLocal).toBe(false);

    const second = await openFrom(other);
    await until(() => expect(second.heard).toEqual(['another page is using the force device']));
    port.close();
    await until(() => expect(loops[0].isClosed).toBe(true));
    const third = await openFrom(other);
    await until(() => loops[1].end('the device is gone'));
    await until(() => expect(third.heard).toEqual(['the device is gone']));
  });

  test('ends with its socket, and is not for a page behind a proxy', async () => {
    const { source, loops } = withLoops();
    const bridge = await served(source);
    const far = await rawPage(bridge.url, { headers: { 'x-forwarded-for': '127.0.0.1' } });
    far.socket.send(message(Word.OpenLoop, [1]));
    await until(() => expect(far.heard[1][1][1]).toMatch(/only a page on the machine/));

    const { socket } = await rawPage(bridge.url);
    socket.send(message(Word.OpenLoop, [1]));
    await until(() => expect(loops).toHaveLength(1));
    socket.terminate();
    await until(() => expect(loops[0].isClosed).toBe(true));

    const { heard } = await openFrom(connected(bridge.url));
    await until(() => expect(loops).toHaveLength(2));
    bridge.close();
    expect(loops[1].isClosed).toBe(true);
    await until(() => expect(heard).toEqual(['the bridge to the devices does not answer']));
  });
});
