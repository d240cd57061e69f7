import fc from 'fast-check';
import { expect, it, onTestFinished, vi } from 'vitest';
import { box, createEngine, defineComponent, field, Light, Mesh, material } from '../../src/index.ts';
import { replicate } from '../../src/pool/index.ts';
import { exchangeOver, replicaOver } from '../../src/pool/replica/share.ts';
import { inThread } from './threads.ts';

const Aim = defineComponent('Aim', { at: field.node(), count: field.number() });

/** Two ends that copy messages as a port does. */
function channels() {
  const listeners = [];
  return [0, 1].map((side) => ({
    send: (message) => listeners[1 - side]?.(structuredClone(message)),
    listen: (listener) => listeners.splice(side, 1, listener),
    close() {},
  }));
}

function describeWorld(world) {
  const nodes = [];
  world.traverse((node) => {
    const { material, geometry } = node.get(Mesh) ?? {};
    const { at, count } = node.get(Aim) ?? {};
    const parts = [
      node.parent?.id,
      node.name,
      node.position,
      material?.values.roughness,
      geometry?.values.positions[0],
    ];
    nodes.push([node.id, ...parts, at?.alive ? at.id : null, count]);
  });
  return nodes.sort(([a], [b]) => (a < b ? -1 : 1));
}

const EDITS = [
  (world, _a, b, n) => world.spawn({ parent: n % 2 ? b : null }, Mesh({ geometry: box(n + 1), material: material() })),
  (_, a, _b, n) => a?.setPosition(n, 0, 0),
  (_, a, b, n) => a?.set(Aim, n % 2 ? { at: b } : { count: n }),
  (_, a, _b, n) => a?.get(Mesh)?.material?.set({ roughness: n / 100 }),
  (_, a, b) => a?.set(Mesh, { material: b.get(Mesh)?.material ?? null }),
  (_, a, b, n) => a && !a.store.tree.contains(a.index, b.index) && a.setParent(n % 4 ? b : null),
  (_, a, _b, n) => (n % 3 ? a?.remove(Aim) : a?.destroy()),
  (_, a, _b, n) => a?.get(Mesh)?.geometry?.set({ positions: box(n + 2).values.positions }),
];

const EXCHANGE = EDITS.length;

it.each([
  ['whatever both sides do', fc.nat(EXCHANGE + 1), fc.nat(99)],
  [
    'when both spawn, move and destroy',
    fc.constantFrom(0, 0, 0, 5, 5, 5, 5, 6, EXCHANGE, EXCHANGE, EXCHANGE),
    fc.constantFrom(0, 3, 6, 9),
  ],
])('comes to agree with the engine, %s between exchanges', async (_, kinds, numbers) => {
  const move = fc.tuple(kinds, fc.boolean(), fc.nat(99), fc.nat(99), numbers);
  await fc.assert(
    fc.asyncProperty(fc.array(move, { minLength: 30, maxLength: 120 }), async (moves) => {
      const engine = await createEngine();
      engine.world.spawn({}, Aim());
      const [near, far] = channels();
      exchangeOver(engine, near, 'worker');
      const replica = replicaOver(far, 'worker', { components: [Aim] });
      for (const [kind, isWorker, a, b, n] of moves) {
        const { world } = isWorker ? replica : engine;
        const nodes = world.store.subtree(0);
        if (kind < EXCHANGE) EDITS[kind](world, nodes[a % nodes.length], nodes[b % nodes.length] ?? null, n);
        else if (isWorker) replica.sync();
        else engine.step();
      }
      for (let i = 0; i < 4; i++) [engine.step(), replica.sync()];
      expect(describeWorld(replica.world)).toEqual(describeWorld(engine.world));
      expect(engine.reporter.reports).toEqual([]);
      engine.dispose();
    }),
    { seed: Number(process.env.SEED ?? 2), numRuns: Number(process.env.RUNS ?? 150) },
  );
});

it('lets a real worker read the world and count in it, with no step of its own lost', async () => {
  const engine = await createEngine();
  onTestFinished(() => engine.dispose());
  const lamp = engine.world.spawn({ name: 'lamp', position: [0, 3, 0] }, Light({ intensity: 0 }), Aim());
  const { ticket, close } = replicate(engine);
  const work = inThread(
    async ({ openReplica }, ticket) => {
      const replica = openReplica(ticket);
      let steps = 0;
      while (await replica.next()) {
        const lamp = replica.world.find('lamp');
        if (steps++ < 20) lamp.setPosition(lamp.position[0] + 1, 3, 0);
        else if (!replica.world.find('done')) replica.world.spawn({ name: 'done', parent: lamp });
      }
      return replica.world.find('lamp').position;
    },
    ticket,
    ticket.transfer,
  );
  await vi.waitFor(
    () => {
      engine.step();
      expect(engine.world.find('done')?.parent).toBe(lamp);
    },
    { timeout: 60_000, interval: 1 },
  );
  // A component that the worker does not know is untouched.
  expect([lamp.position, lamp.has(Aim)]).toEqual([[20, 3, 0], true]);
  close();
  expect(await work).toEqual([20, 3, 0]);
});
