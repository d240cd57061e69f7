import { expect, test } from 'vitest';
import { createEngine, geometry, Mesh } from '../../src/index.ts';
import { shapeOfModel } from '../../src/nature/vegetation/models.ts';
import { Skin } from '../../src/scene/skin.ts';

test('a skinned model keeps its texture coordinates, and its normals turn with its joints', async () => {
  const engine = await createEngine();
  const model = engine.world.spawn({});
  const joint = engine.world.spawn({ parent: model }).rotateY(Math.PI / 2);
  const uvs = Float32Array.of(0, 0, 1, 0, 0, 1);
  const leaf = geometry({
    positions: Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0),
    normals: Float32Array.of(0, 0, 1, 0, 0, 1, 0, 0, 1),
    uvs,
    joints: new Uint16Array(12),
    weights: Float32Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0),
  });
  engine.world.spawn({ parent: model }, Mesh({ geometry: leaf }), Skin({ joints: [joint] }));
  const { values } = shapeOfModel(model).levels[0].parts[0].geometry;
  const near = (numbers) => numbers.map((number) => expect.closeTo(number, 4));
  expect(values.uvs).toEqual(uvs);
  expect([...values.positions]).toEqual(near([0, 0, 0, 0, 0, -1, 0, 1, 0]));
  expect([...values.normals]).toEqual(near([1, 0, 0, 1, 0, 0, 1, 0, 0]));
  engine.dispose();
});
