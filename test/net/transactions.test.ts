import {
  box,
  Components,
  Cut,
  defineComponent,
  defineEvent,
  Environment,
  field,
  Light,
  Look,
  Mesh,
  material,
} from 'cyclorama';
import { Grabbable } from 'cyclorama/input';
import {
  Commands,
  defineCommand,
  Held,
  Net,
  NetEvents,
  Ownable,
  ownerOf,
  Presence,
  RoomSettings,
  refuse,
  visibleTo,
} from 'cyclorama/net';
import { describe, expect, test } from 'vitest';
import { expectAgreement, stage, stateOf } from './kit.ts';

const Till = defineComponent('Till', { coins: field.number(), code: visibleTo(['host'], field.number()) });
const plugins = () => [{ name: 'tills', setup: (context) => context.add(Components, Till) }];
const Pay = defineCommand('pay', field.record({ coins: field.number({ min: 0 }) }), { result: field.string() });
const Rang = defineEvent('rang', field.number());

function shop(engine) {
  const { world } = engine;
  const net = engine.get(Net);
  const till = world.spawn({ name: 'till' }, Till());
  world.spawn({ name: 'ball', position: [0, 1, 0] }, Grabbable());
  world.spawn({ name: 'coin' }, Ownable());
  world.spawn({}, RoomSettings({ quotaMegabytes: 0.2 }));
  net.handle(Pay, ({ coins }, sender) => {
    till.set(Till, { coins: till.get(Till).coins + coins });
    net.send(Rang, coins, coins === 7 ? { to: sender } : {});
    if (coins === 13) refuse('that is unlucky');
    if (coins === 666) throw new Error('a secret of the script');
    return `thanks, ${sender.name}`;
  });
}

async function twoInShop(options = {}) {
  const kit = await stage(shop, { plugins, ...options });
  const [a, b] = [await kit.join({ name: 'A' }), await kit.join({ name: 'B' })];
  await kit.run(0.1);
  const outcome = (promise) =>
    kit.until(
      promise.then(
        (value) => value ?? 'done',
        ({ problem }) => problem,
      ),
    );
  const make = ({ net, world }, name, ...components) =>
    kit.until(net.transaction(() => world.spawn({ name }, ...components)));
  return { ...kit, kit, a, b, outcome, make };
}

describe('commands', () => {
  test('run on the server, which knows the sender, and send events to one or to all', async () => {
    const { a, b, outcome, run, server } = await twoInShop();
    const heard = [];
    for (const [who, { net }] of Object.entries({ a, b, server })) net.on(Rang, ({ value }) => heard.push(who + value));
    expect(await outcome(b.net.command(Pay, { coins: 5 }))).toBe('thanks, B');
    expect(b.world.find('till').get(Till).coins).toBe(5);
    await outcome(a.net.command(Pay, { coins: 7 }));
    await run(0.2);
    expect(heard.sort()).toEqual(['a5', 'a7', 'b5', 'server5', 'server7']);
  });

  test("that are refused, or whose handler throws, change nothing, and keep the script's error on the server", async () => {
    const { a, outcome, run, server, reportsOf } = await twoInShop();
    const heard = [];
    for (const { net } of [a, server]) net.on(Rang, ({ value }) => heard.push(value));
    expect(await outcome(a.net.command(Pay, { coins: 13 }))).toBe('that is unlucky');
    expect(await outcome(a.net.command(Pay, { coins: 666 }))).toBe("the server's script failed");
    expect(await outcome(a.net.command(defineCommand('rob', field.json()), null))).toMatch(/nothing handles/);
    expect(await outcome(a.net.command(defineCommand('pay', field.json()), { coins: -5 }))).toMatch(/pay.coins: -5/);
    await run(0.2);
    expect([server.world.find('till').get(Till).coins, heard]).toEqual([0, []]);
    expect(reportsOf(server.engine)).toEqual([expect.stringContaining('a secret of the script')]);
  });

  test('work the same in a world that nobody else is in', async () => {
    const { createEngine } = await import('cyclorama');
    const { net } = await import('cyclorama/net');
    const engine = await createEngine({ plugins: [net()] });
    shop(engine);
    const solo = engine.get(Net);
    expect(await solo.command(Pay, { coins: 2 })).toBe('thanks, Local');
    await expect(solo.command(Pay, { coins: 13 })).rejects.toThrow('unlucky');
    expect([engine.world.find('till').get(Till).coins, solo.side, solo.people.length]).toEqual([2, 'solo', 1]);
    engine.dispose();
  });

  test('are carried out once, though the answer is lost and the server crashes', async () => {
    const { kit, a, outcome, run } = await twoInShop();
    a.way.delay = 200;
    const paying = a.net.command(Pay, { coins: 5 });
    await run(0.3);
    expect(kit.server.world.find('till').get(Till).coins).toBe(5);
    await kit.stop({ crash: true });
    await kit.open();
    expect(await outcome(paying)).toBe('thanks, A');
    expect(kit.server.world.find('till').get(Till).coins).toBe(5);
  });
});

