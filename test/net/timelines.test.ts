// What runs on every machine from the shared clock: tweens, clips, sounds and effects.
import { clipsOf, Light, play, stopTweens, tween } from 'cyclorama';
import { audio, SoundSource, Sounds, sound } from 'cyclorama/audio';
import { Emitter, particles } from 'cyclorama/particles';
import { expect, test } from 'vitest';
import { OneShot } from '../../src/audio/components.ts';
import { Op } from '../../src/net/wire.ts';
import { expectNear } from '../core/checks.ts';
import { listen, refreshes } from './hands-kit.ts';
import { expectAgreement, stage } from './kit.ts';

test("tweens keep to the server's clock, and end or stop where it has them", async () => {
  const kit = await stage(({ world }) => world.spawn({ name: 'lamp' }, Light({ intensity: 0 })));
  const ann = await kit.join({ delay: 80 });
  const [lamp, seen] = [kit.server, ann].map(({ world }) => world.find('lamp'));
  const start = kit.server.engine.clock.time;
  tween(lamp, { position: [8, 0, 0], 'Light.intensity': 8 }, { duration: 8, easing: 'linear' });
  await kit.run(7);
  const elapsed = ann.engine.clock.time - start;
  expectNear([seen.position[0], seen.get(Light).intensity], [elapsed, elapsed], 1e-6);
  expect(Math.abs(seen.position[0] - lamp.position[0])).toBeLessThan(0.07);
  await kit.run(2);
  expect(refreshes(ann)).toBe(0);
  expectAgreement(kit);

  tween(lamp, { position: [0, 0, 0] }, { duration: 4 });
  await kit.run(2);
  stopTweens(lamp);
  await kit.run(1);
  expectAgreement(kit);
});

test("a model's own clip plays on a client, in the units that it was loaded in, and costs no traffic", async () => {
  const data = new Float32Array([0, 10, 0, 0, 0, 1000, 0, 0]);
  const gltf = {
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ name: 'cart' }],
    buffers: [
      { byteLength: 32, uri: `data:application/octet-stream;base64,${Buffer.from(data.buffer).toString('base64')}` },
    ],
    bufferViews: [{ buffer: 0, byteLength: 32 }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: 2, type: 'SCALAR', min: [0], max: [10] },
      { bufferView: 0, byteOffset: 8, componentType: 5126, count: 2, type: 'VEC3' },
    ],
    animations: [
      {
        name: 'roll',
        samplers: [{ input: 0, output: 1 }],
        channels: [{ sampler: 0, target: { node: 0, path: 'translation' } }],
      },
    ],
  };
  const kit = await stage(async (engine) => {
    play(await engine.load(new File([JSON.stringify(gltf)], 'cart.gltf'), { units: 'cm' }), 'roll');
  });
  const ann = await kit.join();
  await kit.run(1);
  const heard = ann.way.received.length;
  await kit.run(6);
  const cart = ann.world.roots.find((root) => clipsOf(root).length > 0).children[0];
  expect(clipsOf(cart.parent).map(({ name }) => name)).toEqual(['roll']);
  expect(cart.worldPosition[0]).toBeCloseTo(ann.engine.clock.time, 4);
  expect(ann.way.received.slice(heard).filter(([op]) => op === Op.Update)).toEqual([]);
  expect(refreshes(ann)).toBe(0);
});

test('a sound and an effect each end once on every machine, and only the server writes that', async () => {
  const kit = await stage(() => {}, { plugins: () => [audio(), particles()] });
  const machines = [kit.server, await kit.join({ delay: 0 }), await kit.join({ delay: 200 })];
  const ends = machines.flatMap((one) => [listen(one, SoundSource.events.ended), listen(one, Emitter.events.finished)]);
  const burst = Emitter({ rate: 0, bursts: [{ count: 10 }], life: 1 });
  const node = kit.server.world.spawn({}, SoundSource({ sound: sound({ synth: 'tone', seconds: 1 }) }), burst);
  await kit.run(3);
  expect(ends.map(({ length }) => length)).toEqual([1, 1, 1, 1, 1, 1]);
  expect([node.get(SoundSource).playing, node.get(Emitter).emitting]).toEqual([false, false]);
  expect(kit.clients.map(refreshes)).toEqual([0, 0]);
  expectAgreement(kit);
});

test("a server's one-shots reach its clients, and their sound is sent once", async () => {
  const kit = await stage(() => {}, { plugins: () => [audio()] });
  const ann = await kit.join();
  const shots = listen(ann, OneShot);
  const knock = sound({ samples: Float32Array.from({ length: 2000 }, (_, i) => Math.sin(i)) });
  const sounds = kit.server.engine.get(Sounds);
  sounds.play(knock, { at: [1, 2, 3], volume: 0.5 });
  await kit.run(0.2);
  const before = ann.way.received.length;
  sounds.play(knock, { loop: true }).stop();
  await kit.run(0.2);
  const [first, second, stop] = shots.map(({ value }) => value);
  expect([first.point, first.voicing.volume, first.voicing.positional]).toEqual([[1, 2, 3], 0.5, true]);
  expect(first.sound.values.samples).toEqual(knock.values.samples);
  expect([second.sound === first.sound, second.voicing.positional, stop.shot, stop.voicing]).toEqual([
    true,
    false,
    second.shot,
    null,
  ]);
  expect(Buffer.concat(ann.way.received.slice(before)).length).toBeLessThan(500);
});
