import { createEngine } from 'cyclorama';
import { Billboard, Emitter, ParticleEffect, Sprite } from 'cyclorama/particles';
import { encode } from 'cyclorama/saving';
import { Box3, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { boxOf } from '../../src/viewer/stage/framing.ts';
import { outlineOf } from '../../src/viewer/stage/outline.ts';
import { expectTwins, stage } from './kit.ts';

const name = 'a.world.json';
const open = (engine, ...nodes) => engine.load(new Blob([JSON.stringify({ version: 1, nodes })]), { name });

describe('a world file', () => {
  test.each([
    [Emitter, { rate: 3, duration: 2, seed: 7, shape: 'box', box: [1, 2, 3], collision: 'stick', frameRate: 12 }],
    [ParticleEffect, { preset: 'dust', amount: 0.5, tint: [1, 0.5, 0], wind: [1, 0, 2], repeat: 4, emitting: false }],
    [Sprite, { columns: 4, rows: 2, frame: 1, frames: 3, frameRate: 8, loop: false, anchor: [0, 1], onTop: true }],
    [Billboard, { upright: true }],
  ])('is read, and written again with only what was given (%#)', async (type, fields) => {
    const { engine, world } = await stage();
    const node = { name: 'it', components: { [type.schema.name]: fields } };
    await open(engine, node);
    expect(world.find('it').get(type)).toMatchObject(fields);
    const { files } = await encode(engine, name);
    expect(JSON.parse(await files.get(name).text()).nodes).toEqual([node]);
  });

  test('has the particles that the same emitters have in code', async () => {
    const rocket = { rate: 2, speed: 5, seed: 1 };
    const stars = { count: 20, shape: 'sphere', seed: 2 };
    const [read, coded] = [await stage(), await stage()];
    await open(
      read.engine,
      { name: 'stars', components: { Emitter: { ...stars, from: 'rocket' } } },
      { name: 'rocket', components: { Emitter: rocket } },
    );
    const twin = coded.emitter({ ...stars, from: coded.emitter(rocket) });
    expectTwins(read.of(read.world.find('stars')), coded.of(twin), 1e-6);
  });

  test('with a bad value is refused by its place, and adds nothing', async () => {
    const { engine, world } = await stage();
    const nodes = [{ components: { Sprite: {} } }, { components: { Emitter: { life: [1, 2] } } }];
    await expect(open(engine, ...nodes)).rejects.toThrow('nodes[1].components.Emitter.life');
    expect(world.query(Sprite)).toEqual([]);
  });
});

describe("the viewer's outline of a world with no meshes", () => {
  test.each(['fire', 'smoke', 'steam', 'dust'])('holds most of %s, and is not far larger', async (preset) => {
    const { world, of } = await stage();
    const node = world.spawn({ position: [100, 0, -40], scale: 2 }, ParticleEffect({ preset }));
    const points = of(node).map(({ position }) => new Vector3(...position));
    const box = boxOf(outlineOf(world));
    const diagonalOf = (one) => one.getSize(new Vector3()).length();
    expect(points.filter((point) => box.containsPoint(point)).length).toBeGreaterThan(0.8 * points.length);
    expect(diagonalOf(box)).toBeLessThan(3 * diagonalOf(new Box3().setFromPoints(points)));
  });

  test('runs from the foot of a standing sprite to its top, and leaves out a hidden one', async () => {
    const { world } = await createEngine();
    world.spawn({ position: [0, 5, 0], scale: 2 }, Sprite({ height: 1.5, anchor: [0.5, 0] }));
    world.spawn({ visible: false }, Sprite());
    const { min, max } = boxOf(outlineOf(world));
    expect([min.y, max.y]).toEqual([5, 8]);
  });
});

test('the scale of the clock changes when particles get somewhere, and not where', async () => {
  const fires = [];
  for (const scale of [0.25, 20]) {
    const { engine, world, of, run } = await stage();
    const fire = world.spawn({}, ParticleEffect({ preset: 'fire' }));
    engine.clock.scale = scale;
    run(1 / scale, 60, () => of(fire));
    fires.push(of(fire));
  }
  expectTwins(fires[0], fires[1], 1e-3);
});
