import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { field, Mesh } from 'cyclorama';
import { Commands, defineCommand } from 'cyclorama/net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { COMMAND, cyclorama, folderWith, writeFiles } from '../support/command.ts';
import { CUBE, gltfSquare, script, texturedPanel } from '../support/samples.ts';
import { BANK, balancesIn, Pay, plugins, Receipt } from './bank.ts';
import { ask, entryBy, startProgram, startRoom, visit } from './kit.ts';

const SOON = { timeout: 30_000 };
const NET = `import { field } from 'cyclorama'; import { defineCommand, Net } from 'cyclorama/net';`;

describe('rooms', () => {
  test.skipIf(process.platform === 'win32')(
    'last through SIGTERM and SIGINT, and people come back by themselves',
    async () => {
      const drifting = script(`const raft = world.spawn({ name: 'raft' });
      engine.on('update', ({ dt }) => raft.setPosition(raft.position[0] + dt, 0, 0));`);
      const folder = folderWith({ 'scenes/a.ts': drifting });
      const first = await startRoom(folder, 'scenes/a.ts');
      const { world, net, session } = await visit(first.links.main.host, { name: 'Ada' });
      const { id } = net.me;
      await net.transaction(() => world.spawn({ name: 'built' }));
      await expect.poll(() => world.find('raft').position[0], SOON).toBeGreaterThan(0.3);
      const [drifted] = world.find('raft').position;
      expect(await first.stop('SIGTERM')).toBe(0);
      expect(first.logs().map(({ msg }) => msg)).toEqual(['listening', 'joined', 'stopping']);
      expect(first.logs()[1]).toMatchObject({ level: 'info', room: 'main', person: id, name: 'Ada', role: 'host' });
      expect(existsSync(join(folder, 'cyclorama-data/scenes-a.ts/rooms.db'))).toBe(true);

      // With its system gone, the raft stays where the last checkpoint has it.
      writeFiles(folder, { 'scenes/a.ts': script(`world.spawn({ name: 'raft' });`) });
      const second = await startRoom(folder, 'scenes/a.ts', '--port', new URL(first.url).port);
      expect(second.links).toEqual(first.links);
      const late = await visit(second.url);
      expect(late.world.find('built')).toBeTruthy();
      expect(late.world.find('raft').position[0]).toBeGreaterThanOrEqual(drifted - 1e-3);
      await expect.poll(() => late.net.person(id)?.name, SOON).toBe('Ada');
      expect(session.state).not.toBe('ended');
      expect(await second.stop('SIGINT')).toBe(0);
    },
  );

  test("never meet: not in their worlds, their people, their keys or their scripts' variables", async () => {
    const counting = script(
      `engine.get(Net).handle(defineCommand('count', field.record({}), { result: field.number() }), () => ++count);`,
      `${NET} let count = 0;`,
    );
    const { url, links } = await startRoom(folderWith({ 'a.ts': counting }), 'a.ts', '--room', 'red,blue');
    const [red, blue] = [await visit(links.red.host), await visit(links.blue.participant)];
    const Count = defineCommand('count', field.record({}), { result: field.number() });
    await red.net.transaction(() => red.world.spawn({ name: 'flag' }));
    const counts = [];
    for (const { net } of [red, red, blue]) counts.push(await net.command(Count, {}));
    expect(counts).toEqual([1, 2, 1]);
    expect(blue.world.find('flag')).toBeFalsy();
    expect([red.net.people.length, blue.net.people.length]).toEqual([1, 1]);
    expect(await entryBy(links.red.host.replace('/red/', '/blue/'))).toBe('no-entry');

    expect(JSON.parse((await ask(url, 'rooms/blue/scene.json')).text).room).toEqual({ name: 'blue', authored: true });
    expect(await ask(url, 'rooms/red')).toMatchObject({ status: 307, headers: { location: 'red/' } });
    for (const path of ['', 'rooms/green/', 'rooms/main/', 'rooms/']) expect((await ask(url, path)).status).toBe(404);
    await expect(entryBy(`${url}rooms/green/`)).rejects.toThrow('404');
  });

  test.skipIf(process.platform === 'win32')('refuse a transaction when the disk is full, and go on', async () => {
    const folder = folderWith({ 'bank.server.ts': BANK });
    const limited = [
      '-c',
      'ulimit -f 800; exec "$@"',
      'sh',
      process.execPath,
      COMMAND,
      'serve',
      'bank.server.ts',
      '--port',
      '0',
    ];
    const server = await startProgram(folder, 'sh', limited);
    const { world, net } = await visit(server.url, { plugins });
    const pay = (name: string, note = '') => net.command(Pay, { name, from: 0, to: 1, coins: 1, note });
    await pay('before');
    await expect(pay('large', 'x'.repeat(900_000))).rejects.toMatchObject({ code: 'store-full' });
    await pay('after');
    const state = (of) => [of.query(Receipt).map(({ name }) => name), balancesIn(of).slice(0, 2)];
    expect(state(world)).toEqual([
      ['before', 'after'],
      [998, 1002],
    ]);
    expect(server.logs()).toContainEqual(expect.objectContaining({ level: 'error', code: 'store-full' }));
    await server.stop('SIGKILL');
    expect(state((await visit((await startRoom(folder, 'bank.server.ts')).url, { plugins })).world)).toEqual(
      state(world),
    );
  });
});

