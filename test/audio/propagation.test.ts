import { describe, expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';

const C = 343;

function expectWithin(actual: number[], expected: number[], share: number) {
  expect(actual).toHaveLength(expected.length);
  for (const [index, value] of expected.entries())
    expect(Math.abs(actual[index] - value), `${actual} for ${expected}`).toBeLessThanOrEqual(
      share * Math.abs(value) + 1e-5,
    );
}

describe('from an OfflineAudioContext', () => {
  const site = useBrowser('webgl2', { modules: { studio: 'test/audio/studio.ts' } });

  test("attenuation follows each distance law, and agrees with the browser's own panner", async () => {
    const cases = [
      ...[0.5, 2, 4, 20, 60].map((distance) => ({ distance, falloff: 'inverse', rolloff: 1 })),
      { distance: 10, falloff: 'inverse', rolloff: 0.3 },
      { distance: 40, falloff: 'linear', rolloff: 1 },
      { distance: 10, falloff: 'exponential', rolloff: 1.5 },
    ];
    const { ours, theirs, far } = await site.page.evaluate(async (cases) => {
      const levelAt = async ({ distance, ...fields }) =>
        (
          await studio.record(0.6, ({ source }) =>
            source([0, 0, -distance], { minDistance: 2, maxDistance: 100, ...fields }),
          )
        ).level();
      const [ours, theirs] = [[], []];
      for (const each of cases) {
        ours.push(await levelAt(each));
        const context = new OfflineAudioContext(2, 128, 48000);
        const steady = new ConstantSourceNode(context);
        const law = { distanceModel: each.falloff, rolloffFactor: each.rolloff, refDistance: 2, maxDistance: 100 };
        steady.connect(new PannerNode(context, { ...law, positionZ: -each.distance })).connect(context.destination);
        steady.start();
        theirs.push((await context.startRendering()).getChannelData(0)[100] * Math.SQRT2);
      }
      return { ours, theirs, far: [await levelAt({ distance: 95 }), await levelAt({ distance: 101 })] };
    }, cases);
    expectWithin(ours, [1, 1, 2 / 4, 2 / 20, 2 / 60, 2 / (2 + 0.3 * 8), 1 - 38 / 98, 5 ** -1.5], 0.002);
    expectWithin(ours, theirs, 0.002);
    expectWithin(far, [(0.5 * 2) / 95, 0], 0.002);
  });

  test('left and right follow the equal-power law as the listener turns, 5,000 km out', async () => {
    const azimuths = [-90, -30, 0, 45, 90];
    const heard = await site.page.evaluate(async (azimuths) => {
      const heard = [];
      for (const azimuth of azimuths) {
        const { left, right } = await studio.record(0.3, ({ camera, source }) => {
          camera.setPosition(5e6, 0, 5e6).rotateY((azimuth * Math.PI) / 180);
          source([5e6, 0, 5e6 - 0.1]);
        });
        heard.push(...[left, right].map((ear) => ear.cut(0.2, 0.3).rms / studio.TONE));
      }
      return heard;
    }, azimuths);
    const angles = azimuths.map((azimuth) => (((azimuth + 90) / 180) * Math.PI) / 2);
    expectWithin(
      heard,
      angles.flatMap((angle) => [Math.cos(angle), Math.sin(angle)]),
      0.002,
    );
  });

  test('with HRTF the far ear is quieter, and later by about the way round a head', async () => {
    const [fromLeft, fromRight] = await site.page.evaluate(() =>
      Promise.all(
        [-1, 1].map(async (x) => {
          const { left, right } = await studio.record(
            0.3,
            ({ source }) => source([x, 0, 0], { sound: studio.sound({ synth: 'noise' }) }),
            { panning: 'hrtf' },
          );
          const [a, b] = [left, right].map((ear) => ear.cut(0.1, 0.3).data);
          const match = (lag) => a.subarray(100, -100).reduce((sum, value, i) => sum + value * b[100 + i + lag], 0);
          const lags = Array.from({ length: 121 }, (_, i) => [i - 60, match(i - 60)]).sort((p, q) => q[1] - p[1]);
          return { decibels: 20 * Math.log10(left.rms / right.rms), rightLater: lags[0][0] / studio.RATE };
        }),
      ),
    );
    expect(fromLeft.decibels).toBeGreaterThan(6);
    expect(fromRight.decibels).toBeLessThan(-6);
    // Woodworth's formula, for a head of radius 8.75 cm.
    const woodworth = (0.0875 / C) * (Math.PI / 2 + 1);
    expectWithin([fromLeft.rightLater, fromRight.rightLater], [woodworth, -woodworth], 0.3);
  });

  test('the Doppler ratio is (c + listener) / (c - source), with no clicks', async () => {
    const cases = [
      [0, 30, 1],
      [0, -30, 1],
      [20, 0, 1],
      [-20, 0, 1],
      [25, -25, 1],
      [15, 60, 1],
      [0, 30, 0],
      [10, 20, 2],
    ];
    const heard = await site.page.evaluate(async (cases) => {
      const heard = [];
      for (const [listenerSpeed, sourceSpeed, doppler] of cases) {
        const { left } = await studio.record(1.2, ({ world, camera, source }) => {
          world.spawn({}, studio.SoundSettings({ doppler }));
          const siren = source([0, 0, -120], { minDistance: 500, sound: studio.tone(400) });
          return (time) => {
            camera.setPosition(0, 0, -listenerSpeed * time);
            siren.setPosition(0, 0, -120 + sourceSpeed * time);
          };
        });
        heard.push({ ratio: left.cut(0.8, 1.2).frequency / 400, roughness: left.roughness });
      }
      return heard;
    }, cases);
    expectWithin(
      heard.map(({ ratio }) => ratio),
      cases.map(([listener, source, factor]) => (C + factor * listener) / (C - factor * source)),
      0.0005,
    );
    // That of a pure tone at the highest of these pitches is 0.0015.
    for (const { roughness } of heard) expect(roughness).toBeLessThan(0.002);
  });

  test('a passing source is heard from where it was', async () => {
    const [speed, gap] = [80, 100];
    const heard = await site.page.evaluate(
      async ([speed, gap]) => {
        const { left, right } = await studio.record(2.2, ({ source }) => {
          const plane = source([-speed, 0, -gap], { minDistance: 500 });
          return (time) => plane.setPosition(speed * (time - 1), 0, -gap);
        });
        const around = (time, ear) => ear.cut(time - 0.02, time + 0.02);
        const passing = 1 + gap / 343;
        return {
          pitch: [1, passing, 2].map((time) => around(time, left).frequency),
          sides: [1, passing].map((time) => around(time, left).rms / around(time, right).rms),
        };
      },
      [speed, gap],
    );
    const expected = [1, 1 + gap / C, 2].map((time) => {
      let x = 0;
      for (let i = 0; i < 50; i++) x = speed * (time - Math.hypot(x, gap) / C - 1);
      return 1000 / (1 + (speed * x) / Math.hypot(x, gap) / C);
    });
    expectWithin(heard.pitch, expected, 0.01);
    expect(heard.sides[0]).toBeGreaterThan(1.25);
    expect(heard.sides[1]).toBeCloseTo(1, 1);
  });

  test('sound arrives after distance / c, even once its source has ended and gone', async () => {
    const onsets = await site.page.evaluate(async () => {
      const bang = {
        sound: studio.sound({ synth: 'noise', seconds: 0.1 }),
        loop: false,
        minDistance: 2000,
        start: 0.1,
      };
      const onset = async (seconds, build, options) => (await studio.record(seconds, build, options)).left.onset();
      return [
        await onset(0.3, ({ source }) => source([0, 0, -34.3], bang)),
        await onset(5.3, ({ world, source }) => {
          source([0, 0, -1715], bang);
          world.events.on(studio.SoundSource.events.ended, ({ node }) => node.destroy());
        }),
        await onset(0.4, ({ world, sounds }) => {
          world.spawn({}, studio.SoundSettings({ speedOfSound: 1480 }));
          sounds.play(bang.sound, { at: [296, 0, 0.1], minDistance: 500, start: 0.1 });
          world.query(studio.Camera)[0].lookAt([1, 0, 0]);
        }),
        await onset(1.1, ({ camera, source }) => {
          source([0, 0, -343], bang);
          return (time) => camera.setPosition(0, 0, -40 * time);
        }),
        await onset(0.3, ({ world, source }) => {
          world.spawn({}, studio.SoundSettings({ delay: false }));
          source([0, 0, -343], bang);
        }),
        await onset(0.7, ({ source }) => source([0, 0, -171.5], bang), { panning: 'hrtf' }),
      ];
    });
    const expected = [0.2, 5.1, 0.3, (343 + 0.1 * C) / (C + 40), 0.1];
    for (const [index, time] of expected.entries())
      expect(Math.abs(onsets[index] - time), `${onsets}`).toBeLessThan(0.0002);
    // The browser's HRTF has a latency of its own.
    expect(onsets[5] - 0.6).toBeGreaterThanOrEqual(0);
    expect(onsets[5] - 0.6).toBeLessThan(0.01);
  });

  test('a teleport or a cut of any length leaves the pitch alone', async () => {
    const heard = await site.page.evaluate(async () => {
      const { left } = await studio.record(1.6, ({ engine, world, camera, source }) => {
        const hum = source([0, 0, -20], { minDistance: 1000, sound: studio.tone(400), start: -10 });
        const other = world.spawn({ position: [0, 0, 2] }, studio.Camera());
        const jumps = {
          15: () => camera.setPosition(0, 0, -1),
          30: () => hum.setPosition(0, 0, -18),
          45: () => (engine.observer.camera = other),
          60: () => hum.setPosition(0, 0, -40),
          75: () => other.setPosition(0, 0, 400),
        };
        return (_, frame) => jumps[frame]?.();
      });
      const windows = Array.from({ length: 72 }, (_, i) => left.cut(0.1 + i * 0.02, 0.12 + i * 0.02).frequency);
      return { windows, roughness: left.roughness };
    });
    // The last jump cross-fades to where the sound is 400 m off, which shifts its phase once.
    expectWithin(heard.windows.slice(0, 54), Array(54).fill(400), 0.0005);
    expectWithin(heard.windows.slice(54), Array(18).fill(400), 0.06);
    expect(heard.roughness).toBeLessThan(0.002);
  });

  test("a sudden turn of the head makes no click in stereo, and adds none to the browser's own HRTF", async () => {
    const { hrtf, stereo, bare } = await site.page.evaluate(async () => {
      const turn = async (panning) => {
        const build = ({ camera, source }) => {
          source([1, 0, 0], { sound: studio.tone(400) });
          return (_, frame) => frame === 20 && camera.rotateY(Math.PI);
        };
        const { left } = await studio.record(0.7, build, { panning });
        return { roughness: left.roughness, gain: left.cut(0.6, 0.7).rms / left.cut(0.2, 0.3).rms };
      };
      await studio.loadHrtf();
      const context = new OfflineAudioContext(2, 0.7 * studio.RATE, studio.RATE);
      const tone = new OscillatorNode(context, { frequency: 400 });
      const panner = new PannerNode(context, { panningModel: 'HRTF', positionX: 1 });
      const level = new GainNode(context, { gain: 0.5 });
      tone.connect(level).connect(panner).connect(context.destination);
      tone.start(1 / 343);
      panner.positionX.setValueAtTime(-1, 20 * studio.FRAME);
      const bare = new studio.Signal((await context.startRendering()).getChannelData(0)).cut(0.2, 0.7).roughness;
      return { hrtf: await turn('hrtf'), stereo: await turn('stereo'), bare };
    });
    for (const { gain } of [hrtf, stereo]) expect(gain).toBeGreaterThan(1.2);
    expect(stereo.roughness).toBeLessThan(0.003);
    expect(hrtf.roughness).toBeLessThan(bare * 1.1);
  });

  test('a cone fades from its inner angle to its outer', async () => {
    const levels = await site.page.evaluate(async () => {
      const levels = [];
      for (const degrees of [0, 29, 45, 60, 180]) {
        const cone = { coneInner: Math.PI / 3, coneOuter: (2 * Math.PI) / 3, coneVolume: 0.2 };
        const turn = (node) => node.lookAt([0, 0, 0]).rotateY((degrees * Math.PI) / 180);
        levels.push((await studio.record(0.3, ({ source }) => turn(source([0, 0, -1], cone)))).level());
      }
      return levels;
    });
    expectWithin(levels, [1, 1, 0.6, 0.2, 0.2], 0.002);
  });

  test('a wall dulls and quietens what is behind it, unless it carries the source or the camera follows it', async () => {
    const heard = await site.page.evaluate(async () => {
      const hear = async (arrange, fields = {}) => {
        const { left } = await studio.record(1.2, ({ world, source }) => {
          const wall = world.spawn({ position: [0, 0, -2] }, studio.Mesh({ geometry: studio.box(6, 6, 0.2) }));
          const tones = [100, 5000].map((hertz) =>
            source([0, 0, -4], { sound: studio.tone(hertz), minDistance: 4, volume: 0.5, ...fields }),
          );
          return arrange(wall, tones);
        });
        return [100, 5000].map((hertz) => left.cut(1, 1.2).at(hertz) / (0.25 * Math.SQRT1_2));
      };
      return {
        behind: await hear(() => {}),
        post: await hear((wall) => wall.setScale(0.02, 1, 1)),
        clear: [
          await hear((wall) => (time) => time > 0.2 && wall.setPosition(9, 0, -2)),
          await hear(() => {}, { muffling: 0 }),
          await hear((wall) => wall.world.query(studio.Camera)[0].add(studio.ChaseCamera({ target: wall }))),
          await hear(() => {}, { radius: 2.5 }),
          await hear((wall, tones) => tones.map((node) => node.setParent(wall, { keepWorldPose: true }))),
        ].flat(),
      };
    });
    // A second-order Butterworth filter at 600 Hz.
    expectWithin(heard.behind, [0.4, 0.4 * (600 / 5000) ** 2], 0.1);
    expect(heard.post[1]).toBeGreaterThan(0.5);
    expect(heard.post[1]).toBeLessThan(0.8);
    expectWithin(heard.clear, Array(10).fill(1), 0.01);
  });

  test('another sector is heard only through a portal, by the way through its opening', async () => {
    const heard = await site.page.evaluate(async () => {
      const hear = async (at, door) => {
        const { left, right, level } = await studio.record(0.4, ({ world, source }) => {
          const cellar = world.spawn({}, studio.Sector());
          const exit = world.spawn({ parent: cellar, position: [100, 0, 0] });
          source(at, {}, { parent: cellar });
          if (door) world.spawn({ position: [0, 0, -3] }, studio.Portal({ exit, size: [2, 2] })).rotateY(door);
        });
        return [level(), right.cut(0.3, 0.4).rms / left.cut(0.3, 0.4).rms || 0];
      };
      const facing = 2 * Math.PI;
      return [
        await hear([0, 0, -1]),
        await hear([100, 0, 5], facing),
        await hear([95, 0, 1], facing),
        await hear([100, 0, 5], Math.PI),
      ];
    });
    const azimuth = Math.atan2(1, 3);
    expectWithin(
      heard.flat(),
      [0, 0, 1 / 8, 1, 1 / (Math.hypot(1, 3) + Math.hypot(4, 1)), Math.tan(Math.PI / 4 + azimuth / 2), 0, 0],
      0.005,
    );
  });

  test('a zone rings for its decay time, and only for a listener in it', async () => {
    const [short, long, outside] = await site.page.evaluate(async () => {
      const ring = async (decay, position) => {
        const { left, right } = await studio.record(decay + 0.3, ({ world, source }) => {
          world.spawn({ position }, studio.SoundZone({ reverb: 0.5, decay, damping: 0 }));
          source([0, 0, 0], { sound: studio.sound({ samples: [0.5], sampleRate: 48000 }), loop: false, start: 0.2 });
        });
        // Schroeder's backward integral, from -5 dB to -35 dB.
        const tail = left.cut(0.205, 9).data;
        const energies = new Float64Array(tail.length + 1);
        for (let i = tail.length - 1; i >= 0; i--) energies[i] = energies[i + 1] + tail[i] ** 2;
        const when = (decibels) =>
          energies.findIndex((energy) => energy < energies[0] * 10 ** (decibels / 10)) / studio.RATE;
        const wet = Math.sqrt(energies[0] + right.cut(0.205, 9).data.reduce((sum, value) => sum + value ** 2, 0));
        return { decay: 2 * (when(-35) - when(-5)), level: wet / 0.5 };
      };
      return [await ring(0.5, [0, 0, 0]), await ring(2, [0, 0, 0]), await ring(0.5, [7, 0, 0])];
    });
    expectWithin([short.decay, long.decay, short.level, long.level], [0.5, 2, 0.5, 0.5], 0.05);
    expect(outside.level).toBeLessThan(1e-4);
  });

  test("an inner zone's ambience takes over from the outer's across its edge", async () => {
    const heard = await site.page.evaluate(async () => {
      const { left } = await studio.record(1.6, ({ world, camera }) => {
        world.spawn({}, studio.SoundZone({ shape: 'sphere', radius: 2, edge: 4, ambience: studio.tone(300) }));
        world.spawn({ scale: 2 }, studio.SoundZone({ size: [20, 20, 20], ambience: studio.tone(700), volume: 0.5 }));
        return (time) => camera.setPosition([1, 3, 15, 22][Math.floor(time / 0.4)], 0, 0);
      });
      return [0.4, 0.8, 1.2, 1.6].flatMap((end) => [300, 700].map((hertz) => left.cut(end - 0.1, end).at(hertz) / 0.5));
    });
    expectWithin(heard, [1, 0, Math.sqrt(0.75), 0.5 * Math.sqrt(0.25), 0, 0.5, 0, 0], 0.005);
  });
});
