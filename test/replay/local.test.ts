import { crc32 } from 'node:zlib';
import {
  box,
  Camera,
  Components,
  clip,
  createEngine,
  defineEvent,
  field,
  Light,
  Mesh,
  material,
  play,
  Random,
  tween,
  UNSAVED,
} from 'cyclorama';
import { audio, type Playing, Sounds, sound } from 'cyclorama/audio';
import { Emitter } from 'cyclorama/particles';
import { Physics, physics, Ragdoll } from 'cyclorama/physics';
import { eyesOf, Marked, openRun, Replay, record, replay, stateHash } from 'cyclorama/replay';
import { expect, test } from 'vitest';
import { OneShot } from '../../src/audio/components.ts';
import { missingPlugins } from '../../src/optional.ts';
import { Kind, readChunks, writeChunk } from '../../src/replay/chunks.ts';
import { figure } from '../physics/figure.ts';
import { near, stage } from '../physics/kit.ts';
import { watchWarnings } from '../support/warnings.ts';
import { meddler, Score } from './kit.ts';

const scores = { name: 'scores', setup: (context) => context.add(Components, Score) };
const Bell = defineEvent('bell', field.number());

async function watch(bytes, plugins = []) {
  const engine = await createEngine({ plugins: [scores, ...plugins] });
  const warnings = watchWarnings(engine);
  return { engine, world: engine.world, warnings, player: await replay(engine, bytes) };
}

/** Seconds of a world in which `each` happens at every twentieth of one, with its hash at each. */
function film(engine, seconds, each = () => {}, options = {}) {
  const recording = record(engine, options);
  const hashes = [[0, stateHash(engine)]];
  for (let frame = 1; frame <= seconds * 20; frame++) {
    each(frame, recording);
    engine.step(1 / 20);
    hashes.push([recording.duration, stateHash(engine)]);
  }
  recording.stop();
  return { bytes: recording.bytes(), hashes };
}

function expectHashes({ engine, player }, hashes, order) {
  for (const index of order) {
    player.seek(hashes[index][0]);
    expect(stateHash(engine), `at ${hashes[index][0]} s`).toBe(hashes[index][1]);
  }
}

const shuffled = (count, length, seed) => {
  const random = new Random(seed);
  return Array.from({ length: count }, () => random.int(0, length - 1));
};

async function glide(seconds = 3) {
  const engine = await createEngine();
  const node = engine.world.spawn({ name: 'glider' });
  engine.on('update', ({ time }) => node.setPosition(2 * time, 0, 0));
  return film(engine, seconds, (frame, recording) => {
    if (frame % 20 === 0) engine.world.events.emit(Bell, frame / 20, node);
    if (frame === 31) recording.mark('half way');
  });
}

test('a replay of any seeded edits has the live hash at every frame: sought, played and played backwards', async () => {
  for (let seed = 0; seed < 2; seed++) {
    const engine = await createEngine({ plugins: [scores] });
    const meddle = meddler(engine.world, seed);
    meddle(30);
    const { bytes, hashes } = film(engine, 12, (frame) => meddle(frame % 3));
    const watching = await watch(bytes);
    const { player } = watching;
    expect(player.run.keys.length).toBe(2);
    expect(new Set(hashes.map(([, hash]) => hash)).size).toBeGreaterThan(100);
    expectHashes(watching, hashes, [...shuffled(40, hashes.length, seed), 80]);
    for (const [speed, from] of [
      [1, 80],
      [-1, 120],
    ]) {
      player.speed = speed;
      for (let step = 1; step <= 40; step++) {
        for (const part of [0.02, 0.03]) watching.engine.step(part);
        expect(stateHash(watching.engine)).toBe(hashes[from + speed * step][1]);
      }
    }
  }
});

test('physics, clips and tweens are shown as they were, and not simulated again', async () => {
  const { engine, world, floor, crate } = await stage({}, [scores]);
  floor();
  const crates = Array.from({ length: 8 }, (_, i) => crate([0.3 * (i % 3), 1 + 1.1 * i, 0], {}, {}, { name: `c${i}` }));
  const lamp = world.spawn({ name: 'lamp' }, Light({ intensity: 1 }), Mesh({ geometry: box(), material: material() }));
  const swing = clip({ channels: [{ node: '', property: 'position', times: [0, 2], values: [0, 0, 0, 4, 0, 0] }] });
  const nod = { node: 'hips/chest', property: 'rotation', times: [0, 1], values: [0, 0, 0, 1, 0.1, 0, 0, 0.995] };
  const doll = figure(world, { position: [5, 0, 0] });
  play(doll, clip({ channels: [nod] }));
  const { bytes, hashes } = film(engine, 3, (frame) => {
    if (frame === 10) doll.add(Ragdoll());
    if (frame === 11) engine.get(Physics).applyImpulse(doll, [0, 0, 100]);
    if (frame === 5) tween(lamp, { 'Light.intensity': 9 }, { duration: 1 });
    if (frame === 20) play(lamp, swing);
    if (frame === 30) crates[1].destroy();
  });
  const watching = await watch(bytes, [physics()]);
  for (const [, hash] of hashes.slice(1)) {
    for (let i = 0; i < 3; i++) watching.engine.step(1 / 60);
    expect(stateHash(watching.engine)).toBe(hash);
  }
  near(watching.world.find('c7').position, crates[7].position, 1e-5);
  expectHashes(watching, hashes, shuffled(15, hashes.length, 1));
  watching.player.seek(1.95);
  near(watching.world.find('lamp').position, [2, 0, 0], 1e-6);
  watching.player.paused = true;
  for (const time of [0, 3]) {
    watching.player.seek(time);
    watching.engine.step(0.1);
  }
  near(watching.world.find('head').worldMatrix, world.find('head').worldMatrix, 1e-3);
  expect(watching.engine.get(Physics).statistics.bodies).toBeGreaterThan(0);
});