describe('links', () => {
  test('give their roles, are told to hosts alone, stay out of the log, and end with --new-links', async () => {
    const folder = folderWith({ 'a.obj': CUBE });
    const server = await startRoom(folder, 'a.obj', '--data', 'kept');
    const { url, links } = server;
    const tried = [...Object.values(links.main), url, `${url}#key=wrong`];
    const roles = ['host', 'participant', 'spectator', 'participant', 'no-entry'];
    expect(await Promise.all(tried.map((link) => entryBy(link)))).toEqual(roles);
    const told = await (await visit(links.main.host)).net.command(Commands.links, {});
    expect(Object.values(told).map((fragment) => url + fragment)).toEqual(Object.values(links.main));
    await expect((await visit(url)).net.command(Commands.links, {})).rejects.toThrow('may not');
    await server.stop();
    const secret = readFileSync(join(folder, 'kept/secret'), 'utf8').trim();
    for (const key of [secret, ...Object.values(told)]) expect(server.output.stderr).not.toContain(key.slice(5));
    if (process.platform !== 'win32') expect(statSync(join(folder, 'kept/secret')).mode & 0o077).toBe(0);

    const renewed = await startRoom(folder, 'a.obj', '--data', 'kept', '--new-links', '--guests', 'spectator');
    const again = [renewed.url + told.host, renewed.links.main.host, renewed.url];
    expect(await Promise.all(again.map((link) => entryBy(link)))).toEqual(['no-entry', 'host', 'spectator']);
  });
});

describe('scenes', () => {
  test('a folder is served with its first clips playing, again with its own data in it', async () => {
    const keys = Buffer.from(Float32Array.of(0, 100, 0, 0, 0, 100, 0, 0).buffer);
    const model = JSON.parse(gltfSquare([{ name: 'car' }]));
    model.buffers.push({ byteLength: 32, uri: `data:application/octet-stream;base64,${keys.toString('base64')}` });
    model.bufferViews.push({ buffer: 1, byteLength: 32 });
    model.accessors.push(
      { bufferView: 1, componentType: 5126, count: 2, type: 'SCALAR', min: [0], max: [100] },
      { bufferView: 1, byteOffset: 8, componentType: 5126, count: 2, type: 'VEC3' },
    );
    const channels = [{ sampler: 0, target: { node: 1, path: 'translation' } }];
    model.animations = [{ samplers: [{ input: 1, output: 2 }], channels }];
    const folder = folderWith({ 'lift.gltf': JSON.stringify(model), ...texturedPanel('panel/') });
    await (await startRoom(folder, '.')).stop();
    const server = await startRoom(folder, '.');
    const { engine, world } = await visit(server.url);
    await engine.ready();
    expect(world.query(Mesh)).toHaveLength(2);
    await expect.poll(() => world.find('car').position[0], SOON).toBeGreaterThan(0.2);
    expect(JSON.parse((await ask(server.url, 'scene.json')).text)).toMatchObject({
      models: [],
      room: { authored: false },
    });
    expect(server.logs().filter(({ level }) => level !== 'info')).toEqual([]);
  });

  test('a plugin is added when the world first has a component for it', async () => {
    const later = script(
      `engine.get(Net).handle(defineCommand('drop', field.record({})), () => void world.spawn({ name: 'ball' }, Mesh({ geometry: box(1) }), Body()));`,
      `${NET} import { Body } from 'cyclorama/physics';`,
    );
    const { world, net } = await visit((await startRoom(folderWith({ 'a.ts': later }), 'a.ts')).url);
    await net.command(defineCommand('drop', field.record({})), {});
    await expect.poll(() => world.find('ball').position[1], SOON).toBeLessThan(-1);
  });

  test("a script's exceptions are logged with their lines, a few times each, and the room goes on", async () => {
    const faulty = script(
      [
        `let frames = 0; engine.on('update', () => { throw new Error('system ' + frames++); });`,
        `engine.clock.after(0.1, () => { throw new Error('timer'); });`,
        `engine.get(Net).on(NetEvents.joined, () => { throw new Error('listener'); });`,
        `engine.get(Net).handle(defineCommand('fail', field.record({})), () => secret());`,
        `setTimeout(() => { throw new Error('stray'); }); console.log('printed');`,
        `void Promise.reject(new Error('rejection'));`,
        `engine.get(Net).handle(defineCommand('frames', field.record({}), { result: field.number() }), () => frames);`,
      ].join('\n'),
      `${NET} import { NetEvents } from 'cyclorama/net'; import { secret } from './rules.server.ts';`,
    );
    const rules = `export function secret() {\n  throw new Error('handler');\n}`;
    const server = await startRoom(folderWith({ 'a.ts': faulty, 'rules.server.ts': rules }), 'a.ts');
    const { net } = await visit(server.url);
    await expect(net.command(defineCommand('fail', field.record({})), {})).rejects.toMatchObject({ code: 'failed' });
    const Frames = defineCommand('frames', field.record({}), { result: field.number() });
    await expect.poll(() => net.command(Frames, {}), SOON).toBeGreaterThan(20);
    const errors = server.logs().flatMap(({ level, msg }) => (level === 'error' ? [msg] : []));
    expect(errors.sort()).toEqual([
      ...[0, 1, 2, 3, 4].map((frame) => `a.ts: line 3: system ${frame}`),
      'a.ts: line 4: timer',
      'a.ts: line 5: listener',
      'a.ts: line 7: stray',
      'a.ts: line 8: rejection',
      'rules.server.ts: line 2: handler',
    ]);
    expect(server.logs()).toContainEqual(expect.objectContaining({ source: 'console', msg: 'printed' }));
    expect(server.output.stdout).not.toContain('printed');
  });
});