describe('the store', () => {
  test('has a transaction before anyone hears of it, and the world waits meanwhile', async () => {
    const { a, b, store, run, server, until } = await twoInShop();
    store.delay = 1000;
    let done = false;
    const paying = a.net.command(Pay, { coins: 5 }).then(() => (done = true));
    await run(0.2);
    const { time } = server.engine.clock;
    a.camera.setPosition(3, 1, 0);
    await run(0.6);
    expect([done, b.world.find('till').get(Till).coins, server.engine.clock.time]).toEqual([false, 0, time]);
    await until(paying);
    await run(0.5);
    expect(b.world.find('till').get(Till).coins).toBe(5);
  });

  test('when it is full, refuses the transaction, which nobody hears of, and the room goes on', async () => {
    const { kit, a, b, store, outcome, run, server } = await twoInShop();
    const heard = [];
    for (const { net } of [b, server]) net.on(Rang, ({ value }) => heard.push(value));
    const before = stateOf(server.world);
    store.failure = 'store-full';
    const asked = [
      a.net.command(Pay, { coins: 5 }),
      a.net.transaction(() => a.world.spawn({ name: 'chair' })),
      server.net.transaction(() => server.world.find('ball').destroy()),
    ];
    expect(await kit.until(Promise.all(asked.map((one) => one.catch(({ code }) => code))))).toEqual(
      Array(3).fill('store-full'),
    );
    await run(1);
    expect([stateOf(server.world), heard]).toEqual([before, []]);
    expectAgreement(kit);
    expect(await outcome(a.net.chat('still here'))).toBe('done');
    store.failure = null;
    expect(await outcome(a.net.command(Pay, { coins: 1 }))).toBe('thanks, A');
  });

  test('has what was simulated within five seconds, and the clock goes on from there', async () => {
    const { kit, run } = await twoInShop();
    const { engine, world } = kit.server;
    engine.on('fixed', ({ time }) => world.find('ball').setPosition(time, 0, 0));
    await run(12);
    const { time } = engine.clock;
    await kit.stop({ crash: true });
    await kit.open();
    const [x] = kit.server.world.find('ball').position;
    expect(time - x).toBeLessThan(5.1);
    expect(kit.server.engine.clock.time - x).toBeLessThan(0.1);
  });

  test('closes a room that another server has opened since', async () => {
    const { kit, a, store, run, events } = await twoInShop();
    await store.open('main');
    const paying = a.net.command(Pay, { coins: 5 }).catch(({ code }) => code);
    await run(0.3);
    expect(events.at(-1)).toMatchObject({ type: 'closed', error: { code: 'store-fenced' } });
    expect(await kit.until(paying)).toBe('store-fenced');
  });

  test('keeps what an edited scene has no place for, and gives it back when the scene does', async () => {
    const { kit, a, make, until, reportsOf } = await twoInShop();
    await until(a.net.command(Pay, { coins: 5 }));
    await make(a, 'chair', Mesh({ geometry: box(), material: material({ color: 'teal' }) }));
    const before = stateOf(kit.server.world);
    await kit.stop();
    await kit.open((engine) => {
      engine.world.spawn({ name: 'new wall' });
      shop(engine);
    });
    const { world, engine } = kit.server;
    expect(reportsOf(engine)).toEqual([expect.stringMatching(/"till" is kept but has no effect/)]);
    expect([world.find('new wall').has(Till), world.find('chair').get(Mesh).geometry.triangleCount]).toEqual([
      false,
      12,
    ]);
    await until(kit.server.net.transaction(() => (world.find('new wall').visible = false)));
    await kit.stop();
    await kit.open();
    reportsOf(kit.server.engine);
    expect(stateOf(kit.server.world)).toEqual(before);
  });

  test('drops the rows of what is destroyed, with its assets', async () => {
    const { kit, a, make, store, until } = await twoInShop();
    const keys = () => [...store.rooms.get('main').rows.keys()].filter((key) => /^(node|asset)/.test(key));
    await make(a, 'chair', Mesh({ geometry: box(), material: material() }));
    expect(keys()).toHaveLength(3);
    await until(a.net.transaction(() => a.world.find('chair').destroy()));
    expect(keys()).toEqual([]);
    expectAgreement({ ...kit, clients: [a] });
  });
});

