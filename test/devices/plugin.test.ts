import { Camera, createEngine } from 'cyclorama';
import { DeviceEvents, DeviceSources, devices, Tracked } from 'cyclorama/devices';
import { Display, display, displayLayout, immerse } from 'cyclorama/display';
import { Input } from 'cyclorama/input';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { MOST_SENSORS } from '../../src/devices/tracking/stream.ts';
import { immersionOf } from '../../src/display/immersion.ts';
import { createPool } from '../../src/pool/pool.ts';
import { Pool } from '../../src/pool/service.ts';
import { addMissingPlugins } from '../../src/viewer/stage/plugins.ts';
import { cluster, threeWalls } from '../cluster/kit.ts';
import { CAVE_ROLES, handSource, LEFT, labEngine, rounded } from './hand-source.ts';

const codes = (engine) => engine.reporter.reports.map(({ code }) => code);

describe('the list', () => {
  test('names each sensor, with its values, rate and age', async () => {
    const source = handSource();
    const { lab } = await labEngine(source);
    vi.useFakeTimers({ toFake: ['performance'] });
    onTestFinished(() => vi.useRealTimers());
    for (let i = 0; i < 150; i++) {
      source.pose(2, [i, 0, 0]);
      vi.advanceTimersByTime(10);
    }
    source.button(3, true);
    source.analog(0.25);
    expect(lab.list.map(({ id, kinds, state }) => [id, kinds, state])).toEqual([
      ['T/2', ['pose'], 'live'],
      ['W/0', ['button', 'analog'], 'live'],
    ]);
    expect(lab.get('T', 2)).toMatchObject({ pose: { position: [149, 0, 0] }, rate: 100, age: 0.01 });
    expect([[...lab.get('W').pressed], lab.get('W').channels]).toEqual([[3], [0.25]]);
    vi.advanceTimersByTime(3000);
    expect(lab.get('T', 2)).toMatchObject({ rate: 0, age: 3.01 });
  });

  test('tells of what is found, lost and back, and warns only of sensors in use', async () => {
    const source = handSource(CAVE_ROLES);
    const { engine, world } = await labEngine(source);
    const heard = [];
    for (const [name, type] of Object.entries(DeviceEvents))
      world.events.on(type, ({ value }) => heard.push(`${name} ${value.device} ${value.sensor}`));
    for (const sensor of [0, 7]) {
      source.pose(sensor, [0, 1, 0]);
      source.status('T', sensor, 'lost');
    }
    source.pose(0, [0, 1, 0]);
    engine.step();
    expect(heard).toEqual(['found T 0', 'lost T 0', 'found T 7', 'lost T 7', 'back T 0']);
    expect(engine.reporter.reports.map(({ message }) => message)).toEqual([
      'Tracking of T/0 is lost, so its last pose is held.',
    ]);
  });

  test('published reports join the stream, and a late listener is told how things stand', async () => {
    const { engine, lab } = await labEngine();
    lab.publish({ kind: 'button', device: 'pedal', sensor: 0, button: 2, pressed: true });
    lab.publish({ kind: 'pose', device: 'own', sensor: 0, position: [Number.NaN, 0, 0], rotation: LEFT });
    const heard = [];
    lab.listen(() => {
      if (heard.length > 0) throw new Error('a listener of its own');
    });
    lab.listen((report) => heard.push(report));
    lab.publish({ kind: 'analog', device: 'pedal', sensor: 0, channels: [1] });
    expect(heard).toMatchObject([{ button: 2, pressed: true }, { channels: [1] }]);
    expect(codes(engine)).toEqual(['bad-report', 'exception']);
    expect(() => lab.publish({ kind: 'pose', device: 'own' })).toThrow(/report\.sensor/);
  });

  test('a source comes and goes with its plugin', async () => {
    const source = handSource(CAVE_ROLES);
    const { engine, lab } = await labEngine();
    source.button(0, true);
    await engine.use({ name: 'own', setup: (context) => context.add(DeviceSources, source) });
    engine.step();
    expect(engine.get(Input).down('grab')).toBe(true);
    engine.remove('own');
    engine.step();
    engine.step();
    expect([engine.get(Input).down('grab'), lab.get('W').state, lab.roles.wand]).toEqual([false, 'offline', null]);
  });

  test('stray markers do not fill it', async () => {
    const { lab } = await labEngine();
    for (let sensor = 0; sensor < MOST_SENSORS + 5; sensor++) {
      lab.publish({ kind: 'pose', device: 'marker', sensor, position: [0, 0, 0], rotation: LEFT });
      lab.publish({ kind: 'status', device: 'marker', sensor, state: 'lost', message: '' });
    }
    expect([lab.list.length, lab.list.at(-1).sensor]).toEqual([MOST_SENSORS, MOST_SENSORS + 4]);
  });
});

