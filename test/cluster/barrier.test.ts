import { Camera, Environment } from 'cyclorama';
import { Input } from 'cyclorama/input';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Agreement } from '../../src/cli/cluster/agreement.ts';
import { Cue } from '../../src/display/cluster/protocol.ts';
import { Display } from '../../src/display/service.ts';
import { message } from '../../src/net/wire.ts';
import { cluster } from './kit.ts';

const TIMEOUT = 250;
const turn = () => new Promise((resolve) => setImmediate(resolve));

async function spinning(options = {}) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'performance'] });
  onTestFinished(() => vi.useRealTimers());
  const build = (engine) => {
    const top = engine.world.spawn({ name: 'top' }, Camera(), Environment({ autoExposure: 8 }));
    engine.on('update', ({ dt }) => top.rotateY(dt));
  };
  return cluster(build, { barrierTimeout: TIMEOUT, ...options });
}

test('no wall shows a frame until the slowest has drawn it', async () => {
  const { leader, open } = await spinning();
  const [left, right] = [await open('left'), await open('right')];
  right.stall();
  const frame = leader.frame(0.01);
  await left.idle();
  vi.advanceTimersByTime(TIMEOUT - 1);
  await turn();
  expect(left.drawn).toBe(leader.number);
  expect(left.shown.at(-1)).toBe(leader.number - 1);
  await right.resume();
  await frame;
  await Promise.all([left.idle(), right.idle()]);
  expect([left.shown.at(-1), right.shown.at(-1)]).toEqual([leader.number, leader.number]);
});

test('a wall that hangs holds the rest once, up to the timeout, and is waited for again when it keeps up', async () => {
  const { leader, open, run, states, expectAgreement } = await spinning();
  const [left, right] = [await open('left'), await open('right')];
  right.stall();
  const frame = leader.frame(0.01);
  await left.idle();
  vi.advanceTimersByTime(TIMEOUT);
  await frame;
  // The clock stands still, so these would never end if they waited.
  await run(20);
  expect(states()).toMatchObject({ left: 'in step', right: 'late' });
  expect(left.shown.at(-1)).toBe(leader.number);

  await right.resume();
  expect(states().right).toBe('late');
  await run(2);
  expect(states().right).toBe('in step');
  expect(right.shown.slice(-3)).toEqual([leader.number - 22, leader.number - 1, leader.number]);
  expectAgreement(left, right);
});

test('a wall that dies in a frame holds nobody, and comes back with the whole world', async () => {
  const { leader, open, run, expectAgreement } = await spinning();
  const [left, right] = [await open('left'), await open('right')];
  right.stall();
  const frame = leader.frame(0.01);
  leader.dismiss(right.post);
  await frame;
  await run(5);
  expectAgreement(left, await open('right'));
});

test('a wall that stays silent is dropped', async () => {
  const { open, news } = await spinning();
  const wall = await open('left');
  wall.stall();
  vi.advanceTimersByTime(19_000);
  expect(wall.isClosed).toBe(false);
  vi.advanceTimersByTime(2000);
  expect(wall.isClosed).toBe(true);
  expect(news).toContain('left: it does not keep up');
});

test('a control window that falls silent lets go of its keys, until it is heard again', async () => {
  const { engine, open, run } = await spinning();
  const front = await open('front');
  const calls = [
    ['connect', 0, { kind: 'keyboard' }, false],
    ['set', 0, 'KeyW', 1],
  ];
  front.send(message(Cue.Controls, { calls, pointerLocked: false, size: [100, 100], showing: {} }));
  const aheadAfter = (milliseconds) => {
    vi.advanceTimersByTime(milliseconds);
    engine.step(0.01);
    return engine.get(Input).vector('move')[1];
  };
  expect([aheadAfter(1000), aheadAfter(1500)]).toEqual([1, 0]);
  await run();
  expect(aheadAfter(0)).toBe(1);
});

test('a preview never holds the barrier', async () => {
  const { leader, open, run, expectAgreement } = await spinning();
  const [left, preview] = [await open('left'), await open(null)];
  await run(3);
  preview.stall();
  await run(10);
  expect(left.shown.at(-1)).toBe(leader.number);
  await preview.resume();
  expectAgreement(preview);
});

test('a window that is opened again replaces the first, for good', async () => {
  const { open } = await spinning();
  const first = await open('left');
  await open('left');
  expect(first.farewell).toMatchObject({ code: 'replaced', final: true });
});

test('all walls get the test pattern, and one exposure from the mean of their light', async () => {
  const { open, run } = await spinning();
  const walls = [await open('front'), await open('left'), await open('right')];
  for (const [index, luminance] of [0.01, 0.09, 0.81].entries()) walls[index].report.luminance = luminance;
  walls[0].send(message(Cue.TestPattern, true));
  await run(120, 0.1);
  const [first, ...others] = walls.map(({ engine }) => engine.observer.adaptation);
  // Their geometric mean is 0.09, which is brought to a grey card's 0.18.
  expect(first).toBeCloseTo(2, 1);
  expect(others).toEqual([first, first]);
  expect(walls.map(({ engine }) => engine.get(Display).testPattern)).toEqual([true, true, true]);
});

test("quality falls with the slowest wall's cost, and not while all keep up or nothing moves", async () => {
  const { engine } = await spinning();
  const tradeWith = (slowest, patch = { moved: [1] }, step = 0) => {
    const agreement = new Agreement(engine, true);
    for (const x of [0, step]) agreement.note({ patch, vantage: { head: { position: [x, 0, 0] } } });
    const walls = [2, slowest, 3].map((gpu) => ({ drawn: { busy: 2, cpu: 1, gpu, luminance: null }, pixels: 1 }));
    const period = Math.max(1000 / 60, slowest + 2);
    for (let frame = 0; frame < 20; frame++) agreement.hear(walls, period / 1000, frame * period);
    return agreement.trade;
  };
  expect(tradeWith(5)).toEqual({ detail: 1, shadows: 1, resolution: 1 });
  expect(tradeWith(45).detail).toBeGreaterThan(1);
  expect(tradeWith(45, {}).detail).toBe(1);
  expect(tradeWith(45, {}, 0.1).detail).toBeGreaterThan(1);
});
