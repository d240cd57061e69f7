import { Grabbable, Input } from 'cyclorama/input';
import { holderOf } from 'cyclorama/net';
import { expect, test } from 'vitest';
import { immerse } from '../../src/display/immersion.ts';
import { expectNear } from '../core/checks.ts';
import { crate, floor, playroom, walker } from './hands-kit.ts';
import { expectAgreement } from './kit.ts';

test('others see a tracked head and hands, and what those carry through a teleport', async () => {
  const kit = await playroom(({ world }) => {
    floor(world);
    crate(world, [1.5, 0.2, -0.6], Grabbable());
  });
  const ann = await walker(kit, [2, 0, 0], { name: 'Ann' });
  const bob = await walker(kit, [-2, 0, 0], { name: 'Bob' });
  const { presence } = bob.net.person(ann.net.me.id);
  const size = kit.server.world.size;
  const person = immerse(ann.engine, { hands: 'both' });
  const [left, right] = ['leftHand', 'rightHand'].map((kind) => ann.engine.get(Input).connect({ kind }));
  person.head.setPosition(0, 1.1, 0);
  person.leftHand.setPosition(-0.5, 0.3, -0.6);
  person.rightHand.setPosition(0, 1.2, -0.3);
  await kit.run(1);
  expectNear(presence.head.worldPosition, [2, 1.1, 0], 0.02);
  expectNear(presence.leftHand.worldPosition, [1.5, 0.3, -0.6], 0.02);
  expectNear(presence.rightHand.worldPosition, [2, 1.2, -0.3], 0.02);

  left.set('squeeze', 1);
  right.set('stickY', 1);
  await kit.run(0.3);
  right.set('stickY', 0);
  await kit.run(1.5);
  const gone = 0.3 + Math.sqrt(2 * 12 * 1.2);
  expect(holderOf(bob.world.find('crate'))).toBe(ann.net.me.id);
  expectNear(presence.head.worldPosition, [2, 1.1, -gone], 0.02);
  expectNear(bob.world.find('crate').worldPosition, [1.5, 0.2, -0.6 - gone], 0.02);

  person.leave();
  await kit.run(2);
  expectNear(presence.head.worldPosition, [2, 1.64, -gone], 0.02);
  expect([holderOf(bob.world.find('crate')), kit.server.world.size]).toEqual(['', size]);
  expectAgreement(kit);
});
