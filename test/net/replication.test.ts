import {
  Animator,
  box,
  Camera,
  Components,
  clip,
  defineComponent,
  field,
  geometry,
  Light,
  Mesh,
  material,
  play,
  Random,
  sphere,
  texture,
  tween,
} from 'cyclorama';
import { RoomSettings, visibleTo } from 'cyclorama/net';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Op } from '../../src/net/wire.ts';
import { describeWith, shared } from '../support/needs.ts';
import { expectAgreement, stage, stateOf } from './kit.ts';

const FOX = 'corpus/gltf/draco/Fox/glTF/Fox.gltf';
const date = {
  kind: 'date',
  default: new Date(0),
  parse: (input) => new Date(input),
  file: { as: field.string(), write: (value) => value.toISOString(), read: (saved) => saved },
};
const Gadget = defineComponent('Gadget', {
  level: field.number(),
  link: field.node(),
  parts: field.list(field.record({ of: field.node(), paint: field.asset('material'), made: date })),
  notes: field.json(),
  answer: visibleTo(['host'], field.string()),
  prize: visibleTo(['host', 'participant'], field.asset('material')),
});
const plugins = () => [{ name: 'gadgets', setup: (context) => context.add(Components, Gadget) }];
const heap = (vertices, seed = 1) => {
  const random = new Random(seed);
  return geometry({ positions: Float32Array.from({ length: vertices * 9 }, () => random.next()) });
};
const bytesOf = ({ way }) => way.received.reduce((sum, { length }) => sum + length, 0);

test('a component of your own is shared with no further code, with its nodes and assets', async () => {
  const kit = await stage(
    ({ world }) => {
      const first = world.spawn({
        name: 'first',
        position: [5e6, 1, -0],
        tags: ['a'],
        properties: { deep: [{ b: 1 }] },
      });
      const map = texture({ pixels: { width: 1, height: 1, data: Uint8Array.of(1, 2, 3, 4) } });
      const paint = material({ color: 'tomato', colorMap: { texture: map, scale: [2, 2] } });
      const later = world.spawn(
        { name: 'later', parent: first, scale: 2 },
        Mesh({ geometry: box(1, 2, 3), material: paint }),
      );
      first.add(Gadget({ link: later, parts: [{ of: later, paint, made: 1e12 }], notes: { __: null } }));
    },
    { plugins },
  );
  const { world } = await kit.join();
  expectAgreement(kit);
  const { link, parts } = world.find('first').get(Gadget);
  expect(link).toBe(world.find('later'));
  expect(parts[0].paint).toBe(link.get(Mesh).material);
  expect(parts[0].made).toEqual(new Date(1e12));
  expect(link.get(Mesh).geometry.bounds.max).toEqual([0.5, 1, 1.5]);
});

describe('after any edits', () => {
  const index = fc.nat(1000);
  const edits = fc.array(fc.tuple(fc.nat(11), index, index), { minLength: 10, maxLength: 60 });

  function edit(world, [kind, a, b]) {
    const nodes = [];
    world.traverse((node) => node.id.startsWith('r:') && nodes.push(node));
    const [node, other] = [nodes[a % nodes.length], nodes[b % nodes.length]];
    const paint = node?.get(Mesh)?.material;
    if (kind <= 1 || !node)
      world.spawn(
        { name: `n${a}`, parent: kind ? other : null },
        Mesh({ material: material({ roughness: (a % 3) / 3 }) }),
      );
    else if (kind === 2) node.destroy();
    else if (kind === 3 && !node.store.tree.contains(node.index, other.index))
      node.setParent(other, { before: other.children.find((one) => one !== node) });
    else if (kind === 4)
      node.setParent(null, { before: world.roots.find((one) => one !== node && one.id.startsWith('r:')) });
    else if (kind === 5) node.setPosition(a, b, 0).rotateY(a);
    else if (kind === 6) node.set(Gadget, b % 2 ? { level: a } : { link: other });
    else if (kind === 7) node.remove(b % 2 ? Gadget : Mesh);
    else if (kind === 8) paint?.set({ metallic: (b % 4) / 4 });
    else if (kind === 9) other.set(Mesh, { material: paint ?? null });
    else if (kind === 10) world.transaction(() => node.destroy()).revert();
    else Object.assign(node, { visible: b % 2 === 0, tags: [`t${a}`] }).setScale(1, b + 1, 1);
  }

  const build = ({ world }) => {
    for (let i = 0; i < 8; i++) edit(world, [i % 2, i, 3 * i]);
  };

  test.each(fc.sample(edits, { seed: 7, numRuns: 12 }).map((list, run) => [run, list]))(
    'those who watched, came late, or were away agree with the server, and so does its restart (%i)',
    async (_, list) => {
      const kit = await stage(build, { plugins });
      const [, absent] = [await kit.join(), await kit.join()];
      for (const [step, one] of list.entries()) {
        edit(kit.server.world, one);
        if (one[2] % 4 === 0) await kit.run(0.05);
        if (one[2] % 9 === 0)
          await kit.until(kit.server.net.transaction(() => edit(kit.server.world, [5, step, step])));
        if (step === 7) absent.way.cut();
      }
      await kit.join();
      await kit.run(1);
      expectAgreement(kit);
      const before = stateOf(kit.server.world);
      await kit.stop();
      await kit.open();
      expect(stateOf(kit.server.world)).toEqual(before);
      await kit.run(2);
      expect(kit.clients.map(({ session }) => session.state)).toEqual(Array(3).fill('joined'));
      expectAgreement(kit);
    },
  );
});

