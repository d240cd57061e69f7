// A mirror, and a ring that a ball falls into for ever, since it leads to another ring overhead.
import {
  box,
  Camera,
  cylinder,
  type Engine,
  Environment,
  Light,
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
  world.spawn({ position: [2.2, 1.6, 5] }, Camera()).lookAt([0.8, 1.5, 0]);
  world.spawn({}, Environment({ background: 'lightsteelblue', intensity: 0.6 }));
  world.spawn({}, Light({ type: 'directional', intensity: 2, shadows: true })).lookAt([-1, -2, -1]);
  world.spawn({}, Mesh({ geometry: plane(12), material: material({ color: 'darkseagreen' }) }));
  world.spawn({ name: 'mirror', position: [-0.5, 1.5, -2] }, Portal({ size: [4, 3], mirror: true, tint: '#dde8ee' }));
  const dark = material({ color: '#3a2a20' });
  world.spawn({ position: [-0.5, 1.5, -2.05] }, Mesh({ geometry: box(4.2, 3.2, 0.1), material: dark }));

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
  // A traveller is not cut at a portal, so this hides the part of the ball that has yet to come through.
  world.spawn({ position: [0, 3.36, 0] }, Mesh({ geometry: cylinder(0.62, 0.7), material: dark }));

  const red = material({ color: 'tomato' });
  const ball = world.spawn(
    { name: 'ball', position: [0, 2, 0] },
    Mesh({ geometry: sphere(0.3), material: red }),
    Traveller(),
  );
  engine.on('update', ({ dt }) => ball.setPosition(0, ball.position[1] - 2 * dt, 0));

  // This room is in a sector of its own, so it and its light show only through the doorway.
  const room = world.spawn({ name: 'room' }, Sector(), Environment({ background: 'peachpuff' }));
  world.spawn({ parent: room }, Light({ type: 'directional', intensity: 2, shadows: true })).lookAt([-1, -1, 0]);
  world.spawn({ parent: room }, Mesh({ geometry: plane(40), material: material({ color: 'steelblue' }) }));
  world.spawn({ parent: room, position: [3.6, 0.5, -4] }, Mesh({ geometry: box(), material: red }));
  world.spawn({ name: 'doorway', position: [3, 1, 0] }, Portal({ size: [1.2, 2], sector: room }));
  world.spawn({ parent: room, position: [3, 1, 0] }, Portal({ size: [1.2, 2], sector: null })).rotateY(Math.PI);
}
