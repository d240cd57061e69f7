import { Sector } from 'cyclorama';
import { Emitter } from 'cyclorama/particles';
import { Body, Collider, ForceField, Physics, PhysicsSettings, physics } from 'cyclorama/physics';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { burst, gap, mean, stage } from './kit.ts';

/** Runge-Kutta on dv/dt = a - drag v, along one axis. */
function integrate(speed, acceleration, drag, seconds) {
  const steps = 4000;
  const h = seconds / steps;
  let [x, v] = [0, speed];
  for (let step = 0; step < steps; step++) {
    const slope = (at) => acceleration - drag * at;
    const v2 = v + (h / 2) * slope(v);
    const v3 = v + (h / 2) * slope(v2);
    const v4 = v + h * slope(v3);
    x += (h / 6) * (v + 2 * v2 + 2 * v3 + v4);
    v += (h / 6) * (slope(v) + 2 * slope(v2) + 2 * slope(v3) + slope(v4));
  }
  return [x, v];
}

test('flight under gravity, drag and wind follows the equation of motion', async () => {
  const { engine, emitter, of } = await stage();
  const number = (min, max) => fc.double({ min, max, noNaN: true });
  const drags = fc.constantFrom(0, 1e-4, 0.05, 0.3, 1, 6, 40);
  fc.assert(
    fc.property(number(-20, 20), drags, number(-5, 5), number(0.01, 5), (speed, drag, wind, seconds) => {
      const start = engine.clock.time;
      const node = emitter({ ...burst(1), start, life: 6, spread: 0, speed, gravity: 1, drag, wind: [wind, 0, 0] });
      engine.step(seconds);
      const [{ position, velocity, age }] = of(node);
      const [x, y] = [integrate(0, drag * wind, drag, seconds), integrate(speed, -9.81, drag, seconds)];
      expect(age).toBeCloseTo(seconds, 4);
      expect(gap(position, [x[0], y[0], 0])).toBeLessThan(1e-3);
      expect(gap(velocity, [x[1], y[1], 0])).toBeLessThan(1e-3);
      node.destroy();
    }),
    { seed: 6, numRuns: 60 },
  );
});

test("gravity is the world's, and a node's scale sizes all else", async () => {
  const { world, emitter, of, run } = await stage();
  world.spawn({}, PhysicsSettings({ gravity: [0, -1.62, 0] }));
  const fields = { ...burst(1), spread: 0, speed: 1, gravity: 1, acceleration: [2, 0, 0] };
  const node = emitter(fields, { scale: 3 });
  run(1);
  expect(gap(of(node)[0].position, [3, 3 - 0.81, 0])).toBeLessThan(1e-4);
});

test('particles stay where they were emitted unless they are local, and may inherit velocity', async () => {
  const { engine, world, emitter, of, run } = await stage();
  const cart = world.spawn();
  engine.on('update', ({ time }) => cart.setPosition(4 * time, 0, 0));
  const fields = { rate: 0, bursts: [{ time: 0.51, count: 1 }], spread: 0, speed: 1 };
  const [left, carried, thrown] = [{}, { local: true }, { inherit: 0.5 }].map((more) =>
    emitter({ ...fields, ...more }, { parent: cart }),
  );
  run(1.5, 30);
  expect(gap(of(left)[0].position, [2.04, 0.99, 0])).toBeLessThan(1e-4);
  expect(gap(of(carried)[0].position, [6, 0.99, 0])).toBeLessThan(1e-4);
  expect(gap(of(thrown)[0].position, [2.04 + 2 * 0.99, 0.99, 0])).toBeLessThan(1e-4);
});

test('a jump of the emitter leaves no trail between its two places', async () => {
  const { emitter, of, run } = await stage();
  const node = emitter({ rate: 2000, speed: 0, life: 1 });
  run(0.2, 60, () => of(node));
  node.setPosition(5000, 0, 0);
  run(0.2);
  expect(new Set(of(node).map(({ position }) => Math.round(position[0]) + 0))).toEqual(new Set([0, 5000]));
});

test('an edit changes the motion from then on, and moves no particle', async () => {
  const { emitter, of, run } = await stage();
  const node = emitter({ ...burst(1), life: 5, spread: 0, speed: 2 });
  run(1, 60, () => of(node));
  node.set(Emitter, { acceleration: [6, 0, 0] });
  run(1 + 1 / 60);
  expect(gap(of(node)[0].position, [3, 4 + 2 / 60, 0])).toBeLessThan(1e-3);
});

