// A character patrols over some steps and through a heap of boxes. It turns round at a barrier, and jumps when it hits a wall.
import { box, capsule, type Engine, Mesh, material } from 'cyclorama';
import { Body, Character, Collider, physics } from 'cyclorama/physics';

export const plugins = [physics()];

export default async function ({ world }: Engine): Promise<void> {
  world.spawn({ position: [0, -0.1, 0] }, Mesh({ geometry: box(14, 0.2, 7) }), Collider());
  for (let step = 1; step <= 4; step++)
    world.spawn({ position: [-2, step * 0.09, 0] }, Mesh({ geometry: box(4 - step * 0.7, step * 0.18, 2) }));
  world.spawn({ name: 'wall', position: [1.5, 0.25, 0] }, Mesh({ geometry: box(0.2, 0.5, 2) }));
  for (const x of [-6, 6])
    world.spawn({ name: 'end', position: [x, 1, 0] }, Collider({ role: 'barrier', size: [0.2, 4, 7] }));
  const carton = Mesh({ geometry: box(0.4), material: material({ color: 'tan' }) });
  for (let i = 0; i < 4; i++) world.spawn({ position: [3.5, 0.2 + i * 0.4, 0] }, carton, Body({ mass: 2 }));

  const guard = world.spawn(
    { name: 'guard', position: [-5, 0, 0] },
    Character({ move: [2, 0, 0], turnSpeed: 8, airControl: 1 }),
  );
  world.spawn(
    { parent: guard, position: [0, 0.9, 0] },
    Mesh({ geometry: capsule(0.27, 1.8), material: material({ color: 'teal' }) }),
  );
  world.events.on(Character.events.hit, ({ value: { other, normal } }) => {
    if (other?.name === 'end') guard.set(Character, { move: [2 * normal[0], 0, -guard.position[2] / 3] });
    if (other?.name === 'wall' && normal[1] < 0.5) guard.set(Character, { jump: true });
  });
}
