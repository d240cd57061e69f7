// Crates of three densities drop into the sea, beside a boat that sails in a circle with someone on its deck.
import { box, Camera, capsule, type Engine, Mesh, material } from 'cyclorama';
import { nature, Ocean, Sky, Wind } from 'cyclorama/nature';
import { Boat, Body, Character, Collider, physics } from 'cyclorama/physics';

export const plugins = [nature(), physics()];

export default async function ({ world }: Engine): Promise<void> {
  world.spawn({}, Sky());
  world.spawn({}, Wind({ speed: 6 }));
  world.spawn({}, Ocean());
  const wood = material({ color: 'burlywood', roughness: 0.8 });
  for (const [i, density] of [150, 700, 2000].entries())
    world.spawn(
      { name: `crate ${density}`, position: [2 * i - 7, 2, 4] },
      Mesh({ geometry: box(1.2, 0.7, 1.2), material: wood }),
      Body(),
      Collider({ density }),
    );

  const boat = world.spawn(
    { name: 'boat', position: [0, 0.2, 0] },
    Mesh({ geometry: box(2.6, 1, 7), material: material({ color: 'firebrick' }) }),
    Body(),
    Collider({ size: [2.6, 1, 7], density: 300 }),
    Boat({ sail: 1, sailArea: 20, throttle: 0.5, steer: 0.8 }),
  );
  world.spawn({ parent: boat, position: [0, 3.8, 0] }, Mesh({ geometry: box(0.05, 5.5, 3.6), material: material() }));
  const sailor = world.spawn({ name: 'sailor', position: [0.7, 0.8, 2.6] }, Character());
  world.spawn({ parent: sailor, position: [0, 0.9, 0] }, Mesh({ geometry: capsule(0.27, 1.8), material: wood }));
  world.spawn({ position: [-8, 4, 14] }, Camera({ far: 20_000 })).lookAt([-1, 1, 0]);
}
