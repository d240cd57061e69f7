import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cyclorama } from '../support/command.ts';
import { describeWith } from '../support/needs.ts';
import { colourDistance, Picture } from '../support/pixels.ts';
import { build } from './kit.ts';

/** The mean difference of the engine's picture from that of Cycles, out of 255. */
async function differenceOf(name: string, script: string): Promise<number> {
  const { folder, reports } = await build(`
      scene.view_settings.view_transform = "Standard"
      sky = scene.world.node_tree.nodes["Background"]${script}
      render("cycles.png", 160, 96)
      export()`);
  expect(reports).toEqual([]);
  const drawn = await cyclorama(folder, 'render level.world.json -o engine.png --size 160x96');
  expect(drawn).toMatchObject({ status: 0, stderr: '' });
  const [cycles, engine] = ['cycles', 'engine'].map((by) => new Picture(readFileSync(join(folder, `${by}.png`))));
  cycles.save(`blender-${name}-cycles`);
  engine.save(`blender-${name}-engine`);
  let sum = 0;
  for (let y = 0; y < 96; y++) for (let x = 0; x < 160; x++) sum += colourDistance(engine.at(x, y), cycles.at(x, y));
  return sum / (160 * 96);
}

describeWith('blender', "an exported scene looks as Blender's render does", () => {
  test('under each kind of lamp, in centimetres', async () => {
    const script = `
      scene.unit_settings.scale_length = 0.01
      sky.inputs["Color"].default_value = (0, 0, 0, 1)
      paint(add("plane", "floor", size=40), "grey", (0.6, 0.6, 0.6))
      for kind, x, watts, color in (("POINT", -4, 150, (1, 0, 0)), ("SPOT", 0, 150, (0, 1, 0)), ("AREA", 4, 40, (0, 0, 1))):
          assign(add("light", kind, (x, 0, 2), type=kind).data, energy=watts, color=color)
      assign(bpy.data.objects["SPOT"].data, spot_size=1.6, spot_blend=0.2, shadow_soft_size=0.01)
      bpy.data.objects["AREA"].data.size = 0.2
      scene.camera = add("camera", "camera", (0, 0, 12))
      assign(scene.camera.data, type="ORTHO", ortho_scale=13)`;
    expect(await differenceOf('lamps', script)).toBeLessThan(10);
  });

  test('with a texture, a sun and a coloured sky, exposed', async () => {
    const script = `
      sky.inputs["Color"].default_value, sky.inputs["Strength"].default_value = (0.1, 0.2, 0.4, 1), 0.5
      scene.view_settings.exposure = 0.5
      tree = paint(add("plane", "floor", size=6), "grid", (1, 1, 1)).node_tree
      image = bpy.data.images.new("quarters", 2, 2)
      image.pixels = (0.8, 0.1, 0.1, 1, 0.1, 0.8, 0.1, 1, 0.1, 0.1, 0.8, 1, 0.8, 0.8, 0.8, 1)
      texture = assign(tree.nodes.new("ShaderNodeTexImage"), image=image, interpolation="Closest")
      tree.links.new(texture.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])
      paint(add("cone", "cone", (0, 0, 1)), "tan", (0.6, 0.4, 0.2))
      add("light", "sun", turn=(0.9, 0, 1.5), type="SUN").data.energy = 2
      scene.camera = add("camera", "camera", (0, -9, 5), turn=(1.1, 0, 0))`;
    expect(await differenceOf('sun', script)).toBeLessThan(6);
  });

  test('before a turned panorama', async () => {
    const script = `
      image = bpy.data.images.new("panorama", 64, 32, float_buffer=True)
      image.pixels = [value for y in range(32) for x in range(64) for value in (x / 64, y / 32, x // 8 % 2, 1)]
      assign(image, filepath_raw=os.path.abspath("sky.hdr"), file_format="HDR").save()
      tree = scene.world.node_tree
      texture, mapping, place = (tree.nodes.new(f"ShaderNode{kind}") for kind in ("TexEnvironment", "Mapping", "TexCoord"))
      texture.image = bpy.data.images.load(os.path.abspath("sky.hdr"))
      mapping.inputs["Rotation"].default_value.z = 0.6
      for source, target in ((place, mapping), (mapping, texture), (texture, sky)):
          tree.links.new(source.outputs[0], target.inputs[0])
      sky.inputs["Strength"].default_value = 0.7
      paint(add("uv_sphere", "ball"), "white", (0.8, 0.8, 0.8))
      scene.camera = add("camera", "camera", (0, -4, 0), turn=(pi / 2, 0, 0))
      scene.camera.data.lens = 18`;
    expect(await differenceOf('panorama', script)).toBeLessThan(6);
  });
});
