// A leader and headless walls in one process. Frames are run by hand, and each message arrives in a later microtask.
import { createEngine } from 'cyclorama';
import { input } from 'cyclorama/input';
import { expect, onTestFinished } from 'vitest';
import { Helm } from '../../src/cli/cluster/helm.ts';
import { Leader } from '../../src/cli/cluster/leader.ts';
import { Mirror } from '../../src/display/cluster/mirror.ts';
import { sharedModels } from '../../src/display/cluster/playback.ts';
import { Cue } from '../../src/display/cluster/protocol.ts';
import { relayed } from '../../src/display/cluster/relayed.ts';
import { knownComponents, stateHash } from '../../src/display/cluster/state-hash.ts';
import { displayLayout } from '../../src/display/layout/check.ts';
import { display } from '../../src/display/plugin.ts';
import { bodyOf, message, Op } from '../../src/net/wire.ts';

export const threeWalls = (follow = 'camera', resolution = [48, 48]) =>
  displayLayout({ preset: { type: 'cave', sides: 3, resolution }, follow, control: 'front' });

/** The page of one window, less its canvas. While it is `stalled`, its messages wait. */
class Wall {
  shown = [];
  farewell;
  isClosed = false;
  report = { busy: 1, cpu: 1, gpu: 1, luminance: null, visible: true };
  #queue = Promise.resolve();
  #resume;

  constructor(leader, window, plugins) {
    const send = (bytes) => leader.hear(this.post, bytes);
    const link = { send, fetch: async (hash) => leader.blob(hash) };
    const take = async (bytes) => {
      const [[cue], body] = [bytes, bytes.length > 1 && bodyOf(bytes)];
      if (cue === Op.Bye) this.farewell = body;
      else if (cue === Op.Welcome) {
        this.welcome = body;
        this.engine = await createEngine({ idPrefix: body.prefix });
        this.engine.reporter.listen(() => {});
        this.world = this.engine.world;
        this.mirror = new Mirror(this.engine, body, link);
        await this.engine.use(display(), ...plugins().map((plugin) => this.mirror.restraint.restrain(plugin)));
        await this.mirror.enter(body);
        await this.engine.ready();
        send(message(Cue.Ready, { components: knownComponents(this.engine) }));
      } else if (cue === Cue.Answer) this.mirror.uplink.answer(body);
      else if (cue === Cue.Show) this.shown.push(this.drawn);
      else if (cue === Cue.Draw || cue === Cue.Follow) {
        if (cue === Cue.Draw) this.drawn = body.number;
        this.mirror.receive(body);
        if (this.mirror.isFetching) await this.engine.ready();
        this.mirror.step(body, false);
        const hash = body.check ? this.hash : undefined;
        if (cue === Cue.Draw) send(message(Cue.Drawn, { ...this.report, number: body.number, hash }));
      }
    };
    const far = {
      buffered: 0,
      send: (bytes) => {
        this.#queue = this.#queue.then(() => take(bytes));
      },
      close: () => {
        this.isClosed = true;
      },
    };
    this.send = send;
    this.post = leader.admit(far, window);
  }

  get hash() {
    return stateHash(this.engine);
  }

  stall() {
    this.#queue = this.#queue.then(() => new Promise((resolve) => (this.#resume = resolve)));
    this.stalled = true;
  }

  resume() {
    this.stalled = false;
    this.#resume();
    return this.idle();
  }

  async idle() {
    for (let last = null; !this.stalled && last !== this.#queue; await last) last = this.#queue;
  }
}

/** `plugins` makes a scene's plugins afresh, for each machine. */
export async function cluster(build, { plugins = () => [], layout = threeWalls(), ...options } = {}) {
  const engine = await createEngine();
  relayed.add(engine.world);
  engine.reporter.listen(() => {});
  await engine.use(display(), sharedModels, ...plugins());
  if (!engine.plugins.includes('input')) await engine.use(input());
  await build(engine);
  return lead({ engine, helm: await Helm.take(engine, layout, true) }, layout, plugins, options);
}

export async function lead({ engine, helm }, layout, plugins = () => [], options = {}) {
  const news = [];
  const settings = { barrierTimeout: 600_000, governor: false, checkSync: false, revision: '', ...options };
  const leader = await Leader.open({ engine, helm }, layout, { ...settings, onNews: (line) => news.push(line) });
  const walls = [];
  onTestFinished(() => {
    leader.close();
    for (const wall of walls) wall.engine?.dispose();
  });
  const run = async (frames = 1, seconds = 0.0123) => {
    for (let frame = 0; frame < frames; frame++) {
      await leader.frame(seconds);
      await Promise.all(walls.map((wall) => wall.idle()));
    }
  };
  return {
    ...{ engine, world: engine.world, leader, news, run },
    states: () => Object.fromEntries(leader.roll.windows.map(({ name, state }) => [name, state])),
    /** Resolves once it has drawn a frame. */
    async open(window) {
      const wall = new Wall(leader, window, plugins);
      walls.push(wall);
      await run(2);
      return wall;
    },
    expectAgreement(...some) {
      for (const wall of some) {
        expect(wall.engine.reporter.reports).toEqual([]);
        expect(wall.hash).toBe(stateHash(engine, knownComponents(wall.engine)));
      }
    },
  };
}
