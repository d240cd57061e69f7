import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, symlinkSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { connect as dial } from 'node:net';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { keptCertificate } from '../../src/cli/server/certificate.ts';
import { LARGEST_MESSAGE, Op } from '../../src/net/wire.ts';
import { MOST_STRANGERS } from '../../src/server/sockets.ts';
import { launchBrowser } from '../support/browser.ts';
import { COMMAND, folderWith, writeFiles } from '../support/command.ts';
import { CUBE, SQUARE, script, texturedPanel } from '../support/samples.ts';
import { ask, connect, entryBy, startProgram, startRoom, visit } from './kit.ts';

const cubeRoom = (...args: string[]) => startRoom(folderWith({ 'a.obj': CUBE }), 'a.obj', ...args);

/** Passes `/deep/lab/...` on to the port in `target`, as nginx does by default: without that path, and under another Host. */
async function startProxy() {
  const proxy = { url: '', target: 0, strays: [] };
  const onward = ({ url, headers }) => {
    if (!url.startsWith('/deep/lab/')) proxy.strays.push(url);
    return { path: url.replace('/deep/lab', ''), headers: { ...headers, host: `127.0.0.1:${proxy.target}` } };
  };
  const server = createServer((from, to) => {
    const options = { host: '127.0.0.1', port: proxy.target, ...onward(from) };
    from.pipe(
      request(options, (reply) => reply.pipe(to.writeHead(reply.statusCode, reply.headers))).on('error', () =>
        to.destroy(),
      ),
    );
  });
  server.on('upgrade', (from, socket) => {
    const { path, headers } = onward(from);
    const far = dial(proxy.target, '127.0.0.1').on('error', () => socket.destroy());
    far.write([`GET ${path} HTTP/1.1`, ...Object.entries(headers).map((pair) => pair.join(': ')), '', ''].join('\r\n'));
    socket
      .on('error', () => far.destroy())
      .pipe(far)
      .pipe(socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return Object.assign(proxy, { url: `http://localhost:${server.address().port}/deep/lab/` });
}

async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

describe('who is answered', () => {
  test('a foreign Host or Origin is refused, for pages and for sockets', async () => {
    const { url, links, logs } = await cubeRoom();
    const foreign = [
      { host: 'evil.test' },
      { origin: 'http://evil.test' },
      { origin: 'null' },
      { origin: 'http://127.0.0.1:1' },
    ];
    for (const headers of foreign) {
      expect((await ask(url, 'scene.json', { headers })).status).toBe(403);
      await expect(entryBy(links.main.host, { headers })).rejects.toThrow('403');
    }
    expect(await entryBy(url, { origin: new URL(url).origin })).toBe('participant');
    expect((await ask(url, '', { method: 'POST' })).status).toBe(405);
    await expect.poll(logs).toContainEqual(expect.objectContaining({ code: 'foreign', host: 'evil.test' }));
  });

  test('what comes through a proxy that it has not been told of needs a key', async () => {
    const { url, links } = await cubeRoom();
    const headers = { 'x-forwarded-for': '192.0.2.1' };
    expect([await entryBy(url, { headers }), await entryBy(links.main.host, { headers })]).toEqual([
      'no-entry',
      'host',
    ]);
    expect((await ask(url, 'metrics', { headers })).status).toBe(403);
  });

  test('a bad client is dropped alone, and is told why', async () => {
    const { url } = await cubeRoom();
    const { net, session } = await visit(url);
    const reasonFor = async (data) => {
      const { socket, greet, farewell } = await connect(url);
      await greet();
      const closed = once(socket, 'close');
      socket.send(data);
      await closed;
      return (await farewell).code;
    };
    expect(await reasonFor(Buffer.alloc(LARGEST_MESSAGE + 1, Op.Request))).toBe('too-large');
    expect(await reasonFor(Buffer.of(Op.Request, 255))).toBe('bad-message');
    expect(await reasonFor('hello')).toBe('bad-message');
    expect(await (await connect(url)).greet({ protocol: 999 })).toMatchObject({ code: 'protocol', final: true });
    await net.chat('still here');
    expect(session.farewell).toBeFalsy();
  });

  test('connections that say nothing give way to those who come in', async () => {
    const { url } = await cubeRoom();
    const inside = await connect(url);
    await inside.greet();
    const oldest = await connect(url);
    await Promise.all(Array.from({ length: MOST_STRANGERS }, () => connect(url)));
    expect(await oldest.farewell).toMatchObject({ code: 'busy', final: false });
    expect(await entryBy(url)).toBe('participant');
    expect(inside.socket.readyState).toBe(inside.socket.OPEN);
  });
});

describe('what is served', () => {
  test('health, metrics, and blobs that are compressed and kept', async () => {
    const { url } = await cubeRoom();
    expect(await ask(url, 'health')).toMatchObject({ status: 200, text: '{"status":"ok"}' });
    const { base } = await (await connect(url)).greet();
    await entryBy(`${url}#key=wrong`);
    const { text, headers } = await ask(url, 'metrics');
    expect(headers['content-type']).toContain('version=0.0.4');
    expect(text).toContain('\ncyclorama_people{room="main"} 1\n');
    expect(text).toContain('\ncyclorama_drops_total{room="main",code="no-entry"} 1\n');
    for (const name of ['cyclorama_sent_bytes_total', 'cyclorama_tick_seconds_count', 'process_cpu_seconds_total'])
      expect(Number(new RegExp(`^${name}\\S* (.*)`, 'm').exec(text)[1])).toBeGreaterThan(0);

    const plain = await ask(url, `blob/${base}`);
    const small = await ask(url, `blob/${base}`, { headers: { 'accept-encoding': 'br, gzip' } });
    expect(small.headers).toMatchObject({
      'content-encoding': 'gzip',
      'cache-control': expect.stringContaining('immutable'),
    });
    expect(gunzipSync(small.bytes)).toEqual(plain.bytes);
    expect((await ask(url, `blob/${'0'.repeat(64)}`)).status).toBe(404);
  });

  test("a script's page code and what that names, but nothing that only the server uses", async () => {
    const scene = script(
      `await engine.load('hidden.obj'); world.spawn({ name: answer() + 'ONLY-IN-DEFAULT'.length });`,
      `import { answer } from './rules.server.ts';
      export async function local(engine) {
        await engine.load('shown.obj');
        for (const path of ['data/rooms.db', 'data/a.obj', 'link.obj', 'rules.server.ts', 'a.ts']) await engine.readFile(path);
      }`,
    );
    const folder = folderWith({
      'a.ts': scene,
      'rules.server.ts': `import { more } from './more.ts'; export const answer = () => 'ONLY-ON-SERVER' + more;`,
      'more.ts': `export const more = 'ONLY-IMPORTED';`,
      ...Object.fromEntries(['shown.obj', 'hidden.obj', 'other.obj', 'data/a.obj'].map((name) => [name, SQUARE])),
    });
    if (process.platform !== 'win32') symlinkSync('data/secret', join(folder, 'link.obj'));
    const { url } = await startRoom(folder, 'a.ts', '--data', 'data');
    const [{ code, root }] = JSON.parse((await ask(url, 'scene.json')).text).scripts;
    const textAt = async (address: URL) => (await ask(address.href)).text;
    const main = new URL(code, url);
    const chunks = [...(await textAt(main)).matchAll(/"(\.\.\/[^"]+\.js)"/g)].map(([, path]) => new URL(path, main));
    const texts = await Promise.all(
      [main, ...chunks].flatMap((address) => [address, new URL(`${address}.map`)]).map(textAt),
    );
    expect(texts[0]).toContain('shown.obj');
    expect(JSON.parse(texts[1]).mappings).toBeTruthy();
    expect(texts.join().match(/ONLY-[A-Z-]+|hidden\.obj/g)).toBeNull();

    const files = new URL(root, url).href;
    expect(await ask(files, 'shown.obj')).toMatchObject({ status: 200, text: SQUARE });
    const never =
      'hidden.obj other.obj a.ts more.ts rules.server.ts data/rooms.db data/secret data/a.obj data/ link.obj';
    for (const path of [...never.split(' '), '', 'x/%2e%2e%2fdata/a.obj'])
      expect((await ask(files, path)).status, path).toBe(404);
  });
});

describe('TLS', () => {
  const LAN = ['--host', '--bind', '127.0.0.1'];

  test('--host keeps a certificate that a client can trust, prints a QR code, and lets nobody in without a link', async () => {
    const folder = folderWith({ 'a.obj': CUBE });
    const first = await startRoom(folder, 'a.obj', '--data', 'data', ...LAN);
    expect(first.url).toMatch(/^https:/);
    expect(first.output.stdout).toMatch(/(^ +[█▀▄ ]{30,}\n){15}/m);
    const ca = new X509Certificate(readFileSync(join(folder, 'data/certificate.pem'))).toString();
    await expect(ask(first.url)).rejects.toThrow('self-signed');
    await first.stop();

    const { url, links, output } = await startRoom(folder, 'a.obj', '--data', 'data', '--bots', '1', ...LAN);
    expect([await entryBy(url, { ca }), await entryBy(links.main.spectator, { ca })]).toEqual([
      'no-entry',
      'spectator',
    ]);
    const statusFor = async (headers, path = '') =>
      (await ask(url, path, { ca, headers, servername: 'localhost' })).status;
    expect(await statusFor({ host: '192.0.2.7:4360', origin: 'https://192.0.2.7:4360' })).toBe(200);
    expect(await statusFor({ host: 'evil.test' })).toBe(403);
    expect(await statusFor({}, 'metrics')).toBe(403);
    const headers = { authorization: `Bearer ${/metrics: (\S+)/.exec(output.stdout)[1]}` };
    const metrics = async () => (await ask(url, 'metrics', { ca, headers })).text;
    await expect.poll(metrics, { timeout: 30_000 }).toContain('cyclorama_people{room="main"} 2');
  });

  test('--cert and --key are used by `serve` and `view`, which answer to the names in it', async () => {
    const folder = folderWith({ 'a.obj': CUBE });
    const [, ca, key] = /^(.*END CERTIFICATE-+\n)(.*)$/s.exec(await keptCertificate(folder, ['127.0.0.1', 'lab.test']));
    writeFiles(folder, { 'cert.pem': ca, 'key.pem': key });
    const flags = ['a.obj', '--port', '0', '--cert', 'cert.pem', '--key', 'key.pem', ...LAN];
    for (const command of [['serve'], ['view', '--no-open']]) {
      const { url } = await startProgram(folder, process.execPath, [COMMAND, ...command, ...flags], '█');
      const { text } = await ask(url, 'scene.json', { ca, headers: { host: 'lab.test' } });
      expect(JSON.parse(text).title).toBe('a.obj');
    }
  });
});

describe('behind a proxy', () => {
  test('that adds TLS and leaves its path on', async () => {
    const port = await freePort();
    const { url, links } = await cubeRoom('--port', `${port}`, '--public-url', 'https://lab.test/worlds/one');
    expect(url).toBe('https://lab.test/worlds/one/');
    const [inner, headers] = [`http://127.0.0.1:${port}/worlds/one`, { host: 'lab.test', origin: 'https://lab.test' }];
    expect(await ask(inner, '', { headers })).toMatchObject({ status: 307, headers: { location: './one/' } });
    expect(await entryBy(`${inner}/${new URL(links.main.host).hash}`, { headers })).toBe('host');
    expect(await entryBy(`${inner}/`, { headers })).toBe('no-entry');
    await expect(entryBy(`${inner}/`, { headers: { ...headers, origin: 'http://lab.test' } })).rejects.toThrow('403');
  });

  test('a browser joins under a path, and asks for nothing outside it', async () => {
    const scene = script(
      `world.spawn({ name: 'crate' }, Mesh({ geometry: box(1) }));`,
      `export async function local(engine) {
        await engine.load('models/panel.obj');
        const note = await (await fetch(new URL('./note.txt', import.meta.url))).text();
        await engine.ready();
        globalThis.outcome = JSON.stringify([note, Boolean(engine.world.find('crate')), engine.reporter.reports]);
      }`,
    );
    const folder = folderWith({ 'a.ts': scene, 'note.txt': 'hello', ...texturedPanel('models/') });
    const proxy = await startProxy();
    proxy.target = await freePort();
    const { links } = await startRoom(
      folder,
      'a.ts',
      '--room',
      'red',
      '--port',
      `${proxy.target}`,
      '--public-url',
      proxy.url,
    );
    const browser = await launchBrowser('webgl2');
    onTestFinished(() => browser.close());
    const page = await browser.newPage({ viewport: { width: 480, height: 360 } });
    page.setDefaultTimeout(90_000);
    await page.goto(links.red.participant);
    const outcome = await (await page.waitForFunction('globalThis.outcome')).jsonValue();
    expect(JSON.parse(outcome)).toEqual(['hello', true, []]);
    expect(proxy.strays).toEqual([]);
  });
});
