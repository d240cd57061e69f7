// A pump in three slides: whole, cut open and taken apart. Press L in the viewer, and then the arrow keys.
import { box, Camera, Cut, cylinder, type Engine, type Geometry, Mesh, material, sphere, type Vec3 } from 'cyclorama';
import { Exploded, Measurement, Note, present, Slide, slideState } from 'cyclorama/present';
import { Label, ui } from 'cyclorama/ui';

export const plugins = [present(), ui()];

export default async ({ world }: Engine): Promise<void> => {
  const pump = world.spawn({ name: 'pump' });
  const part = (name: string, position: Vec3, geometry: Geometry, color: string) =>
    world.spawn({ name, parent: pump, position }, Mesh({ geometry, material: material({ color, roughness: 0.5 }) }));
  const base = part('base', [0, 0.05, 0], box(1.2, 0.1, 1.2), 'slategray');
  part('housing', [0, 0.5, 0], cylinder(0.4, 0.8), 'steelblue');
  part('valve', [0, 0.7, 0], sphere(0.18), 'goldenrod');
  const lid = part('lid', [0, 0.95, 0], cylinder(0.45, 0.1), 'tomato');

  world.spawn(
    { parent: lid, position: [0, 0.05, 0] },
    Label({ text: 'Lid' }),
    Note({ text: 'Open it only when the pump is cold.' }),
  );
  const corner = (x: number) => ({ node: base, point: [x, 0.05, 0.6] as const });
  world.spawn({ name: 'width' }, Measurement({ points: [corner(-0.6), corner(0.6)] }));

  // A slide keeps what is hidden, cut and exploded as it is made.
  const slide = (caption: string, position: Vec3): unknown =>
    world
      .spawn(
        { name: caption, position },
        Camera({ fov: 40, viewpoint: true }),
        Slide({ caption, ...slideState(world) }),
      )
      .lookAt([0, 0.5, 0]);
  slide('The pump', [2, 1.6, 2.6]);
  const cut = world.spawn({ name: 'section' }, Cut({ scope: pump }));
  slide('The valve inside', [0.6, 1, 2.6]);
  cut.visible = false;
  pump.set(Exploded, { amount: 1.5 });
  slide('Its parts', [3.2, 1.8, 4]);
  pump.set(Exploded, { amount: 0 });
};
