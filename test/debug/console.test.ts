import {
  box,
  createEngine,
  DebugCommands,
  DebugSwitches,
  defineComponent,
  field,
  Light,
  Mesh,
  material,
} from 'cyclorama';
import { Debugger, debug } from 'cyclorama/debug';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { quoted, wordsOf } from '../../src/debug/console/words.ts';

const Valve = defineComponent('Valve', {
  open: field.boolean(),
  next: field.node(),
  label: field.string(),
  limit: field.optional(field.number()),
  stages: field.list(field.record({ flow: field.number({ min: 0 }) })),
});

async function open(...plugins) {
  const engine = await createEngine({ plugins: [debug(), ...plugins] });
  onTestFinished(() => engine.dispose());
  const { world } = engine;
  const plant = world.spawn({ name: 'plant' });
  const paint = material({ color: 'white' });
  const crate = world.spawn({ name: 'crate', parent: plant }, Mesh({ geometry: box(1, 1, 1), material: paint }));
  const valve = world.spawn({ name: 'main valve', parent: plant, tags: ['wet'] }, Valve({ stages: [{ flow: 1 }] }));
  const lamp = world.spawn({ name: 'main lamp' }, Light());
  const service = engine.get(Debugger);
  return { engine, world, paint, crate, valve, lamp, service, run: (line) => service.run(line) };
}

test('set writes each kind of field, get reads it, and undo takes it back', async () => {
  const { run, crate, valve, lamp, paint } = await open();
  await run('set crate position 1 -2 3.5');
  await run('set crate position.y 4');
  await run('set plant/crate scale 2');
  await run('set crate Mesh.material.color red');
  await run('set "main lamp" Light.type spot');
  await run('select "main valve"');
  for (const line of ['open on', 'next crate', 'label 12 bar', 'limit 3', 'stages.0.flow 7'])
    await run(`set . Valve.${line}`);
  expect([crate.position, crate.scale, paint.values.color]).toEqual([
    [1, 4, 3.5],
    [2, 2, 2],
    [1, 0, 0],
  ]);
  expect(lamp.get(Light).type).toBe('spot');
  expect(valve.get(Valve)).toEqual({ open: true, next: crate, label: '12 bar', limit: 3, stages: [{ flow: 7 }] });
  expect(await run(`get #${crate.id} position`)).toBe('[1, 4, 3.5]');
  expect(await run('get . Valve')).toMatch(/^label +"12 bar"$/m);
  for (let i = 0; i < 10; i++) await run('undo');
  expect([crate.position, paint.values.color]).toEqual([
    [0, 0, 0],
    [1, 1, 1],
  ]);
  expect(valve.get(Valve)).toEqual(Valve({ stages: [{ flow: 1 }] }).values);
});

test.each(
  [
    ['sett crate', /no command "sett".*"set"/],
    ['set crate position', /VALUE is missing/],
    ['get barrel', /no node "barrel"/],
    ['get .', /nothing is selected/],
    ['get crate Mesh.colour', /Mesh: there is no "colour".*castShadow/],
    ['set crate __proto__.x 1', /there is no "__proto__"/],
    ['set crate position 1 2', /position.*3 numbers/],
    ['set crate position 1 2 Infinity', /finite/],
    ['set "main lamp" Light.intensity 1+1', /Light.intensity: "1\+1" is not valid/],
    ['set "main valve" Valve.stages.0.flow -1', /flow.*from 0/],
    ['step many', /"many" is not valid/],
    ['speed -1', /from 0/],
    ['view nothing', /"nothing" is not valid/],
    [`find ${'x'.repeat(10_000)}`, /at most 10000/],
  ].map(([line, fault]) => [line.slice(0, 50), line, fault]),
)('%s is refused, and changes nothing', async (_, line, fault) => {
  const { run, world } = await open();
  const cursor = world.cursor();
  cursor.take();
  await expect(run(line)).rejects.toThrow(fault);
  expect(cursor.take().empty).toBe(true);
});

test('find goes by name, tag and component', async () => {
  const { run, valve, lamp } = await open();
  expect(await run('find MAIN')).toBe(`#${valve.id}  plant/main valve\n#${lamp.id}  main lamp`);
  expect(await run('find wet')).toBe(await run('find Valve'));
  expect(await run('find Light')).toBe(`#${lamp.id}  main lamp`);
});

test('completion offers commands, names, components, fields and values', async () => {
  const { service } = await open();
  const line = async (typed) => (await service.complete(typed)).line;
  const words = async (typed) => (await service.complete(typed)).choices.map(({ word }) => word);
  expect(await line('sel')).toBe('select ');
  expect(await words('st')).toEqual(['step', 'stats']);
  expect(await line('get CR')).toBe('get crate ');
  expect(await line('get ma')).toBe('get "main ');
  expect(await line('get "main v')).toBe('get "main valve" ');
  expect(await line('set crate Me')).toBe('set crate Mesh.');
  expect(await line('set crate Mesh.material.roughnessM')).toBe('set crate Mesh.material.roughnessMap ');
  expect(await words('set "main valve" Valve.open ')).toEqual(['true', 'false']);
  expect(await line('set "main lamp" Light.type sp')).toBe('set "main lamp" Light.type spot ');
  expect(await words('set barrel ')).toEqual([]);
});

test('any name survives quoting', () => {
  const name = fc.string({ unit: fc.constantFrom(...'ab "\\\n\t<$n') });
  const property = fc.property(fc.array(name), (names) => {
    expect(wordsOf(names.map(quoted).join(' ')).map(({ text }) => text)).toEqual(names);
  });
  fc.assert(property, { seed: 1 });
});

test('pause, step and speed work the clock', async () => {
  const { run, engine } = await open();
  await run('pause');
  engine.step(1);
  expect(engine.clock.tick).toBe(0);
  await run('speed 0.5');
  await run('step 3');
  expect(engine.clock).toMatchObject({ tick: 3, paused: true, scale: 0.5 });
  await run('play');
  engine.step(1);
  expect(engine.clock.tick).toBe(33);
});

test("a plugin's commands and switches come and go with it, and removing the debugger puts all back", async () => {
  let fog = true;
  const setup = (context) => {
    context.add(DebugSwitches, { name: 'fog', about: '', read: () => fog, write: (on) => (fog = on) });
    context.add(DebugCommands, {
      name: 'where',
      about: 'Says where.',
      takes: ['node'],
      run: ([word], node) => node(word).position,
    });
  };
  const { run, service, engine, crate } = await open({ name: 'mine', setup });
  expect(await run('where crate')).toBe('[0, 0, 0]');
  expect(await run('help')).toMatch(/^where +Says where/m);
  expect((await service.complete('where pl')).line).toBe('where plant ');
  await run('switch fog');
  await run('hide crate');
  expect([fog, crate.shown, crate.visible]).toEqual([false, false, true]);
  engine.remove('mine');
  await expect(run('where crate')).rejects.toThrow('no command');
  await expect(service.open()).rejects.toThrow('needs a page');
  engine.remove('debug');
  expect([fog, crate.shown, engine.world.store.overrides.byType.size]).toEqual([true, true, 0]);
});
