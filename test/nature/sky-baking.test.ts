import { Baking, createEngine, Mesh, material, plane } from 'cyclorama';
import { bake, bakedIrradiance, whyStale } from 'cyclorama/bake';
import { nature, Skies, Sky } from 'cyclorama/nature';
import { expect, onTestFinished, test } from 'vitest';

const luminance = ([r, g, b]) => 0.2126 * r + 0.7152 * g + 0.0722 * b;

test("a bake takes a sky's light, less what a roof hides, and follows the hour", async () => {
  const engine = await createEngine({ plugins: [nature()] });
  onTestFinished(() => engine.dispose());
  const { world } = engine;
  const skies = engine.get(Skies);
  const sky = world.spawn({}, Sky({ timeScale: 0 }));
  const black = material({ color: [0, 0, 0], doubleSided: true });
  const slab = (position, side) => world.spawn({ position }, Mesh({ geometry: plane(side), material: black }));
  const [floor, roof] = [slab([0, 0, 0], 1), slab([0, 1, 0], 2)];
  await bake(engine, { quality: 'draft', texel: 0.2, samples: 1024, threads: 1 });
  for (const date of ['2026-06-21T12:00', '2026-06-21T20:00']) {
    skies.setDate(date);
    const { color, direction } = skies.light;
    const open = skies.illuminance - luminance(color) * Math.max(direction[1], 0);
    expect(luminance(bakedIrradiance(world, roof, [0, 2, 0])) / open).toBeCloseTo(1, 1);
    // The view factor of a square that is twice as wide as it is high is 0.554.
    expect(luminance(bakedIrradiance(world, floor, [0, 0.1, 0])) / open).toBeCloseTo(0.446, 1);
    expect(whyStale(world)).toBe(null);
  }
  sky.destroy();
  expect(whyStale(world)).toBe('the environment has changed');
});

test("a bake holds the sun's bounces", async () => {
  const engine = await createEngine({ plugins: [nature()] });
  onTestFinished(() => engine.dispose());
  const { world } = engine;
  world.spawn({}, Sky({ timeScale: 0, date: '2026-06-21T15:00' }));
  const paint = (level) => material({ color: [level, level, level] });
  world.spawn({}, Mesh({ geometry: plane(100), material: paint(0.5) }), Baking({ mode: 'probes' }));
  const card = world
    .spawn({ position: [0, 2, 0] }, Mesh({ geometry: plane(0.2), material: paint(0) }))
    .rotateX(Math.PI);
  await bake(engine, { quality: 'draft', texel: 0.1, samples: 256, threads: 1 });
  // What faces wide matt ground gets all that the ground gives back.
  expect(luminance(bakedIrradiance(world, card, [0, 1, 0])) / engine.get(Skies).illuminance).toBeCloseTo(0.5, 1);
});
