// A train on a ring, seen by each kind of camera in turn.
import { box, Camera, cone, type Engine, Mesh, material, plane } from 'cyclorama';
import { Cameras, ChaseCamera, cameras, OrbitCamera, TourCamera, TrackingCamera } from 'cyclorama/cameras';
import { input } from 'cyclorama/input';

export const plugins = [input(), cameras()];

export default async function (engine: Engine): Promise<void> {
  const { world, clock } = engine;
  world.spawn({ name: 'ground' }, Mesh({ geometry: plane(40), material: material({ color: '#8a9a7b' }) }));
  world.spawn(
    { name: 'hill', position: [0, 2, 0] },
    Mesh({ geometry: cone(4, 4), material: material({ color: 'tan' }) }),
  );
  const ring = world.spawn({ name: 'ring' });
  const train = world.spawn(
    { name: 'train', parent: ring, position: [8, 0.5, 0] },
    Mesh({ geometry: box(1, 1, 3), material: material({ color: 'tomato' }) }),
  );
  engine.on('update', ({ dt }) => ring.rotateY(dt / 2));

  const stops = [-12, 0, 12].map((x) => world.spawn({ position: [x, 5, 14 - Math.abs(x)] }).lookAt([0, 1, 0]));
  const views = [
    world.spawn({ name: 'chase' }, Camera(), ChaseCamera({ target: train, distance: 7, pointerLock: false })),
    world.spawn(
      { name: 'tracking', position: [12, 6, 12] },
      Camera(),
      TrackingCamera({ target: train, frameHeight: 8 }),
    ),
    world.spawn({ name: 'orbit', position: [0, 12, 20] }, Camera(), OrbitCamera({ spin: 0.2 })),
    world.spawn({ name: 'tour' }, Camera(), TourCamera({ stops, wait: 0 })),
  ];
  let turn = 0;
  clock.every(5, () => engine.get(Cameras).switchTo(views[++turn % views.length], 1.5));
}
