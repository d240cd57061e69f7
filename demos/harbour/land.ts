import { material } from 'cyclorama';
import { type Kit, spread } from './kit.ts';

/** The land's top is at height 0, and ends at this z, where the water starts. */
export const QUAY = 40;
export const WATER_LEVEL = -2.5;

function plantTrees(kit: Kit): void {
  const { random, shapes } = kit;
  const bark = material({ color: '#5e4634' });
  const leaves = ['#4f8a45', '#6aa04a', '#3c7448'].map((color) => material({ color, roughness: 0.85 }));
  const plant = (x: number, z: number): void => {
    const size = random.range(3.4, 5.6);
    kit.block(bark, [x, 0, z], [0.45, 3, 0.45]);
    kit.stand(shapes.crown, random.pick(leaves), [x, 2, z], [size, size * random.range(1, 1.4), size]);
  };
  for (const x of spread(-126, 126, 62)) plant(x + random.range(-1, 1), random.range(-87, -81));
  for (const z of spread(-76, 20, 24)) plant(random.range(-127, -125), z + random.range(-1, 1));
}

export function buildLand(kit: Kit): void {
  const { concrete, asphalt, white, yellow, dark } = kit.paints;
  const grass = material({ color: '#6f9455', roughness: 1 });
  const water = material({ color: '#1b7f96', roughness: 0.15 });
  kit.group('land', [0, 0, 0], () => {
    kit.block(dark, [0, -9, 0], [264, 2, 184]);
    kit.block(concrete, [0, -7, (QUAY - 90) / 2], [260, 7, QUAY + 90]);
    kit.block(water, [0, -7, (QUAY + 90) / 2], [260, 7 + WATER_LEVEL, 90 - QUAY]);
    kit.block(grass, [0, 0, -84], [260, 0.2, 12]);
    kit.block(grass, [-126, 0, -27], [8, 0.2, 102]);
    kit.block(asphalt, [4, 0, 17], [252, 0.1, 10]);
    kit.block(asphalt, [-12, 0, -33], [10, 0.1, 90]);
    for (const x of spread(-118, 126, 42)) kit.block(white, [x, 0.1, 17], [3, 0.05, 0.3]);
    for (const z of spread(-74, 8, 15)) kit.block(white, [-12, 0.1, z], [0.3, 0.05, 3]);
    kit.block(yellow, [0, 0, QUAY - 0.4], [260, 0.3, 0.8]);
    for (const x of spread(-124, 124, 32)) kit.block(dark, [x, -3, QUAY + 0.4], [1.6, 2.6, 0.8]);
    plantTrees(kit);
  });
}