describe("a participant's transaction", () => {
  test('shows at once, keeps its handles, and makes them the owner', async () => {
    const { kit, a, b, until, run } = await twoInShop();
    let chair = null;
    const making = a.net.transaction(() => {
      chair = a.world.spawn({ name: 'chair' }, Mesh({ geometry: box(), material: material({ color: 'teal' }) }));
      a.world.spawn({ name: 'cushion', parent: chair });
    });
    const moving = a.net.transaction(() => chair.setPosition(1, 2, 3));
    expect(a.world.find('cushion').worldPosition).toEqual([1, 2, 3]);
    await until(Promise.all([making, moving]));
    await run(0.1);
    expect([a.world.find('chair') === chair, ownerOf(b.world.find('cushion'))]).toEqual([true, a.net.me.id]);
    expectAgreement(kit);
  });

  const TRIES = {
    "edit another's node": [({ world }) => world.find('chair').setPosition(1, 0, 0), /"chair" is not yours/],
    "destroy another's node": [({ world }) => world.find('chair').destroy(), /not yours/],
    "build on another's node": [({ world }) => world.spawn({ parent: world.find('chair') }), /not yours/],
    "edit the scene's own": [({ world }) => world.find('till').set(Till, { coins: 9 }), /not yours/],
    'give themselves a role': [({ net }) => net.me.node.set(Presence, { role: 'host' }), /people are not/],
    "make a thing another's": [({ world }) => world.spawn({}, Ownable({ owner: 'x' })), /only a host/],
    'hold a thing by writing so': [({ world, net }) => world.spawn({}, Held({ by: net.me.id })), /only the room/],
    'cut the world open': [({ world }) => world.spawn({}, Cut()), /only a host may write Cut/],
    'hide all else': [({ world }) => world.spawn({}, Look({ isolate: true })), /only a host may isolate/],
    'change the sky': [({ world }) => world.spawn({}, Environment()), /only a host may write Environment/],
    'write a hidden field': [({ world }) => world.spawn({}, Till({ code: 1 })), /Till.code is hidden/],
    'edit a shared asset': [({ world }) => world.find('chair').get(Mesh).material.set({ color: 'red' }), /only a host/],
    'put a thing nowhere': [({ world }) => world.spawn({ position: [Number.NaN, 0, 0] }), /out of range/],
    'hoard bytes': [({ world }) => world.spawn({ properties: { text: 'x'.repeat(300_000) } }), /at most 0.2 MB/],
    'exceed the quota': [({ world }) => Array.from({ length: 1001 }, () => world.spawn()), /at most 1000/],
  };

  test.each(Object.entries(TRIES))('may not %s, and is undone whole', async (_, [attempt, reason]) => {
    const { kit, a, b, make, outcome, run, server } = await twoInShop();
    await make(a, 'chair', Mesh({ material: material() }));
    await run(0.1);
    const before = stateOf(server.world);
    const change = () => {
      b.world.spawn({ name: 'harmless' }, Light());
      attempt(b);
    };
    expect(await outcome(b.net.transaction(change))).toMatch(reason);
    await run(1);
    expect(stateOf(server.world)).toEqual(before);
    expectAgreement(kit);
  });

  test('depends on the role, the settings and the script', async () => {
    const { kit, a, outcome, server } = await twoInShop();
    const [host, spectator] = [await kit.join({ role: 'host' }), await kit.join({ role: 'spectator' })];
    const build = ({ net, world }, name) => outcome(net.transaction(() => world.spawn({ name })));
    server.net.check((_, nodes) => nodes.some(({ name }) => name === 'rude') && refuse('not that'));
    expect([await build(spectator), await build(a, 'rude'), await build(a)]).toEqual([
      expect.stringMatching(/spectator/),
      'not that',
      'done',
    ]);
    expect(await outcome(spectator.net.take(spectator.world.find('ball')))).toMatch(/a spectator may not/);
    expect(await outcome(a.net.command(Commands.gather, {}))).toMatch(/a participant may not/);
    expect(
      await outcome(
        host.net.transaction(() => [
          host.world.find('till').set(Till, { code: 4 }),
          host.world.spawn({}, RoomSettings({ quota: 0 })),
        ]),
      ),
    ).toBe('done');
    expect([await build(a), server.world.find('till').get(Till).code]).toEqual(['only hosts build here', 4]);
  });

  test('that comes late never revives what was destroyed', async () => {
    const { kit, a, make, outcome, run, server } = await twoInShop();
    await make(a, 'chair', Grabbable());
    const chair = a.world.find('chair');
    await outcome(a.net.take(chair));
    const creation = a.way.sent.find((bytes) => Buffer.from(bytes).includes('chair'));
    a.way.delay = 300;
    server.world.find('chair').destroy();
    const late = a.net.transaction(() => chair.setPosition(1, 0, 0).add(Light()));
    expect(await outcome(late)).toBe('that node is gone');
    a.way.send(creation);
    await run(2);
    expect([server.world.find('chair'), chair.alive]).toEqual([undefined, false]);
    expectAgreement(kit);
  });

  test('that is too large, or hangs from a local node, fails at once', async () => {
    const { a, outcome } = await twoInShop();
    const [parent, { size }] = [a.world.spawn(), a.world];
    expect(await outcome(a.net.transaction(() => a.world.spawn({ parent })))).toMatch(/only this machine has/);
    expect(await outcome(a.net.transaction(() => a.world.spawn({ name: 'x'.repeat(2 ** 20) })))).toMatch(
      /at most 1048576/,
    );
    expect([a.world.size, a.session.state]).toEqual([size, 'joined']);
  });
});

