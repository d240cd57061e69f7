// Where a shared world could say that something is done, and not have done it.
import {
  box,
  Components,
  createEngine,
  defineComponent,
  defineEvent,
  field,
  geometry,
  Mesh,
  material,
  Tweens,
  tween,
} from 'cyclorama';
import { Grabbable } from 'cyclorama/input';
import {
  Commands,
  defineCommand,
  holderOf,
  Net,
  NetEvents,
  net as netPlugin,
  Ownable,
  RoomSettings,
  visibleTo,
} from 'cyclorama/net';
import { Joint } from 'cyclorama/physics';
import { describe, expect, onTestFinished, test } from 'vitest';
import { expectAgreement, stage } from './kit.ts';

const Till = defineComponent('Till', { coins: field.number(), code: visibleTo(['host'], field.number()) });
const plugins = () => [{ name: 'tills', setup: (context) => context.add(Components, Till) }];
const Pay = defineCommand('pay', field.number());
const Rang = defineEvent('rang', field.number());

function shop(engine) {
  const { world } = engine;
  const till = world.spawn({ name: 'till' }, Till({ code: 4711 }), Mesh({ geometry: box(), material: material() }));
  world.spawn({ name: 'ball' }, Grabbable(), Ownable());
  world.spawn({}, RoomSettings({ quota: 2 }));
  engine.get(Net).handle(Pay, (coins) => void till.set(Till, { coins: till.get(Till).coins + coins }));
}

async function inShop(build = shop) {
  const kit = await stage(build, { plugins });
  const [host, guest] = [await kit.join({ role: 'host' }), await kit.join()];
  const till = ({ world } = kit.server) => world.find('till');
  const change = (client, write) => kit.until(client.net.transaction(write));
  const restart = async (make) => {
    await kit.stop({ crash: true });
    await kit.open(make);
  };
  return { kit, host, guest, till, change, restart };
}

test('a burst of commands waits in the client, and all are carried out', async () => {
  const { kit, guest, till } = await inShop();
  await kit.until(Promise.all(Array.from({ length: 3500 }, () => guest.net.command(Pay, 1))), 20);
  expect([guest.session.state, till().get(Till).coins]).toEqual(['joined', 3500]);
});

describe('a transaction', () => {
  test('sends a value that was previewed just before', async () => {
    const { kit, host, till, change } = await inShop();
    const write = () => {
      till(host).set(Till, { coins: 5 }).visible = false;
      till(host).get(Mesh).material.set({ roughness: 0.125 });
    };
    write();
    await kit.run(0.1);
    await change(host, write);
    expect([till().get(Till).coins, till().visible, till().get(Mesh).material.values.roughness]).toEqual([
      5,
      false,
      0.125,
    ]);
  });

  test('puts an asset back while the edit before is still under way', async () => {
    const { kit, host, till } = await inShop();
    const paint = till(host).get(Mesh).material;
    const { roughness } = paint.values;
    await kit.until(
      Promise.all([0.125, roughness].map((one) => host.net.transaction(() => paint.set({ roughness: one })))),
    );
    expect(till().get(Mesh).material.values.roughness).toBe(roughness);
  });

  test('is refused if it edits an asset that the room has copied', async () => {
    const { host, till, change } = await inShop();
    const paint = material();
    await change(host, () => till(host).set(Mesh, { material: paint }));
    await expect(change(host, () => paint.set({ roughness: 0.125 }))).rejects.toMatchObject({ code: 'copied-asset' });
  });

  test('that changes nothing still stores what was written before it', async () => {
    const { kit, till, change, restart } = await inShop();
    till().set(Till, { coins: 5 });
    await kit.run(0.2);
    await change(kit.server, () => till().set(Till, { coins: 5 }));
    await restart();
    expect(till().get(Till).coins).toBe(5);
  });

  test('cannot be begun in a handler, and a handler cannot wait', async () => {
    const { kit } = await inShop();
    const { net, world } = kit.server;
    expect(() => world.transaction(() => void net.transaction(() => {}))).toThrow('cannot be part of another');
    expect(() => net.handle(Pay, async () => {})).toThrow('cannot wait');
  });
});

test('an event for someone who has left reaches nobody', async () => {
  const { kit, guest, till } = await inShop();
  const [heard, { net }] = [[], kit.server];
  guest.net.on(Rang, ({ value }) => heard.push(value));
  net.send(Rang, 1, { to: net.person('gone') });
  net.send(Rang, 2, { to: [net.person('gone'), net.person(guest.net.me.id)] });
  till().set(Till, { coins: 3 });
  await kit.run(0.3);
  expect([heard, till(guest).get(Till).coins]).toEqual([[2], 3]);
});

test('someone who is made a spectator lets go', async () => {
  const { kit, host, guest } = await inShop();
  await kit.until(guest.net.take(guest.world.find('ball')));
  await kit.until(host.net.command(Commands.setRole, { person: guest.net.me.id, role: 'spectator' }));
  await kit.run(3);
  expect(holderOf(kit.server.world.find('ball'))).toBe('');
});

test('a node of the world that hangs on a person outlasts them, and the server', async () => {
  const { kit, host, guest, till, change, restart } = await inShop();
  const hang = ({ net }) =>
    change(kit.server, () => {
      const { head } = kit.server.net.person(net.me.id).presence;
      till().set(Till, { coins: 42 }).setParent(head);
      kit.server.world.spawn({ name: 'hat', parent: head });
    });
  const state = () => [
    till().get(Till).coins,
    till().parent,
    Math.round(till().worldPosition[1] * 10),
    kit.server.world.find('hat')?.name,
  ];
  await kit.run(0.3);
  await hang(guest);
  guest.session.leave();
  await kit.run(0.3);
  expect(state()).toEqual([42, null, 16, undefined]);
  till().setPosition(0, 0, 0);
  await hang(host);
  await restart();
  expect(state()).toEqual([42, null, 16, undefined]);
});

