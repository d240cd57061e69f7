// Shapes tumble onto a floor. Each lights up for a moment when it is hit hard, and a trigger throws back what falls off.
import { box, capsule, cylinder, type Engine, Look, Mesh, material, sphere, torus } from 'cyclorama';
import { Body, Collider, Physics, physics } from 'cyclorama/physics';

export const plugins = [physics()];

export default async function (engine: Engine): Promise<void> {
  const { world, random, clock } = engine;
  world.spawn({ name: 'floor', position: [0, -0.1, 0] }, Mesh({ geometry: box(5, 0.2, 5) }), Collider());
  world.spawn({ name: 'net', position: [0, -4, 0] }, Collider({ role: 'trigger', size: [60, 2, 60] }));
  const shapes = [box(0.5), sphere(0.3), cylinder(0.25, 0.5), capsule(0.2, 0.8), torus(0.3)];
  const blue = material({ color: 'steelblue' });
  for (let i = 0; i < 30; i++) {
    const position = [random.range(-1, 1), 1 + i * 0.1, random.range(-1, 1)] as const;
    world.spawn(
      { position },
      Mesh({ geometry: shapes[i % shapes.length], material: blue }),
      Body({ reportContacts: true }),
    );
  }

  world.events.on(Body.events.touched, ({ node, value }) => {
    if (value.speed < 3) return;
    node?.set(Look, { tint: [6, 2, 0.3] });
    clock.after(0.2, () => node?.remove(Look));
  });
  world.events.on(Collider.events.entered, ({ value: { other } }) => {
    if (other) engine.get(Physics).setVelocity(other.setPosition(0, 4, 0), [0, 0, 0]);
  });
}
