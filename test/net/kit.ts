// A room and its clients in one process, on fake timers, joined by links that can be slow, stalled or cut.
import { Camera, CycloramaError, createEngine, Random } from 'cyclorama';
import { join, Net, net } from 'cyclorama/net';
import { ROOM_PREFIX, Room } from 'cyclorama/server';
import { expect, onTestFinished, vi } from 'vitest';
import { UNSHARED } from '../../src/net/patch.ts';
import { writeFields } from '../../src/net/values.ts';

/** Set `failure` to a code to have commits fail, and `delay` to have them take so many milliseconds. */
export class MemoryStore {
  rooms = new Map();
  failure = null;
  delay = 0;

  async open(name) {
    const room = this.rooms.get(name) ?? { fence: 0, rows: new Map() };
    this.rooms.set(name, room);
    return { fence: ++room.fence, rows: new Map(room.rows) };
  }

  async commit(name, { fence, rows }) {
    const room = this.rooms.get(name);
    if (this.delay) await new Promise((resolve) => setTimeout(resolve, this.delay));
    const code = fence === room.fence ? this.failure : 'store-fenced';
    if (code) throw new CycloramaError(code, 'the store refuses', { remedy: 'Mend it.' });
    for (const [key, bytes] of rows) bytes ? room.rows.set(key, bytes) : room.rows.delete(key);
  }

  async close() {}
}

const FRAME = 1000 / 60;
const realTimeout = setTimeout;

/**
 * `build(engine)` makes the base world, and `plugins()` gives those of every machine. A client's key is its role.
 * The test fails on any report that it has not taken with `reportsOf`.
 */
