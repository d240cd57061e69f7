import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  box,
  Camera,
  definePlugin,
  field,
  Look,
  Mesh,
  Portal,
  play,
  SavedStates,
  Traveller,
  tween,
  UNSAVED,
} from 'cyclorama';
import { restore, save, snapshot } from 'cyclorama/saving';
import { expect, test } from 'vitest';
import { failure, folderWith, testEngine } from '../files/support.ts';
import { allOf, dump, Everything, fullEngine, TRUCK, textOf } from './kit.ts';

/** Its future depends on the clock, the random generator, the ids, the order of queries, and a state of its own. */
function swarm(fails = () => false) {
  let born = 0;
  return definePlugin({
    name: 'swarm',
    setup(context) {
      const { world, random, clock } = context.engine;
      const restoreCount = (value) => {
        born = value;
        if (fails()) throw new Error('no room');
      };
      context.add(SavedStates, { name: 'swarm', field: field.number(), save: () => born, restore: restoreCount });
      context.on('fixed', () => {
        for (const node of world.query(Everything)) node.setPosition(random.next(), clock.tick, born);
        if (clock.tick % 7 !== 0) return;
        const parent = random.pick([null, ...world.query(Everything)]);
        world.spawn({ parent }, Everything({ instant: clock.time, integer: born++ }));
      });
    },
  });
}

async function started(plugin = swarm()) {
  const folder = folderWith({ 'truck.gltf': TRUCK });
  const kit = await fullEngine(plugin);
  const truck = await kit.engine.load(join(folder, 'truck.gltf'));
  play(truck, 'Run');
  void tween(truck, { scale: 3 }, { duration: 2 });
  kit.world.spawn({}, Camera());
  kit.engine.observer.camera = kit.world.spawn({}, Camera());
  kit.engine.clock.scale = 1.5;
  for (let frame = 0; frame < 30; frame++) kit.engine.step(0.0173);
  return { ...kit, folder, truck };
}

function future({ engine, world }) {
  for (let frame = 0; frame < 30; frame++) engine.step(0.0173);
  const { time, tick, frame } = engine.clock;
  return [dump(allOf(world)), world.find('door').worldMatrix, time, tick, frame, engine.observer.camera.id];
}

test('a restored world goes on exactly as the one that was saved, in this engine or another', async () => {
  const first = await started();
  const moment = await snapshot(first.engine);
  await save(first.engine, join(first.folder, 'a.world.json'), { state: true });
  const expected = future(first);
  expect(first.world.query(Everything).length).toBeGreaterThan(10);

  await restore(first.engine, moment);
  expect(future(first)).toEqual(expected);
  const second = await fullEngine(swarm());
  await restore(second.engine, join(first.folder, 'a.world.json'));
  expect(future(second)).toEqual(expected);
  expect([...first.warnings, ...second.warnings]).toEqual([]);
});

test('handles, private overrides and unsaved roots outlast a restore, and unsaved edits do not', async () => {
  const { engine, world, truck } = await started();
  const [door, body] = [truck.find('door'), truck.find('body')];
  const hud = world.spawn({ tags: [UNSAVED] });
  const moment = await snapshot(engine);
  const later = world.spawn();
  body.override(Look, { opacity: 0.5 }).get(Mesh).material.set({ color: 'red' });
  door.name = 'hatch';
  await restore(engine, moment);
  expect([door.name, door.parent, hud.alive, later.alive]).toEqual(['door', body, true, false]);
  expect([body.drawn(Look).opacity, body.get(Mesh).material.values.color]).toEqual([0.5, [1, 1, 1]]);
});

test('a snapshot holds the models that came as bytes', async () => {
  const { engine, world } = await testEngine();
  await engine.load(new Blob([TRUCK]), { name: 'truck.gltf' });
  world.spawn({}, Mesh({ geometry: box() }));
  const [before, moment] = [dump(allOf(world)), await snapshot(engine)];
  world.clear();
  await restore(engine, moment);
  expect(dump(allOf(world))).toEqual(before);
});

test("a plugin's failure undoes the whole restore", async () => {
  let failures = 0;
  const [kit, twin] = [await started(swarm(() => failures-- > 0)), await started()];
  const moment = await snapshot(kit.engine);
  for (const each of [kit, twin]) future(each);
  failures = 1;
  expect((await failure(restore(kit.engine, moment))).message).toBe('no room');
  expect(future(kit)).toEqual(future(twin));
});

test('a state with no plugin is kept, and a model that has changed is named', async () => {
  const { engine, folder } = await started();
  const path = join(folder, 'a.world.json');
  await save(engine, path, { state: true });
  const text = await textOf(engine, folder, { state: true });
  const other = await fullEngine();
  await restore(other.engine, path);
  expect(await textOf(other.engine, folder, { state: true })).toBe(text);
  writeFileSync(join(folder, 'truck.gltf'), `${TRUCK} `);
  await restore(other.engine, path);
  expect(other.engine.reporter.reports.map(({ code }) => code)).toEqual(['unknown-state', 'file-changed']);
});

test('a model is not a world to restore', async () => {
  const { engine, folder } = await started();
  expect((await failure(restore(engine, join(folder, 'truck.gltf')))).message).toContain(
    'truck.gltf: this is not a world file',
  );
});

test('a clip that began after the snapshot leaves nothing behind', async () => {
  const { engine, world } = await testEngine();
  const truck = await engine.load(new Blob([TRUCK]), { name: 'truck.gltf' });
  const moment = await snapshot(engine);
  const door = world.find('door').setPosition(7, 7, 7);
  play(truck, 'Run');
  engine.step(0.5);
  await restore(engine, moment);
  engine.step(0.5);
  expect(door.position).toEqual([0, 1, 0]);
});

test('a restore carries no traveller through a portal, and the first move after it does', async () => {
  const { engine, world } = await testEngine();
  world.spawn({}, Portal({ size: [4, 4], exit: world.spawn({ position: [100, 0, 0] }) }));
  const walker = world.spawn({ position: [0, 0, -1] }, Traveller());
  const moment = await snapshot(engine);
  walker.setPosition(0, 0, 1);
  engine.step();
  engine.step();
  await restore(engine, moment);
  engine.step();
  expect(walker.position).toEqual([0, 0, -1]);
  walker.setPosition(0, 0, 1);
  engine.step();
  await restore(engine, await snapshot(engine));
  walker.setPosition(0, 0, -1);
  engine.step();
  expect(walker.position[0]).toBe(100);
});
