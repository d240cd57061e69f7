import { expect, test } from 'vitest';
import { describeWith } from '../support/needs.ts';
import { build } from './kit.ts';

/** Blender has no layouts without a window. This one notes what is drawn, and checks it against Blender's own API. */
const DRAWING = `
      from types import SimpleNamespace
      functions = bpy.types.UILayout.bl_rna.functions
      class Layout:
          def __init__(self, drawn):
              self.drawn = drawn
          def __getattr__(self, name):
              def call(*arguments, **options):
                  parameters = functions[name].parameters
                  assert set(options) <= set(parameters.keys()), options
                  assert "icon" not in options or options["icon"] in parameters["icon"].enum_items, options
                  if name == "prop":
                      getattr(*arguments)
                      self.drawn.append(arguments[1])
                  elif name == "operator":
                      group, operator = arguments[0].split(".")
                      label = getattr(getattr(bpy.ops, group), operator).get_rna_type().name
                      self.drawn.append(f"[{options.get('text') or label}]")
                  elif name == "label" and options.get("icon"):
                      self.drawn.append(options["text"])
                  return Layout(self.drawn)
              return call
      def draw(name):
          drawn = []
          getattr(bpy.types, f"CYCLORAMA_PT_{name}").draw(SimpleNamespace(layout=Layout(drawn)), bpy.context)
          return drawn`;

describeWith('blender', "the add-on's panels", () => {
  test('show what applies, say where a value comes from, and override, clear and copy it', async () => {
    const result = await build(`${DRAWING}
      other, crate = panel(cube("other"), role="TRIGGER"), cube("crate")
      result["plain"] = draw("object")
      custom(rigid(crate, collision_shape="MESH"), mass=2.5)
      result["inherited"] = draw("object")
      bpy.ops.cyclorama.override_setting(setting="mass")
      result["overridden"] = draw("object")
      select(crate, other)
      bpy.ops.cyclorama.copy_settings()
      result["copied"] = [other.cyclorama.mass, other.cyclorama.is_property_set("role")]
      result["unexported"] = draw("scene")
      export(use_selection=True)
      result["exported"] = draw("scene")`);
    expect(result.plain).toEqual(['kind', '[Copy to Selected]', '[Export Again]']);
    expect(result.inherited.slice(0, 7)).toEqual([
      ...['[Body (Rigid Body)]', '[Dynamic (Rigid Body)]', '[2.5 (custom property)]', '[Mesh (Rigid Body)]'],
      ...['collision_mesh', 'skin', 'role'],
    ]);
    expect(result.inherited.join(' ')).toContain('groups collides_with ignores A triangle mesh cannot be dynamic');
    expect(result.overridden.slice(2, 4)).toEqual(['mass', '[Clear]']);
    expect(result.copied).toEqual([2.5, false]);
    expect(result.unexported).toEqual(['[Export...]', '[Export Again]']);
    expect(result.exported.join(' ')).toContain('on_save use_selection "crate": a triangle mesh');
  });
});
