import { describe, expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';

const near = (values: number[], digits = 2) => values.map((value) => expect.closeTo(value, digits));

describe('voices and buses', () => {
  const site = useBrowser('webgl2', { modules: { studio: 'test/audio/studio.ts' } });

  test('a bus multiplies those below it, for everyone or privately', async () => {
    const { levels, voices, warnings } = await site.page.evaluate(async () => {
      const { left, stats, warnings } = await studio.record(1.5, ({ world, source, sounds }) => {
        const bus = (fields) => world.spawn({}, studio.SoundBus(fields));
        bus({ volume: 0.5 });
        const world1 = bus({ name: 'world', volume: 0.8 });
        bus({ name: 'birds', parent: 'world', volume: 0.5 });
        bus({ name: 'ouroboros', parent: 'ouroboros' });
        source([0, 0, 0], { positional: false, bus: 'birds', sound: studio.tone(300) });
        source([0, 0, 0], { positional: false, bus: 'unheard of', sound: studio.tone(700) });
        const changes = {
          19: () => world1.override(studio.SoundBus, { muted: true }),
          38: () => world1.destroy(),
          56: () => (sounds.volume = 0.1),
          75: () => (sounds.muted = true),
        };
        return (_, frame) => changes[frame]?.();
      });
      const levels = [0.3, 0.6, 0.89, 1.2, 1.5].flatMap((end) =>
        [300, 700].map((hertz) => left.cut(end - 0.1, end).at(hertz) / 0.5),
      );
      return { levels, voices: [10, 30].map((frame) => stats[frame].voices), warnings };
    });
    expect(levels).toEqual(near([0.2, 0.5, 0, 0.5, 0.25, 0.5, 0.025, 0.05, 0, 0]));
    expect(voices).toEqual([2, 1]);
    expect(warnings).toEqual([expect.stringContaining('"ouroboros" lies under itself')]);
  });

  test('of 300 sources the loudest have the voices, after any with priority, and rays keep to their budget', async () => {
    const { heard, stats } = await site.page.evaluate(async () => {
      const hertz = (index) => 200 + 20 * index;
      const { left, stats } = await studio.record(
        0.8,
        ({ source }) => {
          for (let index = 299; index >= 0; index--) {
            const sound = studio.sound({ synth: 'tone', frequency: hertz(index), seconds: 0.05 });
            source([0, 0, -2 - index], { sound, volume: 0.3, start: -5, priority: Number(index === 250) });
          }
        },
        { voices: 6, rays: 2 },
      );
      const part = left.cut(0.3, 0.8);
      return { heard: [...Array(300).keys()].filter((index) => part.at(hertz(index)) > 1e-4), stats };
    });
    expect(heard).toEqual([0, 1, 2, 3, 4, 250]);
    expect(stats.at(-1)).toMatchObject({ audible: 300, voices: 6 });
    expect(Math.max(...stats.map(({ rays }) => rays))).toBe(2);
  });

  test('a source that loses its voice fades, and resumes where the clock says', async () => {
    const { positions, roughness } = await site.page.evaluate(async () => {
      const { left } = await studio.record(
        3,
        ({ source, sounds }) => {
          source([0, 0, 0], { sound: studio.ramp(2), positional: false, pitch: 1.25 });
          sounds.play(studio.sound({ samples: new Float32Array(44100 * 1.5) }), { priority: 1, start: 0.5 });
        },
        { voices: 1 },
      );
      const positions = [0.3, 1.5, 2.5].map((time) => left.cut(time - 0.01, time + 0.01).mean * 10);
      return { positions, roughness: left.cut(0, 3).roughness };
    });
    expect(positions).toEqual(near([0.375, 0, 2.5 * 1.25 - 2]));
    expect(roughness).toBeLessThan(0.001);
  });

  test("pauses, seeks, pitch and the clock's own pause and scale are all heard", async () => {
    const positions = await site.page.evaluate(async () => {
      const { left } = await studio.record(3.2, ({ engine, source }) => {
        const node = source([0, 0, 0], { sound: studio.ramp(7), positional: false, loop: false });
        const set = (fields) => () => node.set(studio.SoundSource, fields);
        const changes = {
          25: set({ playing: false }),
          50: set({ playing: true }),
          75: set({ offset: 3 }),
          100: () => (engine.clock.paused = true),
          125: () => (engine.clock.paused = false),
          150: () => (engine.clock.scale = 0.5),
          175: set({ pitch: 4 }),
        };
        // After the frame at 0.4 s, and so on.
        return (_, frame) => changes[frame - 1]?.();
      });
      return [0.3, 0.7, 1.1, 1.5, 1.9, 2.3, 2.7, 3.1].map((time) => left.cut(time - 0.01, time + 0.01).mean * 10);
    });
    const expected = [0.3, 0, 0.7, 3.3, 0, 3.7, 3.95, 4.6];
    // A voice answers a frame late, and glides to a new speed.
    for (const [index, value] of expected.entries())
      expect(Math.abs(positions[index] - value), `${positions}`).toBeLessThan(0.05);
  });

  test('a loop that was out of earshot or hidden comes in at the right point', async () => {
    const positions = await site.page.evaluate(async () => {
      const { left } = await studio.record(2, ({ camera, source }) => {
        const node = source([500, 0, 0], { sound: studio.ramp(5), maxDistance: 20 });
        const changes = {
          30: () => camera.setPosition(500, 0, 0),
          60: () => (node.visible = false),
          90: () => (node.visible = true),
        };
        return (_, frame) => changes[frame]?.();
      });
      return [0.3, 0.8, 1.3, 1.8].map((time) => left.cut(time - 0.01, time + 0.01).mean * 10 * Math.SQRT2);
    });
    expect(positions).toEqual(near([0, 0.8, 0, 1.8]));
  });

  test('one-shots keep their attack, can be changed and stopped, and leave the world alone', async () => {
    const heard = await site.page.evaluate(async () => {
      let [written, loop] = [false];
      const { left, stats } = await studio.record(1.6, ({ engine, world, sounds }) => {
        const node = world.spawn({ position: [0, 0, -1] });
        const cursor = world.cursor({ drawn: true });
        cursor.take();
        engine.on('render', () => (written ||= !cursor.take().empty));
        engine.clock.after(0.1, () => sounds.play(studio.sound({ samples: [0.5, 0.25], sampleRate: 48000 })));
        engine.clock.after(0.2, () => (loop = sounds.play(studio.tone(500), { at: node, loop: true })));
        engine.clock.after(0.6, () => loop.set({ pitch: 1.5 }));
        engine.clock.after(1.1, () => loop.stop());
      });
      const first = Math.round(left.onset() * studio.RATE);
      const pitches = [0.4, 0.9].map((time) => left.cut(time, time + 0.1).frequency);
      return {
        attack: [...left.data.subarray(first, first + 3)],
        pitches,
        rest: left.cut(1.3, 1.6).rms,
        last: stats.at(-1),
        written,
      };
    });
    expect(heard).toEqual({
      attack: near([0.5, 0.25, 0]),
      pitches: near([500, 750], 0),
      rest: expect.closeTo(0, 5),
      last: { audible: 0, voices: 0, rays: 0 },
      written: false,
    });
  });

  test('a one-shot follows a node that was spawned in the place of another, and a loop ends with it', async () => {
    const levels = await site.page.evaluate(async () => {
      const { level } = await studio.record(1.2, ({ world, sounds }) => {
        let node = world.spawn({});
        const changes = {
          2() {
            node.destroy();
            node = world.spawn({ position: [0, 0, -1] });
            sounds.play(studio.tone(), { at: node, loop: true });
          },
          25: () => node.setPosition(0, 0, -4),
          50: () => node.destroy(),
        };
        return (_, frame) => changes[frame]?.();
      });
      return [0.3, 0.7, 1.1].map((time) => level(time, time + 0.1));
    });
    expect(levels).toEqual(near([1, 0.25, 0]));
  });

  test('a restored world is heard from where it was saved', async () => {
    const positions = await site.page.evaluate(async () => {
      const { left } = await studio.record(1.5, ({ engine, source }) => {
        source([0, 0, 0], { sound: studio.ramp(3), positional: false, loop: false });
        let saved = null;
        return async (_, frame) => {
          if (frame === 26) saved = await studio.snapshot(engine);
          if (frame === 51) await studio.restore(engine, saved).then(() => engine.ready());
        };
      });
      return [0.7, 1.3].map((time) => left.cut(time - 0.01, time + 0.01).mean * 10);
    });
    expect(positions).toEqual(near([0.7, 0.4 + 1.3 - 0.8]));
  });

  test('after slow frames a long sound goes back to the clock, once', async () => {
    const positions = await site.page.evaluate(async () => {
      const { left } = await studio.record(3, ({ engine, source }) => {
        source([0, 0, 0], { sound: studio.ramp(7.9), positional: false, loop: false });
        // No frame runs for a second.
        const step = engine.step.bind(engine);
        return (time) => (engine.step = time > 0.3 && time < 1.3 ? () => {} : step);
      });
      return [1, 2, 2.9].map((time) => left.cut(time - 0.01, time + 0.01).mean * 10);
    });
    expect(positions).toEqual(near([1, 2, 1.9], 1));
  });

  test('a source that is made to loop after its voice has run out is heard again', async () => {
    const level = await site.page.evaluate(async () => {
      const { level } = await studio.record(2, ({ engine, source }) => {
        const node = source([0, 0, -1], { loop: false });
        const step = engine.step.bind(engine);
        return (time, frame) => {
          engine.step = time > 0.3 && time < 1.2 ? () => {} : step;
          if (frame === 85) node.set(studio.SoundSource, { loop: true });
        };
      });
      return level();
    });
    expect(level).toBeCloseTo(1, 2);
  });

  test('a far loop whose pitch keeps changing still gets a voice', async () => {
    const level = await site.page.evaluate(async () => {
      const { level } = await studio.record(0.5, ({ source }) => {
        const sound = studio.sound({ synth: 'tone', seconds: 0.2 });
        const node = source([0, 0, -343], { sound, minDistance: 400, start: -5, volume: 0 });
        return (time) => node.set(studio.SoundSource, { pitch: 1 + time / 10, volume: Number(time > 0.1) });
      });
      return level();
    });
    expect(level).toBeCloseTo(1, 1);
  });

  test("a one-shot's handle does nothing after a restore", async () => {
    const { level, warnings } = await site.page.evaluate(async () => {
      const { level, warnings } = await studio.record(0.6, async ({ engine, world, sounds }) => {
        const saved = await studio.snapshot(engine);
        const playing = sounds.play(studio.tone(), { at: world.spawn({}), loop: true });
        const changes = { 5: () => studio.restore(engine, saved), 10: () => playing.stop() };
        return (_, frame) => changes[frame]?.();
      });
      return { level: level(), warnings };
    });
    expect([level, warnings]).toEqual([expect.closeTo(0, 5), []]);
  });

  test('sounds with the same synth fields share their samples', async () => {
    const counts = await site.page.evaluate(async () => {
      let made = 0;
      window.AudioBuffer = new Proxy(AudioBuffer, { construct: (type, args) => ++made && new type(...args) });
      const { stats } = await studio.record(0.1, ({ source }) => {
        for (let i = 0; i < 30; i++) source([0, 0, -1], { sound: studio.sound({ synth: 'noise', seed: i % 2 }) });
      });
      return { made, voices: stats.at(-1).voices };
    });
    expect(counts).toEqual({ made: 2, voices: 30 });
  });

  test('a mix at any volume stays within full scale', async () => {
    const peak = await site.page.evaluate(async () => {
      const { left } = await studio.record(0.3, ({ source }) => source([0, 0, -1], { volume: 1e300 }));
      return left.data.reduce((most, value) => Math.max(most, value));
    });
    expect(peak).toBeCloseTo(1, 5);
  });

  test('a loud mix is rounded off below full scale', async () => {
    const peak = await site.page.evaluate(async () => {
      const { left } = await studio.record(0.3, ({ source }) => source([0, 0, 0], { positional: false, volume: 2.1 }));
      return left.data.reduce((most, value) => Math.max(most, value));
    });
    expect(peak).toBeGreaterThan(0.9);
    expect(peak).toBeLessThan(1);
  });
});
