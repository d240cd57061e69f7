import { box, Components, createEngine, defineComponent, defineEvent, field, Mesh, material } from 'cyclorama';
import { defineCommand, Net, NetEvents, visibleTo } from 'cyclorama/net';
import { openRun, ReplayCommands, ReplayEvents, replay, replayedPeople, stateHash } from 'cyclorama/replay';
import { expect, test } from 'vitest';
import { contentOf, readChunks } from '../../src/replay/chunks.ts';
import { expectAgreement, stage, stateOf } from '../net/kit.ts';
import { near } from '../physics/kit.ts';

const Quiz = defineComponent('Quiz', { laps: field.number(), answer: visibleTo(['host'], field.string()) });
const Alarm = defineEvent('alarm', field.string());
const Poke = defineCommand('poke', field.record({}));
const plugins = () => [{ name: 'quiz', setup: (context) => context.add(Components, Quiz) }];

/** A cart rolls for 3 s at a metre a second, and drops a crate in each. */
function build(engine) {
  const { world, clock } = engine;
  const paint = material({ color: 'red' });
  const cart = world.spawn({ name: 'cart' }, Mesh({ geometry: box(), material: paint }), Quiz({ answer: 'TOPSECRET' }));
  engine.on('update', ({ time }) => time < 3 && cart.setPosition(time, 0, 0));
  clock.every(1, () => {
    cart.set(Quiz, { laps: cart.get(Quiz).laps + 1 });
    paint.set({ roughness: 1 / (1 + clock.time) });
    world.spawn({ name: 'crate', position: cart.position }, Mesh({ geometry: box(), material: paint }));
  });
  engine.get(Net).handle(Poke, () => {});
}

async function drill() {
  const pieces = [];
  const tape = { write: (bytes) => pieces.push(bytes), read: () => Buffer.concat(pieces), close() {} };
  const kit = await stage(build, { plugins, newTape: () => tape });
  const host = await kit.join({ role: 'host', name: 'Instructor' });
  const ask = async (command, value, seconds = 0.6) => {
    await kit.until(host.net.command(ReplayCommands[command], value));
    await kit.run(seconds);
  };
  await ask('record', true, 0.1);
  const hashes = [];
  const { engine, net } = kit.server;
  const stop = engine.on('late', () => hashes.push([kit.room.debrief.recording.duration, stateHash(engine)]), {
    order: 9e9,
  });
  const trainee = await kit.join({ name: 'Trainee' });
  await kit.run(1, (frame) => trainee.camera.setPosition(frame / 20, 1.6, 0));
  net.send(Alarm, 'fire');
  net.send(Alarm, 'TOPSECRET', { to: net.people[0] });
  engine.world.events.emit(Alarm, 'TOPSECRET');
  await kit.until(trainee.net.chat('smoke here'));
  await kit.run(3, (frame) => trainee.camera.setPosition(3, 1.6, frame / 60));
  stop();
  return { kit, host, trainee, ask, hashes, tape };
}

test("a room's recording has its hash at every tick, its people and its public events, and no secrets", async () => {
  const { kit, trainee, ask, hashes, tape } = await drill();
  trainee.session.leave();
  await kit.run(0.3);
  await ask('record', false);
  const run = openRun(tape.read());
  expect([run.complete, run.people]).toEqual([true, ['Instructor', 'Trainee']]);
  expect(run.marks.map(({ label }) => label)).toEqual([
    'Trainee has come',
    'alarm: fire',
    'Trainee: smoke here',
    'Trainee has left',
  ]);
  const text = JSON.stringify(readChunks(tape.read()).map(contentOf));
  expect([text.includes('smoke here'), text.includes('TOPSECRET')]).toEqual([true, false]);

  const engine = await createEngine({ plugins: plugins() });
  const player = await replay(engine, run);
  expect(hashes.length).toBeGreaterThan(75);
  for (const [time, hash] of hashes.toReversed()) {
    player.seek(time);
    expect(stateHash(engine), `at ${time} s`).toBe(hash);
  }
  player.seek(hashes.at(-1)[0]);
  near(player.people[1].presence.head.worldPosition, [3, 1.6, 2.9], 0.15);
});

