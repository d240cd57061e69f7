// Which lights reach each cell of a grid. The grid lies in the world, so it holds for every eye, wall, mirror and portal.
import { Box3, Sphere, Vector3 } from 'three/webgpu';
import type { Vec3 } from '../../core/math.ts';
import { LIGHT_TEXELS } from './light-record.ts';
import type { PlacedLight } from './shadow-views.ts';

const MOST_CELLS = 24_576;
/** Cells in a usual light's reach. */
const FINENESS = 6;
/** So few are quicker to try everywhere. */
const FEW = 3;
/** A light that drifts is given this share of its reach to spare, so that the grid lasts for many frames. */
const SLACK = 0.1;

/** The least sphere about all that a light shines on, relative to the origin. */
function sphereOf({ type, position, range, outerAngle, pose }: PlacedLight, origin: Vec3): Sphere {
  const sphere = new Sphere(position.clone().sub(new Vector3(...origin)), range);
  if (type !== 'spot') return sphere;
  const isNarrow = outerAngle < Math.PI / 4;
  const ahead = isNarrow ? range / (2 * Math.cos(outerAngle)) : range * Math.cos(outerAngle);
  sphere.center.addScaledVector(new Vector3().setFromMatrixColumn(pose, 2), -ahead);
  sphere.radius = isNarrow ? ahead : range * Math.sin(outerAngle);
  return sphere;
}

/** Null for each that is tried everywhere. */
function spheresOf(lights: readonly PlacedLight[], origin: Vec3): (Sphere | null)[] {
  const isBounded = ({ type, range }: PlacedLight): boolean => type !== 'directional' && range > 0;
  const gridded = lights.filter(isBounded).length > FEW;
  return lights.map((light) => (gridded && isBounded(light) ? sphereOf(light, origin) : null));
}

/**
 * Each list is a chain of texels, with the addresses of up to three lights and then the number of the next texel, or 0.
 * Texel 0 starts the list of those that shine everywhere, which every list ends with. Those of the cells follow.
 */
export class Clusters {
  data = new Float32Array(64);
  texels = 0;
  /** The grid's lowest corner, relative to the origin; the side of a cell; and the cells along each axis. */
  readonly corner = new Vector3();
  cell = 1;
  readonly counts = new Vector3();

  /** Those that it was built for. */
  #spheres: (Sphere | null)[] = [];

  /** Whether each light still reaches only cells that list it. */
  holds(lights: readonly PlacedLight[], origin: Vec3): boolean {
    return spheresOf(lights, origin).every((now, index) => {
      const built = this.#spheres[index];
      return now && built ? now.center.distanceTo(built.center) + now.radius <= built.radius : now === built;
    });
  }

  /** The lights' records follow each other from `first` on. */
  build(lights: readonly PlacedLight[], first: number, origin: Vec3): void {
    const spheres = spheresOf(lights, origin);
    for (const [index, sphere] of spheres.entries()) {
      const drift = sphere && this.#spheres[index]?.center.distanceTo(sphere.center);
      if (drift && drift < 2 * SLACK * sphere.radius) sphere.radius *= 1 + SLACK;
    }
    this.#spheres = spheres;
    this.#lay(spheres.filter((sphere) => sphere !== null));
    const cells = this.counts.x * this.counts.y * this.counts.z;
    this.texels = 0;
    this.#extend(1 + cells);
    this.data.fill(0, 0, 4);
    for (const [index, sphere] of spheres.entries()) if (!sphere) this.#add(0, first + index * LIGHT_TEXELS);
    for (let done = 1; done <= cells; done *= 2)
      this.data.copyWithin(done * 4, 0, Math.min(done, 1 + cells - done) * 4);
    for (const [index, sphere] of spheres.entries()) if (sphere) this.#spread(sphere, first + index * LIGHT_TEXELS);
  }

  #lay(spheres: readonly Sphere[]): void {
    this.counts.set(0, 0, 0);
    if (spheres.length === 0) return;
    const [box, own] = [new Box3(), new Box3()];
    for (const sphere of spheres) box.union(sphere.getBoundingBox(own));
    const size = box.getSize(new Vector3());
    const radii = spheres.map(({ radius }) => radius).sort((a, b) => a - b);
    this.corner.copy(box.min);
    // One light that is far larger than the rest would otherwise fill a great many cells, for little.
    this.cell = Math.max(radii[radii.length >> 1] / FINENESS, size.length() * 1e-5, 1e-9) / 1.1;
    do {
      this.cell *= 1.1;
      this.counts.copy(size).divideScalar(this.cell).floor().addScalar(1);
    } while (this.counts.x * this.counts.y * this.counts.z > MOST_CELLS);
  }

  #spread({ center, radius }: Sphere, address: number): void {
    const { corner, cell, counts } = this;
    const [cx, cy, cz] = [(center.x - corner.x) / cell, (center.y - corner.y) / cell, (center.z - corner.z) / cell];
    const reach = radius / cell;
    for (let z = Math.max(Math.floor(cz - reach), 0); z < counts.z && z < cz + reach; z++) {
      for (let y = Math.max(Math.floor(cy - reach), 0); y < counts.y && y < cy + reach; y++) {
        const half = Math.sqrt(
          reach ** 2 - Math.max(z - cz, cz - z - 1, 0) ** 2 - Math.max(y - cy, cy - y - 1, 0) ** 2,
        );
        const row = 1 + (z * counts.y + y) * counts.x;
        for (let x = Math.max(Math.floor(cx - half), 0); x < counts.x && x < cx + half; x++)
          this.#add(row + x, address);
      }
    }
  }

  #extend(texels: number): number {
    this.texels += texels;
    if (this.texels * 4 > this.data.length) {
      const larger = new Float32Array(this.texels * 8);
      larger.set(this.data);
      this.data = larger;
    }
    return this.texels - texels;
  }

  /** Only the head of a chain has room, so a full one moves out. */
  #add(head: number, address: number): void {
    const at = head * 4;
    if (this.data[at + 2] !== 0) {
      const moved = this.#extend(1);
      const { data } = this;
      for (let i = 0; i < 4; i++) data[moved * 4 + i] = data[at + i];
      data[at] = data[at + 1] = data[at + 2] = 0;
      data[at + 3] = moved;
    }
    const { data } = this;
    data[data[at] === 0 ? at : data[at + 1] === 0 ? at + 1 : at + 2] = address;
  }
}
