// A gallery with a mirror, a booth that is bigger inside than out, and a staircase with no top.
// W flies where you look, so look up the stairs to climb them.
import { Camera, type Engine, Mesh, material, sphere, Traveller } from 'cyclorama';
import { booth } from './portals/booth.ts';
import { gallery, NORTH, STAIR_DOOR } from './portals/gallery.ts';
import { staircase } from './portals/staircase.ts';

/** The ball rolls this many metres each way, and its cycle turns this many radians a second. */
const [SWING, RATE] = [2.2, 0.5];

export default async function portals(engine: Engine): Promise<void> {
  const { world } = engine;
  world.spawn({ name: 'entrance', position: [0, 1.7, 5.2] }, Camera({ fov: 55, far: 400 })).lookAt([0, 2.1, NORTH]);
  gallery(world);
  staircase(world, [0, 0, NORTH], STAIR_DOOR);
  const door = booth(world, [3.5, 0, -1.2], -0.22);

  const ball = world
    .spawn(
      { name: 'ball', parent: door, position: [0.25, 0.22, 0.05] },
      Mesh({ geometry: sphere(0.22), material: material({ color: '#d8321f', roughness: 0.25 }) }),
      Traveller(),
    )
    .setParent(null, { keepWorldPose: true });
  // It moves from where it is, along its own axis, so it carries on wherever a portal has put it.
  engine.on('update', ({ time, dt }) => {
    const step = SWING * (Math.sin(RATE * time) - Math.sin(RATE * (time - dt)));
    const [x, y, z] = ball.position;
    const { matrix } = ball;
    ball.setPosition(x - matrix[8] * step, y, z - matrix[10] * step);
  });
}
