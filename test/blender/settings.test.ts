import { readdirSync } from 'node:fs';
import { Mesh, measure } from 'cyclorama';
import { Body, Character, Collider, Joint, PhysicsSettings, Walkable } from 'cyclorama/physics';
import { expect, test } from 'vitest';
import { folderWith } from '../support/command.ts';
import { describeWith } from '../support/needs.ts';
import { build, expectNear, open } from './kit.ts';

function extent({ values: { positions } }) {
  const axes = [0, 1, 2].map((axis) => positions.filter((_, index) => index % 3 === axis));
  return [...axes.map((axis) => Math.min(...axis)), ...axes.map((axis) => Math.max(...axis))];
}

describeWith('blender', "an object's physics", () => {
  test('each setting of the panel arrives', async () => {
    const { folder, reports } = await build(`
      panel(cube("crate"), kind="BODY", motion="DYNAMIC", shape="BOX", mass=7.5, skin=0.02, friction=0.9,
            restitution=0.25, groups="toys, loose", collides_with="floor", ignores="ghosts")
      wall = panel(cube("wall"), kind="ACTOR", role="BARRIER")
      cube("sign", parent=wall)
      panel(add("empty", "zone", type="CUBE", radius=2), kind="ACTOR", role="TRIGGER")
      panel(cube("lift"), kind="BODY", motion="KINEMATIC")
      key(panel(cube("keyed"), kind="BODY"), "location", {1: (0, 0, 0), 9: (0, 0, 1)})
      cube("leaf", parent=panel(cube("bush"), kind="NONE"))
      cube("rock")
      export()`);
    expect(reports).toEqual([]);
    const { find } = await open(folder);
    expect(find('crate').get(Body)).toMatchObject({ type: 'dynamic', mass: 7.5 });
    expect(find('crate').get(Collider)).toMatchObject({
      ...{ shape: 'box', size: [1, 1, 1], skin: 0.02, friction: 0.9, restitution: 0.25, role: 'solid' },
      ...{ groups: ['toys', 'loose'], collidesWith: ['floor'], ignores: ['ghosts'] },
    });
    expect(find('crate').properties).toEqual({});
    expect(find('wall').get(Collider)).toMatchObject({ shape: 'mesh', role: 'barrier' });
    expect(extent(find('wall').get(Collider).geometry)).toEqual([-0.5, -0.5, -0.5, 0.5, 0.5, 0.5]);
    expect([find('wall').has(Mesh), find('sign').has(Mesh), find('sign').shown]).toEqual([false, true, true]);
    expect(find('zone').get(Collider)).toMatchObject({ shape: 'box', size: [4, 4, 4], role: 'trigger' });
    expect(['wall', 'lift', 'keyed'].map((name) => find(name).get(Body).type)).toEqual([
      'static',
      'kinematic',
      'kinematic',
    ]);
    expect(['bush', 'leaf', 'level'].map((name) => find(name).get(Walkable).enabled)).toEqual([false, true, true]);
    expect([find('rock').has(Body), find('rock').has(Collider)]).toEqual([false, false]);
  });

  test('custom properties count in any letter case', async () => {
    const { folder, reports } = await build(`
      custom(cube("crate"), Shape="Sphere", MASS=3, Note="kept")
      export()`);
    const crate = (await open(folder)).find('crate');
    expect([reports, crate.get(Collider).shape, crate.get(Body).mass]).toEqual([[], 'sphere', 3]);
    expect(crate.properties).toEqual({ Note: 'kept' });
  });

  test('physics that is not exported is named, and what was never seen is not', async () => {
    const { reports, plain } = await build(`
      panel(rigid(cube("chair")), collision_mesh=rigid(cube("crate")))
      cube("flag").modifiers.new("cloth", "CLOTH")
      rigid(cube("tower"), use_deactivation=True, use_start_deactivated=True)
      bpy.ops.object.effector_add(type="WIND")
      bpy.ops.object.speaker_add()
      result["plain"] = export(use_physics=False)
      export()`);
    expect(plain).toEqual([]);
    expect(reports.toSorted()).toEqual(
      [/^"Wind": its force field/, /^"crate": it is another/, /^"flag": its cloth/, /^"tower": Start Deactivated/].map(
        (pattern) => expect.stringMatching(pattern),
      ),
    );
  });

  test('shapes are fitted to the mesh, with Z turned to Y', async () => {
    const { folder } = await build(`
      from mathutils import Matrix
      for shape in ("BOX", "SPHERE", "CAPSULE", "CYLINDER", "CONE", "CONVEX_HULL", "MESH"):
          obj = panel(cube(shape), kind="BODY", shape=shape)
          obj.data.transform(Matrix.Translation((1, 2, 3)) @ Matrix.Diagonal((1, 2, 6, 1)))
      panel(cube("stretched", scale=(0.5, 0.5, 2)), kind="BODY", shape="CAPSULE")
      export()`);
    const { find } = await open(folder);
    const offset = [1, 3, -2];
    const expected = {
      BOX: { shape: 'box', size: [1, 6, 2], offset },
      SPHERE: { shape: 'sphere', radius: 3, offset },
      CAPSULE: { shape: 'capsule', radius: 1, height: 6, offset },
      CYLINDER: { shape: 'cylinder', radius: 1, height: 6, topRadius: null, offset },
      CONE: { shape: 'cylinder', radius: 1, height: 6, topRadius: 0, offset },
      CONVEX_HULL: { shape: 'convex' },
      MESH: { shape: 'mesh' },
      'stretched shape': { shape: 'capsule', radius: 0.25, height: 2 },
    };
    for (const [name, fields] of Object.entries(expected)) expect(find(name).get(Collider), name).toMatchObject(fields);
    expectNear(find('stretched shape').worldMatrix, [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0], 1e-6);
  });

  test('the panel wins over a custom property, and that over the rigid body, setting by setting', async () => {
    const { folder, reports } = await build(`
      def body(name):
          return rigid(cube(name), mass=2, collision_shape="SPHERE", friction=0.3, restitution=0.6,
                       use_margin=True, collision_margin=0.01)
      body("rigid")
      custom(body("custom"), mass=3, shape="cube", skin=0.02)
      panel(custom(body("panel"), mass=3, shape="cube", skin=0.02), mass=1, friction=0.5)
      cleared = panel(custom(body("cleared"), mass=3), mass=9)
      bpy.ops.cyclorama.clear_setting(setting="mass")
      custom(body("pinned"), static=True)
      panel(custom(body("freed"), static=True), motion="DYNAMIC")
      custom(body("actor"), body=False)
      panel(custom(body("shown"), body=False), kind="BODY")
      panel(custom(body("none"), body=True), kind="NONE")
      export()`);
    expect(reports).toEqual([]);
    const { find } = await open(folder);
    const summary = (name: string) => {
      const { shape, skin, friction, restitution } = find(name).get(Collider);
      return [find(name).get(Body).mass, shape, skin, friction, restitution];
    };
    expect(summary('rigid')).toEqual([2, 'sphere', 0.01, 0.3, 0.6]);
    expect(summary('custom')).toEqual([3, 'box', 0.02, 0.3, 0.6]);
    expect(summary('panel')).toEqual([1, 'box', 0.02, 0.5, 0.6]);
    expect(summary('cleared')).toEqual([3, 'sphere', 0.01, 0.3, 0.6]);
    expect(['pinned', 'freed'].map((name) => find(name).get(Body).type)).toEqual(['static', 'dynamic']);
    expect(['actor', 'shown'].map((name) => find(name).has(Mesh))).toEqual([false, true]);
    expect([find('none').has(Body), find('none').has(Collider)]).toEqual([false, false]);
  });

  test("the paper's custom properties make a body, and all others are the node's", async () => {
    const { folder, reports } = await build(`
      custom(cube("a"), body="False", shape="Triangle Mesh", static=1, owner="Zoë", sizes=[1, 2], more={"n": 1.5})
      custom(cube("b"), shape="convex", mass="2.5")
      custom(cube("part"), mass=40, file="drawing.pdf")
      custom(cube("odd"), shape="round")
      custom(cube("heavy"), static=False, mass=float("nan"))
      scene["title"] = "Hall"
      export()`);
    const { find } = await open(folder);
    expect(find('a').properties).toEqual({ owner: 'Zoë', sizes: [1, 2], more: { n: 1.5 } });
    expect([find('a').has(Mesh), find('a').get(Body).type, find('a').get(Collider).shape]).toEqual([
      false,
      'static',
      'mesh',
    ]);
    expect(find('b').get(Body)).toMatchObject({ type: 'dynamic', mass: 2.5 });
    expect([find('part').has(Body), find('part').properties]).toEqual([false, { mass: 40, file: 'drawing.pdf' }]);
    expect([find('odd').has(Body), find('odd').properties]).toEqual([false, { shape: 'round' }]);
    expect(find('heavy').get(Body)).toMatchObject({ type: 'dynamic', mass: 1 });
    expect(find('level').properties).toEqual({ title: 'Hall' });
    expect(reports).toContainEqual(expect.stringMatching(/^"odd": .*"shape".*one of box, sphere/));
    expect(reports).toContainEqual(expect.stringMatching(/^"heavy": .*"mass".*above 0/));
  });

  test("Blender's types, compounds and gravity", async () => {
    const { folder } = await build(`
      rigid(cube("active"))
      rigid(cube("passive"), type="PASSIVE")
      rigid(cube("off"), enabled=False)
      rigid(cube("animated"), kinematic=True)
      table = rigid(cube("table"), collision_shape="COMPOUND", mass=8)
      rigid(cube("leg", (0, 0, -1), parent=table), collision_shape="BOX")
      scene.gravity = (1, 2, -3)
      export()`);
    const { find, world } = await open(folder);
    const types = ['active', 'passive', 'off', 'animated', 'table', 'leg'].map((name) => find(name).get(Body)?.type);
    expect(types).toEqual(['dynamic', 'static', 'static', 'kinematic', 'dynamic', undefined]);
    expect([find('table').has(Collider), find('leg').get(Collider).shape]).toEqual([false, 'box']);
    expect(world.query(PhysicsSettings)[0].get(PhysicsSettings).gravity).toEqual([1, -3, -2]);
  });

  test('a collision mesh gives the shape and is not drawn, wherever it is kept', async () => {
    const { folder, reports } = await build(
      `
      hull = cube("hull", (10, 0, 0.5), scale=(1, 2, 3))
      hull.hide_viewport = True
      panel(add("monkey", "first", (10, 0, 0)), kind="BODY", collision_mesh=hull)
      panel(add("monkey", "copy", (20, 0, 0)), kind="BODY", collision_mesh=hull)
      cube("spare", (50, 50, 0), scale=(2, 2, 2))
      custom(add("monkey", "named"), static=False, file="spare.nxs")
      custom(add("monkey", "filed"), body=True, file=os.path.abspath("meshes/wedge.obj"))
      custom(add("monkey", "lost"), body=True, file="gone.nxs")
      export("out/level")`,
      folderWith({ 'meshes/wedge.obj': 'v 0 0 0\nv 4 0 0\nv 0 0 -4\nf 1 2 3\n' }),
    );
    expect(reports).toEqual([expect.stringMatching(/^"lost": .*"file"/)]);
    const { find } = await open(folder, 'out/level');
    expect([find('hull'), find('spare')].filter(Boolean)).toEqual([]);
    expect(extent(find('first').get(Collider).geometry)).toEqual([-0.5, -1, -1, 0.5, 2, 1]);
    expect(find('copy').get(Collider).geometry).toBe(find('first').get(Collider).geometry);
    expect(extent(find('named').get(Collider).geometry)).toEqual([-1, -1, -1, 1, 1, 1]);
    const [file] = find('filed').children;
    expect([file.shown, file.get(Collider).shape]).toEqual([false, 'mesh']);
  });

  const MIXED = `
      post = rigid(cube("post"), type="PASSIVE")
      door = rigid(cube("door", (1, 0, 0)))
      constraint("HINGE", post, door)
      shelf = cube("shelf", (0, 5, 0), turn=(0, 0, 1))
      vase = panel(cube("vase", (0, 6, 1), parent=shelf), kind="BODY", collision_mesh=cube("hull", (0, 6, 1)))
      panel(cube("wall"), kind="ACTOR")
      add("light", "lamp", type="POINT")
      bpy.ops.cyclorama.add_player_start()`;

  test('the selection is exported with its joints and collision meshes, and again whatever is selected then', async () => {
    const { folder } = await build(`${MIXED}
      select(post, door, vase)
      export(use_selection=True)
      select(shelf)
      vase.location.z += 1
      bpy.ops.cyclorama.export_again()`);
    const { find, world } = await open(folder);
    expect(
      world
        .query(Mesh)
        .map(({ name }) => name)
        .sort(),
    ).toEqual(['door', 'post', 'vase']);
    expect([find('wall'), find('lamp'), find('Player')].filter(Boolean)).toEqual([]);
    expectNear(find('vase').worldPosition, [0, 2, -6], 1e-5);
    expect(find('vase').get(Collider).geometry).toBeTruthy();
    expect(world.query(Joint).map((node) => [node.parent.name, node.get(Joint).other.parent.name])).toEqual([
      ['door', 'post'],
    ]);
  });

  test('without physics the picture is the same, and nothing else is there', async () => {
    const { folder } = await build(`${MIXED}
      export("with")
      export("without", use_physics=False)`);
    const [full, bare] = [await open(folder, 'with'), await open(folder, 'without')];
    expect(measure(bare.world)).toEqual({ ...measure(full.world), nodes: expect.any(Number) });
    for (const type of [Body, Collider, Joint, Character, PhysicsSettings, Walkable])
      expect([full.world.query(type).length > 0, bare.world.query(type).length], type.name).toEqual([true, 0]);
    expect(readdirSync(folder).filter((name) => name.startsWith('with.'))).toEqual([
      'with.world.glb',
      'with.world.json',
    ]);
  });

  test('zero sizes and moving triangle meshes are repaired, by name', async () => {
    const { folder, reports } = await build(`
      from mathutils import Matrix
      rigid(cube("squashed", scale=(1, 0, 1)))
      rigid(cube("speck")).data.transform(Matrix.Scale(0, 4))
      rigid(add("monkey", "statue"), collision_shape="MESH")
      rigid(add("plane", "sheet"), collision_shape="BOX")
      rigid(add("plane", "floor"), type="PASSIVE")
      panel(add("empty", "nothing"), kind="ACTOR")
      key(rigid(cube("keyed")), "location", {1: (0, 0, 0), 9: (0, 0, 1)})
      constraint("FIXED", None, rigid(cube("loose")))
      export()`);
    expect(reports.sort()).toEqual([
      expect.stringMatching(/^"keyed": it is dynamic, so its keyframes/),
      expect.stringMatching(/^"loose fixed": its constraint is left out/),
      expect.stringMatching(/^"nothing": it has no collider/),
      expect.stringMatching(/^"sheet": its shape has zero thickness/),
      expect.stringMatching(/^"speck": .*zero size/),
      expect.stringMatching(/^"squashed": .*scale is zero/),
      expect.stringMatching(/^"statue": a triangle mesh cannot be dynamic/),
    ]);
    const { find } = await open(folder);
    expect(['squashed', 'speck', 'nothing'].filter((name) => find(name).has(Body))).toEqual([]);
    expect(find('statue').get(Collider).shape).toBe('convex');
    expect(find('sheet').get(Collider).size[1]).toBeCloseTo(0.02);
  });
});
