// A motor turns a paddle, which knocks a hanging chain.
import { box, capsule, type Engine, Mesh, material, type Node } from 'cyclorama';
import { Body, Joint, physics } from 'cyclorama/physics';

export const plugins = [physics()];

export default async function ({ world }: Engine): Promise<void> {
  world.spawn(
    { name: 'paddle', position: [0.55, 0.2, 0] },
    Mesh({ geometry: box(2, 0.1, 0.6), material: material({ color: 'tomato' }) }),
    Body(),
    Joint({ type: 'hinge', axis: [0, 0, 1], motor: 'velocity', target: 1.5 }),
  );
  const link = Mesh({
    geometry: capsule(0.06, 0.36),
    material: material({ color: 'silver', metallic: 1, roughness: 0.3 }),
  });
  let other: Node | null = null;
  for (let i = 0; i < 8; i++) {
    const joint = Joint({ type: 'cone', other, anchor: [0, 0.15, 0], max: 0.8 });
    other = world.spawn({ name: `link ${i}`, position: [-0.3, 2.6 - i * 0.3, 0] }, link, Body(), joint);
  }
}
