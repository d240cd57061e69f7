// The haptic thread.
import { parentPort } from '../files/worker/parent.ts';
import type { PoolTicket } from '../pool/pool.ts';
import { ValuePool } from '../pool/pool.ts';
import { Loop } from './loop/loop.ts';
import { keepPace } from './loop/pace.ts';
import { VrpnStylus } from './loop/vrpn-stylus.ts';
import { Halt } from './port.ts';
import { Lanes, type Setup } from './protocol.ts';
import { Timing } from './timing.ts';

/** In milliseconds: what is left of a step's time when building trees stops. */
const MARGIN = 0.4;
const STEPS_A_REPORT = 100;

const port = parentPort<unknown, unknown>();
const lanes = new Lanes(port.send);
const seconds = (): number => performance.now() / 1000;

function run({ device, halt }: Setup, ticket: PoolTicket['pool']): void {
  const pool = ValuePool.over(ticket, () => lanes.open('pool'));
  const stylus = device && new VrpnStylus(device, seconds);
  const loop = new Loop(pool, lanes.open('world'), stylus);
  const [timing, timings, trouble] = [new Timing(), pool.writer('timing', 'numbers'), pool.writer('trouble', 'json')];
  const flag = halt && new Int32Array(halt);
  const stop = (): false => {
    void stylus?.close();
    if (flag) Atomics.store(flag, 0, Halt.Done);
    if (flag) Atomics.notify(flag, 0);
    return false;
  };
  keepPace((next) => {
    if (flag && Atomics.load(flag, 0) !== Halt.Running) return stop();
    const start = performance.now();
    let computed = start;
    try {
      const model = loop.step(start / 1000);
      computed = performance.now();
      if (model) stylus?.render(model);
    } catch (error) {
      stop();
      throw error;
    }
    if (timing.add(start, computed, performance.now()) % STEPS_A_REPORT === 0) {
      timings.set(timing.counts);
      trouble.set(stylus?.trouble ?? null);
    }
    loop.tidy(() => performance.now() < Math.max(next - MARGIN, start + 0.1));
    return true;
  });
}

let setup: Setup | undefined;
port.listen((message) => {
  if (setup) return lanes.receive(message);
  const given = message as Setup;
  const starts = lanes.open<PoolTicket['pool']>('start');
  setup = given;
  starts.listen((ticket) => {
    starts.close();
    run(given, ticket);
  });
});
