// A sun, a spot and a circling point light, each with its shadow, and no studio.
import { box, Camera, type Engine, Environment, Light, Mesh, material, plane, sphere } from 'cyclorama';

export default async function (engine: Engine): Promise<void> {
  const { world } = engine;
  const plaster = material({ color: '#ddd', roughness: 0.9 });
  world.spawn({}, Environment({ studio: false, background: '#10131a' }));
  world.spawn({}, Mesh({ geometry: plane(14), material: plaster }));
  world.spawn({ position: [2, 0.6, 1] }, Mesh({ geometry: sphere(0.6), material: plaster }));
  const pillar = Mesh({ geometry: box(0.3, 2, 0.3), material: plaster });
  for (let i = 0; i < 6; i++) world.spawn({ position: [Math.cos(i) * 1.5 - 2, 1, Math.sin(i) * 1.5] }, pillar);

  const moon = Light({ type: 'directional', color: '#9db4ff', intensity: 0.6, shadows: true });
  world.spawn({ position: [3, 4, -2] }, moon).lookAt([0, 0, 0]);
  const spot = Light({ type: 'spot', intensity: 40, innerAngle: 0.3, outerAngle: 0.45, shadows: true });
  world.spawn({ position: [4, 4, 3] }, spot).lookAt([2, 0, 1]);
  const lamp = world.spawn({ name: 'lamp' }, Light({ color: 'orange', intensity: 8, range: 10, shadows: true }));
  engine.on('update', ({ time }) => lamp.setPosition(Math.cos(time) * 0.5 - 2, 1.2, Math.sin(time) * 0.5));

  world.spawn({ position: [1, 5, 8] }, Camera({ fov: 45 })).lookAt([0, 0.5, 0]);
}
