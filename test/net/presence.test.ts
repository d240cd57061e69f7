import { Grabbable } from 'cyclorama/input';
import { Commands, Held, NetEvents, RoomSettings } from 'cyclorama/net';
import fc from 'fast-check';
import { Quaternion } from 'three';
import { describe, expect, test } from 'vitest';
import * as poses from '../../src/net/poses.ts';
import { message, Op, viewOf } from '../../src/net/wire.ts';
import { stage } from './kit.ts';

const gap = (a, b) => Math.hypot(...a.map((value, axis) => value - b[axis]));
const headOf = ({ net }, { net: { me } }) => net.person(me.id).presence.head;
const names = ({ net }) => net.people.map(({ name, presence }) => name + (presence.away ? ' (away)' : ''));

test('a pose keeps to a millimetre and a quarter of a degree, however far out the room is', () => {
  const within = (most) => fc.double({ min: -most, max: most, noNaN: true });
  const rotation = fc.tuple(within(1), within(1), within(1), within(1)).filter((q) => Math.hypot(...q) > 0.1);
  const pose = (most) => fc.tuple(within(most), within(most), within(most), rotation).map((parts) => parts.flat());
  const angle = (a, b, at) => new Quaternion().fromArray(a, at).normalize().angleTo(new Quaternion().fromArray(b, at));
  const [anchor, view] = [[4e6, 0, -6e6], new DataView(new ArrayBuffer(36))];
  const property = fc.property(pose(2e6), pose(1.2), pose(1.2), fc.nat(1e9), (head, left, right, wall) => {
    const person = Float64Array.of(...head.map((value, at) => value + (anchor[at] ?? 0)), ...left, ...right, 1.6, 21);
    const back = new Float64Array(poses.PERSON);
    poses.writePerson(person, anchor, wall, view, 0);
    expect(Math.abs(poses.readPerson(view, 0, anchor, wall + 3000, back) - wall)).toBeLessThanOrEqual(4);
    for (const at of [0, 7, 14]) {
      expect(gap([...back.subarray(at, at + 3)], person.subarray(at))).toBeLessThan(0.0014);
      expect(angle(person, back, at + 3)).toBeLessThan(0.005);
    }
    expect([...back.subarray(21)]).toEqual([1.6, 21]);
    const end = poses.writeMotion(123, person, view, 0);
    poses.readMotions(new DataView(view.buffer, 0, end), 0, (handle, read) => {
      expect([handle, ...read.subarray(0, 3)]).toEqual([123, ...person.subarray(0, 3)]);
      expect(angle(person, read, 3)).toBeLessThan(1e-4);
    });
  });
  fc.assert(property, { seed: 3 });
});

test("others see a head and hands move smoothly, and so does the server's script", async () => {
  const kit = await stage();
  const [a, b] = [await kit.join({ jitter: 25 }), await kit.join({ jitter: 25 })];
  const body = a.world.spawn({ position: [0, 2, 0], scale: 2 });
  a.camera.setParent(body).rotateY(1);
  Object.assign(a.net.self, {
    body,
    pointing: true,
    rightHand: a.world.spawn({ parent: body, position: [0.3, 1, -0.4] }),
  });
  const xs = [];
  await kit.run(3, (frame) => {
    body.setPosition(frame / 30, 2, 0);
    xs.push(headOf(b, a).worldPosition[0]);
  });
  const speeds = xs.slice(61).map((x, frame) => (x - xs[frame + 60]) * 60);
  expect([Math.min(...speeds) > 1, Math.max(...speeds) < 3]).toEqual([true, true]);
  expect(body.position[0] - xs.at(-1)).toBeLessThan(2 * 0.3);
  await kit.run(1);
  for (const { net } of [b, kit.server]) {
    const { node, presence } = net.person(a.net.me.id);
    expect(gap(node.worldPosition, body.worldPosition)).toBeLessThan(0.02);
    expect(gap(presence.head.worldRotation, a.camera.worldRotation)).toBeLessThan(0.003);
    expect(gap(presence.rightHand.worldPosition, a.net.self.rightHand.worldPosition)).toBeLessThan(0.005);
    expect([presence.leftHand.visible, presence.pointing, presence.walking]).toEqual([false, true, true]);
  }
});

