import { cylinder, Mesh } from 'cyclorama';
import { Vehicle, Wheel } from 'cyclorama/physics';
import { expect, test } from 'vitest';
import { G, near, stage, turn } from './kit.ts';

async function track() {
  const kit = await stage();
  kit.floor();
  const car = kit.crate([0, 0.75, 150], { mass: 1200 }, { size: [1.7, 0.7, 4] }).add(Vehicle());
  const wheels = [
    [-0.8, -1.3],
    [0.8, -1.3],
    [-0.8, 1.3],
    [0.8, 1.3],
  ].map(([x, z]) =>
    kit.world.spawn(
      { parent: car, position: [x, -0.4, z], rotation: turn([0, 0, 1], Math.PI / 2) },
      Mesh({ geometry: cylinder(0.35, 0.25) }),
      Wheel({ steering: z < 0 ? 0.5 : 0, handbrake: z > 0 }),
    ),
  );
  return { ...kit, car, wheels, speed: () => Math.hypot(...kit.sim.velocity(car)) };
}

test('a car rests with its wheels where they were put', async () => {
  const { car, wheels, run } = await track();
  run(3);
  near(car.position, [0, 0.75, 150], 0.02);
  near(wheels[0].drawnMatrix.slice(12, 15), [-0.8, 0.35, 148.7], 0.02);
});

test('it drives along -Z on rolling wheels, brakes within its grip, and reverses', async () => {
  const { car, wheels, run, speed, sim } = await track();
  car.set(Vehicle, { throttle: 1 });
  run(5);
  const [top, from] = [speed(), car.position[2]];
  expect(top).toBeGreaterThan(15);
  expect(top).toBeLessThan(5 * G);
  near(car.position[0], 0, 0.5);
  car.set(Vehicle, { throttle: 0 });
  run(0.5);
  const spokeAngle = () => Math.atan2(-wheels[2].drawnMatrix[2], wheels[2].drawnMatrix[1]);
  const before = spokeAngle();
  run(1 / 60);
  near((spokeAngle() - before + 2 * Math.PI) % (2 * Math.PI), speed() / 60 / 0.35, 0.04);
  car.set(Vehicle, { throttle: -1 });
  let farthest = from;
  run(6, () => (farthest = Math.min(farthest, car.position[2])));
  near((from - farthest - top / 2) / (top ** 2 / (2 * G)), 1, 0.3);
  expect(sim.velocity(car)[2]).toBeGreaterThan(3);
});

test('at a walking pace it turns right on the circle of its steering, and at speed it stays on its wheels', async () => {
  const { car, run, speed, sim } = await track();
  run(8, () => car.set(Vehicle, { steer: 1, throttle: speed() < 2 ? 0.2 : 0 }));
  // Both front wheels turn alike, so they scrub a little.
  near(speed() / -sim.angularVelocity(car)[1], Math.hypot(2.6 / Math.tan(0.5), 1.3), 0.7);
  car.set(Vehicle, { throttle: 1 });
  run(8, () => expect(car.worldMatrix[5]).toBeGreaterThan(0.95));
});