test('a field reaches only the roles that may see it, and so does its asset', async () => {
  const prize = material({ name: 'GOLDEN' });
  const kit = await stage(({ world }) => world.spawn({ name: 'quiz' }, Gadget({ level: 1, answer: 'FORTY', prize })), {
    plugins,
  });
  const seen = [];
  for (const role of ['host', 'participant', 'spectator']) await kit.join({ role });
  const look = () =>
    seen.push(
      kit.clients
        .map(({ world }) => world.find('quiz').get(Gadget))
        .map(({ level, answer, prize }) => [level, answer, prize?.values.name].join()),
    );
  look();
  kit.server.world.find('quiz').set(Gadget, { level: 2, answer: 'FIFTY' });
  await kit.run(0.2);
  look();
  expect(seen).toEqual([
    ['1,FORTY,GOLDEN', '1,,GOLDEN', '1,,'],
    ['2,FIFTY,GOLDEN', '2,,GOLDEN', '2,,'],
  ]);
  const heard = kit.clients.map(({ way }) =>
    Buffer.concat([...way.received, ...way.fetched.map((hash) => kit.room.blob(hash))]),
  );
  expect(
    heard.map((bytes) =>
      bytes
        .toString()
        .match(/FORTY|FIFTY|GOLDEN/g)
        ?.sort()
        .join(),
    ),
  ).toEqual(['FIFTY,FORTY,GOLDEN', 'GOLDEN', undefined]);
});

test('a hidden field within a list hides the list, and one within a record is refused', () => {
  const secret = visibleTo(['host'], field.string());
  expect(field.list(field.optional(secret)).roles).toEqual(['host']);
  expect(() => field.record({ secret })).toThrow('the whole record');
});

test("the room's camera is only where each starts", async () => {
  const kit = await stage(({ world }) => world.spawn({ name: 'start' }, Camera()));
  const { engine, world, session, camera } = await kit.join();
  camera.destroy();
  expect(engine.observer.camera).toBe(session.startingView);
  const own = world.spawn({}, Camera());
  expect([session.startingView.name, engine.observer.camera]).toEqual(['start', own]);
});

describeWith('shared', 'a model that is loaded while the room runs', () => {
  test('plays its clips by name for latecomers, and after a restart', async () => {
    const kit = await stage();
    const early = await kit.join();
    const { engine, world } = kit.server;
    const fox = await engine.load(shared(FOX), { units: 'cm' });
    for (const change of [() => play(fox, 'Run'), () => fox.remove(Animator)]) {
      change();
      await kit.run(0.2);
    }
    await kit.join();
    play(fox, 'Run');
    await kit.run(0.5);
    expectAgreement(kit);
    const before = stateOf(world);
    await kit.stop();
    await kit.open();
    expect(stateOf(kit.server.world)).toEqual(before);
    play(kit.server.world.byId(fox.id), 'Walk');
    await kit.run(3);
    const paw = (client) => client.world.find('b_LeftFoot02_018').worldPosition;
    const stride = [];
    await kit.run(0.5, () => stride.push(paw(early)[2] - paw(kit.server)[2], paw(early)[2]));
    const [errors, places] = [0, 1].map((odd) => stride.filter((_, at) => at % 2 === odd));
    expect(Math.max(...places) - Math.min(...places)).toBeGreaterThan(0.2);
    expect(Math.min(...errors.map(Math.abs))).toBeLessThan(0.02);
    expectAgreement(kit);
  });
});

test('someone who is still loading has the present state, and the geometry follows with its edits', async () => {
  const [big, walk] = [
    heap(5000),
    clip({ channels: [{ property: 'position', times: [0, 1], values: [0, 0, 0, 1, 0, 0] }] }),
  ];
  const kit = await stage(({ world }) =>
    world.spawn({ name: 'hill', properties: { clip: walk.duration } }, Mesh({ geometry: big })),
  );
  await kit.join();
  const joining = kit.join({ fetchDelay: 1000 });
  kit.server.world.spawn({ name: 'late' });
  const slow = await joining;
  const { geometry: blank } = slow.world.find('hill').get(Mesh);
  expect([blank.vertexCount, slow.world.find('late')?.alive, slow.session.progress]).toEqual([
    0,
    true,
    { loaded: 0, total: 1 },
  ]);
  big.set({ uvs: new Float32Array(30_000).fill(0.5) });
  await kit.until(slow.engine.ready());
  expect(blank.vertexCount).toBe(15_000);
  expectAgreement(kit);
  expect(slow.way.fetched).toEqual(kit.clients[0].way.fetched);
});

