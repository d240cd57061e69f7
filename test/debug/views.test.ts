import { box, createEngine, DebugViews, Mesh } from 'cyclorama';
import { agents, NavArea, NavLink } from 'cyclorama/agents';
import { audio, SoundSource, SoundZone } from 'cyclorama/audio';
import { Body, Collider, Physics, physics } from 'cyclorama/physics';
import { expect, onTestFinished, test } from 'vitest';
import { field } from '../../src/core/fields.ts';
import { MOST_VERTICES, Sketch } from '../../src/debug/picture/sketch.ts';

/** `draw` gives the points that a view draws in the colour of each entry of its legend. */
async function open(plugin) {
  const engine = await createEngine({ plugins: [plugin] });
  onTestFinished(() => engine.dispose());
  const [view] = engine.extensions(DebugViews);
  const drawing = await view.load();
  const draw = () => {
    const sketch = new Sketch();
    const cursor = engine.world.cursor({ drawn: true });
    cursor.take();
    drawing(sketch);
    expect(cursor.take().empty).toBe(true);
    const points = [sketch.edges, sketch.faces].flatMap(({ data, count }) =>
      Array.from({ length: count }, (_, i) => [...data.subarray(6 * i, 6 * i + 6)]),
    );
    const having = (css) => {
      const rgb = field.color().parse(css, '').map(Math.fround);
      return points
        .filter((point) => rgb.every((value, i) => value === point[3 + i]))
        .map((point) => point.slice(0, 3));
    };
    return Object.fromEntries(view.legend.map(([meaning, css]) => [meaning, having(css)]));
  };
  return { engine, world: engine.world, draw };
}

const extent = (points) =>
  [Math.min, Math.max].flatMap((most) => [0, 1, 2].map((axis) => most(...points.map((at) => at[axis]))));
const near = (values, digits = 2) => values.map((value) => expect.closeTo(value, digits));
const radii = (points, centre) => [
  ...new Set(points.map((at) => Number(Math.hypot(...at.map((v, i) => v - centre[i])).toFixed(3)))),
];

test('colliders are drawn where they are, by their state, and the simulation is left alone', async () => {
  const { engine, world, draw } = await open(physics());
  world.spawn({ position: [0, -0.5, 0] }, Collider({ shape: 'box', size: [10, 1, 6] }));
  world.spawn({ position: [3, 1, 0] }, Collider({ shape: 'sphere', radius: 0.5, role: 'trigger' }));
  const bell = world.spawn({ position: [0, 0.5, 0] }, Body());
  for (const [x, depth] of [
    [-1, 1],
    [2, 3],
  ])
    world.spawn({ parent: bell, position: [x, 0, 0] }, Collider({ shape: 'box', size: [1, 1, depth] }));
  engine.step();
  const hash = engine.get(Physics).hash();
  const first = draw();
  expect(engine.get(Physics).hash()).toBe(hash);
  expect(first.static).toHaveLength(12 * 2);
  expect(extent(first.static)).toEqual(near([-5, -1, -3, 5, 0, 3]));
  expect(radii(first.trigger, [3, 1, 0])).toEqual([0.5]);
  expect(extent(first.awake)).toEqual(near([-1.5, 0, -1.5, 2.5, 1, 1.5], 1));
  engine.step(2);
  expect(draw()).toMatchObject({ awake: [], asleep: { length: 2 * 12 * 2 } });
});

test("a sound's ranges follow its law", async () => {
  const { world, draw } = await open(audio({ context: null }));
  world.spawn({ position: [1, 2, 3] }, SoundSource({ minDistance: 2, maxDistance: 50, rolloff: 1 }));
  world.spawn({ position: [10, 0, 0], scale: 2 }, SoundZone({ size: [1, 2, 3] }));
  const drawn = draw();
  expect(['full', 'a tenth', 'silent'].map((name) => radii(drawn[name], [1, 2, 3]))).toEqual([[2], [20], [50]]);
  expect(extent(drawn.zone)).toEqual(near([9, -2, -3, 11, 2, 3]));
});

test("the navigation mesh keeps a walker's radius from the edge, and makes no node", async () => {
  const { engine, world, draw } = await open(agents());
  world.spawn({ position: [0, -0.1, 0] }, Mesh({ geometry: box(10, 0.2, 10) }));
  world.spawn({}, NavArea({ size: [2, 2, 2] }));
  world.spawn({ position: [-3, 0, 3] }, NavLink({ to: world.spawn({ position: [3, 0, 3] }) }));
  engine.step();
  const { ground, costly, link } = draw();
  const [west, , , east] = extent(ground);
  expect(Math.abs(west + 4.7) + Math.abs(east - 4.7)).toBeLessThan(0.35);
  expect(Math.abs(extent(costly)[3] - 1)).toBeLessThan(0.15);
  expect([extent(link)[0], extent(link)[3]]).toEqual(near([-3, 3]));
  expect(world.size).toBe(4);
});

test('a sketch keeps its precision far out, knows when it is unchanged, and stops at its limit', () => {
  const sketch = new Sketch();
  const draw = (x) => {
    sketch.begin([5e6, 0, 0], [5e6, 0, 0], null);
    sketch.line([5e6 + x, 0, 0], [5e6, 1, 0], 'red');
    return sketch.edges.changed;
  };
  expect([draw(0.001), draw(0.001), draw(0.002)]).toEqual([true, false, true]);
  expect(sketch.edges.data[0]).toBeCloseTo(0.002, 7);
  sketch.lines(new Float32Array(MOST_VERTICES * 3), 'red');
  expect([sketch.full, sketch.edges.count]).toEqual([true, MOST_VERTICES]);
});