describe('holding', () => {
  test('of two who grab at once, one wins, and the other is put right', async () => {
    const { kit, a, b, run, until, server } = await twoInShop();
    const grabs = [a, b].map(({ net, world }) =>
      net.take(world.find('ball')).then(
        () => 'won',
        ({ problem }) => problem,
      ),
    );
    const holds = () => [a, b].map(({ net, world }) => net.holds(world.find('ball')));
    expect(holds()).toEqual([true, true]);
    a.world.find('ball').setPosition(1, 1, 0);
    b.world.find('ball').setPosition(-1, 1, 0);
    expect(await until(Promise.all(grabs))).toEqual(['won', 'A has "ball"']);
    await run(1.5);
    expect(holds()).toEqual([true, false]);
    expect(server.world.find('ball').position).toEqual([1, 1, 0]);
    expectAgreement(kit);
  });

  test("a held thing follows its holder's hand with no delay, is passed on, and stays where it is let go", async () => {
    const { kit, a, b, run, until, server } = await twoInShop();
    const [mine, theirs] = [a, b].map(({ world }) => world.find('ball'));
    await until(a.net.take(mine));
    await run(1, (frame) => {
      expect(mine.position[0]).toBe(frame / 60);
      mine.setPosition((frame + 1) / 60, 1, 0);
    });
    expect(theirs.position[0]).toBeGreaterThan(0.7);
    await until(a.net.give(mine, a.net.person(b.net.me.id)));
    await run(0.3);
    expect([a, b, server].map(({ world }) => world.isRemote(world.find('ball')))).toEqual([true, false, true]);
    await until(b.net.release(theirs.setPosition(0.1, 0.2, 0.3)));
    await run(1.5);
    expect([mine.position, mine.has(Held)]).toEqual([[0.1, 0.2, 0.3], false]);
    expectAgreement(kit);
  });

  test('is only for what is loose or their own', async () => {
    const { a, outcome } = await twoInShop();
    expect(await outcome(a.net.take(a.world.find('till')))).toMatch(/not yours to move/);
    await outcome(a.net.claim(a.world.find('coin')));
    expect(await outcome(a.net.take(a.world.find('coin')))).toBe('done');
  });
});

test('a trade changes both owners or neither', async () => {
  const { a, b, make, outcome, run, server } = await twoInShop();
  await make(a, 'apple');
  await make(b, 'pear');
  await run(0.1);
  const offered = [];
  b.net.on(NetEvents.offered, ({ value }) => offered.push(value.offer));
  const other = a.net.person(b.net.me.id);
  const offer = () => outcome(a.net.offer(other, { give: [a.world.find('apple')], get: [a.world.find('pear')] }));
  const owners = () => ['apple', 'pear'].map((name) => server.net.person(ownerOf(server.world.find(name)))?.name);
  const [first, second] = [await offer(), await offer()];
  await run(0.1);
  expect(offered).toEqual([first, second]);
  expect(await outcome(a.net.accept(first))).toBe('that offer is not open');
  expect([await outcome(b.net.accept(first)), owners()]).toEqual(['done', ['B', 'A']]);
  await outcome(b.net.give(b.world.find('apple'), b.net.person(a.net.me.id)));
  expect([await outcome(b.net.accept(second)), owners()]).toEqual([
    expect.stringMatching(/"pear" does not belong/),
    ['A', 'A'],
  ]);
});
