import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { Sockets } from '../../src/server/sockets.ts';

test('borrowed bytes arrive as they were, at every length, even when a reader stalls and another does not', async () => {
  const links = [];
  const room = {
    accept(link) {
      links.push(link);
      return { receive() {}, closed() {} };
    },
  };
  const sockets = new Sockets(() => {});
  const server = createServer().on('upgrade', (...args) => sockets.upgrade(...args, room, () => null));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => sockets.close().then(() => void server.close()));
  const readers = [];
  while (readers.length < 2) {
    const [socket, received] = [new WebSocket(`ws://127.0.0.1:${server.address().port}`), []];
    socket.on('message', (bytes) => received.push(`${bytes.length} of ${[...new Set(bytes)]}`));
    await once(socket, 'open');
    readers.push({ socket, received, sent: [] });
  }
  const lent = new Uint8Array(70_000);
  let count = 0;
  const send = (length: number): void => {
    for (const [index, link] of links.entries()) {
      link.sendBorrowed(lent.fill(++count).subarray(0, length));
      readers[index].sent.push(`${length} of ${lent[0]}`);
    }
  };
  for (const length of [1, 125, 126, 127, 65_535, 65_536]) send(length);
  readers[0].socket.pause();
  while (links[0].buffered < 200_000) {
    send(60_000);
    await new Promise(setImmediate);
  }
  readers[0].socket.resume();
  for (const { received, sent } of readers) await expect.poll(() => received, { timeout: 30_000 }).toEqual(sent);
});
