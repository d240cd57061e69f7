// A mock VRPN server stands in for the Phantom, and works out its force as VRPN's own server does.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { Vector3 } from 'three';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { devices, openDevices } from '../../src/devices/index.ts';
import { Haptics, haptics, Stylus } from '../../src/haptics/index.ts';
import { Modeller } from '../../src/haptics/loop/local-model.ts';
import { startLoop } from '../../src/haptics/thread.ts';
import { box, createEngine, Mesh, material } from '../../src/index.ts';
import { Input, input } from '../../src/input/index.ts';
import { Body, physics } from '../../src/physics/index.ts';
import { MockVrpn } from '../devices/mocks.ts';
import { PROJECT } from '../support/needs.ts';

const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 5 });

async function phantom() {
  const mock = await MockVrpn.start();
  onTestFinished(() => mock.close());
  const last = (type) => mock.forces.findLast((message) => message.type === type);
  const device = {
    mock,
    last,
    tip: [0, 0.03, 0],
    /** In newtons, with the tip there. */
    forceAt(point = device.tip) {
      const [surface, field, at, total] = [last('Plane'), last('Force_Field'), new Vector3(...point), new Vector3()];
      if (surface && !surface.isStop) {
        const normal = new Vector3(...surface.normal);
        total.addScaledVector(normal, 1000 * surface.spring * Math.max(-normal.dot(at) - surface.offset, 0));
      }
      const offset = field && at.sub(new Vector3(...field.origin));
      if (field && !field.isStop && offset.length() <= field.radius) {
        const row = (i) => field.force[i] + offset.dot(new Vector3().fromArray(field.jacobian, 3 * i));
        total.add(new Vector3(row(0), row(1), row(2)));
      }
      return total.toArray();
    },
    feels: (newtons) =>
      eventually(() => expect(device.forceAt()).toEqual([0, newtons, 0].map((v) => expect.closeTo(v, 3)))),
    stopped: () => eventually(() => expect([last('Plane').isStop, last('Force_Field').isStop]).toEqual([true, true])),
    file: (stylus = {}) => ({
      version: 1,
      sources: [{ vrpn: mock.address }],
      stylus: { device: 'Phantom0', ...stylus },
    }),
    /** Lifts it clear and presses again, until that is felt: a stalled machine may have let the proxy go. */
    async press(depth, newtons) {
      await eventually(async () => {
        device.tip = [0, 0.003, 0];
        await vi.waitFor(() => expect(device.forceAt()).toEqual([0, 0, 0]), 2000);
        await new Promise((resolve) => setTimeout(resolve, 100));
        device.tip = [0, -depth, 0];
        await vi.waitFor(() => expect(device.forceAt()[1]).toBeCloseTo(newtons, 3), { timeout: 1500, interval: 5 });
      });
    },
  };
  device.silence = mock.every(4, () => mock.pose('Phantom0', 0, device.tip));
  return device;
}

async function touching(stylus = {}, feel = { friction: 0 }) {
  const device = await phantom();
  const source = openDevices(device.file(stylus), { onWarning() {} });
  const engine = await createEngine({ plugins: [input(), devices({ source }), haptics()] });
  engine.reporter.listen(() => {});
  onTestFinished(() => engine.dispose());
  engine.world.spawn({ position: [0, -0.5, 0] }, Mesh({ geometry: box(1), material: material({ feel }) }));
  const node = engine.world.spawn({}, Stylus({ maxForce: 50 }));
  engine.start();
  return { ...device, device, engine, node };
}