test('--bots fills a room with people who walk on its floor, and they end with the server', async () => {
  const hall = script(`world.spawn({ position: [0, 2.5, 0] }, Mesh({ geometry: box(60, 1, 60) }));
    world.spawn({ position: [0, 4.6, 10] }, Camera());`);
  const server = await startRoom(folderWith({ 'a.ts': hall }), 'a.ts', '--bots', '12', '--guests', 'none');
  const { net } = await visit(server.links.main.spectator);
  const bots = () => net.people.filter(({ name, presence }) => name.startsWith('Bot ') && presence.walking);
  await expect.poll(() => bots().length, SOON).toBe(12);
  for (const { node, presence } of bots()) {
    const [x, y, z] = node.worldPosition;
    expect(y).toBeCloseTo(3, 1);
    expect(Math.hypot(x, z - 5)).toBeLessThan(9);
    expect([presence.leftHand.visible, presence.rightHand.visible]).toEqual([true, true]);
  }
  const [{ node }] = bots();
  const [x, , z] = node.worldPosition;
  await expect.poll(() => Math.hypot(node.worldPosition[0] - x, node.worldPosition[2] - z), SOON).toBeGreaterThan(0.5);
  // The bots share the server's stderr, so this resolves only once they have gone too.
  await server.stop('SIGKILL');
});

describe('a failure to start is one line', () => {
  test.each([
    ['a.obj --room a/b', 'a room cannot be named "a/b"'],
    ['a.obj --room a,a', 'the room "a" is named twice'],
    ['a.obj --data a.obj', 'a.obj: it cannot be written'],
    ['a.obj --public-url example.test/lab', 'is not a plain http: or https: address'],
    ['a.obj --cert a.obj', 'a certificate needs its key'],
    ['a.obj --cert a.obj --key a.obj', 'a.obj: it is not a certificate'],
    ['a.obj --data short', 'secret: it has under 32 characters'],
    ['bad.ts', 'bad.ts: line 3: no luck'],
  ])('serve %s', async (args, problem) => {
    const folder = folderWith({ 'a.obj': CUBE, 'bad.ts': script(`throw new Error('no luck');`), 'short/secret': '' });
    const { status, stdout, stderr } = await cyclorama(folder, `serve ${args} --port 0`);
    expect({ status, stdout, lines: stderr.trim().split('\n') }).toEqual({
      status: 1,
      stdout: '',
      lines: [expect.stringContaining(problem)],
    });
  });

  test('and the server that has the folder or the port is unharmed', async () => {
    const folder = folderWith({ 'a.obj': CUBE });
    const { url, links } = await startRoom(folder, 'a.obj');
    const secret = () => readFileSync(join(folder, 'cyclorama-data/a.obj/secret'), 'utf8');
    const before = secret();
    expect((await cyclorama(folder, 'serve a.obj --new-links --port 0')).stderr).toContain(
      'another server is using it',
    );
    expect((await cyclorama(folder, `serve a.obj --data other --port ${new URL(url).port}`)).stderr).toContain(
      'is in use',
    );
    expect(secret()).toBe(before);
    const { net, world } = await visit(links.main.host);
    await net.transaction(() => world.spawn());
  });
});

test("`serve` from the library takes a store of one's own, and stops when a room is taken from it", async () => {
  const { serve, openStore } = await import('../../dist/server/index.js');
  const folder = folderWith({ 'a.obj': CUBE });
  const store = await openStore(join(folder, 'own'));
  onTestFinished(() => store.close());
  const options = { scene: join(folder, 'a.obj'), data: join(folder, 'data'), port: 0, store, log: 'silent' };
  await expect(serve({ ...options, prot: 1 })).rejects.toThrow('prot');
  const server = await serve(options);
  onTestFinished(() => server.close().catch(() => {}));
  const { room, links } = server.rooms.get('main');
  const { net, world } = await visit(links.participant);
  await net.transaction(() => world.spawn({ name: 'built' }));
  expect(room.engine.world.find('built')).toBeTruthy();
  await store.open('main');
  net.transaction(() => world.spawn()).catch(() => {});
  await expect(server.closed).rejects.toMatchObject({ code: 'store-fenced' });
  await expect(ask(server.url)).rejects.toThrow('ECONNREFUSED');
});