export async function stage(
  build = () => {},
  { plugins = () => [], store = new MemoryStore(), seed = 1, ...options } = {},
) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'performance', 'Date'] });
  const random = new Random(seed);
  vi.spyOn(Math, 'random').mockImplementation(() => random.next());
  const [clients, engines, events] = [[], [], []];
  const reportsOf = (engine) => {
    const messages = engine.reporter.reports.map(({ message }) => message);
    engine.reporter.clear();
    return messages;
  };
  const newEngine = async (more, own = plugins(), avatars) => {
    const engine = await createEngine({ plugins: [net({ avatars }), ...own], ...more });
    engine.reporter.listen(() => {});
    engines.push(engine);
    return engine;
  };

  /** Passes some seconds, with a frame on each client at each sixtieth. */
  async function run(seconds, each = () => {}) {
    for (let frame = 0; frame < Math.round(seconds * 60); frame++) {
      await vi.advanceTimersByTimeAsync(FRAME);
      each(frame);
      for (const { engine, hidden } of clients) if (!hidden && !engine.disposed) engine.step(1 / 60);
    }
  }

  /** Runs until a promise has settled, and gives its outcome. */
  async function until(promise, seconds = 10) {
    let settled = false;
    const outcome = Promise.resolve(promise).finally(() => (settled = true));
    outcome.catch(() => {});
    for (let frame = 0; !settled && frame < seconds * 60; frame++) {
      await run(1 / 60);
      // Lets modules load.
      if (frame % 30 === 29) await new Promise((resolve) => realTimeout(resolve, 20));
    }
    expect(settled, 'it has settled').toBe(true);
    return outcome;
  }

  /** `way.delay` is in milliseconds each way. While `way.dead`, all is lost and nobody is told. `way.cut()` closes it. */
  function transportOver(way) {
    return {
      connect(listener) {
        const [due, queues] = [
          [0, 0],
          [[], []],
        ];
        let open = true;
        const pass = (direction, deliver) => {
          if (way.dead) open = false;
          due[direction] = Math.max(due[direction], performance.now() + way.delay + random.next() * way.jitter);
          // Timers are rounded, and could overtake each other.
          if (open) queues[direction].push(deliver);
          if (open) setTimeout(() => queues[direction].shift()(), due[direction] - performance.now());
        };
        const down = {
          send(bytes) {
            const copy = Uint8Array.from(bytes);
            way.received.push(copy);
            pass(1, () => listener.receive(copy));
          },
          close: () => pass(1, () => listener.closed()),
          get buffered() {
            return way.buffered;
          },
        };
        const { room } = kit;
        const server = room?.accept(down, (key) => (['host', 'participant', 'spectator'].includes(key) ? key : null));
        way.send = (bytes) => {
          way.sent.push(bytes);
          pass(0, () => room === kit.room && server?.receive(bytes));
        };
        way.cut = () => {
          open = false;
          server?.closed();
          listener.closed();
        };
        pass(1, () => (server ? listener.opened() : listener.closed()));
        return { send: way.send, close: () => pass(0, () => server?.closed()), buffered: 0 };
      },
      async fetch(hash) {
        way.fetched.push(hash);
        await new Promise((resolve) => setTimeout(resolve, way.fetchDelay + 2 * way.delay));
        return kit.room?.blob(hash) ?? Promise.reject(new Error('no such blob'));
      },
    };
  }

  const kit = {
    store,
    clients,
    /** What the room has told of. */
    events,
    run,
    until,
    reportsOf,
    /** `room`, and `server`: its `engine`, `world` and `net`. */
    async open(make = build) {
      const engine = await newEngine({ idPrefix: ROOM_PREFIX });
      await make(engine);
      kit.room = await until(
        Room.open({ name: 'main', engine, store, onEvent: (event) => events.push(event), ...options }),
      );
      kit.server = { engine, world: engine.world, net: engine.get(Net) };
    },
    /** With `crash`, nothing more is stored. */
    async stop({ crash = false } = {}) {
      const { room } = kit;
      kit.room = undefined;
      if (crash) for (const { way } of clients) way.cut();
      if (crash) store.rooms.get('main').fence++;
      await until(room.close(crash ? new Error('crash') : undefined));
    },
    /** A client, with a camera of its own at `position`. */
    async join({
      role = 'participant',
      name,
      identity,
      position = [0, 1.6, 0],
      plugins: own,
      avatars,
      ...conditions
    } = {}) {
      const engine = await newEngine({}, own, avatars);
      const way = {
        delay: 20,
        jitter: 0,
        fetchDelay: 0,
        buffered: 0,
        sent: [],
        received: [],
        fetched: [],
        ...conditions,
      };
      const camera = engine.world.spawn({ position }, Camera());
      const session = await until(join(engine, transportOver(way), { key: role, name, identity }));
      const client = { engine, world: engine.world, net: engine.get(Net), session, camera, way, hidden: false };
      clients.push(client);
      return client;
    },
  };
  onTestFinished(async () => {
    const left = engines.flatMap(reportsOf);
    for (const { engine } of clients) engine.dispose();
    if (kit.room) await kit.stop();
    vi.useRealTimers();
    vi.restoreAllMocks();
    expect(left).toEqual([]);
  });
  await kit.open();
  return kit;
}

/** A world's shared nodes as plain data, in the order of the tree. People are left out. */
export function stateOf(world) {
  const naming = {
    node: (node) => (node.alive ? node.id : null),
    asset: ({ kind, schema, values }) => ({
      kind,
      ...writeFields(schema.fields, values, schema.fields.keys(), naming),
    }),
  };
  const nodes = [];
  world.traverse((node) => {
    if (/^(w|person):/.test(node.id)) return;
    const components = [...world.store.components.keys()]
      .filter((type) => node.has(type) && !UNSHARED.has(type))
      .map((type) => [
        type.schema.name,
        writeFields(type.schema.fields, node.get(type), type.schema.fields.keys(), naming),
      ]);
    const local = [...world.store.restLocalOf(node)].map((value) => value + 0);
    nodes.push({ id: node.id, parent: node.parent?.id, local, ...node.facts, ...Object.fromEntries(components) });
  });
  return nodes;
}

/** Checks that each client has what the server has. */
export function expectAgreement({ server, clients }) {
  const truth = stateOf(server.world);
  for (const { world, session } of clients) if (session.state !== 'ended') expect(stateOf(world)).toEqual(truth);
}
