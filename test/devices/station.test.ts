import { Quaternion, Vector3 } from 'three';
import { describe, expect, it, vi } from 'vitest';
import { describeDevices } from '../../src/devices/file/check.ts';
import { Intake, TICK } from '../../src/devices/station/intake.ts';
import { Placer } from '../../src/devices/station/placer.ts';
import { startLoop } from '../../src/haptics/thread.ts';
import { listenTo, near, until, vrpnServer } from './listening.ts';

vi.mock('../../src/haptics/thread.ts', () => ({ startLoop: vi.fn(() => ({ onEnd: vi.fn(), close: vi.fn() })) }));

const LEVEL = [0, 0, 0, 1];
const sourceOf = (keys) => describeDevices({ sources: [{ vrpn: 'unused', ...keys }] }).sources[0];

describe('filters', () => {
  /** At 100 Hz, though all arrive at once. */
  function run(keys, count, poseAt) {
    const placer = new Placer(sourceOf(keys).treatment);
    return Array.from({ length: count }, (_, step) =>
      placer.place({ rotation: LEVEL, ...poseAt(step / 100, step) }, step / 100, 0),
    );
  }
  const line = (time) => ({ position: [time, 0, 0] });

  it('lag by `smoothing` with no agility, and by far less at speed with it', () => {
    const lagOf = (keys) => 2 - run(keys, 201, line).at(-1).position[0];
    expect(lagOf({ smoothing: 0.1, agility: 0 })).toBeCloseTo(0.1, 5);
    // The cutoff is 1 / (2π 0.1) + 30 Hz at 1 m/s.
    expect(lagOf({ smoothing: 0.1 })).toBeCloseTo(1 / (10 + 2 * Math.PI * 30), 5);
  });

  it('take jitter out at rest', () => {
    const poses = run({ smoothing: 0.1 }, 200, (_, step) => ({ position: [step % 2 ? 0.001 : -0.001, 0, 0] }));
    expect(Math.abs(poses.at(-1).position[0])).toBeLessThan(0.0002);
  });

  it('predict a steady move and turn, whichever sign the quaternions have', () => {
    const turned = (angle) => new Quaternion().setFromAxisAngle(new Vector3(0, 0.6, 0.8), angle);
    const { position, rotation } = run({ prediction: 0.05 }, 101, (time, step) => ({
      ...line(time),
      rotation: turned(2 * time)
        .toArray()
        .map((part) => (step % 2 ? -part : part)),
    })).at(-1);
    expect(position[0]).toBeCloseTo(1.05, 6);
    expect(new Quaternion(...rotation).angleTo(turned(2.1))).toBeLessThan(1e-6);
  });

  it('start afresh after a gap, and after a pose too large to hold', () => {
    const placer = new Placer(sourceOf({ smoothing: 1, prediction: 0.1 }).treatment);
    const at = (x, time) => placer.place({ position: [x, 0, 0], rotation: LEVEL }, time, time)?.position[0];
    expect([at(0, 0), at(5, 1), at(1e308, 1.01), at(2, 1.02)]).toEqual([0, 5, undefined, 2]);
  });
});

describe('quiet', () => {
  function intakeOf(isWatched) {
    const news = [];
    const report = ({ kind, device, state }) => kind === 'status' && news.push(`${device} ${state}`);
    const intake = new Intake(sourceOf({}), { report, warn: (text) => news.push(text), nameOf: (name) => name });
    const wait = (seconds) => {
      for (let tick = 0; tick < Math.round(seconds / TICK); tick++) intake.tick({ silence: '', isWatched });
      return news.splice(0);
    };
    const pose = (sensor = 0) => {
      intake.heard();
      intake.pose('T', sensor, { position: [0, 0, 0], rotation: LEVEL }, null);
    };
    return { intake, wait, pose };
  }

  it('loses a sensor, then its source, and a pose brings both back', () => {
    const { wait, pose } = intakeOf(true);
    pose();
    pose();
    expect([wait(0.5), wait(0.1), wait(1.4), wait(0.1)]).toEqual([
      ['VRPN connecting', 'VRPN live'],
      ['T lost'],
      [],
      ['VRPN silent'],
    ]);
    pose();
    expect(wait(0.1)).toEqual(['VRPN live', 'T live']);
  });

  it('does not lose a tracker that is only slow', () => {
    const { wait, pose } = intakeOf(true);
    const news = [1, 2, 3, 4].flatMap(() => pose() ?? wait(1));
    expect(news).toEqual(['VRPN connecting', 'VRPN live']);
  });

  it('cuts off the buttons of a link that nothing else watches', () => {
    const { intake, wait } = intakeOf(false);
    intake.heard();
    intake.buttons('B', 0, [true]);
    expect(wait(2.1).slice(2)).toEqual(['VRPN silent', 'B silent']);
  });

  it('makes room for new sensors only from lost ones', () => {
    const { intake, wait, pose } = intakeOf(true);
    for (let sensor = 0; sensor <= 4096; sensor++) pose(sensor);
    expect(wait(0).at(-1)).toMatch(/over 4096 sensors/);
    intake.lose('T', 3, 'gone');
    pose(5000);
    intake.lose('T', 5000, 'gone');
    expect(wait(0)).toEqual(['T lost', 'T lost']);
  });
});

