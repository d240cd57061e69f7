// Things to feel. Hold the mouse on one to press it, and turn the wheel to press harder. With `--devices`, a force device takes over.
import { box, Camera, type Engine, type Geometry, type MaterialOptions, Mesh, material, sphere } from 'cyclorama';
import { haptics, Stylus } from 'cyclorama/haptics';
import { HudText, Label, ui } from 'cyclorama/ui';

export const plugins = [haptics(), ui()];

export default async function ({ world }: Engine): Promise<void> {
  const sample = (name: string, x: number, geometry: Geometry, options: MaterialOptions) =>
    world.spawn(
      { name, position: [x, 0, 0] },
      Mesh({ geometry, material: material(options) }),
      Label({ text: name, point: [0, -0.025, 0.025] }),
    );
  const [ball, block] = [sphere(0.025, { segments: 64 }), box(0.05)];
  sample('Steel', -0.09, block, { metallic: 1, roughness: 0.3, feel: { stiffness: 1000, friction: 0.05, dent: 0 } });
  sample('Rubber', -0.03, ball, { color: 'tomato', feel: { stiffness: 200, damping: 2, friction: 0.8 } });
  sample('Cork', 0.03, block, { color: 'tan', roughness: 1, feel: { texture: 0.0003, grain: 0.003 } });
  sample('Jelly', 0.09, ball, { color: 'limegreen', opacity: 0.6, feel: { stiffness: 150, puncture: 1, density: 8 } });
  world.spawn(
    { name: 'Table', position: [0, -0.03, 0] },
    Mesh({ geometry: box(0.28, 0.01, 0.14), material: material({ color: 'slategray', feel: { dent: 0 } }) }),
  );
  world.spawn({ position: [0, 0.11, 0.2] }, Camera({ fov: 45, near: 0.01, far: 10 })).lookAt([0, 0, 0]);

  const status = world.spawn({}, HudText({ text: 'Hold the mouse on something', anchor: 'top' }));
  world.spawn({ name: 'stylus' }, Stylus());
  world.events.on(Stylus.events.touched, ({ value }) => status.set(HudText, { text: value.node?.name ?? '' }));
}