describe('actions', () => {
  const actions = {
    fire: { bindings: ['W/button1'] },
    dial: { type: 'axis', bindings: ['W/axis2'] },
    second: { bindings: ['flystick:1/button0'] },
    stick: { type: 'vector', bindings: [{ control: 'rightHand/stick', deadZone: 0 }] },
  };

  test('a tap and a flick between two frames are not lost', async () => {
    const source = handSource(CAVE_ROLES);
    const { engine, lab } = await labEngine(source, { actions });
    for (const button of [0, 1]) for (const pressed of [true, false]) source.button(button, pressed);
    source.analog(0, 0, 1);
    source.analog(0, 0, 0);
    lab.publish({ kind: 'button', device: 'flystick', sensor: 1, button: 0, pressed: true });
    engine.step();
    const input = engine.get(Input);
    expect(['grab', 'fire', 'dial', 'second', 'use'].filter((name) => input.pressed(name))).toHaveLength(4);
    expect(input.pressed('use')).toBe(false);
  });

  test.each(['offline', 'silent'])('a link that is %s lets go of buttons and sticks', async (state) => {
    const source = handSource(CAVE_ROLES);
    const { engine } = await labEngine(source, { actions });
    const input = engine.get(Input);
    const read = () => {
      engine.step();
      engine.step();
      return [input.down('use'), input.value('dial'), rounded(input.vector('stick'))];
    };
    source.status('server', null, 'live');
    source.button(2, true);
    source.analog(0.3, 0.4, 0.25);
    expect(read()).toEqual([true, 0.25, [0.3, -0.4]]);
    source.status('server', null, state);
    if (state === 'silent') {
      // A server with only buttons has nothing to say while one is held. It is for the source to know better.
      expect(read()).toEqual([true, 0.25, [0.3, -0.4]]);
      source.status('W', 0, state);
    }
    expect(read()).toEqual([false, 0, [0, 0]]);
    expect(codes(engine)).toEqual([`device-${state}`]);
    source.button(1, true);
    expect(read()).toEqual([false, 0, [0, 0]]);
    source.analog(0.3, 0, 0.1);
    expect(read()).toEqual([false, 0.1, [0.3, 0]]);
  });

  test('the wand is nobody’s hand while the engine is not embodied', async () => {
    const source = handSource(CAVE_ROLES);
    const { engine, lab } = await labEngine(source);
    lab.embodied = false;
    source.button(0, true);
    source.pose(0, [0, 1, 0]);
    engine.step();
    expect([engine.get(Input).down('grab'), immersionOf(engine)]).toEqual([false, null]);
    lab.embodied = true;
    engine.step();
    expect([engine.get(Input).down('grab'), immersionOf(engine) !== null]).toEqual([true, true]);
  });
});

