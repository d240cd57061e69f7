import { cameraProjectionMatrix, modelViewMatrix, positionGeometry, vec4 } from 'three/tsl';
import { BufferAttribute, BufferGeometry, Group, LineBasicNodeMaterial, LineSegments } from 'three/webgpu';

/** Corners are numbered by bits: 1 for X, 2 for Y and 4 for Z. */
export const EDGES = [0, 1, 2, 3, 4, 5, 6, 7, 0, 2, 1, 3, 4, 6, 5, 7, 0, 4, 1, 5, 2, 6, 3, 7];
export const CORNER_BITS = [0, 1, 2, 3, 4, 5, 6, 7];
/** Edges count as this share of their depth away, so that they win over a surface that they lie on. */
const NEARER = 0.995;

export function lineMaterial(color: string, opacity: number): LineBasicNodeMaterial {
  const faint = opacity < 1;
  const made = new LineBasicNodeMaterial({ color, opacity, transparent: faint, depthTest: !faint, depthWrite: false });
  const seen = modelViewMatrix.mul(vec4(positionGeometry, 1));
  const clip = cameraProjectionMatrix.mul(seen);
  const nearer = cameraProjectionMatrix.mul(seen.mul(vec4(1, 1, NEARER, 1)));
  made.vertexNode = vec4(clip.xy, nearer.z.mul(clip.w).div(nearer.w), clip.w);
  return made;
}

/** The edges of any number of boxes or frustums. */
export class Wires extends Group {
  readonly #lines: LineSegments<BufferGeometry, LineBasicNodeMaterial>[];
  #geometry = new BufferGeometry();
  #capacity = 0;

  /** `behind` is the opacity of edges that something covers. */
  constructor(color: string, behind: number) {
    super();
    const opacities = behind > 0 ? [1, behind] : [1];
    this.#lines = opacities.map((opacity) => new LineSegments(this.#geometry, lineMaterial(color, opacity)));
    for (const lines of this.#lines) lines.frustumCulled = false;
    this.add(...this.#lines);
    this.visible = false;
  }

  /** Returns where to write the eight corners of each of `count` shapes. */
  reset(count: number): Float32Array {
    this.visible = count > 0;
    if (count === 0) return new Float32Array();
    if (count > this.#capacity) this.#grow(Math.ceil(count * 1.5));
    const positions = this.#geometry.getAttribute('position');
    positions.needsUpdate = true;
    this.#geometry.setDrawRange(0, count * 24);
    return positions.array as Float32Array;
  }

  #grow(capacity: number): void {
    const indices = new Uint32Array(capacity * 24).map((_, i) => Math.floor(i / 24) * 8 + EDGES[i % 24]);
    this.#capacity = capacity;
    this.#geometry.dispose();
    this.#geometry = new BufferGeometry().setIndex(new BufferAttribute(indices, 1));
    this.#geometry.setAttribute('position', new BufferAttribute(new Float32Array(capacity * 24), 3));
    for (const lines of this.#lines) lines.geometry = this.#geometry;
  }

  free(): void {
    this.#geometry.dispose();
    for (const { material } of this.#lines) material.dispose();
  }
}
