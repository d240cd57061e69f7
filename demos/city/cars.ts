import { type Component, type Geometry, Mesh, material, type Node, type Random, type World } from 'cyclorama';
import { BoxGeometry, type BufferGeometry, CylinderGeometry, ExtrudeGeometry, Shape, Vector2 } from 'cyclorama/three';
import { join } from './making.ts';
import { BLOCKS, onEachSide, PITCH, TO_EDGE, TO_KERB } from './plan.ts';

const COLORS = ['#e8e8e6', '#b9bec4', '#b3261e', '#1f4e96', '#e9b320', '#4b525a', '#2f6b58'];
/** Metres a second. */
const SPEED = 9;
/** From the middle of a street to that of a lane. */
const LANE = 2.3;

/** A side view, as pairs of x and y, made solid with rounded edges. */
function solid(outline: number[], width: number, bevelSize: number): BufferGeometry {
  const points = Array.from({ length: outline.length / 2 }, (_, i) => new Vector2().fromArray(outline, i * 2));
  const options = { depth: width, bevelSize, bevelThickness: bevelSize, bevelSegments: 2 };
  return new ExtrudeGeometry(new Shape(points), options).translate(0, 0, -width / 2);
}

/** It faces +X. What is white takes the material's colour. */
function car(): Geometry {
  const parts: [BufferGeometry, string][] = [
    [solid([-2.05, 0.34, 2.05, 0.34, 2.08, 0.62, 1.9, 0.74, 0.95, 0.86, -1.95, 0.88, -2.08, 0.7], 1.56, 0.1), 'white'],
    [solid([-1.55, 0.9, 1, 0.9, 0.3, 1.38, -1, 1.38], 1.42, 0.03), '#20262c'],
    [solid([-1.02, 1.39, 0.3, 1.39, 0.1, 1.42, -0.85, 1.42], 1.4, 0.045), 'white'],
    [new BoxGeometry(0.12, 0.48, 1.5).translate(-0.35, 1.16, 0), 'white'],
    [new BoxGeometry(4.36, 0.14, 0.8).translate(0, 0.44, 0), '#202020'],
  ];
  for (const side of [-1, 1]) {
    parts.push([new BoxGeometry(0.1, 0.12, 0.36).translate(2.14, 0.63, side * 0.58), '#8c98a4']);
    parts.push([new BoxGeometry(0.1, 0.12, 0.4).translate(-2.14, 0.72, side * 0.56), '#a01010']);
    for (const end of [-1.3, 1.35]) {
      const disc = (radius: number, width: number): BufferGeometry =>
        new CylinderGeometry(radius, radius, width, 14).rotateX(Math.PI / 2).translate(end, 0.33, side * 0.79);
      parts.push([disc(0.33, 0.22), '#161616'], [disc(0.18, 0.24), '#585858']);
    }
  }
  return join(parts);
}

interface Driver {
  node: Node;
  /** The unit direction that it drives in. */
  x: number;
  z: number;
  /** To its right, from the middle of the city. */
  aside: number;
  start: number;
}

export class Traffic {
  readonly #world: World;
  readonly #random: Random;
  readonly #cars: Component[];
  readonly #drivers: Driver[] = [];

  constructor(world: World, random: Random) {
    this.#world = world;
    this.#random = random;
    const geometry = car();
    this.#cars = COLORS.map((color) => Mesh({ geometry, material: material({ color, roughness: 0.25 }) }));
    const parent = world.spawn({ name: 'traffic' });
    for (let heading = 0; heading < 4; heading++) {
      const turn = (heading * Math.PI) / 2;
      for (let street = 1; street < BLOCKS; street++) {
        for (let block = 0; block < BLOCKS; block++) {
          if (random.next() < 0.4) continue;
          // All drive at one speed, and those that cross do so half a block apart, so none ever meet.
          const start = (block + (heading % 2) / 2 + random.range(-0.14, 0.14)) * PITCH;
          const node = world.spawn({ name: 'car', parent }, random.pick(this.#cars));
          node.rotateY(turn);
          this.#drivers.push({
            node,
            x: Math.cos(turn),
            z: -Math.sin(turn),
            aside: street * PITCH - TO_EDGE + LANE,
            start,
          });
        }
      }
    }
    this.drive(0);
  }

  park(block: Node): void {
    for (let along = -21; along <= 21; along += 6) {
      for (const { position, turn } of onEachSide(along, 0, TO_KERB + 1.1)) {
        if (this.#random.next() < 0.3)
          this.#world
            .spawn({ name: 'car', parent: block, position }, this.#random.pick(this.#cars))
            .rotateY(turn + Math.PI);
      }
    }
  }

  /** Places follow from the time alone, so every machine shows the same traffic. */
  drive(time: number): void {
    for (const { node, x, z, aside, start } of this.#drivers) {
      const along = ((start + 2 * TO_EDGE + SPEED * time) % (2 * TO_EDGE)) - TO_EDGE;
      node.setPosition(x * along - z * aside, 0, z * along + x * aside);
    }
  }
}
