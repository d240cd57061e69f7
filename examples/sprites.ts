// A flipbook that plays, a marker that keeps its size and shows through walls, and a board that turns to the viewer.
import { box, Camera, type Engine, Mesh, material, plane, texture } from 'cyclorama';
import { Billboard, particles, Sprite } from 'cyclorama/particles';

export const plugins = [particles()];

/** A row of 16 cells, in which a ring spreads and fades. */
function ripples(): ReturnType<typeof texture> {
  const [side, cells] = [64, 16];
  const data = new Uint8ClampedArray(cells * side * side * 4).map((_, index) => {
    const [x, y] = [(index >> 2) % (cells * side), Math.floor((index >> 2) / (cells * side))];
    const age = Math.floor(x / side) / cells;
    const off = Math.abs(Math.hypot((x % side) - 31.5, y - 31.5) - 4 - 24 * age);
    return index % 4 < 3 ? 255 : 255 * (1 - age) * (3 - off);
  });
  return texture({ pixels: { width: cells * side, height: side, data } });
}

export default async function ({ world }: Engine): Promise<void> {
  world.spawn({ position: [2, 1.7, 4] }, Camera()).lookAt([0, 0.8, 0]);
  world.spawn({}, Mesh({ geometry: plane(8, 8), material: material({ color: 'slategray' }) }));
  world.spawn({ position: [-1.5, 1, 0] }, Sprite({ texture: ripples(), columns: 16, frameRate: 16, color: 'gold' }));

  const crate = world.spawn(
    { position: [0, 0.5, 0] },
    Mesh({ geometry: box(), material: material({ color: 'peru' }) }),
  );
  world.spawn({ parent: crate }, Sprite({ height: 16, unit: 'px', color: 'lime', onTop: true }));

  const board = Mesh({ geometry: box(1, 0.6, 0.05), material: material({ color: 'tomato' }) });
  world.spawn({ position: [1.6, 1, 0] }, board, Billboard({ upright: true }));
}