/** How many poses of each slot a client has been sent. */
function countPoses({ way }) {
  const counts = [];
  for (const view of way.received.filter(([op]) => op === Op.Poses).map(viewOf))
    for (let i = 0; i < view.getUint16(2, true); i++) {
      const slot = poses.slotAt(view, poses.POSES_HEADER + i * poses.PERSON_BYTES);
      counts[slot] = (counts[slot] ?? 0) + 1;
    }
  return counts;
}

test('neighbours come 20 times a second, the rest 4 times, and those who keep still not at all', async () => {
  const kit = await stage(({ world }) => world.spawn({}, RoomSettings({ neighbours: 2 })));
  for (let x = 0; x < 6; x++) await kit.join({ position: [3 * x, 0, 0] });
  const nod = (frame) =>
    kit.clients.slice(1, 5).map(({ camera }) => camera.setPosition(camera.position[0], frame / 100, 0));
  await kit.run(1.5, nod);
  kit.clients[0].way.received.length = 0;
  await kit.run(2, nod);
  expect(Array.from(countPoses(kit.clients[0]), (count) => count ?? 0)).toEqual([0, 40, 40, 8, 8]);
});

test.each([
  ['whose socket is full', (way, slow) => (way.buffered = slow ? 1e5 : 0), 0],
  ['that has fallen behind', (way, slow) => (way.delay = slow ? 2500 : 20), 40],
])('a client %s is skipped, and then gets the latest', async (_, setSlow, most) => {
  const kit = await stage();
  const [a, b] = [await kit.join(), await kit.join()];
  await kit.run(0.5);
  setSlow(b.way, true);
  b.way.received.length = 0;
  await kit.run(4, (frame) => a.camera.setPosition(frame / 60, 0, 0));
  await kit.run(0.5);
  expect(b.way.received.filter(([op]) => op === Op.Poses).length).toBeLessThanOrEqual(most);
  setSlow(b.way, false);
  await kit.run(7);
  expect(gap(headOf(b, a).worldPosition, a.camera.position)).toBeLessThan(0.002);
});

test('someone who goes too fast is put back, and a host gathers everyone before them', async () => {
  const kit = await stage(({ world }) => world.spawn({}, RoomSettings({ maxSpeed: 5 })));
  const [host, a, b] = [await kit.join({ role: 'host' }), await kit.join(), await kit.join({ role: 'spectator' })];
  await kit.run(2, (frame) => a.camera.setPosition(frame / 15, 1.6, 0));
  a.camera.setPosition(50, 1.6, 0);
  host.camera.setPosition(100, 5, 0);
  await kit.run(0.5);
  expect(a.camera.position[0]).toBeCloseTo(7.9, 0);
  await kit.until(host.net.command(Commands.gather, {}));
  await kit.run(1);
  for (const { camera } of [a, b]) {
    expect(gap(camera.position, [100, 5, 0])).toBeCloseTo(2, 2);
    expect(camera.position[2]).toBeLessThan(-1.5);
  }
  expect(gap(a.camera.position, b.camera.position)).toBeGreaterThan(0.7);
  expect(gap(headOf(host, a).worldPosition, a.camera.position)).toBeLessThan(0.002);
});