test.each([
  { type: 'directional', strength: 3 },
  { type: 'radial', strength: -5, radius: 9, falloff: 'linear' },
  { type: 'radial', strength: 8, falloff: 'square' },
  { type: 'vortex', strength: 4, size: [5, 9, 30] },
  { type: 'directional', strength: 3, gusts: 0.8 },
  { type: 'directional', strength: 6, mode: 'force' },
])('a force field moves a particle as it moves a body: %j', async (field) => {
  const { engine, world, emitter, of, run } = await stage({ plugins: [physics()] });
  world.spawn({ position: [0.3, 0, 0] }, ForceField(field)).rotateX(0.4);
  const position = [2, 1, 0.5];
  const body = world.spawn({ position }, Body({ mass: 2, gravityScale: 0, sleeps: false }), Collider({ radius: 0.1 }));
  const node = emitter({ ...burst(1), life: 3, speed: 0, mass: 2 }, { position });
  run(1.5);
  const [particle] = of(node);
  expect(gap(position, body.worldPosition)).toBeGreaterThan(1);
  expect(gap(particle.position, body.worldPosition)).toBeLessThan(0.06);
  expect(gap(particle.velocity, engine.get(Physics).velocity(body))).toBeLessThan(0.15);
});

test('a wind field brings particles to its speed, in its own sector only', async () => {
  const { world, emitter, of, run } = await stage();
  world.spawn({}, ForceField({ mode: 'wind', strength: 7 }));
  const fields = { ...burst(1), life: 9, speed: 0, drag: 4 };
  const blown = emitter(fields);
  const deaf = emitter({ ...fields, fields: false });
  const elsewhere = emitter(fields, { parent: world.spawn({}, Sector()) });
  run(4);
  const before = of(blown)[0].position;
  run(1);
  expect(before[2] - of(blown)[0].position[2]).toBeCloseTo(7, 2);
  for (const node of [deaf, elsewhere]) expect(of(node)[0].position).toEqual([0, 0, 0]);
});

test('turbulence is as strong as it says, moves neighbours together, and gathers nothing', async () => {
  const { emitter, of, run } = await stage();
  const fields = { ...burst(3000), life: 9, speed: 0, shape: 'box', turbulence: 2 };
  const [wide, tight] = [emitter({ ...fields, box: [40, 40, 40] }), emitter({ ...fields, box: [0.01, 0.01, 0.01] })];
  run(1 / 60);
  // It has had the kicks of two steps.
  const pushes = of(wide).map(({ velocity }) => velocity.map((part) => part * 30));
  expect(Math.sqrt(mean(pushes.map((push) => Math.hypot(...push) ** 2)))).toBeCloseTo(2 * 1.3, 0);
  for (const axis of [0, 1, 2]) expect(Math.abs(mean(pushes.map((push) => push[axis])))).toBeLessThan(0.1);
  const near = of(tight);
  expect(Math.max(...near.map(({ velocity }) => gap(velocity, near[0].velocity) * 30))).toBeLessThan(0.6);
  // A push with no divergence has a Jacobian with no trace.
  const slope = (axis) =>
    mean(near.map(({ position, velocity }) => (position[axis] - mean0[axis]) * (velocity[axis] - mean1[axis]))) /
    (0.01 ** 2 / 12);
  const [mean0, mean1] = ['position', 'velocity'].map((key) =>
    [0, 1, 2].map((axis) => mean(near.map((one) => one[key][axis]))),
  );
  const slopes = [0, 1, 2].map(slope);
  expect(Math.abs(slopes[0] + slopes[1] + slopes[2])).toBeLessThan(0.15 * Math.hypot(...slopes));
});

test('far from the origin and after a day, particles are as they are near it', async () => {
  const { engine, emitter, of, run } = await stage();
  const fields = { ...burst(20), seed: 1, speed: 3, gravity: 1 };
  const [near, far] = [
    [0, 0, 0],
    [4e6, 100, -6e6],
  ].map((position, index) => emitter({ ...fields, start: index * 86400 }, { position }));
  run(1);
  const expected = of(near).map(({ position }) => position);
  engine.clock.jump(86400);
  run(1);
  for (const [index, { position }] of of(far).entries())
    expect(gap([position[0] - 4e6, position[1] - 100, position[2] + 6e6], expected[index])).toBeLessThan(1e-4);
  expect(of(far)).toHaveLength(20);
});
