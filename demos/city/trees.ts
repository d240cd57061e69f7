import {
  type Component,
  type Geometry,
  Mesh,
  material,
  type Node,
  type Random,
  type Vec3,
  type World,
} from 'cyclorama';
import { type BufferGeometry, Color, CylinderGeometry, PlaneGeometry, Vector3 } from 'cyclorama/three';
import { join, noise } from './making.ts';
import { KERB_HEIGHT, onEachSide, TO_EDGE, TO_KERB, TO_WALL } from './plan.ts';

const BARK = '#5b4a3a';
const BOUGHS = 9;
const LEAVES_A_BOUGH = 110;

/** Loose leaves, which no simplifier can join: far away, this is what impostors are for. */
function tree(random: Random, dark: string, light: string, tallness: number): Geometry {
  const direction = (): Vector3 => new Vector3(...[0, 1, 2].map(() => random.range(-1, 1))).normalize();
  const fork = new Vector3(0, 2.6, 0);
  const parts: [BufferGeometry, string | Color][] = [
    [new CylinderGeometry(0.12, 0.19, 2.8, 8).translate(0, 1.3, 0), BARK],
  ];
  const leaf = new PlaneGeometry(0.3, 0.3).rotateZ(Math.PI / 4).scale(0.8, 1.25, 1);
  for (let bough = 0; bough < BOUGHS; bough++) {
    const rise = bough / (BOUGHS - 1);
    const reach = new Vector3().setFromCylindricalCoords(
      1.5 * Math.sqrt(1.02 - rise ** 2),
      bough * 2.4,
      1.2 + rise * tallness,
    );
    const wood = new CylinderGeometry(0.02, 0.08, reach.length(), 5, 1, true).translate(0, reach.length() / 2, 0);
    parts.push([
      wood
        .rotateX(Math.PI / 2)
        .lookAt(reach)
        .translate(...fork.toArray()),
      BARK,
    ]);
    for (let i = 0; i < LEAVES_A_BOUGH; i++) {
      const outward = direction();
      const at = outward.clone().multiplyScalar(random.range(0.5, 1.15)).add(reach).add(fork);
      const facing = outward.add(direction().multiplyScalar(0.7));
      const color = new Color(dark).lerp(new Color(light), random.next());
      parts.push([leaf.clone().rotateZ(random.range(0, 7)).lookAt(facing).translate(at.x, at.y, at.z), color]);
    }
  }
  return join(parts);
}

export class Trees {
  readonly #world: World;
  readonly #random: Random;
  readonly #kinds: Component[];

  constructor(world: World, random: Random) {
    this.#world = world;
    this.#random = random;
    const foliage = material({ roughness: 0.8, doubleSided: true });
    this.#kinds = [tree(random, '#4c8034', '#93b84c', 2.4), tree(random, '#3c7238', '#72a548', 3.6)].map((geometry) =>
      Mesh({ geometry, material: foliage }),
    );
  }

  line(block: Node): void {
    for (const along of [-18, -7, 7, 18])
      for (const { position } of onEachSide(along, KERB_HEIGHT, TO_KERB - 1.3)) this.plant(block, position, 1);
  }

  fillPark(block: Node): void {
    const within = (): number => this.#random.range(3 - TO_WALL, TO_WALL - 3);
    for (let i = 0; i < 22; i++) this.plant(block, [within(), KERB_HEIGHT, within()], 1.6);
  }

  /** Copses round the city, which thin out with distance. */
  plantWoods(): void {
    const woods = this.#world.spawn({ name: 'woods' });
    const reach = TO_EDGE + 600;
    for (let i = 0; i < 22_000; i++) {
      const [x, z] = [0, 1].map(() => this.#random.range(-reach, reach));
      const beyond = Math.max(Math.abs(x), Math.abs(z)) - TO_EDGE;
      if (beyond > 14 && noise((x + reach) / 130, (z + reach) / 130) > 0.4 + beyond / 1100)
        this.plant(woods, [x, -0.4, z], 2.6);
    }
  }

  plant(parent: Node, position: Vec3, size: number): void {
    const random = this.#random;
    const scale = size * random.range(0.85, 1.15);
    this.#world.spawn({ name: 'tree', parent, position, scale }, random.pick(this.#kinds)).rotateY(random.range(0, 7));
  }
}
