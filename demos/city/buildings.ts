import { box, geometry, type Material, Mesh, material, type Node, type Random, type Vec3, type World } from 'cyclorama';
import { ConeGeometry, CylinderGeometry } from 'cyclorama/three';
import { BAYS, makeFacades } from './facades.ts';
import { join } from './making.ts';
import { KERB_HEIGHT, TO_WALL } from './plan.ts';

const BAY = 3.2;
const STOREY = 3.4;
const SHOP_STOREY = 4.6;

export class Buildings {
  readonly #world: World;
  readonly #random: Random;
  readonly #facades = makeFacades();
  readonly #cube = box(1);
  readonly #trim = material({ color: '#cfc8b8', roughness: 0.85 });
  readonly #roofs = ['#77736e', '#5d5e62', '#938c80', '#85655a'].map((color) => material({ color, roughness: 0.95 }));
  readonly #plant = material({ color: '#b4b8ba', roughness: 0.6 });
  readonly #tank = Mesh({
    geometry: join([
      [new CylinderGeometry(1.1, 1.1, 1, 8).translate(0, 0.5, 0), '#3c3c40'],
      [new CylinderGeometry(1.5, 1.5, 2.8, 16).translate(0, 2.4, 0), '#8a6a4c'],
      [new ConeGeometry(1.7, 0.9, 16).translate(0, 4.25, 0), '#55504c'],
    ]),
    material: material({ roughness: 0.9 }),
  });

  constructor(world: World, random: Random) {
    this.#world = world;
    this.#random = random;
  }

  /** Four towers, or eight houses round a yard. */
  fill(block: Node, centrality: number): void {
    const random = this.#random;
    const lots = centrality > random.range(0.3, 0.6) ? 2 : 3;
    const [xs, zs] = [0, 1].map(() =>
      Array.from({ length: lots + 1 }, (_, i) => ((2 * i) / lots - 1) * TO_WALL + (i % lots ? random.range(-3, 3) : 0)),
    );
    for (let lot = 0; lot < lots ** 2; lot++) {
      if (lot === 4) continue;
      const [i, j] = [lot % lots, Math.floor(lot / lots)];
      const position: Vec3 = [(xs[i] + xs[i + 1]) / 2, KERB_HEIGHT, (zs[j] + zs[j + 1]) / 2];
      const storeys = lots === 2 ? 7 + centrality * 44 * random.next() ** 1.6 : random.range(2, 6 + centrality * 14);
      const building = this.#world.spawn({ name: 'building', parent: block, position });
      // The gap keeps the cornices of neighbours apart.
      this.#raise(building, xs[i + 1] - xs[i] - 0.7, zs[j + 1] - zs[j] - 0.7, Math.round(storeys));
    }
  }

  #raise(building: Node, lotWidth: number, lotDepth: number, storeys: number): void {
    const random = this.#random;
    const { houses, towers, shops } = this.#facades;
    const facade = random.pick(storeys > random.range(9, 18) ? towers : houses);
    const roof = random.pick(this.#roofs);
    let [width, depth, height] = [lotWidth, lotDepth, SHOP_STOREY];
    this.#walls(building, shops, 0, [width, height, depth], 1);
    this.#block(building, this.#trim, [0, height - 0.2, 0], [width + 0.3, 0.35, depth + 0.3]);
    // A tall building steps back as it rises.
    for (let left = storeys; left > 0; ) {
      const tier = left > 12 && width > 17 ? Math.round(left * random.range(0.4, 0.8)) : left;
      this.#walls(building, facade, height, [width, tier * STOREY, depth], tier / BAYS);
      height += tier * STOREY + 0.6;
      this.#block(building, this.#trim, [0, height - 0.6, 0], [width + 0.6, 0.6, depth + 0.6]);
      this.#block(building, roof, [0, height, 0], [width - 0.6, 0.12, depth - 0.6]);
      left -= tier;
      if (left > 0) [width, depth] = [width - 4, depth - 4];
    }
    const spot = (side: number): Vec3 => [
      side * random.range(0.15, 0.28) * width,
      height,
      random.range(-0.25, 0.25) * depth,
    ];
    this.#block(building, this.#plant, spot(-1), [random.range(2, 4), random.range(1.5, 3), random.range(3, 5)]);
    if (storeys > 30) this.#block(building, this.#plant, [0, height, 0], [0.5, random.range(10, 24), 0.5]);
    else if (houses.includes(facade) && random.next() < 0.4)
      this.#world.spawn({ parent: building, position: spot(1) }, this.#tank);
  }

  #block(parent: Node, paint: Material, [x, y, z]: Vec3, scale: Vec3): void {
    const position: Vec3 = [x, y + scale[1] / 2, z];
    this.#world.spawn({ parent, position, scale }, Mesh({ geometry: this.#cube, material: paint }));
  }

  /** Each wall shows a whole number of bays, and the image `repeats` times upwards. */
  #walls(parent: Node, facade: Material, base: number, [width, height, depth]: Vec3, repeats: number): void {
    const [x, z] = [width / 2, depth / 2];
    const corners = [-x, z, x, z, x, -z, -x, -z, -x, z];
    const [positions, uvs, indices]: number[][] = [[], [], []];
    for (let side = 0; side < 4; side++) {
      const [x0, z0, x1, z1] = corners.slice(side * 2);
      const from = this.#random.int(0, BAYS) / BAYS;
      const to = from + Math.round((side % 2 ? depth : width) / BAY) / BAYS;
      positions.push(x0, 0, z0, x1, 0, z1, x1, height, z1, x0, height, z0);
      uvs.push(from, 1, to, 1, to, 1 - repeats, from, 1 - repeats);
      indices.push(...[0, 1, 2, 0, 2, 3].map((corner) => side * 4 + corner));
    }
    const mesh = Mesh({ geometry: geometry({ positions, uvs, indices }), material: facade });
    this.#world.spawn({ parent, position: [0, base, 0] }, mesh);
  }
}
