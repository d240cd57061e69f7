import { BufferAttribute, BufferGeometry, LineBasicNodeMaterial, LineSegments } from 'three/webgpu';

/** Corners are numbered by bits: 1 for X, 2 for Y and 4 for Z. */
const EDGES = [0, 1, 2, 3, 4, 5, 6, 7, 0, 2, 1, 3, 4, 6, 5, 7, 0, 4, 1, 5, 2, 6, 3, 7];
export const CORNER_BITS = [0, 1, 2, 3, 4, 5, 6, 7];

/** The edges of any number of boxes or frustums, in one draw. */
export class Wires extends LineSegments<BufferGeometry, LineBasicNodeMaterial> {
  #capacity = 0;

  constructor(color: string, depthTest: boolean) {
    super(new BufferGeometry(), new LineBasicNodeMaterial({ color, depthTest, depthWrite: false }));
    this.frustumCulled = false;
    this.visible = false;
  }

  /** Returns where to write the eight corners of each of `count` shapes. */
  reset(count: number): Float32Array {
    this.visible = count > 0;
    if (count === 0) return new Float32Array();
    if (count > this.#capacity) {
      this.#capacity = Math.ceil(count * 1.5);
      const indices = new Uint32Array(this.#capacity * 24).map((_, i) => Math.floor(i / 24) * 8 + EDGES[i % 24]);
      this.geometry.dispose();
      this.geometry = new BufferGeometry().setIndex(new BufferAttribute(indices, 1));
      this.geometry.setAttribute('position', new BufferAttribute(new Float32Array(this.#capacity * 24), 3));
    }
    const positions = this.geometry.getAttribute('position');
    positions.needsUpdate = true;
    this.geometry.setDrawRange(0, count * 24);
    return positions.array as Float32Array;
  }

  free(): void {
    this.geometry.dispose();
    this.material.dispose();
  }
}