test('an asset that is added later is fetched by its hash, and forgotten with its last use', async () => {
  const kit = await stage();
  const client = await kit.join();
  const node = kit.server.world.spawn({}, Mesh({ geometry: heap(5000) }));
  await kit.run(0.5);
  expectAgreement(kit);
  expect(bytesOf(client)).toBeLessThan(3000);
  const pack = client.way.fetched.at(-1);
  expect(kit.room.blob(pack).length).toBeGreaterThan(180_000);
  node.destroy();
  await kit.run(0.2);
  expect(kit.room.blob(pack)).toBeUndefined();
});

describe('a moving thing', () => {
  const fly = ({ engine, world }, position, seconds) => {
    const [node, start] = [world.spawn({ name: 'bird', position }), engine.clock.time];
    engine.on(
      'fixed',
      ({ time }) => time - start <= seconds && node.setPosition(position[0] + 3 * (time - start), 0, 0).rotateY(0.01),
    );
  };

  test.each([
    ['near', 0, 0.2],
    ['far', 200, 0.45],
  ])('is shown smoothly when %s, a little late, and ends exactly where it is', async (_, x, lateness) => {
    const kit = await stage();
    const { world } = await kit.join({ jitter: 30 });
    fly(kit.server, [x, 0, 0], 4);
    await kit.run(2);
    const seen = [];
    await kit.run(1.5, () => seen.push(world.find('bird').position[0]));
    const speeds = seen.slice(1).map((at, frame) => (at - seen[frame]) * 60);
    expect(Math.min(...speeds)).toBeGreaterThan(1.5);
    expect(Math.max(...speeds)).toBeLessThan(4.5);
    expect((kit.server.world.find('bird').position[0] - seen.at(-1)) / 3).toBeLessThan(lateness);
    await kit.run(1.5);
    expectAgreement(kit);
  });

  test('is sent less often from far, and beyond the range only when it stops', async () => {
    const kit = await stage(({ world }) => world.spawn({}, RoomSettings({ near: 30, range: 300 })));
    for (const z of [0, 100, 500]) await kit.join({ role: 'spectator', position: [0, 0, z] });
    fly(kit.server, [0, 0, 0], 3);
    await kit.run(1);
    for (const { way } of kit.clients) way.received.length = 0;
    await kit.run(1);
    expect(kit.clients.map(({ way }) => way.received.filter(([op]) => op === Op.Poses).length)).toEqual([20, 4, 0]);
    await kit.run(2);
    expectAgreement(kit);
  });

  test('takes no bytes while a tween moves it, and is in step with the server', async () => {
    const kit = await stage(({ world }) => world.spawn({ name: 'lift' }));
    const client = await kit.join({ delay: 80 });
    void tween(kit.server.world.find('lift'), { position: [0, 4, 0] }, { duration: 4 });
    await kit.run(1);
    const before = bytesOf(client);
    await kit.run(1);
    expect(bytesOf(client) - before).toBeLessThan(100);
    expect(client.world.find('lift').position[1]).toBeCloseTo(2, 1);
    await kit.run(3.5);
    expectAgreement(kit);
  });
});

test('what a client writes outside a transaction reaches nobody, and is put right', async () => {
  const kit = await stage(
    ({ world }) => {
      const parent = world.spawn({ name: 'hall' }, Mesh({ geometry: sphere(), material: material() }));
      world.spawn({ name: 'lamp', parent }, Light());
      world.spawn({ name: 'door' }, Gadget({ link: parent }));
    },
    { plugins },
  );
  const [{ world }] = [await kit.join(), await kit.join()];
  const [hall, truth] = [world.find('hall'), stateOf(kit.server.world)];
  hall.get(Mesh).material.set({ color: 'red' });
  hall.destroy();
  world.find('door').setPosition(1, 2, 3).add(Light()).set(Gadget, { level: 3 });
  const own = world.spawn({ name: 'own' });
  await kit.run(1);
  expect(stateOf(kit.server.world)).toEqual(truth);
  expectAgreement(kit);
  expect([hall.alive, own.alive, kit.server.world.find('own')]).toEqual([true, true, undefined]);
});

test("clocks follow the server's, through its changes of pace and a hidden tab", async () => {
  const kit = await stage();
  await kit.join();
  await kit.run(3);
  const client = await kit.join({ delay: 120, jitter: 20 });
  const { clock } = kit.server.engine;
  const errors = [];
  const compare = async (seconds) => {
    await kit.run(seconds);
    // The server's clock moves a tick at a time.
    const ahead = [];
    await kit.run(0.2, () => ahead.push(client.engine.clock.time + clock.scale / 60 - clock.time));
    errors.push(Math.abs(Math.min(...ahead)));
  };
  await compare(3);
  clock.scale = 2;
  await compare(3);
  client.hidden = true;
  await kit.run(30);
  client.hidden = false;
  await compare(0.1);
  expect(Math.max(...errors)).toBeLessThan(0.04);
  clock.paused = true;
  await kit.run(1);
  expect([client.engine.clock.paused, client.session.state]).toEqual([true, 'joined']);
});
