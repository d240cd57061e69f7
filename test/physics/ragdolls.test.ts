import { Animator, clip, measure, play, playing } from 'cyclorama';
import { Character, Gait, Ragdoll } from 'cyclorama/physics';
import { expect, test } from 'vitest';
import { describeWith, SHARED } from '../support/needs.ts';
import { figure, wave } from './figure.ts';
import { near, stage } from './kit.ts';

const gap = (a, b) => Math.hypot(...a.worldPosition.map((part, axis) => part - b.worldPosition[axis]));

test('a ragdoll falls in one piece, lies on the ground, and sleeps', async () => {
  const { world, floor, run, sim } = await stage();
  floor();
  const root = figure(world, { position: [0, 1, 0] }).add(Ragdoll({ mass: 80 }));
  near(sim.mass(root), 80, 0.01);
  expect(sim.statistics.bodies).toBe(1 + 9);
  sim.applyImpulse(root.find('head'), [0, 0, 30]);
  run(6, () => near(gap(root.find('thigh1'), root.find('shin1')), 0.42, 0.04));
  const { min, max } = measure(world).bounds;
  near(min[1], 0, 0.03);
  expect([max[1] < 0.7, sim.isAwake(root)]).toEqual([true, false]);
  near(root.position[1], 0, 0.05);
  expect(sim.raycast(root.find('chest').worldPosition.with(1, 3), [0, -1, 0]).node.id).not.toBe(world.find('floor').id);
});

test('it takes over the pose and the motion of a clip, and hands back smoothly where it lies', async () => {
  const { engine, world, floor, run, sim } = await stage();
  floor();
  const me = world.spawn({}, Character({ move: [3, 0, 0] }));
  const root = figure(world, { parent: me });
  const [arm, thumb] = [root.find('arm1'), root.find('thumb1')];
  play(root, wave);
  run(0.5);
  const before = thumb.worldPosition;
  root.add(Ragdoll());
  near(sim.velocity(root), [3, 0, 0], 0.1);
  near(sim.angularVelocity(arm), [0, 2, 0], 0.01);
  near(thumb.worldPosition, before, 1e-6);
  me.set(Character, { move: [0, 0, 0] });
  run(4);
  expect(root.find('head').worldPosition[1]).toBeLessThan(0.5);
  const lying = root.find('hips').worldPosition;
  expect(lying[0]).toBeGreaterThan(2);
  root.set(Ragdoll, { active: false });
  let last = root.find('head').worldPosition;
  run(1, () => {
    near(root.find('head').worldPosition, last, 0.12);
    last = root.find('head').worldPosition;
  });
  near(root.find('hips').worldPosition, [lying[0], 0.95, lying[2]], 0.1);
  const angle = engine.clock.time % 1;
  near([...arm.rotation, ...arm.position], [0, Math.sin(angle), 0, Math.cos(angle), 0.2, 0.3, 0], 1e-3);
  expect([sim.statistics.bodies, sim.character(me).grounded]).toEqual([2, true]);
});

test('a restore while it gets up is exact', async () => {
  const { world, floor, run, sim } = await stage();
  floor();
  const root = figure(world, { position: [0, 0.5, 0] }).add(Ragdoll());
  run(2);
  root.set(Ragdoll, { active: false });
  run(0.2);
  const [saved, hash] = [sim.snapshot(), sim.hash()];
  run(0.2);
  const head = root.find('head').worldPosition;
  run(1);
  sim.restore(saved);
  expect(sim.hash()).toBe(hash);
  run(0.2);
  near(root.find('head').worldPosition, head, 1e-6);
});

test('a joint that clips bend one way folds only that way', async () => {
  const { world, floor, run, sim } = await stage();
  floor();
  const root = figure(world, { position: [0, 0.5, 0] });
  const values = [0, 0, 0, 1, Math.sin(0.5), 0, 0, Math.cos(0.5)];
  play(root, clip({ channels: [{ node: 'shin1', property: 'rotation', times: [0, 1], values }] }), { paused: true });
  root.add(Ragdoll());
  const angles = { shin1: [], 'shin-1': [] };
  run(2, (step) => {
    for (const [name, seen] of Object.entries(angles)) {
      const [x, , , w] = root.find(name).rotation;
      seen.push(2 * Math.atan(x / w));
      if (step < 20) sim.applyTorque(root.find(name), [-30, 0, 0]);
    }
  });
  expect(Math.min(...angles.shin1)).toBeGreaterThan(-0.1);
  expect(Math.min(...angles['shin-1'])).toBeLessThan(-0.6);
  near(root.find('shin1').rotation.slice(1, 3), [0, 0], 0.02);
});

describeWith('shared', 'with the fox', () => {
  async function fox() {
    const kit = await stage();
    kit.floor();
    const me = kit.world.spawn({}, Character({ height: 0.8 }));
    const model = (await kit.engine.load(`${SHARED}/corpus/gltf/draco/Fox/glTF/Fox.gltf`, { parent: me })).setScale(
      0.01,
    );
    return { ...kit, me, model };
  }

  test('a gait blends idle, walk and run by speed, with the cycles in step', async () => {
    const { me, model, run } = await fox();
    model.add(Gait({ walkSpeed: 1, runSpeed: 3 }));
    const at = (speed) => {
      me.set(Character, { move: [speed, 0, 0] });
      run(1);
      return playing(model).map(({ weight }) => weight);
    };
    near([0, 0.5, 1, 2, 5].flatMap(at), [1, 0, 0, 0.5, 0.5, 0, 0, 1, 0, 0, 0.5, 0.5, 0, 0, 1], 0.02);
    const [idle, walk, gallop] = playing(model);
    expect([idle, walk, gallop].map(({ clip }) => clip.name)).toEqual(['Survey', 'Walk', 'Run']);
    near(walk.time / walk.clip.duration, gallop.time / gallop.clip.duration, 1e-6);
    near(gallop.speed, 5 / 3, 0.02);
    const steady = model.get(Animator);
    run(1);
    expect(model.get(Animator)).toBe(steady);
  });

  test("a ragdoll is made from a file's skeleton", async () => {
    const { me, model, run, sim, world } = await fox();
    const standing = measure(world).bounds.max[1];
    me.setPosition(0, 1, 0);
    model.add(Ragdoll({ mass: 8 }));
    sim.setVelocity(model, [2, 0, 0]);
    run(5);
    const { min, max } = measure(world).bounds;
    near(min[1], 0, 0.04);
    expect(max[1]).toBeLessThan(standing * 0.7);
    expect(Math.hypot(max[0] - min[0], max[2] - min[2])).toBeLessThan(2);
  });
});
