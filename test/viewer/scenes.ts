import { script } from '../support/samples.ts';

/** Twenty fine balls behind a wall, and one in front of it. */
export const WALLED_BALLS = script(
  `world.spawn({ position: [0, 0, 10] }, Camera({ fov: 60 }));
  world.spawn({}, Mesh({ geometry: box(8, 8, 0.2) }));
  const ball = Mesh({ geometry: sphere(0.4, { segments: 64 }), material: material({ color: 'red' }) });
  world.spawn({ position: [0, 0, 2] }, ball);
  for (let i = 0; i < 20; i++) world.spawn({ position: [(i % 5) - 2, Math.floor(i / 5) - 2, -3] }, ball);`,
  `import { sphere } from 'cyclorama';`,
);
