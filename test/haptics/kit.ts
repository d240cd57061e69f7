// A haptic loop on this thread and on a clock of the test's own, behind the real protocol.
import { onTestFinished } from 'vitest';
import { Stylus } from '../../src/haptics/components.ts';
import { Dents } from '../../src/haptics/dents.ts';
import { Loop } from '../../src/haptics/loop/loop.ts';
import { Lanes } from '../../src/haptics/protocol.ts';
import { Run } from '../../src/haptics/run.ts';
import { createEngine, Mesh, material } from '../../src/index.ts';
import { ValuePool } from '../../src/pool/pool.ts';

export const SLICK = { friction: 0, dent: 0 };

export async function bench(stylusOptions = {}, { device = null, base = {} } = {}) {
  const engine = await createEngine();
  onTestFinished(() => engine.dispose());
  const { world } = engine;
  const hand = world.spawn({ position: [0, 0.05, 0] });
  const stylus = world.spawn(base, Stylus({ follows: hand, show: false, maxForce: 1000, ...stylusOptions }));
  let [loop, hear] = [];
  const lanes = new Lanes((envelope) => hear(envelope));
  lanes.open('start').listen((ticket) => {
    loop = new Loop(ValuePool.over(ticket), lanes.open('world'), device);
  });
  const port = {
    isLocal: true,
    send: (message) => lanes.receive(message),
    listen(listener) {
      hear = listener;
    },
    onEnd() {},
    close() {},
  };
  const [run, dents] = [new Run(engine, stylus, device ? 'force' : 'node', port), new Dents()];
  const kit = {
    ...{ engine, world, hand, stylus, run, now: 0, onStep: () => {} },
    add: (geometry, feel = SLICK, options = {}, look = {}) =>
      world.spawn(options, Mesh({ geometry, material: material({ feel, ...look }) })),
    /** Steps of the loop with no frame. */
    steps(count) {
      for (let i = 0; i < count; i++) {
        kit.now += 0.001;
        kit.onStep();
        loop.step(kit.now);
        loop.tidy(() => true);
      }
      run.listen();
      world.events.deliver();
      return run.state;
    },
    frame(steps = 16) {
      run.speak(stylus.get(Stylus), steps / 1000, dents);
      dents.settle();
      return kit.steps(steps);
    },
    frames(count, each = () => {}) {
      for (let i = 1; i < count; i++) kit.frame(each(i / count) ?? 16);
      return kit.frame(each(1) ?? 16);
    },
    /** Moves the hand there evenly, and leaves it until it is still. */
    to(goal, count = 10) {
      const from = hand.position;
      kit.frames(count, (share) => void hand.setPosition(...from.map((v, i) => v + (goal[i] - v) * share)));
      return kit.frames(12);
    },
    /** Waits out the ramp. */
    warm: () => kit.frames(40),
  };
  return kit;
}
