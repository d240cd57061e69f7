// A mirror, and a ring that a ball falls into for ever, since it leads to another ring overhead.
import {
  box,
  Camera,
  type Engine,
  Mesh,
  material,
  Portal,
  plane,
  Sector,
  sphere,
  Traveller,
  torus,
  type Vec2,
} from 'cyclorama';

export default async function (engine: Engine): Promise<void> {
  const { world } = engine;
  world.spawn({ position: [3, 2.5, 7] }, Camera()).lookAt([0, 1.2, 0]);
  world.spawn({}, Mesh({ geometry: plane(12), material: material({ color: 'darkseagreen' }) }));
  world.spawn({ name: 'mirror', position: [-0.5, 1.5, -2] }, Portal({ size: [4, 3], mirror: true, tint: '#dde8ee' }));

  // A portal is entered from its +Z side, and what enters comes out of its exit's +Z side.
  const outline = Array.from(
    { length: 32 },
    (_, i): Vec2 => [0.6 * Math.cos((i * Math.PI) / 16), 0.6 * Math.sin((i * Math.PI) / 16)],
  );
  const above = world
    .spawn({ position: [0, 3, 0] })
    .rotateX(Math.PI / 2)
    .rotateZ(Math.PI);
  const below = world.spawn({ position: [0, 0.05, 0] }, Portal({ outline, exit: above })).rotateX(-Math.PI / 2);
  above.add(Portal({ outline, exit: below }));
  const ring = Mesh({ geometry: torus(0.6, 0.05), material: material({ color: 'orange' }) });
  for (const y of [0.05, 3]) world.spawn({ position: [0, y, 0] }, ring);

  const red = material({ color: 'tomato' });
  const ball = world.spawn(
    { name: 'ball', position: [0, 2, 0] },
    Mesh({ geometry: sphere(0.3), material: red }),
    Traveller(),
  );
  engine.on('update', ({ dt }) => ball.setPosition(0, ball.position[1] - 2 * dt, 0));

  // This room is in a sector of its own, so it shows only through the doorway.
  const room = world.spawn({ name: 'room' }, Sector());
  world.spawn({ parent: room }, Mesh({ geometry: plane(40), material: material({ color: 'steelblue' }) }));
  world.spawn({ parent: room, position: [3, 0.5, -3] }, Mesh({ geometry: box(), material: red }));
  world.spawn({ name: 'doorway', position: [3, 1, 0] }, Portal({ size: [1.2, 2], sector: room }));
  world.spawn({ parent: room, position: [3, 1, 0] }, Portal({ size: [1.2, 2], sector: null })).rotateY(Math.PI);
}
