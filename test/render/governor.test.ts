import { describe, expect, test } from 'vitest';
import { Random } from '../../src/core/random.ts';
import { FULL_QUALITY, Governor } from '../../src/render/governor.ts';

/** A machine whose GPU time is half pixels, a third triangles and the rest shadows. */
function machine(initial) {
  const governor = new Governor();
  governor.enabled = true;
  const random = new Random(1);
  const load = { gpu: 5, cpu: 1, script: 0, refresh: 1000 / 60, fenceWaitsForVsync: false, ...initial };
  let now = 0;
  return {
    governor,
    load,
    /** Draws at every chance. `hitch(frame)` adds milliseconds. */
    run(seconds, hitch = () => 0) {
      const seen = { changes: 0, frames: 0, reducedFrames: 0, lowestResolution: 1, rate: 0 };
      for (const end = now + seconds * 1000; now < end; seen.frames++) {
        const { trade } = governor;
        const noise = random.range(0.95, 1.05);
        const gpu = load.gpu * (0.5 * trade.resolution ** 2 + 0.33 / trade.detail + 0.17 * trade.shadows ** 2) * noise;
        const cpu = load.cpu / Math.sqrt(trade.detail) + hitch(seen.frames);
        const busy = cpu + load.script;
        const interval = Math.ceil(Math.max(gpu, busy) / load.refresh) * load.refresh;
        now += interval;
        governor.drew(now, { busy, cpu, gpu: load.fenceWaitsForVsync ? interval : gpu });
        seen.changes += Number(governor.trade !== trade);
        seen.reducedFrames += Number(trade !== FULL_QUALITY);
        seen.lowestResolution = Math.min(seen.lowestResolution, trade.resolution);
      }
      return { ...seen, rate: seen.frames / seconds };
    },
    idle(seconds) {
      for (const end = now + seconds * 1000; now < end; now += load.refresh) governor.idled(now);
    },
  };
}

describe.each([false, true])('with fences that wait for the display: %s', (fenceWaitsForVsync) => {
  test.each([20, 30, 45, 70])('it brings %i ms of drawing to 60 frames a second, and stays there', (gpu) => {
    const { run } = machine({ gpu, fenceWaitsForVsync });
    run(4);
    expect(run(60).rate).toBeGreaterThan(57);
    const later = run(240);
    expect(later.rate).toBeGreaterThan(59);
    expect(later.changes).toBeLessThanOrEqual(2);
  });

  test('it gives up no more than it must', () => {
    const { run, governor } = machine({ gpu: 18, fenceWaitsForVsync });
    run(25);
    expect(governor.trade).toEqual({ detail: 2, shadows: 1, resolution: 1 });
  });

  test('it gives everything back when the load goes', () => {
    const { run, load, governor } = machine({ gpu: 60, fenceWaitsForVsync });
    run(8);
    expect(governor.trade.resolution).toBeLessThan(0.8);
    load.gpu = 6;
    run(fenceWaitsForVsync ? 20 : 10);
    expect(governor.trade).toBe(FULL_QUALITY);
  });

  test('a display slower than the target costs no quality for long', () => {
    const { run } = machine({ refresh: 1000 / 30, fenceWaitsForVsync });
    run(fenceWaitsForVsync ? 4 : 0);
    expect(run(60).reducedFrames).toBe(0);
  });
});

test('it does nothing until it is enabled, and lets go when disabled', () => {
  const { run, governor } = machine({ gpu: 60 });
  run(5);
  governor.enabled = false;
  expect([new Governor().enabled, run(5).reducedFrames]).toEqual([false, 0]);
});

test('it holds other rates, and refuses nonsense', () => {
  const { run, governor } = machine({ gpu: 30 });
  governor.frameRate = 30;
  expect(run(10).reducedFrames).toBe(0);
  expect(() => Object.assign(governor, { frameRate: 0 })).toThrow(/governor.frameRate: 0 is not valid/);
});

test('a load beyond all help stays at the lowest quality', () => {
  const { run, governor } = machine({ gpu: 800 });
  run(15);
  expect([run(120).changes, governor.trade.resolution]).toEqual([0, 0.5]);
});

test('shader builds and pauses are no reason to trade', () => {
  const { run, idle } = machine({ gpu: 12 });
  expect(run(30, (frame) => (frame % 20 < 2 ? 700 : 0)).reducedFrames).toBe(0);
  for (let i = 0; i < 100; i++) {
    expect(run(0.04).reducedFrames).toBe(0);
    idle(0.1);
  }
});

test('a slow script costs no quality, and a slow renderer costs no pixels', () => {
  expect(machine({ script: 45, refresh: 1, fenceWaitsForVsync: true }).run(30).reducedFrames).toBe(0);
  expect(machine({ script: 20 }).run(30).reducedFrames).toBe(0);
  const { run } = machine({ cpu: 25 });
  expect(run(30).lowestResolution).toBe(1);
  expect(run(30).rate).toBeGreaterThan(57);
});

test('a still picture and a lone change have full quality, and motion resumes where it left off', () => {
  const { run, idle, governor } = machine({ gpu: 60 });
  run(6);
  const { trade } = governor;
  idle(0.1);
  expect(governor.trade).toBe(trade);
  idle(0.3);
  expect(run(0.001)).toMatchObject({ frames: 1, reducedFrames: 0 });
  idle(0.1);
  expect([governor.trade, governor.moving]).toEqual([FULL_QUALITY, trade]);
  governor.wake();
  expect(governor.trade).toBe(trade);
});
