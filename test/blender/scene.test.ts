import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Camera, clipsOf, Light, Mesh, measure, Skin } from 'cyclorama';
import { Body, Character, Collider, Joint, PhysicsSettings } from 'cyclorama/physics';
import { expect, test } from 'vitest';
import { cyclorama, folderWith } from '../support/command.ts';
import { describeWith } from '../support/needs.ts';
import { ADDON, blender, build, expectNear, open } from './kit.ts';

/** Of a node's own mesh. */
function ownBounds(node) {
  const { positions } = node.get(Mesh).geometry.values;
  const m = node.worldMatrix;
  const axes = [0, 1, 2].map((axis) =>
    Array.from({ length: positions.length / 3 }, (_, i) =>
      [0, 1, 2].reduce((sum, k) => sum + m[4 * k + axis] * positions[3 * i + k], m[12 + axis]),
    ),
  );
  return [...axes.map((axis) => Math.min(...axis)), ...axes.map((axis) => Math.max(...axis))];
}

describeWith('blender', 'an exported scene', () => {
  test('has every mesh where Blender has it: modified, mirrored, sheared and instanced', async () => {
    const { folder, bounds, reports } = await build(`
      cube("row", (0, 9, 0)).modifiers.new("", "ARRAY").count = 4
      add("monkey", "mirrored", (3, 1, 2), scale=(-1, 2, 1), turn=(0.3, 0.5, 0.7))
      stretched = cube("stretched", (1, 2, 3), scale=(4, 1, 0.5), turn=(0, 0, 0.4))
      sheared = add("monkey", "sheared", (2, 2, 5), turn=(0.5, 0.6, 0.2), parent=stretched)
      add("cone", "under sheared", (0, 1, 7), turn=(1, 0, 0), parent=sheared)
      add("cone", "on lamp", (4, 4, 4), parent=add("light", "lamp", (1, 1, 1), turn=(1, 2, 3), type="SPOT"))
      seat = cube("seat", (30, 0, 1))
      chair = collect("chair", seat, add("cone", "back", (30, 1, 2), parent=seat), linked=False)
      chair.instance_offset = (30, 0, 0)
      first = instance("first", chair, (-5, 0, 0), turn=(0, 0, 1))
      instance("second", chair, (-9, 0, 0), scale=(2, 2, 2))
      cube("cushion", (-5, 0, 3), parent=first)
      export()
      result["bounds"] = shown_bounds()`);
    expect(reports).toEqual([]);
    const { world, find } = await open(folder);
    expect(world.query(Mesh).length).toBe(Object.keys(bounds).length);
    for (const [name, { min, max }] of Object.entries(bounds)) {
      const [top, part] = name.split('/');
      expectNear(ownBounds(part ? find(top).find(part) : find(top)), [...min, ...max], 1e-4, name);
    }
  });

  test('has curves, text and instances on vertices, and names what glTF cannot hold', async () => {
    const { folder, reports } = await build(`
      bpy.ops.object.text_add()
      bpy.ops.curve.primitive_bezier_curve_add()
      bpy.context.object.data.bevel_depth = 0.1
      field = assign(add("plane", "field"), instance_type="VERTS", show_instancer_for_render=False)
      add("cone", "tree", parent=field)
      bpy.ops.object.metaball_add()
      export()`);
    const { world } = await open(folder);
    const names = world.query(Mesh).map(({ name }) => name);
    expect(names.sort()).toEqual(['BezierCurve', 'Text', 'tree', 'tree', 'tree', 'tree']);
    expect(reports).toEqual([expect.stringMatching(/^"Mball": glTF cannot hold/)]);
  });

  test('each instance of a collection has its own bodies and joints, or is one body', async () => {
    const { folder, reports } = await build(`
      post, door = rigid(cube("post"), type="PASSIVE"), rigid(cube("door", (1, 0, 0)))
      gate = collect("gate", post, door, constraint("HINGE", post, door))
      bpy.context.view_layer.layer_collection.children["gate"].exclude = True
      instance("east", gate, (5, 0, 0))
      instance("west", gate, (-5, 0, 0))
      stool = collect("stool", cube("top", (0, 0, 2)), cube("foot"), linked=False)
      panel(instance("stool", stool), kind="BODY", motion="DYNAMIC", shape="BOX")
      export()`);
    expect(reports).toEqual([]);
    const { world, find } = await open(folder);
    const ends = world.query(Joint).map((node) => [node.parent.parent.name, node.get(Joint).other.parent.parent.name]);
    expect(ends.sort()).toEqual([
      ['east', 'east'],
      ['west', 'west'],
    ]);
    expect(world.query(Body).length).toBe(5);
    expect(find('stool').get(Collider)).toMatchObject({ size: [1, 3, 1], offset: [0, 1, 0] });
  });

  test('shows what a render shows, and keeps hidden bodies as actors', async () => {
    const { folder } = await build(`
      cube("eye shut").hide_set(True)
      off = cube("disabled", (0, 0, 5))
      off.modifiers.new("", "ARRAY").count = 3
      off.hide_viewport = True
      hidden = assign(cube("not rendered"), hide_render=True)
      cube("child", parent=hidden)
      rigid(cube("blocker"), type="PASSIVE").hide_render = True
      assign(add("light", "off lamp", type="SUN"), hide_render=True)
      collect("inner", cube("deep"), linked=False)
      assign(collect("outer"), hide_render=True).children.link(bpy.data.collections["inner"])
      collect("excluded", rigid(cube("gone")))
      bpy.context.view_layer.layer_collection.children["excluded"].exclude = True
      bpy.data.scenes.new("other").collection.objects.link(bpy.data.objects.new("elsewhere", hidden.data))
      export()`);
    const { world, find } = await open(folder);
    expect(
      world
        .query(Mesh)
        .map(({ name }) => name)
        .sort(),
    ).toEqual(['child', 'disabled', 'eye shut']);
    expect(measure(find('disabled')).bounds).toEqual({ min: [-0.5, 4.5, -0.5], max: [2.5, 5.5, 0.5] });
    expect(world.query(Collider).map(({ name }) => name)).toEqual(['blocker']);
    expect(world.query(Light)).toEqual([]);
  });

  test('keeps odd names, in objects and in the file', async () => {
    const names = ['a/b', '50% #1', 'Tür 門 🚪', '"quoted" \\ <b>', ' ', '__proto__', '..', 'a%2Fb'];
    const file = 'mön #2 50%25/étage 1';
    const { folder } = await build(`
      holder = cube("holder")
      for name in ("red", "blue"):
          paint(holder, name, (1, 1, 1))
      holder.data.polygons[0].material_index = 1
      for mass, name in enumerate([*${JSON.stringify(names)}, "red"], 1):
          constraint("POINT", rigid(holder), rigid(cube(name, parent=holder), mass=mass))
      export(${JSON.stringify(`${file} %41`)})`);
    const { world } = await open(folder, `${file} %41`);
    const masses = new Map(world.query(Body).map((node) => [node.name, node.get(Body).mass]));
    expect([...names, 'red'].map((name) => masses.get(name))).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9]);
    expect(world.query(Joint).length).toBe(9);
  });

  test('is in metres whatever the unit scale, and its player of life size', async () => {
    const { folder } = await build(`
      scene.unit_settings.scale_length = 0.01
      rail = rigid(cube("rail", (100, 200, 300), scale=(50, 50, 50)), type="PASSIVE")
      constraint("SLIDER", rail, rigid(cube("car")), use_limit_lin_x=True, limit_lin_x_lower=-20, limit_lin_x_upper=70)
      assign(add("camera", "camera").data, clip_start=10, clip_end=9000)
      start = panel(add("empty", "start", (100, 0, 0), scale=(3, 3, 3), turn=(0.2, 0, pi / 2)), kind="PLAYER")
      add("cone", "avatar", (100, 0, 90), parent=start)
      export()`);
    const { find, world } = await open(folder);
    expectNear(Object.values(measure(find('rail')).bounds).flat(), [0.75, 2.75, -2.25, 1.25, 3.25, -1.75], 1e-6);
    expect(world.query(Joint)[0].get(Joint)).toMatchObject({ min: -0.2, max: 0.7 });
    expect(find('camera').get(Camera)).toMatchObject({ near: expect.closeTo(0.1), far: 90 });
    expect(world.query(PhysicsSettings)[0].get(PhysicsSettings).gravity).toEqual([0, -9.81, 0]);
    const [player] = world.query(Character);
    // It faces Blender's -X.
    expectNear(player.worldMatrix, [0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1], 1e-5);
    expectNear(player.find('avatar').worldPosition, [1, 0.9, 0], 1e-5);
  });

  test('plays its timeline, or offers each action', async () => {
    const { folder, at } = await build(`
      a = key(cube("a"), "location", {1: (0, 0, 0), 25: (0, 4, 0)})
      b = key(cube("b"), "location", {13: (0, 0, 0), 49: (0, 0, 6)})
      bpy.ops.object.armature_add()
      rig = bpy.context.object
      skin = cube("skin")
      skin.vertex_groups.new(name="Bone").add(range(8), 1, "REPLACE")
      skin.parent, skin.modifiers.new("", "ARMATURE").object = rig, rig
      key(rig.pose.bones[0], "location", {1: (0, 0, 0), 49: (4, 0, 0)})
      assign(panel(cube("hat"), kind="BODY"), parent=rig, parent_type="BONE", parent_bone="Bone")
      scene.frame_set(30)
      export()
      export("actions", animation="ACTIONS")
      export("still", animation="NONE")
      select(skin)
      export("skin", use_selection=True)
      scene.frame_set(18)
      result["at"] = {obj.name: y_up(obj.matrix_world.translation) for obj in (a, b, bpy.data.objects["hat"])}`);
    const { find, run } = await open(folder);
    run(0.75);
    for (const name of ['a', 'b', 'hat']) expectNear(find(name).worldPosition, at[name], 1e-3, name);
    expect(find('hat').get(Body).type).toBe('kinematic');
    const clips = async (name: string) => clipsOf((await open(folder, name)).find(name));
    expect((await clips('actions')).length).toBe(3);
    expect((await clips('still')).length).toBe(0);
    expect((await open(folder, 'skin')).world.query(Skin).length).toBe(1);
  });

  test('a refusal names the objects, and changes neither the old files nor the scene', async () => {
    const { folder, ...result } = await build(`
      def files():
          return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}
      def state():
          objects = [(o.name, o.mode, o.select_get(), o.hide_viewport, o.keys(), o.location[:]) for o in scene.objects]
          return repr([(*each[:4], list(each[4]), each[5]) for each in objects]
                      + [scene.frame_current, scene.rigidbody_world.enabled, len(bpy.data.meshes), lost.data.vertices[0].co[:]])
      assign(cube("off"), hide_viewport=True)
      keyed = key(cube("keyed"), "location", {1: (0, 0, 0), 9: (0, 0, 1)})
      lost, far = cube("lost"), rigid(cube("far"), type="PASSIVE")
      bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("level.blend"))
      scene.frame_set(5)
      keyed.location.x = 7
      bpy.ops.object.mode_set(mode="EDIT")
      before = state()
      export()
      result["after success"] = state() == before
      old = files()
      lost.data.vertices[0].co.x = far.delta_location.y = float("nan")
      before = state()
      result["refusal"] = export()
      result["after refusal"] = [state() == before, files() == old]

      lost.data.vertices[0].co.x = far.delta_location.y = 0
      cube("new")
      os.replace("level.world.json", "kept")
      os.mkdir("level.world.json")
      result["blocked"] = export()
      os.rmdir("level.world.json")
      os.replace("kept", "level.world.json")
      result["after block"] = files() == old`);
    expect(result).toMatchObject({ 'after success': true, 'after refusal': [true, true], 'after block': true });
    expect(result.refusal.sort()).toEqual([
      expect.stringMatching(/^"far": its location.*NaN/),
      expect.stringMatching(/^"lost": a vertex.*NaN/),
      'Nothing was exported.',
    ]);
    expect(result.blocked[1]).toMatch(/level\.world\.json cannot be written/);
    expect(readdirSync(folder).filter((name) => name.startsWith('.cyclorama'))).toEqual([]);
  });

  test('is exported on save, and by export.py with the settings that the file kept', async () => {
    const { folder } = await build(`
      crate = panel(cube("crate"), kind="BODY", motion="DYNAMIC", mass=3)
      bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("level.blend"))
      export()
      crate.cyclorama.mass = 4
      scene.cyclorama.on_save = True
      bpy.ops.wm.save_mainfile()
      crate.data.vertices[0].co.x = float("nan")
      bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("broken.blend"))`);
    expect((await open(folder)).find('crate').get(Body).mass).toBe(4);
    const saved = readFileSync(join(folder, 'level.blend'));
    const headless = (file: string) =>
      blender(folder, [file, '--python', join(ADDON, 'export.py'), '--', 'out/a.world.json']);
    const { status, stdout, stderr } = await headless('level.blend');
    expect(status, stdout + stderr).toBe(0);
    expect(readFileSync(join(folder, 'level.blend')).equals(saved)).toBe(true);
    expect(await headless('broken.blend')).toMatchObject({ status: 1, stderr: expect.stringContaining('"crate"') });
    expect((await open(folder, 'out/a')).find('crate').get(Body).mass).toBe(4);
  });

  test("the command's zip installs, leaves Blender's own glTF export alone, and goes again", async () => {
    const folder = folderWith();
    expect(await cyclorama(folder, 'blender-addon')).toMatchObject({ status: 0, stdout: 'cyclorama-blender.zip\n' });
    const script = `import bpy, os, sys
bpy.ops.preferences.addon_install(filepath=os.path.abspath("cyclorama-blender.zip"))
bpy.ops.preferences.addon_enable(module="cyclorama")
assert sys.modules["cyclorama"].__file__.startswith(os.getcwd())
bpy.data.objects["Cube"].cyclorama.kind = "ACTOR"
bpy.ops.export_scene.cyclorama(filepath="level")
bpy.ops.export_scene.gltf(filepath=os.path.abspath("plain.glb"))
bpy.ops.preferences.addon_disable(module="cyclorama")
assert not hasattr(bpy.types.Object, "cyclorama") and not bpy.app.handlers.save_post`;
    expect(await blender(folder, ['--python-expr', script])).toMatchObject({ status: 0 });
    const triangles = async (file: string) =>
      JSON.parse((await cyclorama(folder, `info ${file} --json`)).stdout).triangles;
    expect([await triangles('level.world.json'), await triangles('plain.glb')]).toEqual([0, 12]);
  });
});
