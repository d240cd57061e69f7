// A room lit live: a window that is an area light, a lamp with soft shadows, a ring of small lights, and a probe for the floor and the ball to mirror.
import {
  box,
  Camera,
  type Engine,
  Environment,
  Light,
  type MaterialOptions,
  Mesh,
  material,
  pattern,
  ReflectionProbe,
  sphere,
  type Vec3,
} from 'cyclorama';

export default async function (engine: Engine): Promise<void> {
  const { world } = engine;
  const block = (position: Vec3, size: Vec3, options: MaterialOptions) =>
    world.spawn({ position }, Mesh({ geometry: box(...size), material: material(options) }));
  const boards = pattern('wood', { from: '#4a2c17', to: '#8a5a32', repeat: 2, size: 512 });
  block([0, -0.05, 0], [6, 0.1, 6], { colorMap: boards, triplanar: 'world', roughness: 0.22 });
  block([0, 3.05, 0], [6, 0.1, 6], {});
  for (const side of [-1, 1]) {
    block([3.05 * side, 1.5, 0], [0.1, 3, 6], { color: side < 0 ? '#d8d2c4' : '#4f7d8c' });
    block([0, 1.5, 3.05 * side], [6, 3, 0.1], { color: '#d8d2c4' });
  }
  block([-2.99, 1.6, -0.6], [0.02, 1.4, 2], { color: 'black', emissive: '#dcebff', emissiveIntensity: 3 });
  world
    .spawn({ position: [-2.97, 1.6, -0.6] }, Light({ type: 'area', size: [2, 1.4], color: '#dcebff', intensity: 8 }))
    .lookAt([0, 1.6, -0.6]);

  block([0.9, 0.45, -1], [0.6, 0.9, 0.6], { color: 'white' });
  const ball = world.spawn(
    { position: [0.9, 1.25, -1] },
    Mesh({
      geometry: sphere(0.35, { segments: 64 }),
      material: material({ metallic: 1, roughness: 0.1, color: '#ffd9a0' }),
    }),
  );
  const lamp = { type: 'spot', color: '#ffd9b0', intensity: 25, innerAngle: 0.3, outerAngle: 0.7 } as const;
  world
    .spawn({ position: [-0.6, 2.8, 0.6] }, Light({ ...lamp, shadows: true, shadowEdge: 'soft', radius: 0.2 }))
    .lookAt(ball.worldPosition);
  for (let i = 0; i < 12; i++)
    world.spawn(
      { position: [i * 0.5 - 2.75, 0.15, -2.85] },
      Light({ color: `hsl(${i * 30} 90% 60%)`, intensity: 0.25, range: 1.5 }),
    );

  world.spawn({ position: [-0.3, 1.5, 0] }, ReflectionProbe({ size: [6, 3, 6], offset: [0.3, 0, 0] }));
  world.spawn({}, Environment({ intensity: 0.2 }));
  world.spawn({ position: [1.6, 1.5, 2.8] }, Camera({ fov: 58 })).lookAt([-0.6, 1.1, -1.5]);
}
