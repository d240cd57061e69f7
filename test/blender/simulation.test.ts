import { join } from 'node:path';
import { Character, Collider, Physics, physics } from 'cyclorama/physics';
import { expect, test } from 'vitest';
import { folderWith } from '../support/command.ts';
import { describeWith } from '../support/needs.ts';
import { CUBE } from '../support/samples.ts';
import { ADDON, blender, build, expectNear, open } from './kit.ts';

/** Runs one scene in Blender's simulation and in the engine's, and compares each body's pose. */
async function compare(script: string, seconds: number, metres: number, radians: number) {
  const { folder, poses, reports } = await build(`${script}
      export()
      result["poses"] = simulate(${seconds})`);
  expect(reports).toEqual([]);
  const { find, run, warnings } = await open(folder, 'level', [physics()]);
  run(seconds);
  for (const [name, { position, rotation }] of Object.entries(poses)) {
    const node = find(name);
    const apart = Math.hypot(...position.map((value, axis) => value - node.worldPosition[axis]));
    const dot = rotation.reduce((sum, value, axis) => sum + value * node.worldRotation[axis], 0);
    expect.soft(apart, `${name}: ${node.worldPosition} for ${position}`).toBeLessThan(metres);
    expect
      .soft(2 * Math.acos(Math.min(1, Math.abs(dot))), `${name}: ${node.worldRotation} for ${rotation}`)
      .toBeLessThan(radians);
  }
  expect(warnings()).toEqual([]);
  return poses;
}

