// A sheet falls over a ball, while a flag flies in a gusty wind.
import { box, type Engine, Mesh, material, plane, sphere } from 'cyclorama';
import { Collider, ForceField, physics, SoftBody } from 'cyclorama/physics';

export const plugins = [physics()];

export default async function ({ world }: Engine): Promise<void> {
  const cloth = (size: number, color: string) =>
    Mesh({ geometry: plane(size, size, { segments: 24 }), material: material({ color, doubleSided: true }) });
  world.spawn({ position: [0, -0.1, 0] }, Mesh({ geometry: box(7, 0.2, 4) }), Collider());
  world.spawn({ position: [-1.5, 0.6, 0] }, Mesh({ geometry: sphere(0.6) }), Collider());
  world.spawn({ name: 'sheet', position: [-1.5, 2, 0] }, cloth(2.4, 'tomato'), SoftBody({ friction: 1 }));

  const hoist = { min: [-0.6, 0, -0.6], max: [-0.6, 0, 0.6] } as const;
  world.spawn({ position: [0.87, 1.25, 0] }, Mesh({ geometry: box(0.05, 2.5, 0.05) }));
  world
    .spawn({ name: 'flag', position: [1.5, 1.85, 0] }, cloth(1.2, 'gold'), SoftBody({ mass: 0.2, pins: [hoist] }))
    .rotateX(Math.PI / 2);
  world
    .spawn({ position: [2, 2, 0] }, ForceField({ mode: 'wind', strength: 8, gusts: 0.5, radius: 1.6 }))
    .lookAt([9, 2, 1]);
}
