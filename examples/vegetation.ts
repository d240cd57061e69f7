// A wood on level ground: generated trees and grass, a model of our own as a species, and a density map that keeps a ride clear.
import { Camera, cylinder, type Engine, Mesh, material, plane, sphere, type Texture, texture } from 'cyclorama';
import { nature, Sky, Vegetation, Wind } from 'cyclorama/nature';

export const plugins = [nature()];

const SIDE = 400;

/** A pixel for each metre. Red is for trees, and green for the toadstools along their edge. */
function ride(): Texture {
  const data = new Uint8ClampedArray(SIDE * SIDE * 4).fill(255);
  for (let i = 0; i < SIDE * SIDE; i++) {
    const [x, z] = [i % SIDE, Math.floor(i / SIDE)].map((pixel) => pixel - SIDE / 2);
    const aside = Math.abs(x - 12 * Math.sin(z / 40));
    data[i * 4] = 64 * (aside - 8);
    data[i * 4 + 1] = 100 - 30 * Math.abs(aside - 5);
  }
  return texture({ pixels: { width: SIDE, height: SIDE, data } });
}

export default async function ({ world }: Engine): Promise<void> {
  const toadstool = world.spawn({ name: 'toadstool', visible: false });
  const [stalk, cap] = ['ivory', 'firebrick'].map((color) => material({ color, roughness: 0.6 }));
  world.spawn({ parent: toadstool, position: [0, 0.25, 0] }, Mesh({ geometry: cylinder(0.05, 0.5), material: stalk }));
  world.spawn(
    { parent: toadstool, position: [0, 0.5, 0], scale: [1, 0.4, 1] },
    Mesh({ geometry: sphere(0.22), material: cap }),
  );

  const over = { size: [SIDE, SIDE], densityMap: ride() } as const;
  world.spawn(
    { name: 'trees' },
    Vegetation({ ...over, species: [{ kind: 'broadleaf', weight: 2 }, { kind: 'conifer' }] }),
  );
  world.spawn(
    { name: 'toadstools' },
    Vegetation({ ...over, channel: 'g', species: [{ kind: 'fern', model: toadstool, sway: 0 }] }),
  );
  world.spawn({ name: 'grass' }, Vegetation({ size: over.size, species: [{ kind: 'grass' }], viewDistance: 80 }));

  world.spawn(
    {},
    Mesh({ geometry: plane(SIDE), material: material({ color: '#4d5c2b', roughness: 1 }), castShadow: false }),
  );
  world.spawn({}, Sky({ date: '2026-06-21T11:00' }), Wind({ speed: 6 }));
  world.spawn({ position: [0, 1.7, 0] }, Camera({ far: 2000 })).lookAt([-10, 5, -40]);
}