test('it is smooth between frames, at any speed, and pauses at its ends', async () => {
  const { engine, world, player } = await watch((await glide()).bytes);
  const x = () => world.find('glider').position[0];
  player.seek(1.0125);
  near([x(), engine.clock.time], [2.025, 1.0125], 1e-4);
  for (const [speed, time] of [
    [0.1, 1.0225],
    [8, 1.8225],
    [-3, 1.5225],
    [0, 1.5225],
  ]) {
    player.speed = speed;
    engine.step(0.1);
    near([player.time, engine.clock.time, x()], [time, time, 2 * time], 1e-4);
  }
  player.speed = 100;
  engine.step(0.1);
  expect([player.time, player.paused]).toEqual([player.duration, true]);
  player.paused = false;
  expect(player.time).toBe(0);
  expect(() => player.seek(Number.NaN)).toThrow('replay.seek');
});

test('events come again only when it plays forward, and are listed as marks', async () => {
  const { engine, world, player } = await watch((await glide()).bytes);
  const heard = [];
  for (const type of [Bell, Marked]) world.events.on(type, ({ value, node }) => heard.push([value, node?.name]));
  player.seek(1.2);
  for (let i = 0; i < 10; i++) engine.step(0.1);
  player.speed = -1;
  for (let i = 0; i < 15; i++) engine.step(0.1);
  expect(heard).toEqual([
    ['half way', undefined],
    [2, 'glider'],
  ]);
  expect(player.marks.map(({ time, label }) => `${time.toFixed(2)} ${label}`)).toEqual([
    ...['1.00 bell: 1', '1.50 half way', '2.00 bell: 2', '3.00 bell: 3'],
  ]);
});

test('a file that is cut at any byte, or ends in zeros, plays up to the cut', async () => {
  const { bytes, hashes } = await glide(7);
  const chunks = readChunks(bytes);
  const endOf = ({ at, body }) => at + 28 + body.length;
  expect(new Set(chunks.map(({ kind }) => kind)).size).toBe(6);
  for (let length = 0; length < bytes.length; length++) {
    const whole = chunks.filter((chunk) => endOf(chunk) <= length);
    const cut = bytes.subarray(0, length);
    if (!whole.some(({ kind }) => kind === Kind.Base)) {
      expect(() => openRun(cut, 'a.run')).toThrow('a.run: the recording was cut off before its first moment');
      continue;
    }
    const duration = whole.findLast(({ kind }) => kind === Kind.Frames)?.time ?? 0;
    for (const one of length % 7 ? [cut] : [cut, Buffer.concat([cut, Buffer.alloc(4096)])]) {
      const run = openRun(one);
      // Zeros may happen to be the bytes that were cut off.
      if (one === cut || bytes[length] !== 0) expect([run.complete, run.duration]).toEqual([false, duration]);
      expect(run.events.every(({ time }) => time <= run.duration)).toBe(true);
    }
  }
  const engine = await createEngine();
  const warnings = watchWarnings(engine);
  await engine.load(new File([bytes.subarray(0, chunks.find(({ time }) => time > 6.5).at + 5)], 'crash.run'));
  expect(warnings()).toEqual(['crash.run: the recording was cut off, and plays up to the cut, at 6.0 s.']);
  engine.get(Replay).seek(99);
  expect(stateHash(engine)).toBe(hashes[120][1]);
});

test('damage, a newer version and another kind of file are refused by name', async () => {
  const { bytes } = await glide();
  const chunks = readChunks(bytes);
  const view = new DataView(bytes.buffer);
  for (const { at, body } of chunks) expect(view.getUint32(at + 12, true)).toBe(crc32(body));
  const changed = (at, value) => Uint8Array.from(bytes, (byte, index) => (index === at ? (value ?? byte ^ 4) : byte));
  for (const offset of [0, 5, 17, 30])
    expect(() => openRun(changed(chunks[3].at + offset), 'a.run')).toThrow(
      `a.run: byte ${chunks[3].at}: the recording is damaged`,
    );
  expect(() => openRun(changed(8, 2))).toThrow('has version 2, and this reads 1');
  expect(() => openRun(Buffer.from('solid cube'))).toThrow('not a recording');

  const frames = [
    { time: 0.5, clock: 0.5, moved: new Uint8Array(), nodes: [{ id: 'w:1', position: new Array(99).fill(0) }] },
  ];
  const odd = Buffer.concat([bytes.subarray(0, chunks[2].at), writeChunk(Kind.Frames, 0.5, { ids: [], frames })]);
  const { player, warnings } = await watch(odd);
  expect(() => player.seek(1)).toThrow(`byte ${chunks[2].at}: the recording is damaged`);
  warnings();
});