test('what someone gives away still counts toward their quota', async () => {
  const { kit, guest, change } = await inShop();
  for (const name of ['one', 'two']) {
    await change(guest, () => guest.world.spawn({ name }));
    await kit.until(guest.net.give(guest.world.find(name), null));
  }
  await expect(change(guest, () => guest.world.spawn())).rejects.toThrow('at most 2 nodes');
});

test('an offer is still open after the store has refused to settle it', async () => {
  const { kit, host, guest } = await inShop();
  await kit.until(host.net.claim(host.world.find('ball')));
  const offer = await kit.until(host.net.offer(host.net.person(guest.net.me.id), { give: [host.world.find('ball')] }));
  kit.store.failure = 'store-full';
  await expect(kit.until(guest.net.accept(offer))).rejects.toMatchObject({ code: 'store-full' });
  kit.store.failure = null;
  await kit.until(guest.net.accept(offer));
  expect(host.world.find('ball').get(Ownable).owner).toBe(guest.net.me.id);
});

test('a script hears of the one participant of a world that is not shared', async () => {
  const engine = await createEngine({ plugins: [netPlugin()] });
  onTestFinished(() => engine.dispose());
  const heard = [];
  engine.get(Net).on(NetEvents.joined, ({ value }) => heard.push(value.id));
  for (let frame = 0; frame < 3; frame++) engine.step(1 / 60);
  expect(heard).toEqual([engine.get(Net).me.id]);
});

test('what a script kept before its room opened is given to those who join', async () => {
  const { guest } = await inShop((engine) => engine.get(Net).send(Rang, 7, { keep: 1 }));
  guest.net.on(Rang, () => {});
  expect(guest.net.recent(Rang)).toEqual([7]);
});

describe('a tween', () => {
  test('of a participant reaches no asset and no hidden field', async () => {
    const { guest, till, change } = await inShop();
    const spawning = (goals) =>
      change(guest, () => void tween(guest.world.spawn({}, Till(), Mesh(till(guest).get(Mesh))), goals));
    await expect(spawning({ 'material.roughness': 0 })).rejects.toThrow('only a host may animate an asset');
    await expect(spawning({ 'Till.code': 1 })).rejects.toThrow('Till.code is hidden from you');
    await spawning({ 'Till.coins': 1, position: [1, 0, 0] });
  });

  test('of a hidden field is not sent, and one that does not move its node leaves the motion to be streamed', async () => {
    const { kit, guest, till } = await inShop();
    void tween(till(), { 'Till.code': 5000, 'Till.coins': 9 }, { duration: 5 });
    await kit.run(2, (frame) => till().setPosition(frame / 60, 0, 0));
    expect(
      till(guest)
        .get(Tweens)
        .items.map(({ property }) => property),
    ).toEqual(['Till.coins']);
    expect([till(guest).get(Till).code, till(guest).position[0] > 1.5]).toEqual([0, true]);
  });
});

test('paused clocks agree', async () => {
  const { kit, guest } = await inShop();
  await kit.run(1);
  kit.server.engine.clock.paused = true;
  await kit.run(1);
  expect(guest.engine.clock.time).toBeCloseTo(kit.server.engine.clock.time, 6);
});

test('what was put below a node is not put below another that comes by its id', async () => {
  const scene =
    (...names) =>
    ({ world }) =>
      names.map((name) => world.spawn({ name }));
  const kit = await stage(scene('shelf'));
  const { net, world } = kit.server;
  await kit.until(net.transaction(() => world.spawn({ name: 'book', parent: world.find('shelf') })));
  await kit.stop();
  await kit.open(scene('lamp', 'shelf'));
  expect(kit.reportsOf(kit.server.engine)).toEqual([expect.stringMatching(/"book".*no longer has its parent/)]);
  await kit.stop();
  await kit.open(scene('shelf', 'lamp'));
  expect(kit.server.world.find('book').parent.name).toBe('shelf');
  expectAgreement(kit);
});

test('the server warns of a component that no plugin has added', async () => {
  const kit = await stage();
  kit.server.world.spawn({}, Till());
  await kit.run(0.2);
  expect(kit.reportsOf(kit.server.engine)).toEqual([expect.stringContaining('"Till" will not reach clients')]);
});

test('a participant may join their nodes to their own only', async () => {
  const kit = await stage(({ world }) => world.spawn({ name: 'safe' }), {
    plugins: () => [{ name: 'joints', setup: (context) => context.add(Components, Joint) }],
  });
  const { net, world } = await kit.join();
  const joining = (other) => kit.until(net.transaction(() => world.spawn({}, Joint({ other: other() }))));
  await expect(joining(() => world.find('safe'))).rejects.toThrow('"safe" is not yours');
  await joining(() => world.spawn());
  expectAgreement(kit);
});

test('a large asset that was edited comes anew after a restart', async () => {
  const kit = await stage();
  const guest = await kit.join();
  const { net, world } = kit.server;
  const points = (scale) => Float32Array.from({ length: 27_000 }, (_, at) => scale * Math.sin(at));
  const hill = geometry({ positions: points(1) });
  await kit.until(net.transaction(() => world.spawn({ name: 'hill' }, Mesh({ geometry: hill }))));
  await kit.run(0.5);
  await kit.until(net.transaction(() => hill.set({ positions: points(2) })));
  await kit.stop();
  await kit.open();
  await kit.run(4);
  expect(guest.session.state).toBe('joined');
  expect(guest.world.find('hill').get(Mesh).geometry.values.positions[1]).toBeCloseTo(2 * Math.sin(1), 5);
});
