import {
  box,
  cone,
  cylinder,
  type Geometry,
  type Material,
  Mesh,
  material,
  type Node,
  type Random,
  sphere,
  type Vec3,
  type World,
} from 'cyclorama';
import { Quaternion, Vector3 } from 'cyclorama/three';

const UP = new Vector3(0, 1, 0);

/** Every part is one of a few unit shapes, stretched, in one of a few paints. */
export class Kit {
  readonly random: Random;
  readonly shapes = {
    box: box(1),
    pipe: cylinder(0.5, 1, { segments: 8 }),
    drum: cylinder(0.5, 1, { segments: 32 }),
    cone: cone(0.5, 1, { segments: 32 }),
    ball: sphere(0.5, { segments: 32 }),
    crown: sphere(0.5, { segments: 8 }),
  };
  readonly paints = {
    white: material({ color: '#eceae4', roughness: 0.45 }),
    concrete: material({ color: '#aaa79e', roughness: 0.9 }),
    asphalt: material({ color: '#4d5158', roughness: 0.9 }),
    dark: material({ color: '#2b3038', roughness: 0.6 }),
    steel: material({ color: '#d5d9de', metallic: 1, roughness: 0.3 }),
    copper: material({ color: '#e39a6c', metallic: 1, roughness: 0.28 }),
    frame: material({ color: '#5d6b78', roughness: 0.55 }),
    yellow: material({ color: '#f0b429', roughness: 0.45 }),
    red: material({ color: '#cf4436', roughness: 0.4 }),
    glass: material({ color: '#1d3a4d', roughness: 0.1 }),
  };
  readonly #world: World;
  #parent: Node | null = null;

  constructor(world: World, random: Random) {
    this.#world = world;
    this.random = random;
  }

  /** Parts made inside `build` are children of one named node, and placed relative to it. */
  group(name: string, position: Vec3, build: () => void): Node {
    const outer = this.#parent;
    const node = this.#world.spawn({ name, parent: outer, position });
    this.#parent = node;
    build();
    this.#parent = outer;
    return node;
  }

  /** A shape that stands on `base`. */
  stand(geometry: Geometry, paint: Material, [x, y, z]: Vec3, size: Vec3): Node {
    const position: Vec3 = [x, y + size[1] / 2, z];
    return this.#world.spawn({ parent: this.#parent, position, scale: size }, Mesh({ geometry, material: paint }));
  }

  block(paint: Material, base: Vec3, size: Vec3): Node {
    return this.stand(this.shapes.box, paint, base, size);
  }

  /** A girder, or with another shape a pipe, between two points. */
  beam(paint: Material, from: Vec3, to: Vec3, width: number, geometry: Geometry = this.shapes.box): Node {
    const line = new Vector3(...to).sub(new Vector3(...from));
    const position = new Vector3(...from).addScaledVector(line, 0.5).toArray();
    const scale: Vec3 = [width, line.length(), width];
    const rotation = new Quaternion().setFromUnitVectors(UP, line.normalize()).toArray();
    return this.#world.spawn({ parent: this.#parent, position, rotation, scale }, Mesh({ geometry, material: paint }));
  }

  /** A round handrail about the group's own axis. */
  railing(y: number, radius: number): void {
    const posts = Math.max(10, Math.round(radius * 3.5));
    const at = (post: number, height: number): Vec3 => {
      const angle = (2 * Math.PI * post) / posts;
      return [radius * Math.cos(angle), y + height, radius * Math.sin(angle)];
    };
    for (let post = 0; post < posts; post++) {
      this.beam(this.paints.yellow, at(post, 0), at(post, 1.1), 0.09);
      for (const height of [0.55, 1.1]) this.beam(this.paints.yellow, at(post, height), at(post + 1, height), 0.1);
    }
  }
}

/** `count` evenly spaced values, from `first` to `last`. */
export function spread(first: number, last: number, count: number): number[] {
  return Array.from({ length: count }, (_, i) => first + ((last - first) * i) / Math.max(1, count - 1));
}
