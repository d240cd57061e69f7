import { createEngine } from 'cyclorama';
import { audio, SoundSource, Sounds, sound } from 'cyclorama/audio';
import { restore, snapshot } from 'cyclorama/saving';
import { expect, onTestFinished, test } from 'vitest';

async function silentEngine() {
  const engine = await createEngine({ plugins: [audio()] });
  onTestFinished(() => engine.dispose());
  const endings = [];
  engine.world.events.on(SoundSource.events.ended, ({ value }) => endings.push({ at: value, told: engine.clock.time }));
  const run = (seconds: number, rate = 60) => {
    for (let frame = 0; frame < Math.round(seconds * rate); frame++) engine.step(1 / rate);
  };
  return { engine, world: engine.world, sounds: engine.get(Sounds), endings, run };
}

const beep = sound({ synth: 'tone', seconds: 2 });

test.each([10, 60, 144])(
  'at %i frames a second a source plays from when it is spawned, and ends on time',
  async (rate) => {
    const { world, sounds, endings, run } = await silentEngine();
    run(3, rate);
    const node = world.spawn({}, SoundSource({ sound: beep, pitch: 1.5, offset: 0.2 }));
    run(1, rate);
    expect([sounds.state, sounds.output, sounds.positionOf(node)]).toEqual(['silent', null, expect.closeTo(1.7, 9)]);
    run(2, rate);
    expect(endings).toEqual([{ at: expect.closeTo(4.2, 9), told: expect.closeTo(4.2, 9) }]);
    expect(node.get(SoundSource)).toMatchObject({ playing: false, start: null, offset: 0 });
    node.set(SoundSource, { playing: true });
    run(2, rate);
    expect(endings[1].at).toBeCloseTo(6 + 2 / 1.5, 9);
  },
);

test('the position carries through pauses, changes of pitch and the end of looping', async () => {
  const { engine, world, sounds, endings, run } = await silentEngine();
  const node = world.spawn({}, SoundSource({ sound: beep, loop: true }));
  const after = (changes, seconds) => {
    node.set(SoundSource, changes);
    run(seconds);
    return Number(sounds.positionOf(node).toFixed(6));
  };
  expect(after({}, 2.5)).toBe(0.5);
  expect(after({ playing: false }, 5)).toBe(0.5);
  expect(after({ playing: true, pitch: 0.5 }, 1)).toBe(1);
  expect(after({ pitch: 2 }, 0.25)).toBe(1.5);
  expect(after({ offset: 0.1 }, 0.1)).toBe(0.3);
  expect(after({ volume: 0.5 }, 1)).toBe(0.3);
  expect(after({ sound: sound({ synth: 'fire' }) }, 1)).toBe(2);
  engine.clock.scale = 0.5;
  expect(after({}, 1)).toBe(3);
  expect(endings).toEqual([]);
  const { time } = engine.clock;
  after({ loop: false }, 7);
  expect(endings.map(({ at }) => at)).toEqual([expect.closeTo(time + 3, 6)]);
});

test('a start in the future is waited for, and steady frames write nothing', async () => {
  const { world, sounds, endings, run } = await silentEngine();
  const node = world.spawn({}, SoundSource({ sound: beep, start: 1 }));
  world.spawn({}, SoundSource({ sound: beep, loop: true }));
  world.spawn({}, SoundSource({ sound: beep, start: 0 })).destroy();
  run(0.5);
  const cursor = world.cursor({ drawn: true });
  cursor.take();
  expect(sounds.positionOf(node)).toBe(0);
  run(2);
  expect([sounds.positionOf(node), cursor.take().empty, endings]).toEqual([expect.closeTo(1.5, 9), true, []]);
});

test('a restored source goes on from where it was saved', async () => {
  const { engine, world, sounds, endings, run } = await silentEngine();
  run(1);
  world.spawn({ name: 'bell' }, SoundSource({ sound: beep }));
  run(0.5);
  const saved = await snapshot(engine);
  run(3);
  await restore(engine, saved);
  expect(sounds.positionOf(world.find('bell'))).toBeCloseTo(0.5, 9);
  run(3);
  expect(endings.map(({ at }) => at)).toEqual([expect.closeTo(3, 9), expect.closeTo(3, 9)]);
});

test('bad arguments are named', async () => {
  const { sounds } = await silentEngine();
  expect(() => sound({})).toThrow('`bytes`, `samples` or `synth`');
  expect(() => sound({ synth: 'bagpipes' })).toThrow(/sound\.synth.*one of tone, noise, fire/);
  expect(() => sound({ synth: 'tone', seconds: 1e6 })).toThrow('up to 60');
  expect(() => audio({ voice: 3 })).toThrow('there is no "voice"');
  expect(() => audio({ context: {} })).toThrow('an AudioContext');
  expect(() => sounds.play('bell.wav')).toThrow('loadSound');
  expect(() => sounds.play(beep, { volume: -1 })).toThrow('play options.volume');
  expect(() => sounds.play(beep, { at: [0, NaN, 0] })).toThrow('play options.at');
  expect(() => sounds.play(beep).set({ speed: 2 })).toThrow('there is no "speed"');
});
