import { Mover } from 'cyclorama/behavior';
import { restore, snapshot } from 'cyclorama/saving';
import { Matrix4, Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { about, behaving, near } from './kit.ts';

const inWorld = (node, point) =>
  new Vector3(...point).applyMatrix4(new Matrix4().fromArray(node.worldMatrix)).toArray();

describe('Mover', () => {
  it('slides along its own axes, slow at both ends, and comes back exactly', async () => {
    const { world, engine, run, record } = await behaving();
    const pose = { position: [0.1, 0.2, 0.3], rotation: about([0, 1, 0], Math.PI / 2) };
    const drawer = world.spawn(pose, Mover({ offset: [2, 0, 0], duration: 2 }));
    const ends = record(Mover.events.ended);
    world.events.emit(Mover.events.flip, null, drawer);
    engine.step(0);
    run(0.5);
    expect(drawer.position).toEqual(near([0.1, 0.2, 0.3 - 2 * (3 * 0.25 ** 2 - 2 * 0.25 ** 3)]));
    run(2);
    expect(drawer.position).toEqual(near([0.1, 0.2, -1.7]));
    drawer.set(Mover, { on: false });
    run(2.5);
    expect({ position: drawer.position, rotation: drawer.rotation }).toEqual(pose);
    expect(drawer.get(Mover)).toMatchObject({ progress: 0, home: null });
    expect(ends).toEqual([expect.closeTo(2), expect.closeTo(4.5, 1)]);
  });

  it('swings about a hinge that stays where it is, on a scaled node too', async () => {
    const { world, run } = await behaving();
    const door = world.spawn(
      { position: [5, 0, 0], scale: [2, 1, 1] },
      Mover({ on: true, angle: Math.PI / 2, pivot: [-0.5, 0, 0] }),
    );
    for (let part = 0; part < 4; part++) {
      run(0.3);
      expect(inWorld(door, [-0.5, 0, 0])).toEqual(near([4, 0, 0]));
    }
    expect(inWorld(door, [0.5, 0, 0])).toEqual(near([4, 0, -2]));
  });

  it('takes its home along when it is moved while open, and follows a new offset', async () => {
    const { world, run } = await behaving();
    const lid = world.spawn({}, Mover({ on: true, offset: [0, 1, 0] }));
    run(1.2);
    lid.set(Mover, { offset: [0, 3, 0] });
    run(0.1);
    expect(lid.position).toEqual([0, 3, 0]);
    lid.setPosition(7, 3, 0).set(Mover, { on: false });
    run(1.2);
    expect(lid.position).toEqual([7, 0, 0]);
  });

  it('goes on from a snapshot that was taken half way', async () => {
    const { world, engine, run } = await behaving();
    const door = world.spawn({}, Mover({ on: true, offset: [1, 0, 0], angle: 1, pivot: [1, 0, 0] }));
    run(0.4);
    const saved = await snapshot(engine);
    run(0.3);
    const later = door.matrix;
    await restore(engine, saved);
    run(0.3);
    expect(door.matrix).toEqual(near(later, 9));
  });
});