test('a live room replays its own recording to everyone, and goes back to where it was', async () => {
  const { kit, host, trainee, ask, tape } = await drill();
  const alarms = [];
  for (const type of [Alarm, NetEvents.chat]) trainee.net.on(type, ({ value }) => alarms.push(value));
  kit.server.engine.clock.paused = true;
  await kit.run(0.5);
  const [live, { time }, paint] = [
    stateOf(kit.server.world),
    kit.server.engine.clock,
    trainee.world.find('cart').get(Mesh).material,
  ];
  await ask('replay', true);
  const state = () => trainee.net.recent(ReplayEvents.state).at(-1);
  expect(state()).toMatchObject({ replaying: true, paused: true, time: 0 });
  expect([trainee.world.find('crate'), replayedPeople(trainee.engine).length]).toEqual([undefined, 1]);
  expect(trainee.net.recent(ReplayEvents.marks)[0].length).toBe(3);

  await ask('transport', { time: 1.5 }, 1);
  near(trainee.engine.clock.time, kit.server.engine.clock.time, 1e-9);
  near(trainee.world.find('cart').position[0], trainee.engine.clock.time, 1e-4);
  expect(replayedPeople(trainee.engine).map(({ name }) => name)).toEqual(['Instructor', 'Trainee']);
  expect(trainee.net.people.length).toBe(2);
  expect(trainee.world.find('cart').get(Mesh).material).toBe(paint);
  expectAgreement(kit);
  await ask('transport', { speed: -1, paused: false }, 2);
  expect([state().time, state().paused, alarms]).toEqual([0, true, []]);
  await ask('transport', { speed: 4, paused: false }, 2);
  expect([state().time, alarms]).toEqual([state().duration, ['fire']]);
  await ask('transport', { time: 0.5 });

  const late = await kit.join({ name: 'Late' });
  expect(late.net.recent(ReplayEvents.state).at(-1).time).toBe(0.5);
  await expect(kit.until(trainee.net.command(Poke, {}))).rejects.toThrow('a replay is being shown');
  await expect(kit.until(host.net.transaction(() => host.world.spawn()))).rejects.toThrow('a replay is being shown');
  await kit.until(trainee.net.chat('I see'));
  await ask('replay', false, 1);
  expect([stateOf(kit.server.world), kit.server.engine.clock.time]).toEqual([live, time]);
  expect(replayedPeople(trainee.engine)).toEqual([]);
  expect(host.world.find('cart').get(Quiz).answer).toBe('TOPSECRET');
  expect(stateOf(host.world)).toEqual(live);
  await ask('record', false);
  const labels = openRun(tape.read()).marks.map(({ label }) => label);
  expect(labels.slice(2)).toEqual(['Trainee: smoke here', 'Late has come']);
});

test('a replay of a recording with secrets shows them to their roles alone, and only hosts run it', async () => {
  const kit = await stage(build, { plugins });
  const [host, trainee] = [await kit.join({ role: 'host' }), await kit.join()];
  const { debrief } = kit.room;
  debrief.record({ secrets: true });
  await kit.run(0.6);
  kit.server.world.find('cart').set(Quiz, { answer: 'later' });
  await kit.run(0.2);
  for (const [name, value] of Object.entries({ record: false, mark: 'a', replay: true, transport: {}, rewind: 1 }))
    await expect(kit.until(trainee.net.command(ReplayCommands[name], value))).rejects.toThrow('may not send');
  debrief.replay();
  await kit.run(0.5);
  expect([host, trainee].map(({ world }) => world.find('cart').get(Quiz).answer)).toEqual(['TOPSECRET', '']);
});

test('a crash in the middle of a replay leaves the live world in the store', async () => {
  const { kit, trainee, ask } = await drill();
  kit.server.engine.clock.paused = true;
  await kit.run(5.5);
  const live = stateOf(kit.server.world);
  await ask('replay', true);
  await kit.until(trainee.net.chat('still here'));
  await kit.run(5.5);
  await kit.stop({ crash: true });
  await kit.open();
  expect(stateOf(kit.server.world)).toEqual(live);
});

test("a host's rewind reaches everyone, and people stay", async () => {
  const kit = await stage(build, { plugins });
  const [host, other] = [await kit.join({ role: 'host' }), await kit.join({ role: 'host' })];
  const left = [];
  other.net.on(NetEvents.left, ({ value }) => left.push(value));
  await kit.run(6.2);
  await kit.until(host.net.command(ReplayCommands.rewind, 5));
  await kit.run(0.3);
  near(other.engine.clock.time, kit.server.engine.clock.time, 0.1);
  near(other.engine.clock.time, 1.6, 0.35);
  expect([other.world.find('cart').get(Quiz).laps, other.net.people.length, left]).toEqual([1, 2, []]);
  await kit.run(3);
  kit.server.engine.clock.paused = true;
  await kit.run(1);
  expectAgreement(kit);
});