describe('someone whose network is lost', () => {
  async function holding() {
    const kit = await stage(({ world }) => world.spawn({ name: 'ball' }, Grabbable(), RoomSettings({ grace: 40 })));
    const [a, b] = [await kit.join({ name: 'A' }), await kit.join({ name: 'B' })];
    await kit.until(a.net.take(a.world.find('ball')));
    return { kit, a, b, isHeld: () => b.world.find('ball').has(Held) };
  }

  test('resumes as themselves before the server has missed them, and leaves no ghost', async () => {
    const { kit, a, b, isHeld } = await holding();
    const { id } = a.net.me;
    a.way.dead = true;
    await kit.run(0.1, () => a.camera.rotateY(0.1));
    const chatting = a.net.chat('are you there?');
    await kit.until(b.net.chat('missed'));
    a.way.dead = false;
    await kit.run(8);
    expect(await kit.until(chatting)).toBe(undefined);
    await kit.run(0.2);
    expect([a.net.me.id, names(b), isHeld(), a.net.holds(a.world.find('ball'))]).toEqual([id, ['A', 'B'], true, true]);
    for (const { net } of [a, b])
      expect(net.recent(NetEvents.chat).map(({ text }) => text)).toEqual(['missed', 'are you there?']);
  });

  test('is away, and after the grace time gone, with what they held freed; they may still come back', async () => {
    const { kit, a, b, isHeld } = await holding();
    const { id } = a.net.me;
    a.way.dead = true;
    await kit.run(25);
    expect([a.session.state, names(b), isHeld()]).toEqual(['reconnecting', ['A (away)', 'B'], true]);
    await kit.run(40);
    expect([names(b), isHeld()]).toEqual([['B'], false]);
    a.way.dead = false;
    await kit.run(20);
    expect([a.net.me.id, names(b), a.net.holds(a.world.find('ball'))]).toEqual([id, ['B', 'A'], false]);
  });

  test('differs from one who leaves, who is gone at once', async () => {
    const { kit, a, b, isHeld } = await holding();
    a.session.leave();
    await kit.run(0.2);
    expect([names(b), isHeld()]).toEqual([['B'], false]);
  });
});

test('a reloaded page takes over from itself, a second tab is someone else, and a token cannot be made up', async () => {
  const kit = await stage();
  const first = await kit.join({ name: 'A' });
  const { token, session } = first.session.identity;
  const [tab, forged] = [
    await kit.join({ identity: { token } }),
    await kit.join({ identity: { token: `${first.net.me.id}.x`, session } }),
  ];
  const reloaded = await kit.join({ identity: { token, session } });
  await kit.run(0.2);
  expect([tab, forged, reloaded].map(({ net }) => net.me.id === first.net.me.id)).toEqual([false, false, true]);
  expect([first.session.farewell.code, names(tab)]).toEqual(['replaced', ['A', 'Guest 1', 'Guest 2']]);
});

test("a host's mute, role and removal outlast a restart", async () => {
  const kit = await stage();
  const [host, a, b, c] = [await kit.join({ role: 'host' }), await kit.join(), await kit.join(), await kit.join()];
  await kit.until(
    Promise.all([
      host.net.command(Commands.mute, { person: a.net.me.id }),
      host.net.command(Commands.setRole, { person: b.net.me.id, role: 'spectator' }),
      host.net.command(Commands.remove, { person: c.net.me.id }),
    ]),
  );
  await kit.run(0.1);
  await kit.stop({ crash: true });
  await kit.open();
  await kit.run(8);
  await expect(kit.until(a.net.chat('hello'))).rejects.toThrow('muted');
  expect([b.net.me.role, c.session.state, c.session.farewell.code]).toEqual(['spectator', 'ended', 'removed']);
  await expect(kit.join({ identity: c.session.identity })).rejects.toThrow('removed');
});

test('a voice reaches those in range, each of whom hears only the nearest who speak, and never one who is muted', async () => {
  const kit = await stage(({ world }) => world.spawn({}, RoomSettings({ voices: 2, voiceRange: 20 })));
  const listener = await kit.join({ role: 'host' });
  for (const x of [1, 2, 3, 4, 30]) await kit.join({ name: `at ${x}`, position: [x, 1.6, 0] });
  const hear = async (speakers) => {
    const heard = new Set();
    const speak = (frame) => speakers.map((index) => kit.clients[index].session.sendVoice(frame, Uint8Array.of(1, 2)));
    await kit.run(0.6, speak);
    listener.session.onVoice = ({ name }) => heard.add(name);
    await kit.run(0.2, speak);
    listener.session.onVoice = null;
    return [...heard].sort();
  };
  expect(await hear([1, 2, 3, 4, 5])).toEqual(['at 1', 'at 2']);
  expect(await hear([4, 5])).toEqual(['at 4']);
  await kit.until(listener.net.command(Commands.mute, { person: kit.clients[1].net.me.id }));
  expect(await hear([1, 2, 3, 4])).toEqual(['at 2', 'at 3']);
});

