import { FLOOR, FRICTION, type Make, STEP } from '../scene.ts';

export const rapier: Make = async (places) => {
  const { ColliderDesc, init, RigidBodyDesc, World } = (await import('@dimforge/rapier3d-simd-compat')).default;
  await init();
  const world = new World({ x: 0, y: -9.81, z: 0 });
  world.timestep = STEP;
  const floor = ColliderDesc.cuboid(FLOOR[0] / 2, FLOOR[1] / 2, FLOOR[2] / 2);
  world.createCollider(floor.setTranslation(0, -FLOOR[1] / 2, 0).setFriction(FRICTION));
  const bodies = places.map((place) => {
    const body = world.createRigidBody(
      RigidBodyDesc.dynamic()
        .setTranslation(...place)
        .setCanSleep(false),
    );
    world.createCollider(ColliderDesc.cuboid(0.5, 0.5, 0.5).setFriction(FRICTION), body);
    return body;
  });
  const poses = new Float64Array(places.length * 7);
  const step = (): void => {
    world.step();
    for (let i = 0; i < bodies.length; i++) {
      const [p, q] = [bodies[i].translation(), bodies[i].rotation()];
      poses.set([p.x, p.y, p.z, q.x, q.y, q.z, q.w], i * 7);
    }
  };
  return { step, poses, threads: 0 };
};