describeWith('blender', 'an exported scene, simulated', () => {
  test("the example level's stairs are walked up, as far as its invisible rail", async () => {
    const folder = folderWith();
    const made = await blender(folder, ['--python', join(ADDON, 'example_level.py'), '--', 'level.world.json']);
    expect(made).toMatchObject({ status: 0, stdout: expect.not.stringContaining('Warning') });
    const { engine, world, find, run } = await open(folder, 'level', [physics()]);
    const [player] = world.query(Character);
    const entered = [];
    world.events.on(
      Collider.events.entered,
      ({ node, value }) => value.other === player && entered.push(node.properties.message),
    );
    run(0.5);
    expectNear(player.worldPosition, [0, 0, 3], 0.03);
    player.set(Character, { move: [0, 0, -1.5] });
    const heights = [];
    for (let tick = 0; tick < 100; tick++) {
      run(0.1);
      const [, y, z] = player.worldPosition;
      // Ten steps of 0.18 by 0.3, from 2 m north.
      if (z < -2.3 && z > -4.6) heights.push(y - (0.18 * (-z - 2)) / 0.3);
    }
    expect(heights.length).toBeGreaterThan(10);
    expect(Math.min(...heights)).toBeGreaterThan(-0.02);
    expect(Math.max(...heights)).toBeLessThan(0.4);
    expectNear(player.worldPosition, [0, 1.8, -8.95 + player.get(Character).radius], 0.05);
    expect(engine.get(Physics).character(player)).toMatchObject({ grounded: true, ground: find('Terrace') });
    expect(entered).toEqual(['You made it']);
    expect(find('Ball').worldPosition[1]).toBeCloseTo(0.25, 1);
  });

  test('actors, collision meshes and scenery hold things up, and what has no physics does not', async () => {
    const { folder, reports } = await build(
      `
      scene.unit_settings.scale_length = 0.5
      shelves = {
          "scenery": cube("a"),
          "none": panel(cube("b"), kind="NONE"),
          "actor": panel(cube("c"), kind="ACTOR", shape="CONVEX_HULL"),
          "mirrored": panel(cube("d", scale=(-1, 1, 1)), kind="ACTOR"),
          "barrier": panel(cube("e"), kind="ACTOR", role="BARRIER"),
          "stand-in": panel(cube("f"), kind="BODY", collision_mesh=cube("tall", (15, 0, 0), scale=(1, 1, 2))),
          "file": custom(cube("g"), body=True, file=os.path.abspath("cube.obj")),
      }
      for index, (name, shelf) in enumerate(shelves.items()):
          shelf.location.x = 3 * index
          panel(cube(name, (3 * index, 0, 2), scale=(0.4, 0.4, 0.4)), kind="BODY", motion="DYNAMIC")
      rigid(add("plane", "floor", (0, 0, -2), size=60), type="PASSIVE")
      export()`,
      folderWith({ 'cube.obj': CUBE }),
    );
    expect(reports).toEqual([]);
    const { find, run, warnings } = await open(folder, 'level', [physics()]);
    run(2);
    const tops = { scenery: 0.25, none: -1, actor: 0.25, mirrored: 0.25, barrier: -1, 'stand-in': 0.5, file: 0.5 };
    for (const [name, top] of Object.entries(tops))
      expect.soft(find(name).worldPosition[1] - 0.1, name).toBeCloseTo(top, 1);
    expect(warnings()).toEqual([]);
  });

  test('each shape comes to rest where it does in Blender', async () => {
    await compare(
      `
      def drop(obj, shape):
          return rigid(obj, collision_shape=shape, use_margin=True, collision_margin=0.001)
      drop(add("plane", "floor", size=60), "CONVEX_HULL").rigid_body.type = "PASSIVE"
      drop(cube("box", (0, 1, 1), scale=(1, 2, 0.5), turn=(0, 0, 0.5)), "BOX")
      drop(add("uv_sphere", "sphere", (4, 0, 1), radius=0.4), "SPHERE")
      drop(add("cylinder", "cylinder", (8, 0, 1), radius=0.6, depth=0.8), "CYLINDER")
      drop(add("cylinder", "capsule", (12, 0, 1), turn=(pi / 2, 0, 0), scale=(0.3, 0.3, 1)), "CAPSULE")
      drop(add("cone", "cone", (16, 0, 1), radius1=1, depth=1), "CONE")
      drop(cube("hull", (-4, 0, 1), scale=(1, 1, 0.6)), "CONVEX_HULL")
      table = drop(add("cube", "table", (-8, 0, 2), size=0.2), "COMPOUND")
      drop(add("cube", "foot", (-8, 0, 1), size=1.6, parent=table), "BOX")
      ghost = drop(cube("ghost", (0, 1, 3)), "BOX")
      ghost.rigid_body.collision_collections = [index == 4 for index in range(20)]
      bpy.data.objects["floor"].rigid_body.collision_collections[4] = True`,
      3,
      0.04,
      0.06,
    );
  });

  test('gravity, damping and friction act as they do in Blender', async () => {
    const poses = await compare(
      `
      scene.gravity = (3, 1, -8)
      rigid(cube("damped", (0, 20, 0)), linear_damping=0.8)
      rigid(cube("floor", (0, 0, -0.5), scale=(30, 20, 1)), type="PASSIVE", collision_shape="BOX", friction=0.5)
      for name, y, friction in (("slides", 0, 0.4), ("holds", 5, 1)):
          rigid(cube(name, (0, y, 0.1), scale=(1, 1, 0.2)), collision_shape="BOX", friction=friction)`,
      1.5,
      0.12,
      0.02,
    );
    expect(poses.slides.position[0]).toBeGreaterThan(1);
  });

  test('joints turn and slide the same way, to the same limits', async () => {
    const poses = await compare(
      `
      def arm(kind, index, side, turn, **limits):
          y = 3 * index + side
          post = rigid(cube(f"post {y}", (0, y, 9), scale=(0.1, 0.2, 0.3), turn=(0.3, 0, 1)), type="PASSIVE")
          bar = rigid(cube(f"{kind} {y}", (side, y, 0), scale=(1.5, 0.2, 0.1)), linear_damping=0.9, angular_damping=0.9)
          constraint(kind, post, bar, (0, y, 0), turn, **limits)
      def limits(*free, **given):
          axes = [f"{kind}_{axis}" for kind in ("lin", "ang") for axis in "xyz"]
          spans = {axis: given.get(axis, (0, 0)) for axis in axes if axis not in free}
          return {name: value for axis, (low, high) in spans.items() for name, value in
                  ((f"use_limit_{axis}", True), (f"limit_{axis}_lower", low), (f"limit_{axis}_upper", high))}
      for side in (1, -1):
          arm("HINGE", 0, side, (pi / 2, 0, 0), **limits(ang_z=(-0.3, 0.8)))
          arm("SLIDER", 1, side, (0, side * 1.0, 0), **limits(lin_x=(-0.4, 0.9)))
          arm("GENERIC", 2, side, (0, 0, 0), **limits(ang_y=(-0.3, 0.8)))
          arm("GENERIC", 3, side, (side * pi / 2, 0, 0), **limits(lin_y=(-0.4, 0.9)))
          arm("PISTON", 4, side, (0, 0, pi / 2), **limits(ang_x=(-0.3, 0.8)))
          arm("FIXED", 5, side, (0.4, 0.5, 0.6))
          arm("GENERIC_SPRING", 6, side, (0, 0, 0), **limits("lin_z"), use_spring_z=True, spring_stiffness_z=20, spring_damping_z=3)
          arm("GENERIC_SPRING", 7, side, (0, 0, 0), **limits(ang_y=(-0.3, 0.8)))
          arm("GENERIC", 8, side, (pi / 2, 0, 0), **limits(ang_z=(-0.3, 0.8)))`,
      5,
      0.03,
      0.03,
    );
    expect(poses['HINGE 1'].position[1]).toBeLessThan(-0.25);
  });

  test('motors drive the same way, and a weak joint breaks', async () => {
    await compare(
      `
      post = rigid(cube("post", (0, 0, 9)), type="PASSIVE")
      wheel = rigid(cube("wheel"))
      constraint("HINGE", post, wheel, turn=(0, pi / 2, 0))
      constraint("MOTOR", post, wheel, use_motor_ang=True, motor_ang_target_velocity=1)
      sled = rigid(cube("sled", (0, 3, 0)))
      constraint("SLIDER", post, sled, (0, 3, 0))
      constraint("MOTOR", post, sled, (0, 3, 0), use_motor_lin=True, motor_lin_target_velocity=1)
      for name, y, threshold in (("holds", 6, 0.08), ("breaks", 9, 0.02)):
          constraint("FIXED", post, rigid(cube(name, (0, y, 0))), (0, y, 0), use_breaking=True, breaking_threshold=threshold)`,
      1,
      0.2,
      0.05,
    );
  });
});