describe('the person', () => {
  test('the first pose is no movement, later ones are, and a lost one is held', async () => {
    const source = handSource(CAVE_ROLES);
    const { engine, world } = await labEngine(source);
    world.spawn({ position: [10, 1.6, 20] }, Camera());
    const { head, wand, rig } = immerse(engine);
    engine.step();
    const [x, y, z] = head.worldPosition;
    source.pose(0, [1, 1.6, 1], LEFT);
    engine.step();
    expect(rounded(head.worldPosition)).toEqual(rounded([x, y, z]));
    // The eyes are 0.1 m ahead of the sensor, which faces -X.
    expect([rounded(head.position), rounded(rig.rotation)]).toEqual([
      [0.9, 1.6, 1],
      [0, 0, 0, 1],
    ]);
    source.pose(0, [1.5, 1.2, 1], LEFT);
    source.pose(1, [0.2, 1, 0]);
    source.status('T', 0, 'lost');
    engine.step();
    expect(rounded(head.worldPosition)).toEqual(rounded([x + 0.5, y - 0.4, z]));
    expect(rounded(wand.position)).toEqual([0.2, 1, 0]);
  });

  test('with nobody in the world it puts someone there, and gives the camera back', async () => {
    const source = handSource(CAVE_ROLES);
    const { engine, world } = await labEngine(source);
    const camera = world.spawn({ position: [0, 1.6, 5] }, Camera());
    source.pose(0, [0, 1.7, 0]);
    engine.step();
    expect(engine.observer.camera).toBe(immersionOf(engine).head);
    engine.remove('devices');
    expect(engine.observer.camera).toBe(camera);
  });

  test('in a cluster the mouse aims the wand only while its tracker does not', async () => {
    const source = handSource(CAVE_ROLES);
    const build = (engine) => engine.use(devices({ source }));
    const { engine, run } = await cluster(build, { layout: threeWalls('rig') });
    const isAt = async (position) => {
      await run();
      return String(rounded(immersionOf(engine).wand.position)) === String(position);
    };
    const mouse = engine.get(Input).connect({ kind: 'mouse' });
    // Where the stand-in is held, from the resting head.
    const standIn = [0.18, 1.3, -0.25];
    expect(await isAt(standIn)).toBe(true);
    source.pose(1, [0.5, 1, 0]);
    expect(await isAt([0.5, 1, 0])).toBe(true);
    source.status('T', 1, 'lost');
    expect(await isAt([0.5, 1, 0])).toBe(true);
    mouse.move('moveX', 1);
    mouse.point([10, 10]);
    expect(await isAt(standIn)).toBe(true);
    source.pose(1, [0.6, 1, 0]);
    expect(await isAt([0.6, 1, 0])).toBe(true);
  });

  test('a display that goes with the camera gets the head, and carries a prop', async () => {
    const source = handSource(CAVE_ROLES);
    const layout = displayLayout({ preset: { type: 'cave', sides: 3 }, follow: 'camera', head: [0, 1.5, 0] });
    const { engine, world } = await labEngine(source, { plugins: [display({ layout })] });
    world.spawn({ position: [10, 1.5, 0], rotation: LEFT }, Camera());
    const prop = world.spawn({}, Tracked({ device: 'T', sensor: 1, space: 'person' }));
    source.pose(0, [0.5, 1.7, 0]);
    source.pose(1, [0, 1, -2]);
    engine.step();
    expect([rounded(engine.get(Display).head.position), immersionOf(engine)]).toEqual([[0.5, 1.7, -0.1], null]);
    expect([rounded(prop.worldPosition), rounded(prop.rotation)]).toEqual([[8, 1, 0], rounded(LEFT)]);
  });
});

describe('Tracked', () => {
  test('follows a sensor in its parent’s space, with an offset', async () => {
    const source = handSource();
    const { engine, world } = await labEngine(source);
    const parent = world.spawn({ position: [100, 0, 0], scale: 2 });
    const bound = (more) => world.spawn({ parent }, Tracked({ device: 'T', sensor: 3, ...more }));
    const [tip, dial, shy] = [{ offset: [0, 0, -1], turn: LEFT }, { follows: 'rotation' }, { whenLost: 'hide' }].map(
      bound,
    );
    source.pose(3, [0, 1, 0], LEFT);
    engine.step();
    expect([rounded(tip.worldPosition), rounded(tip.rotation)]).toEqual([
      [98, 2, 0],
      [0, 1, 0, 0],
    ]);
    expect([dial.position, rounded(dial.rotation), shy.visible]).toEqual([[0, 0, 0], rounded(LEFT), true]);
    source.status('T', 3, 'lost');
    engine.step();
    expect([rounded(tip.worldPosition), tip.visible, shy.visible]).toEqual([[98, 2, 0], true, false]);
    expect(codes(engine)).toEqual(['tracking-lost']);
  });

  test('has the commands add the plugin', async () => {
    const engine = await createEngine();
    onTestFinished(() => engine.dispose());
    engine.world.spawn({}, Tracked({ device: 'T' }));
    await addMissingPlugins(engine);
    expect(engine.plugins).toEqual(expect.arrayContaining(['input', 'devices']));
  });
});

test('the pool has each report as it arrives, with no frame', async () => {
  const [source, pool] = [handSource(), createPool()];
  await labEngine(source, { plugins: [{ name: 'pool', setup: (context) => context.provide(Pool, pool) }] });
  const read = () => ['T/1', 'W/0/button4', 'W/0/channels'].map((name) => pool.reader(`devices/${name}`).get());
  const pose = { position: [1, 2, 3], rotation: LEFT };
  source.pose(1, pose.position, LEFT);
  source.button(4, true);
  source.analog(0.5, 1);
  expect(read()).toEqual([pose, true, [0.5, 1]]);
  source.status('server', null, 'offline');
  expect(read()).toEqual([pose, false, [0, 0]]);
});
