import { box, Components, defineComponent, field, Mesh, material, Random } from 'cyclorama';
import { Grabbable } from 'cyclorama/input';
import { defineCommand, Held, Net, NetEvents, Ownable, ownerOf, RoomSettings, refuse } from 'cyclorama/net';
import { expect, test } from 'vitest';
import { expectAgreement, stage } from './kit.ts';

const SEEDS = process.env.SEEDS?.split(',').map(Number) ?? [1, 2, 3];
const [GOODS, PURSES, COINS] = [12, 4, 100];
const Purse = defineComponent('Purse', { coins: field.number({ min: 0 }), payments: field.number() });
const Transfer = defineCommand(
  'transfer',
  field.record({ from: field.node(), to: field.node(), coins: field.number() }),
);
const plugins = () => [{ name: 'purses', setup: (context) => context.add(Components, Purse) }];

function market(engine) {
  const { world } = engine;
  world.spawn({}, RoomSettings({ grace: 3 }));
  for (let i = 0; i < GOODS; i++) world.spawn({ name: 'good', tags: ['good'] }, Ownable(), Grabbable());
  for (let i = 0; i < PURSES; i++) world.spawn({ name: 'purse' }, Purse({ coins: COINS }));
  const cart = world.spawn({ name: 'cart' });
  engine.on('fixed', ({ time }) => time % 5 < 2 && !cart.tags.length && cart.setPosition(Math.sin(time), 0, time));
  engine.get(Net).handle(Transfer, ({ from, to, coins }) => {
    if (!from?.has(Purse) || !to?.has(Purse)) refuse('that is no purse');
    to.set(Purse, { coins: to.get(Purse).coins + coins, payments: to.get(Purse).payments + 1 });
    if (from.get(Purse).coins < coins) refuse('too few coins');
    from.set(Purse, { coins: from.get(Purse).coins - coins });
  });
}

/** One thing that a client might do, going by its own, possibly stale, copy of the world. */
function deed({ net, world, camera }, random, tally) {
  const goods = world.findTagged('good');
  const others = net.people.filter(({ id }) => id !== net.me.id);
  const [good, other] = [random.pick(goods), others.length > 0 ? random.pick(others) : net.me];
  const of = ({ id }, nodes) => nodes.filter((node) => ownerOf(node) === id && random.next() < 0.6);
  const made = of(net.me, world.findTagged('made'));
  const [from, to] = [0, 1].map(() => world.query(Purse)[random.int(0, PURSES - 1)] ?? good);
  const place = () => [random.range(-9, 9), 0, random.range(-9, 9)];
  const look = () => Mesh({ geometry: box(random.int(1, 3)), material: material({ roughness: random.next() }) });
  return random.pick([
    () => net.claim(good),
    () => net.give(of(net.me, goods)[0] ?? good, other),
    () => net.offer(other, { give: of(net.me, goods), get: of(other, goods) }),
    () => net.offer(other, { give: of(net.me, goods), get: of(other, goods) }),
    () => (net.holds(good) ? net.release(good) : net.take(good)),
    () => net.command(Transfer, { from, to, coins: random.int(1, 60) }).then(() => tally.payments++),
    () => net.transaction(() => world.spawn({ tags: ['made'], parent: made[0], position: place() }, look())),
    () =>
      net.transaction(() =>
        made
          .at(-1)
          ?.add(look())
          .setPosition(...place()),
      ),
    () => net.transaction(() => (random.next() < 0.8 ? made[0] : world.query(Purse)[0])?.destroy()),
    async () => camera.setPosition(...place()),
    async () => good.setPosition(...place()),
  ])();
}

test.each(SEEDS)(
  'with delays, lost links, a full disk and crashes, all agree and nothing is lost or doubled (seed %i)',
  async (seed) => {
    const random = new Random(`deeds ${seed}`);
    const kit = await stage(market, { plugins, seed });
    const tally = { payments: 0, trades: 0, refused: 0, resumed: 0 };
    const [asked, failures] = [[], []];
    const ask = (promise) =>
      asked.push(
        promise.catch((error) =>
          /^(refused|store-|invalid-value)/.test(error.code) ? tally.refused++ : failures.push(error.message),
        ),
      );
    const enter = async () => {
      const client = await kit.join({ delay: random.range(5, 150), jitter: random.range(0, 80) });
      client.net.on(NetEvents.offered, ({ value }) => ask(client.net.accept(value.offer).then(() => tally.trades++)));
      client.session.onState((state) => state === 'joined' && tally.resumed++);
    };
    const checkBooks = () => {
      const { world } = kit.server;
      expect(world.findTagged('good')).toHaveLength(GOODS);
      expect(world.query(Purse).reduce((sum, node) => sum + node.get(Purse).coins, 0)).toBe(PURSES * COINS);
    };
    for (let i = 0; i < 4; i++) await enter();

    for (let second = 0; second < 60; second++) {
      await kit.run(1, () => {
        for (const client of kit.clients) {
          if (random.next() < 0.08) ask(deed(client, random, tally));
          for (const node of client.world.query(Held)) if (client.net.holds(node)) node.rotateY(0.05);
        }
      });
      const { way } = random.pick(kit.clients);
      const fate = random.next();
      kit.store.failure = fate < 0.05 ? 'store-full' : null;
      kit.store.delay = random.int(0, 30);
      if (fate > 0.75) way.cut();
      else if (fate > 0.4) way.dead = fate > 0.67;
      if (second === 20) await enter().catch(() => {});
      if (second % 25 === 24) {
        kit.store.failure = null;
        await kit.stop({ crash: true });
        await kit.open();
      }
      checkBooks();
    }

    kit.store.failure = null;
    for (const { way } of kit.clients) way.dead = false;
    kit.server.world.find('cart').tags = ['parked'];
    await kit.run(20);
    for (const { net, world } of kit.clients)
      for (const node of world.query(Held)) if (net.holds(node)) ask(net.release(node));
    await kit.until(Promise.all(asked), 30);
    await kit.run(3);
    expect(failures).toEqual([]);
    checkBooks();
    expectAgreement(kit);
    const { world, net } = kit.server;
    // Each payment that was acknowledged is there once, and no other.
    expect(world.query(Purse).reduce((sum, node) => sum + node.get(Purse).payments, 0)).toBe(tally.payments);
    const people = kit.clients.map((client) => client.net.me.id);
    expect(net.people.map(({ id }) => id).sort()).toEqual(people.toSorted());
    expect(world.findTagged('good').filter((node) => !people.includes(ownerOf(node)))).toEqual([]);
    expect(Math.min(tally.payments, tally.trades, tally.refused, tally.resumed)).toBeGreaterThan(8);
  },
);
