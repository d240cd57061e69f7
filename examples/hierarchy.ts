// Parents, clones, tags and paths: a carousel that sets one of its seats down after two seconds.
import { box, cylinder, type Engine, Mesh, material } from 'cyclorama';

export default async function (engine: Engine): Promise<void> {
  const { world, clock } = engine;
  const steel = material({ metallic: 1, roughness: 0.3 });
  const carousel = world.spawn(
    { name: 'carousel', position: [0, 1, 0] },
    Mesh({ geometry: cylinder(0.3, 2), material: steel }),
  );
  const arm = world.spawn({ name: 'arm', parent: carousel });
  world.spawn({ parent: arm, position: [1, 0.3, 0] }, Mesh({ geometry: box(2, 0.1, 0.1), material: steel }));
  world.spawn(
    { name: 'seat', parent: arm, position: [2, 0, 0], tags: ['seat'], properties: { maxLoadKg: 120 } },
    Mesh({ geometry: box(0.5), material: material({ color: 'tomato' }) }),
  );
  for (let copy = 1; copy < 6; copy++) arm.clone().rotateY((copy * Math.PI) / 3);

  engine.on('update', ({ dt }) => carousel.rotateY(dt * (Math.PI / 4)));
  clock.after(2, () => {
    const seat = world.findPath('carousel/arm/seat')?.setParent(null, { keepWorldPose: true });
    seat?.removeTag('seat').setPosition(seat.position[0], 0.25, seat.position[2]);
  });
}
