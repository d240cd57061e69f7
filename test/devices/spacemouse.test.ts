import { join } from 'node:path';
import { box, Camera, Mesh } from 'cyclorama';
import { cameras, FlyCamera } from 'cyclorama/cameras';
import { Devices, devices, Recorder, replay, SpaceMouse, SpaceMouseTarget } from 'cyclorama/devices';
import { Grabbable, Input, input, Locomotion, Rig } from 'cyclorama/input';
import { Held } from 'cyclorama/net';
import { Body, physics } from 'cyclorama/physics';
import { describe, expect, test } from 'vitest';
import { buttonsIn, channelsAfter } from '../../src/devices/spacemouse/protocol.ts';
import { expectNear } from '../core/checks.ts';
import { stage } from '../net/kit.ts';
import { folderWith } from '../support/command.ts';
import { labEngine } from './hand-source.ts';

const REST = [0, 0, 0, 0, 0, 0];
const words = (...values) => new DataView(Int16Array.from(values).buffer);
const hold = (engine, channels, time = undefined) =>
  engine.get(Devices).publish({ kind: 'analog', device: 'spacemouse', sensor: 0, channels, time });
const run = (engine, seconds) => {
  for (let frame = 0; frame < 60 * seconds; frame++) engine.step(1 / 60);
};
const AHEAD = [0, 0, -1, 0, 0, 0];

describe('reports', () => {
  test("both layouts turn HID's right, towards and down into the engine's axes", () => {
    const split = channelsAfter(channelsAfter(REST, 1, words(35, 70, 175)), 2, words(-35, 140, 280));
    expect(split).toEqual([0.1, -0.5, 0.2, -0.1, -0.8, 0.4]);
    expect(channelsAfter(REST, 1, words(35, 70, 175, -35, 140, 280))).toEqual(split);
  });

  test('a hard push is clamped, and short or unknown reports are passed over', () => {
    expect(channelsAfter(REST, 1, words(32767, -32768, 0))).toEqual([1, 0, -1, 0, 0, 0]);
    expect([channelsAfter(REST, 1, words(1, 2)), channelsAfter(REST, 23, words(1, 2, 3))]).toEqual([null, null]);
  });

  test("a Pro's Fit and Ctrl are bits 1 and 25", () => {
    const held = buttonsIn(3, new DataView(Uint8Array.of(2, 0, 0, 2, 255, 255).buffer));
    expect(held.flatMap((isHeld, bit) => (isHeld ? [bit] : []))).toEqual([1, 25]);
  });
});

test('the cap feeds the standard actions past its dead zone, and walks a rig', async () => {
  const { engine, world } = await labEngine();
  const rig = world.spawn({}, Rig(), Locomotion({ speed: 2 }));
  world.spawn({ parent: rig, position: [0, 1.6, 0] }, Camera());
  const actions = engine.get(Input);
  hold(engine, [0.05, -0.05, 0.03, 0, 0, 0]);
  run(engine, 0.1);
  expect([engine.get(SpaceMouse).motion, actions.vector('move')]).toEqual([null, [0, 0]]);
  hold(engine, [0, 0.53, -1, 0, -1, 0]);
  run(engine, 1);
  expectNear(
    [...actions.vector('move'), actions.value('rise'), ...actions.vector('look')],
    [0, 1, 0.5, 2 / 60, 0],
    1e-9,
  );
  expectNear(rig.position, [0, 0, -2], 1e-6);
  expect(actions.devices.map(({ id }) => id)).toEqual(['spacemouse 1']);
  expect(() => actions.bind('jump', ['spacemouse/lfet'])).toThrow(/one of lift, roll, left/);
});

test('it flies a FlyCamera by those actions', async () => {
  const { engine, world } = await labEngine(undefined, { plugins: [cameras()] });
  const camera = world.spawn({}, Camera(), FlyCamera({ speed: 3, lag: 0 }));
  hold(engine, AHEAD);
  run(engine, 1);
  expectNear(camera.position, [0, 0, -3], 1e-6);
});

test('a camera flies a circle in six degrees of freedom, and rolls unless it is level', async () => {
  const { engine, world } = await labEngine();
  const camera = world.spawn({}, Camera(), SpaceMouseTarget({ speed: Math.PI, turnSpeed: Math.PI }));
  // Half a loop of radius 1, nose up.
  hold(engine, [0, 0, -1, 1, 0, 0]);
  run(engine, 1);
  expectNear(camera.position, [0, 2, 0], 0.06);
  expectNear(camera.worldMatrix.slice(4, 7), [0, -1, 0], 1e-6);
  expect(engine.get(Input).vector('move')).toEqual([0, 0]);
  for (const [level, right] of [
    [false, [0, 1, 0]],
    [true, [1, 0, 0]],
  ]) {
    camera.setRotation(0, 0, 0, 1).set(SpaceMouseTarget, { level });
    hold(engine, [0, 0, 0, 0, 0, 1]);
    run(engine, 0.5);
    expectNear(camera.worldMatrix.slice(0, 3), right, 1e-6);
  }
});

