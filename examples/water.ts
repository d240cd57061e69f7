// A sea round an island, a pool on a terrace, and a buoy that asks where the waves are.
import { box, Camera, cylinder, type Engine, Mesh, material } from 'cyclorama';
import { heightmap, Lake, nature, Ocean, Sky, Terrain, Wake, Wind, waterAt } from 'cyclorama/nature';

export const plugins = [nature()];

const SIDE = 129;

export default async function (engine: Engine): Promise<void> {
  const { world } = engine;
  world.spawn({}, Sky({ latitude: 18, date: '2026-06-21T15:30' }), Wind({ speed: 7, direction: 2.6 }));
  world.spawn({ name: 'sea' }, Ocean({ fetch: 30000, swell: 0.5 }));

  const samples = Float32Array.from({ length: SIDE * SIDE }, (_, at) => {
    const out = Math.hypot((at % SIDE) - 64, Math.floor(at / SIDE) - 64) * 4;
    return Math.max(Math.min((60 - out) / 20, 1.5) - Math.max(out - 130, 0) ** 2 / 200, -60);
  });
  const island = heightmap({ columns: SIDE, rows: SIDE, samples, spacing: [4, 4] });
  world.spawn({ position: [0, 0, -45] }, Terrain({ heightmap: island, layers: [{ kind: 'sand' }] }));

  const tiles = material({ color: '#e8f0ee', roughness: 0.5 });
  const pool = world.spawn({ name: 'pool', position: [-6, 2.6, -18] }, Lake({ size: [8, 5], depth: 1, clarity: 80 }));
  const slab = (position: [number, number, number], ...size: [number, number, number]) =>
    world.spawn({ parent: pool, position }, Mesh({ geometry: box(...size), material: tiles }));
  slab([0, -1.1, 0], 8, 0.2, 5);
  for (const side of [-1, 1]) {
    slab([side * 4.2, -0.5, 0], 0.4, 1.4, 5.8);
    slab([0, -0.5, side * 2.7], 8, 1.4, 0.4);
  }

  const buoy = world.spawn(
    { name: 'buoy' },
    Mesh({ geometry: cylinder(0.5, 1.6), material: material({ color: 'orangered', roughness: 0.4 }) }),
    Wake(),
  );
  engine.on('fixed', ({ time }) => {
    const [x, z] = [8 * Math.sin(time / 5), 48 - 8 * Math.cos(time / 5)];
    buoy.setPosition(x, waterAt(engine, [x, 0, z])?.height ?? 0, z);
  });
  world.spawn({ position: [9, 7, 58] }, Camera({ far: 5000 })).lookAt([0, 0, 25]);
}
