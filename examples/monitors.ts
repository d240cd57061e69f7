// One camera draws onto a monitor, which it can see. Another draws a map in a window.
import {
  blankTexture,
  box,
  Camera,
  CameraTexture,
  CameraWindow,
  type Engine,
  Mesh,
  material,
  plane,
  torus,
} from 'cyclorama';

export default async function (engine: Engine): Promise<void> {
  const { world } = engine;
  world.spawn({}, Mesh({ geometry: plane(8, 8), material: material({ color: 'gray' }) }));
  const ring = world.spawn(
    { position: [-1, 0.7, 0.5] },
    Mesh({ geometry: torus(0.4, 0.15), material: material({ color: 'tomato' }) }),
  );
  engine.on('update', ({ dt }) => ring.rotateX(dt));

  const picture = blankTexture();
  const monitor = world.spawn(
    { name: 'monitor', position: [1, 1, 0] },
    Mesh({ geometry: box(1.7, 1.3, 0.1), material: material({ color: 'black' }) }),
  );
  world
    .spawn(
      { parent: monitor, position: [0, 0, 0.06] },
      Mesh({ geometry: plane(1.6, 1.2), material: material({ colorMap: picture, unlit: true }) }),
    )
    .rotateX(Math.PI / 2);
  world
    .spawn({ position: [-1, 1.4, 3] }, Camera(), CameraTexture({ texture: picture, width: 640, height: 480, rate: 15 }))
    .lookAt([0.2, 0.8, 0]);

  world
    .spawn(
      { position: [0, 10, 0] },
      Camera({ projection: 'orthographic', height: 4 }),
      CameraWindow({ left: 0.02, width: 0.2 }),
    )
    .rotateX(-Math.PI / 2);
  world.spawn({ position: [0.5, 1.5, 3.5] }, Camera()).lookAt([0, 1, 0]);
}