test('a thing moves as the user sees it, and turns about its own middle', async () => {
  const { engine, world } = await labEngine();
  world.spawn({ position: [10, 0, 0] }, Camera()).lookAt([0, 0, 0]);
  const thing = world.spawn({ parent: world.spawn({ scale: 2 }) }, SpaceMouseTarget({ speed: 1, turnSpeed: Math.PI }));
  const mesh = world.spawn({ parent: thing, position: [0, 1, 0] }, Mesh({ geometry: box() }));
  hold(engine, [1, 0, 0, 0, 0, 0]);
  run(engine, 1);
  expectNear(mesh.worldPosition, [0, 2, -1], 1e-6);
  hold(engine, [0, 0, 0, 0, 0, 1]);
  run(engine, 1);
  expectNear([...mesh.worldPosition, ...thing.worldPosition], [0, 2, -1, 0, 4, -1], 1e-5);
});

test('a body is held up, is stopped by a wall, and falls when the cap is let go', async () => {
  const { engine, world } = await labEngine(undefined, { plugins: [physics()] });
  world.spawn({ position: [0, 0, 5] }, Camera());
  world.spawn({ position: [2, 0, 0] }, Mesh({ geometry: box(1, 20, 20) }), Body({ type: 'static' }));
  const crate = world.spawn({}, Mesh({ geometry: box(1) }), Body(), SpaceMouseTarget({ speed: 1 }));
  await engine.ready();
  hold(engine, [1, 0, 0, 0, 0, 0]);
  run(engine, 2);
  expectNear(crate.position, [1, 0, 0], 0.05);
  hold(engine, REST);
  run(engine, 0.5);
  expect(crate.position[1]).toBeLessThan(-0.5);
});

test('in a shared world it takes hold first, and leaves alone what another holds', async () => {
  const build = ({ world }) =>
    world.spawn(
      { name: 'crate', position: [0, 1, -2] },
      Mesh({ geometry: box() }),
      Grabbable(),
      SpaceMouseTarget({ speed: 1 }),
    );
  const kit = await stage(build, { plugins: () => [input(), devices()] });
  const [ann, bob] = [await kit.join(), await kit.join()];
  const crate = ({ world }) => world.find('crate');
  hold(ann.engine, [1, 0, 0, 0, 0, 0]);
  await kit.run(0.5);
  hold(bob.engine, [0, 1, 0, 0, 0, 0]);
  await kit.run(0.5);
  expect(crate(kit.server).has(Held)).toBe(true);
  hold(ann.engine, REST);
  await kit.run(1);
  for (const machine of [kit.server, ann, bob]) expectNear(crate(machine).position, [1, 1, -2], 0.02);
  expect(crate(kit.server).has(Held)).toBe(false);
});

test('a replay flies the camera, which comes to rest when that ends in mid push', async () => {
  const live = await labEngine();
  const recorder = new Recorder(live.lab, { start: 0 });
  for (const time of [0, 0.5, 1]) hold(live.engine, AHEAD, time);
  const { engine, world, lab } = await labEngine();
  const camera = world.spawn({}, Camera(), SpaceMouseTarget({ speed: 2 }));
  const source = replay(recorder.stop(), { clock: () => engine.clock.time });
  lab.add(source);
  engine.on('input', () => source.update(), { order: -3e9 });
  run(engine, 2);
  expectNear(camera.position, [0, 0, -2], 0.1);
  expect(engine.get(SpaceMouse).connected).toEqual([]);
});

test('a world file keeps the component, which then flies its camera', async () => {
  const { engine } = await labEngine();
  const nodes = [{ name: 'eye', components: { Camera: {}, SpaceMouseTarget: { speed: 2 } } }];
  await engine.load(
    join(
      folderWith({ 'a.world.json': JSON.stringify({ format: 'cyclorama-world', version: 1, nodes }) }),
      'a.world.json',
    ),
  );
  const camera = engine.world.find('eye');
  engine.observer.camera = camera;
  hold(engine, AHEAD);
  run(engine, 1);
  expectNear(camera.worldPosition, [0, 0, -2], 1e-6);
});

test('Node says why it has no WebHID', async () => {
  const { engine } = await labEngine();
  expect(engine.get(SpaceMouse).availability).toMatchObject({ available: false, obstacle: 'no-page' });
  await expect(engine.get(SpaceMouse).request()).rejects.toMatchObject({ code: 'no-webhid' });
});