describe('a VRPN force device', () => {
  it("is sent the surface as a plane in its own units, within the device file's limits", async () => {
    const feel = { stiffness: 2000, damping: 2, friction: 0.25, staticFriction: 0.75, texture: 0.0002, grain: 0.003 };
    const { device, last, engine, node, mock } = await touching({ maxStiffness: 800, maxForce: 2.5 }, feel);
    await device.press(0.002, 1.6);
    const near = (value) => expect.closeTo(value, 6);
    expect(last('Plane')).toMatchObject({
      sender: 'Phantom0',
      offset: expect.closeTo(0, 5),
      dynamicFriction: 0.25,
      staticFriction: 0.75,
    });
    expect(last('Plane2')).toMatchObject({ textureAmplitude: near(0.0002), textureWavelength: near(0.003) });
    // Friction may add three quarters as much again, at right angles, and a bump its height.
    await device.press(0.03, 2.5 / 1.25 - 800 * 0.0002);
    expect(Math.max(...mock.forces.map(({ spring = 0 }) => (spring === Math.fround(0.1) ? 0 : spring)))).toBeCloseTo(
      0.8,
      6,
    );
    expect(Math.max(...mock.forces.map(({ damping = 0 }) => damping))).toBeCloseTo(0.002, 6);
    mock.button('Phantom0', 1, true);
    await eventually(() => expect(engine.get(Haptics).state(node)).toMatchObject({ device: 'force', buttons: 2 }));
  });

  it.each([0, 0.1, 3])('is sent no plane whose spring, damping and bumps pass the limit at %s m/s', (speed) => {
    const feel = { stiffness: 1000, damping: 5, friction: 0, texture: 0.002, grain: 0.01 };
    const tip = { position: new Vector3(0, -0.02, 0), velocity: new Vector3(0, -speed, 0) };
    const proxy = { position: new Vector3(), normal: new Vector3(0, 1, 0), radius: 0, touching: { feel } };
    const limits = { gain: 1, maxForce: 3, maxStiffness: 1000 };
    const { plane, effects } = new Modeller('planes').model({ tip, proxy, force: { drag: new Vector3() }, ...limits });
    const depth = 0.02 - plane.offset;
    expect(depth).toBeGreaterThan(0);
    expect(1000 * (plane.spring * (depth + effects.textureAmplitude) + plane.damping * speed)).toBeCloseTo(3, 9);
  });

  it('is sent a field instead, which nowhere pulls or passes the limit', async () => {
    const { device, mock } = await touching({ surfaces: 'fields' });
    await device.press(0.003, 1.5);
    const fields = mock.forces.filter(({ type, isStop }) => type === 'Force_Field' && !isStop);
    expect(fields.at(-1).jacobian[4]).toBeLessThan(-100);
    for (const { force, jacobian, radius } of fields) {
      expect(force[1] + jacobian[4] * radius).toBeGreaterThan(-1e-6);
      expect(force[1] - jacobian[4] * radius).toBeLessThan(3 + 1e-6);
    }
    expect(mock.forces.filter(({ type, isStop }) => type === 'Plane' && !isStop)).toEqual([]);
  });

  it('loses its force when frames stop, when its poses stop and when the stylus goes, and has it again after a restart', async () => {
    const { device, engine, mock, node } = await touching();
    await device.press(0.002, 1);
    engine.stop();
    await device.stopped();
    engine.start();
    await device.press(0.002, 1);
    device.silence();
    await device.stopped();
    await mock.restart();
    mock.forces.length = 0;
    mock.every(4, () => mock.pose('Phantom0', 0, device.tip));
    await device.press(0.004, 2);
    expect(mock.forces[0].isStop).toBe(true);
    node.destroy();
    await device.stopped();
  });

  it('is told to stop when the loop crashes', async () => {
    const { mock, stopped } = await phantom();
    const port = startLoop({ host: '127.0.0.1', port: mock.port, device: 'Phantom0', sensor: 0, maxForce: 3 });
    const ended = new Promise((resolve) => port.onEnd(resolve));
    port.send({ lane: 'start', message: 'nonsense' });
    expect(await ended).toEqual(expect.any(String));
    await stopped();
  });

  async function pressInAnotherProcess() {
    const device = await phantom();
    const from = (path) => JSON.stringify(join(PROJECT, 'dist', path, 'index.js'));
    const program = `
      import { box, createEngine, Mesh } from ${from('.')};
      import { devices, openDevices } from ${from('devices')};
      import { haptics, Stylus } from ${from('haptics')};
      import { input } from ${from('input')};
      const source = openDevices(${JSON.stringify(device.file())});
      const engine = await createEngine({ plugins: [input(), devices({ source }), haptics()] });
      engine.world.spawn({ position: [0, -0.5, 0] }, Mesh({ geometry: box(1) }));
      engine.world.spawn({}, Stylus());
      engine.start();
      process.on('message', (how) => { if (how === 'exit') process.exit(0); throw new Error('on purpose'); });`;
    const child = spawn(process.execPath, ['--input-type=module', '-e', program], {
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    await device.press(0.002, 1);
    return { device, child };
  }

  it.skipIf(process.platform === 'win32')('is told to stop at Ctrl-Z, and has its force again afterwards', async () => {
    const { device, child } = await pressInAnotherProcess();
    device.mock.forces.length = 0;
    child.kill('SIGTSTP');
    await eventually(() => expect(device.mock.forces.some(({ isStop }) => isStop)).toBe(true));
    // Again and again, as it may not have come to rest yet.
    device.mock.every(50, () => child.kill('SIGCONT'));
    await device.press(0.002, 1);
  });

  it.each(['exit', 'throw', 'SIGINT', 'SIGTERM'])('is told to stop when the process ends by %s', async (how) => {
    const { device, child } = await pressInAnotherProcess();
    if (how.startsWith('SIG')) child.kill(how);
    else child.send(how);
    expect(await once(child, 'exit')).toEqual({ exit: [0, null], throw: [1, null] }[how] ?? [null, how]);
    await device.stopped();
  });
});

it('a stylus on a node shakes a controller, and pushes a loose body', async () => {
  const engine = await createEngine({ plugins: [input(), physics(), haptics()] });
  onTestFinished(() => engine.dispose());
  const [{ world }, shakes] = [engine, []];
  engine.get(Input).connect({ kind: 'rightHand', rumble: (effect) => shakes.push(effect) });
  const crate = world.spawn(
    { position: [0.06, 0, 0] },
    Mesh({ geometry: box(0.1) }),
    Body({ mass: 1, gravityScale: 0 }),
  );
  const hand = world.spawn();
  const stylus = world.spawn({}, Stylus({ follows: hand, vibrates: 'rightHand' }));
  engine.start();
  await eventually(() => expect(engine.get(Haptics).state(stylus)).toMatchObject({ gain: 1, preparing: false }));
  expect(shakes).toEqual([]);
  hand.setPosition(0.014, 0, 0);
  await eventually(() => expect(crate.position[0]).toBeGreaterThan(0.062));
  expect(Math.max(...shakes.map(({ strong }) => strong))).toBeGreaterThan(0);
  expect(Math.max(...shakes.map(({ strong }) => strong))).toBeLessThanOrEqual(2 / 3 + 1e-3);
});