describe('bad input drops that client alone, with a reason', () => {
  const nested = Uint8Array.from({ length: 100_000 }, (_, at) => (at ? 0x81 : Op.Request));
  test.each([
    ['an empty message', [new Uint8Array()], 'bad-message'],
    ['an unknown one', [Uint8Array.of(200, 1)], 'bad-message'],
    ['a short pose', [Uint8Array.of(Op.Pose, 0, 0)], 'bad-message'],
    ['a pose with a stray byte', [Uint8Array.from({ length: 45 }, (_, at) => (at ? 0 : Op.Pose))], 'bad-message'],
    ['broken CBOR', [Uint8Array.of(Op.Request, 0x9b, 255, 255, 255)], 'bad-message'],
    ['deep nesting', [nested], 'bad-message'],
    [
      'a patch of the wrong shape',
      [message(Op.Request, { n: 1, value: { nodes: [{ position: 'here' }] } })],
      'bad-message',
    ],
    ['a scale of nothing', [message(Op.Place, { scale: 0 })], 'bad-message'],
    ['a huge message', [new Uint8Array(2 ** 20 + 1)], 'too-large'],
    ['a flood', Array(2100).fill(message(Op.Seen)), 'too-fast'],
    ['requests without end', Array(65).fill(message(Op.Request, { n: 1, command: 'x' })), 'bad-message'],
  ])('%s', async (_, messages, code) => {
    const kit = await stage();
    const [bad, good] = [await kit.join(), await kit.join()];
    for (const bytes of messages) bad.way.send(bytes);
    await kit.run(0.3);
    expect([bad.session.state, bad.session.farewell.code, good.session.state]).toEqual(['ended', code, 'joined']);
    expect(kit.events.filter(({ type }) => type === 'dropped')).toMatchObject([{ id: bad.net.me.id, code }]);
  });

  test('any damage to real messages leaves the room running', async () => {
    const kit = await stage(({ world }) => world.spawn({ name: 'ball' }, Grabbable()));
    const good = await kit.join();
    await kit.until(good.net.take(good.world.find('ball')));
    await kit.until(good.net.transaction(() => good.world.spawn({ name: 'a', position: [1, 2, 3] }, Grabbable())));
    const real = good.way.sent.filter(([op]) => [Op.Pose, Op.Request, Op.Place].includes(op));
    let bad = await kit.join();
    for (const [which, at, byte] of fc.sample(fc.tuple(fc.nat(), fc.nat(), fc.nat(255)), { seed: 5, numRuns: 120 })) {
      if (bad.session.state === 'ended') bad = await kit.join();
      const bytes = real[which % real.length].slice();
      bytes[1 + (at % (bytes.length - 1))] = byte;
      bad.way.send(bytes);
      await kit.run(0.1);
    }
    expect([good.session.state, good.net.holds(good.world.find('ball'))]).toEqual(['joined', true]);
  });

  test('a wrong key, a full room and another protocol are refused by name', async () => {
    const kit = await stage(() => {}, { capacity: 1 });
    await expect(kit.join({ role: 'guess' })).rejects.toThrow('this link is not valid');
    await kit.join();
    await expect(kit.join()).rejects.toThrow('this room holds 1 people');
    const said = [];
    const link = { send: (bytes) => said.push(Buffer.from(bytes).toString()), close() {}, buffered: 0 };
    kit.room.accept(link, () => 'host').receive(message(Op.Hello, { protocol: 99, novelty: true }));
    expect(said).toEqual([expect.stringContaining('this client speaks protocol 99, and the server 1')]);
  });
});
