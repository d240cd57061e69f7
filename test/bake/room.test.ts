import { bake, bakedIrradiance } from 'cyclorama/bake';
import { expect, test } from 'vitest';
import { createEngine, Environment, Light, Mesh, material, plane } from '../../src/index.ts';
import { encode } from '../../src/saving/index.ts';
import { stage } from '../net/kit.ts';

test('a baked world reaches those in its room, and dims for them', async () => {
  const baker = await createEngine();
  baker.world.spawn({}, Environment({ studio: false }));
  baker.world.spawn({ name: 'floor' }, Mesh({ geometry: plane(2, 2), material: material() }));
  baker.world.spawn({ name: 'lamp', position: [0, 2, 0] }, Light({ intensity: 4, bake: 'dimmable' }));
  await bake(baker, { quality: 'draft', texel: 0.1 });
  const { files } = await encode(baker, 'a.world.json');
  baker.dispose();

  const kit = await stage((engine) => engine.load(new File([files.get('a.world.json')], 'a.world.json')));
  const { world } = await kit.join();
  await kit.run(1);
  const lux = () => bakedIrradiance(world, world.find('floor'), [0, 0, 0])[0];
  expect(lux()).toBeCloseTo(1, 1);
  kit.server.world.find('lamp').set(Light, { intensity: 12 });
  await kit.run(1);
  expect(lux()).toBeCloseTo(3, 1);
});