test('it stands beside nodes of its own engine, and shows what the recorder saw through their eyes', async () => {
  const live = await createEngine();
  live.world.spawn({ name: 'first' });
  const camera = live.world.spawn({ tags: [UNSAVED] }, Camera());
  const { bytes, hashes } = film(
    live,
    2,
    (frame) => {
      camera.setPosition(frame, 2, 0).lookAt([0, 0, -5]);
      if (frame === 20) live.world.spawn({ name: 'later' });
    },
    { self: 'Viewer' },
  );
  expect(live.world.size).toBe(3);

  const engine = await createEngine();
  const own = engine.world.spawn({ tags: [UNSAVED] }, Camera());
  const player = await replay(engine, bytes);
  for (let i = 0; i < 9; i++) engine.world.spawn({ tags: [UNSAVED] });
  expectHashes({ engine, player }, hashes, [40, 3, 40]);
  const eyes = eyesOf(player.people[0]);
  expect([player.people[0].name, engine.observer.camera === own]).toEqual(['Viewer', true]);
  near(eyes.worldMatrix, camera.worldMatrix, 1e-4);
  engine.world.find('first').setPosition(9, 9, 9);
  engine.world.find('later').destroy();
  expectHashes({ engine, player }, hashes, [40]);
  await expect(replay(engine, bytes)).rejects.toThrow('has a replay already');
  engine.remove('replay');
  expect(engine.world.size).toBe(10);
});

test('a large world is written over its first frames, and what changes meanwhile is not lost', async () => {
  const engine = await createEngine();
  const nodes = Array.from({ length: 3500 }, (_, i) => engine.world.spawn({ position: [i, 0, 0] }));
  const pieces = [];
  const recording = record(engine, { write: (bytes) => pieces.push(bytes) });
  const first = stateHash(engine);
  expect(() => openRun(Buffer.concat(pieces))).toThrow('cut off before its first moment');
  nodes[3400].setPosition(1, 2, 3);
  nodes[3499].destroy();
  for (let i = 0; i < 20; i++) engine.step(1 / 20);
  expect(openRun(Buffer.concat(pieces)).duration).toBe(recording.duration);
  recording.stop();
  const hashes = [
    [0, first],
    [recording.duration, stateHash(engine)],
  ];
  expectHashes(await watch(Buffer.concat(pieces)), hashes, [1, 0]);
});

test('it has one-shot sounds, and asks from its start for the plugins that it needs later', async () => {
  const engine = await createEngine({ plugins: [audio()] });
  const beep = sound({ samples: new Float32Array([0, 0.5, -0.5]) });
  let playing: Playing;
  const { bytes } = film(engine, 1, (frame) => {
    if (frame === 5) playing = engine.get(Sounds).play(beep, { at: [1, 2, 3], loop: true });
    if (frame === 10) playing.stop();
    if (frame === 15) engine.world.spawn({}, Emitter());
  });
  const watching = await watch(bytes);
  expect(missingPlugins(watching.engine)).toEqual(['particles', 'audio']);
  const heard = [];
  watching.world.events.on(OneShot, ({ value }) => heard.push(value));
  for (let i = 0; i < 12; i++) watching.engine.step(1 / 20);
  expect(heard).toMatchObject([
    { point: [1, 2, 3], voicing: { loop: true } },
    { shot: heard[0].shot, voicing: null },
  ]);
  expect(heard[0].sound.values).toEqual(beep.values);
  expect(watching.warnings().length).toBe(2);
});

test('a full disk ends the recording, and what was written plays', async () => {
  const engine = await createEngine();
  const reports = watchWarnings(engine);
  const pieces = [];
  const write = (bytes) => {
    if (engine.clock.time > 2.5) throw new Error('no space left');
    pieces.push(bytes);
  };
  const recording = record(engine, { write });
  for (let i = 0; i < 80; i++) engine.step(1 / 20);
  expect([recording.active, reports().length]).toEqual([false, 1]);
  near(openRun(Buffer.concat(pieces)).duration, 2, 1e-9);
});

test('a file of version 1 still plays', async () => {
  const engine = await createEngine();
  const warnings = watchWarnings(engine);
  await engine.load(new URL('version-1.run', import.meta.url));
  const [player, cube] = [engine.get(Replay), engine.world.find('cube')];
  const state = () => [cube.position[0], cube.get(Mesh).material.values.roughness, cube.children.length];
  player.seek(6.5);
  expect(state()).toEqual([6.5, 0.25, 1]);
  player.seek(2);
  expect(state()).toEqual([2, 1, 0]);
  expect([player.marks, warnings()]).toEqual([[{ time: 3, name: 'replay.marked', label: 'three' }], []]);
});
