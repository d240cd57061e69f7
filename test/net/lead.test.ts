import { box, Camera, GroupMaterial, Look, Mesh, material } from 'cyclorama';
import { Lead } from 'cyclorama/net';
import { Billboard } from 'cyclorama/particles';
import { expect, test } from 'vitest';
import { Op } from '../../src/net/wire.ts';
import { expectNear } from '../core/checks.ts';
import { expectAgreement, stage } from './kit.ts';

function body({ world }) {
  for (const name of ['skin', 'heart', 'lung']) world.spawn({ name }, Mesh({ geometry: box(1) }));
}

async function lesson(build = body) {
  const kit = await stage(build);
  const teacher = await kit.join({ role: 'host', position: [5, 2, 5] });
  const pupil = await kit.join({ avatars: true });
  const lead = (client) => client.engine.get(Lead);
  const start = async () => {
    await kit.until(lead(teacher).start());
    await kit.run(2);
  };
  return { kit, teacher, pupil, lead, start };
}

const seenBy = ({ world }) => ({
  skin: world.find('skin').drawnVisible,
  heart: world.find('heart').drawn(Look)?.tint,
  lung: world.find('lung').drawn(Look)?.opacity,
});

test("followers see through the presenter's eyes and lens, smoothly, and get their own camera back", async () => {
  const { kit, teacher, pupil, lead, start } = await lesson();
  teacher.camera.set(Camera, { fov: 35 }).lookAt([0, 0, 0]);
  await start();
  const { camera } = pupil.engine.observer;
  expect([lead(teacher).state, lead(pupil).state, lead(pupil).leader.id]).toEqual([
    'leading',
    'following',
    teacher.net.me.id,
  ]);
  expectNear(camera.worldPosition, [5, 2, 5], 0.01);
  expectNear(camera.worldRotation, teacher.camera.rotation, 0.01);
  expect(camera.get(Camera).fov).toBe(35);
  expect(pupil.net.person(teacher.net.me.id).node.find('avatar').visible).toBe(false);
  const [x, , z] = teacher.net.person(pupil.net.me.id).presence.head.worldPosition;
  expect(x + z, 'the pupil stands behind the teacher').toBeGreaterThan(12);

  teacher.camera.setPosition(9, 2, 5);
  const path = [];
  await kit.run(2, () => path.push(camera.position[0]));
  expect(Math.max(...path.slice(1).map((at, frame) => at - path[frame]))).toBeLessThan(0.5);
  expect(path.at(-1)).toBeCloseTo(9, 1);

  await kit.until(lead(teacher).stop());
  await kit.run(1);
  expect([lead(pupil).state, pupil.engine.observer.camera, camera.alive]).toEqual(['none', pupil.camera, false]);
  expectNear(teacher.net.person(pupil.net.me.id).presence.head.worldPosition, [0, 1.6, 0], 0.01);
});

test("the presenter's state is seen by latecomers, left while exploring, restored on return, and gone at the end", async () => {
  const { kit, teacher, pupil, lead, start } = await lesson();
  const shown = { skin: false, heart: [1, 0, 0], lung: undefined };
  pupil.world.find('lung').override(Look, { opacity: 0.5 });
  teacher.world.find('skin').override({ visible: false });
  await start();
  teacher.world.find('heart').override(Look, { tint: 'red' });
  await kit.run(1);
  const late = await kit.join({ role: 'spectator' });
  await kit.run(0.1);
  expect([seenBy(pupil), seenBy(late)]).toEqual([shown, shown]);

  lead(pupil).explore();
  pupil.world.find('skin').clearOverride();
  pupil.world.find('lung').override(Look, { opacity: 0.1 });
  teacher.world.find('heart').override(Look, { tint: 'blue' });
  await kit.run(1);
  expect([lead(pupil).state, pupil.engine.observer.camera]).toEqual(['exploring', pupil.camera]);
  expect(seenBy(pupil)).toEqual({ skin: true, heart: [1, 0, 0], lung: 0.1 });
  lead(pupil).follow();
  expect([seenBy(pupil), seenBy(late)]).toEqual(Array(2).fill({ ...shown, heart: [0, 0, 1] }));

  await kit.until(lead(teacher).stop());
  await kit.run(0.5);
  expect(seenBy(pupil)).toEqual({ skin: true, heart: undefined, lung: 0.5 });
  expect(seenBy(kit.server)).toEqual({ skin: true, heart: undefined, lung: undefined });
  expectAgreement(kit);
});

test('choosing a camera is exploring, and a presenter who leaves frees the followers', async () => {
  const { kit, teacher, pupil, lead, start } = await lesson();
  await start();
  const own = pupil.world.spawn({}, Camera());
  pupil.engine.observer.camera = own;
  await kit.run(0.1);
  expect([lead(pupil).state, pupil.net.self.head]).toEqual(['exploring', null]);
  lead(pupil).follow();
  teacher.session.leave();
  await kit.run(1);
  expect([lead(pupil).state, pupil.engine.observer.camera]).toEqual(['none', own]);
});

test('a private material goes along, and what each machine overrides for itself does not', async () => {
  const { kit, teacher, pupil, start } = await lesson();
  const [glass, turned] = [material({ opacity: 0.3 }), [0, 1, 0, 0]];
  await kit.until(teacher.net.transaction(() => teacher.world.find('lung').add(Billboard())));
  teacher.world.find('skin').override(GroupMaterial, { material: glass });
  teacher.world.find('heart').override(Mesh, { geometry: box(3) });
  teacher.world.find('lung').override({ rotation: turned, scale: [2, 2, 2] });
  teacher.camera.override({ visible: false });
  for (const { engine } of kit.clients) await engine.use({ name: 'particles', setup() {} });
  await kit.server.engine.use({ name: 'particles', setup() {} });
  await start();
  const { world } = pupil;
  expect(world.find('skin').drawn(GroupMaterial).material.values.opacity).toBe(0.3);
  expect(world.find('heart').drawn(Mesh)).toBe(world.find('heart').get(Mesh));
  expect(world.find('lung').drawnMatrix[0]).toBe(2);

  const sent = teacher.way.sent.length;
  await kit.run(1, (frame) => teacher.world.find('lung').override({ rotation: frame % 2 ? turned : [1, 0, 0, 0] }));
  expect(
    teacher.way.sent.slice(sent).filter(([op]) => op === Op.Request),
    'requests',
  ).toEqual([]);
  glass.set({ opacity: 0.6 });
  await kit.run(1);
  expect(world.find('skin').drawn(GroupMaterial).material.values.opacity).toBe(0.6);
});

test('only a host leads, and a second takes over from the first', async () => {
  const { kit, teacher, pupil, lead, start } = await lesson();
  await expect(kit.until(lead(pupil).start())).rejects.toThrow(/participant may not/);
  teacher.world.find('skin').override({ visible: false });
  await start();
  const guest = await kit.join({ role: 'host', position: [-4, 2, 0] });
  await kit.run(0.5);
  await kit.until(lead(guest).start());
  guest.world.find('lung').override(Look, { opacity: 0.2 });
  await kit.run(2);
  expect([teacher, pupil, guest].map((client) => lead(client).state)).toEqual(['following', 'following', 'leading']);
  expect([seenBy(teacher), seenBy(pupil)]).toEqual(Array(2).fill({ skin: true, heart: undefined, lung: 0.2 }));
  expectNear(pupil.engine.observer.camera.worldPosition, [-4, 2, 0], 0.01);
});