describe('a station', () => {
  it('drops a NaN pose, holds the last, and follows a server through a restart', async () => {
    const server = await vrpnServer();
    const { source, all, next, warnings } = listenTo({ sources: [{ vrpn: server.address, lostAfter: 999 }] });
    await server.connected();
    server.pose('Tracker0', 3, [1, 2, 3]);
    server.buttons('Wand', [true, false]);
    server.forceError('Phantom', 2);
    server.force('Phantom', [0, 1, 0]);
    server.pose('Tracker0', 3, [1, Number.NaN, 3]);
    await next({ device: 'Tracker0', sensor: 3, state: 'lost' });
    expect(warnings).toEqual([expect.stringMatching(/Phantom says that its force is too great/)]);
    const standing = [];
    source.listen((report) => standing.push(report))();
    expect(standing.slice(1)).toMatchObject([
      { position: [1, 2, 3] },
      { state: 'lost' },
      { button: 0, pressed: true },
      { force: [0, 1, 0] },
    ]);

    await server.stop();
    await next({ device: 'Wand', state: 'offline' });
    await next({ message: 'VRPN is offline: nothing listens there' });
    await server.listen();
    await server.connected();
    server.buttons('Wand', [true, false]);
    server.pose('Tracker0', 3, [4, 5, 6]);
    await next({ device: 'Tracker0', state: 'live' });
    expect(all({ kind: 'pose' }).map(({ position }) => position)).toEqual([
      [1, 2, 3],
      [4, 5, 6],
    ]);
    expect(all({ kind: 'button', pressed: true })).toHaveLength(2);
    expect(JSON.stringify(all({ kind: 'status' }))).not.toContain('127.0.0.1');
  });

  it('is silent though a button device repeats its states', async () => {
    const server = await vrpnServer();
    const { next, all } = listenTo({ sources: [{ vrpn: server.address, silentAfter: 0.2 }] });
    server.every(5, () => server.buttons('Wand', [false]));
    await next({ kind: 'button' });
    await until(() => all({ kind: 'status' }).at(-1).state === 'silent');
    expect(all({ kind: 'button' })).toHaveLength(1);
  });

  it('keeps apart devices of one name, and treats each sensor as its file says', async () => {
    const servers = [await vrpnServer(), await vrpnServer(), await vrpnServer()];
    const sensors = [
      { device: 'T', units: 'cm' },
      { device: 'T', sensor: 1, offset: [0, 0, -1] },
    ];
    const { next, all, warnings } = listenTo({
      units: 'mm',
      sources: [
        { vrpn: servers[0].address, sensors },
        { vrpn: `T@${servers[1].address}`, prefix: 'b.' },
        { vrpn: servers[2].address, units: 'm' },
      ],
    });
    for (const [index, server] of servers.entries()) {
      await server.connected();
      if (index === 1) server.pose('Other', 0, [0, 0, 0]);
      server.pose('T', 0, [100, 0, 0]);
      server.pose('T', 1, [100, 0, 0]);
      await next({ kind: 'pose' }, 2 * index + 2);
    }
    expect(all({ kind: 'pose' }).map(({ device, position }) => `${device} ${near(position)}`)).toEqual([
      'T 1,0,0',
      'T 0.1,0,-1',
      'b.T 0.1,0,0',
      'b.T 0.1,0,0',
      'T#3 100,0,0',
      'T#3 100,0,0',
    ]);
    expect(warnings).toEqual([expect.stringMatching(/this one is T#3/)]);
  });

  it('opens one haptic loop at a time, and ends it when it closes', async () => {
    const server = await vrpnServer();
    const { source } = listenTo({ sources: [{ vrpn: server.address, prefix: 'desk.' }], stylus: 'desk.Phantom' });
    const loops = () => startLoop.mock.results.map(({ value }) => value);
    source.openLoop().close();
    expect(startLoop).toHaveBeenCalledWith({
      host: '127.0.0.1',
      port: server.port,
      device: 'Phantom',
      sensor: 0,
      maxForce: 3,
      maxStiffness: 1000,
      surfaces: 'planes',
    });
    const ended = vi.fn();
    source.openLoop().onEnd(ended);
    expect(() => source.openLoop()).toThrow(/already driven/);
    loops()[1].onEnd.mock.calls[0][0]('it crashed');
    expect(ended).toHaveBeenCalledWith('it crashed');
    source.openLoop();
    await server.connected();
    await source.close();
    expect(loops()[2].close).toHaveBeenCalled();
    await until(() => server.clients.size === 0);
  });
});
