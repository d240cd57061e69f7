import { Body, Collider } from 'cyclorama/physics';
import { describe, expect, test } from 'vitest';
import { G, near, stage, turn } from './kit.ts';

describe('events', () => {
  test('a trigger tells of each entry and exit once, even for what sleeps in it', async () => {
    const { world, floor, ball, run, heard, sim, engine } = await stage();
    floor();
    const [entered, exited] = [heard(Collider.events.entered), heard(Collider.events.exited)];
    const gate = world.spawn({ position: [0, 5, 0] }, Collider({ size: [2, 1, 2], role: 'trigger' }));
    const pit = world.spawn({ position: [0, 0.5, 0] }, Collider({ size: [2, 1, 2], role: 'trigger' }));
    const body = ball([0, 8, 0]);
    while (entered.length === 0) run(1 / 60);
    near(engine.clock.time, Math.sqrt(4 / G), 0.035);
    run(4);
    expect(entered).toEqual([
      { node: gate, other: body },
      { node: pit, other: body },
    ]);
    expect(exited).toEqual([{ node: gate, other: body }]);
    expect([sim.isAwake(body), sim.touching(pit)]).toEqual([false, [body]]);
    body.destroy();
    run(1 / 60);
    expect(exited.at(-1)).toEqual({ node: pit, other: body });
  });

  test('a contact has its place and its speed, and lasts through sleep', async () => {
    const { floor, ball, run, heard, sim } = await stage();
    const ground = floor();
    const [touched, parted] = [heard(Body.events.touched), heard(Body.events.parted)];
    const body = ball([3, 2.5, 4], { reportContacts: true });
    ball([6, 1, 0]);
    run(3);
    expect(touched).toMatchObject([{ node: body, other: ground }]);
    near(touched[0].point, [3, 0, 4], 0.03);
    near(touched[0].normal, [0, 1, 0], 1e-4);
    near(touched[0].speed, Math.sqrt(4 * G), 0.25);
    expect([parted, sim.isAwake(body)]).toEqual([[], false]);
    sim.setVelocity(body, [0, 5, 0]);
    run(0.2);
    expect(parted).toEqual([{ node: body, other: ground }]);
  });
});

describe('casts', () => {
  test('rays, shapes and overlaps', async () => {
    const { world, floor, ball, sim } = await stage();
    const ground = floor({ groups: ['ground'] });
    const body = ball([0, 3, 0], {}, { radius: 1 });
    const gate = world.spawn({ position: [0, 6, 0] }, Collider({ size: [1, 1, 1], role: 'trigger' }));
    const down = (options) => sim.raycast([0.6, 10, 0], [0, -3, 0], options);
    expect(down().node).toBe(body);
    near([down().distance, ...down().normal, ...down().point], [6.2, 0.6, 0.8, 0, 0.6, 3.8, 0], 2e-3);
    expect(down({ distance: 6 })).toBeNull();
    expect([down({ collidesWith: ['ground'] }).node, down({ filter: (node) => node !== body }).node]).toEqual([
      ground,
      ground,
    ]);
    expect(sim.raycast([0, 10, 0], [0, -1, 0], { triggers: true }).node).toBe(gate);
    const swept = sim.shapecast(
      { shape: 'box', size: [4, 1, 1], rotation: turn([0, 0, 1], Math.PI / 2) },
      [5, 10, 0],
      [0, -1, 0],
    );
    near([swept.distance, ...swept.normal, swept.point[1]], [8, 0, 1, 0, 0], 3e-3);
    expect(sim.overlap({ shape: 'capsule', radius: 0.2, height: 2.2 }, [0, 1, 0])).toEqual([ground, body]);
    expect(sim.overlap({ shape: 'capsule', radius: 0.2, height: 1.8 }, [0, 1, 0])).toEqual([]);
  });

  test('a filter that throws leaves physics working', async () => {
    const { floor, sim, run } = await stage();
    floor();
    const filter = () => JSON.parse('{');
    expect(() => sim.raycast([0, 1, 0], [0, -1, 0], { filter })).toThrow(SyntaxError);
    run(0.1);
    near(sim.raycast([0, 1, 0], [0, -1, 0]).distance, 1, 1e-3);
  });
});
