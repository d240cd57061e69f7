import {
  box,
  type Component,
  type Geometry,
  Mesh,
  material,
  type Node,
  plane,
  type Texture,
  type Vec3,
  type World,
} from 'cyclorama';
import { BoxGeometry, type BufferGeometry, CylinderGeometry, PlaneGeometry, TorusGeometry } from 'cyclorama/three';
import { blend, hash, join, noise, paint, shade } from './making.ts';
import { KERB_HEIGHT, onEachSide, PITCH, STREET, TO_EDGE, TO_KERB, TO_WALL } from './plan.ts';

const IRON = '#2f3a3a';

function lampPost(): Geometry {
  return join([
    [new CylinderGeometry(0.12, 0.17, 0.9, 12).translate(0, 0.45, 0), IRON],
    [new CylinderGeometry(0.05, 0.08, 6, 12).translate(0, 3, 0), IRON],
    [new TorusGeometry(1.2, 0.045, 6, 10, Math.PI / 2).rotateY(Math.PI / 2).translate(0, 6, 1.2), IRON],
    [new BoxGeometry(0.32, 0.12, 0.8).translate(0, 7.2, 1.55), IRON],
    [new BoxGeometry(0.24, 0.06, 0.6).translate(0, 7.12, 1.58), '#fff6d8'],
  ]);
}

/** The dashes and crossings of one street, which runs along X. */
function markings(): Geometry {
  const stripes: [BufferGeometry, string][] = [];
  const stripe = (x: number, z: number, length: number, width: number): number =>
    stripes.push([new PlaneGeometry(length, width).rotateX(-Math.PI / 2).translate(x, 0, z), '#dedcd2']);
  for (let x = -21; x <= 21; x += 7) stripe(x, 0, 3, 0.14);
  for (let z = -5.5; z <= 5.5; z += 1.1) for (const end of [-1, 1]) stripe(end * (TO_KERB - 2.4), z, 3, 0.5);
  return join(stripes);
}

/** A level square, on which an image repeats every `tile` metres. */
function ground(side: number, image: Texture, tile: number): Component {
  const colorMap = { texture: image, scale: [side / tile, side / tile] as const };
  return Mesh({ geometry: plane(side), material: material({ colorMap, roughness: 0.95 }), castShadow: false });
}

function mottled(dark: Vec3, light: Vec3): Texture {
  return paint(256, 256, (x, y) =>
    blend(dark, light, noise(x * 6, y * 6, 6) * 0.35 + noise(x * 24, y * 24, 24) * 0.25 + hash(x * 256, y * 256) * 0.4),
  );
}

/** A patchwork, with hedges. */
function fields(): Texture {
  return paint(512, 512, (x, y) => {
    const row = y * 16;
    const along = (x * 16 + hash(0, row) * 4) % 16;
    if (row % 1 < 0.03 || along % 1 < 0.03) return [78, 104, 60];
    return blend([100, 130, 76], [172, 168, 108], hash(along, row) ** 2);
  });
}

export class Streets {
  readonly #world: World;
  readonly #lamp = Mesh({ geometry: lampPost(), material: material({ roughness: 0.5 }) });
  readonly #markings = Mesh({ geometry: markings(), material: material({ roughness: 0.9 }), castShadow: false });
  readonly #kerb = Mesh({
    geometry: box(2 * TO_KERB, KERB_HEIGHT, 2 * TO_KERB),
    material: material({ color: '#a5a39d', roughness: 0.9 }),
  });
  readonly #pavement = ground(
    2 * TO_KERB - 0.6,
    paint(256, 256, (x, y) =>
      shade([178, 172, 162], (x * 4) % 1 < 0.03 || (y * 4) % 1 < 0.03 ? 0.72 : 0.94 + 0.1 * hash(x * 4, y * 4)),
    ),
    4,
  );
  readonly #lawn: Component;

  constructor(world: World) {
    this.#world = world;
    this.#lawn = ground(2 * TO_WALL + 2, mottled([74, 108, 50], [116, 146, 70]), 8);
    world.spawn({ name: 'country', position: [0, -0.4, 0] }, ground(40_000, fields(), 4000));
    world.spawn({ name: 'roads' }, ground(2 * TO_EDGE + STREET, mottled([88, 86, 84], [110, 107, 102]), 5));
  }

  surround(block: Node, isPark: boolean): void {
    const place = (position: Vec3, part: Component): Node => this.#world.spawn({ parent: block, position }, part);
    place([0, KERB_HEIGHT / 2 - 0.02, 0], this.#kerb);
    place([0, KERB_HEIGHT, 0], this.#pavement);
    if (isPark) place([0, KERB_HEIGHT + 0.04, 0], this.#lawn);
    // The other two streets are the neighbours'.
    for (const { position, turn } of [...onEachSide(0, 0.02, PITCH / 2)].slice(0, 2))
      place(position, this.#markings).rotateY(turn);
    for (const along of [-26, 0, 26])
      for (const { position, turn } of onEachSide(along, KERB_HEIGHT, TO_KERB - 0.7))
        place(position, this.#lamp).rotateY(turn);
  }
}
