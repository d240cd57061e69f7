// Bakes a corner's light as it starts. The lamp changes colour with its shadows kept, and probes light the ball.
import { Baking, box, Camera, type Engine, Environment, Light, Mesh, material, sphere } from 'cyclorama';
import { bake } from 'cyclorama/bake';

export default async function (engine: Engine): Promise<void> {
  const { world } = engine;
  const [white, red] = [material({ color: '#ddd' }), material({ color: 'crimson' })];
  world.spawn({ position: [2.5, 2, 4] }, Camera()).lookAt([0, 0.6, 0]);
  world.spawn({}, Environment({ intensity: 0.2 }));
  world.spawn({ name: 'floor', position: [0, -0.05, 0] }, Mesh({ geometry: box(4, 0.1, 4), material: white }));
  world.spawn({ name: 'back', position: [0, 1, -2] }, Mesh({ geometry: box(4, 2, 0.1), material: white }));
  world.spawn({ name: 'side', position: [-2, 1, 0] }, Mesh({ geometry: box(0.1, 2, 4), material: red }));
  world.spawn({ name: 'crate', position: [-0.6, 0.4, -0.6] }, Mesh({ geometry: box(0.8), material: white }));
  const ball = world.spawn(
    { name: 'ball' },
    Mesh({ geometry: sphere(0.25), material: white }),
    Baking({ mode: 'moving' }),
  );
  const lamp = world.spawn(
    { name: 'lamp', position: [0.8, 2, 0.6] },
    Light({ intensity: 9, radius: 0.25, bake: 'dimmable' }),
  );

  await bake(engine, { quality: 'draft', cache: true });

  engine.on('update', ({ time }) => {
    ball.setPosition(1.4 * Math.sin(time / 2), 0.5, 1);
    lamp.set(Light, { color: [1, 0.8 + 0.2 * Math.cos(time), 0.7 + 0.3 * Math.cos(time)] });
  });
}
