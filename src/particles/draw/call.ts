import { type InstancedBufferGeometry, Mesh, type NodeMaterial, type Texture } from 'three/webgpu';

/** Quads in the geometry that all draws share. Software and some GPUs are slow at instances of only four vertices. */
export const QUADS = 256;

/** One submission to three.js: a stretch of the frame's records. */
export class Call extends Mesh<InstancedBufferGeometry, NodeMaterial> {
  /** In texels. */
  firstRecord = 0;
  records = 0;
  /** A record's own number for its style counts from here. */
  firstStyle = 0;
  textures: readonly { current: Texture | null }[] = [];
  isQuads = true;

  constructor(geometry: InstancedBufferGeometry, material: NodeMaterial) {
    super(geometry, material);
    this.frustumCulled = false;
  }

  /** Calls share a geometry, so its counts are set at the last moment. */
  override onBeforeRender(): void {
    const { geometry, records, isQuads } = this;
    geometry.instanceCount = isQuads ? Math.ceil(records / QUADS) : records;
    if (isQuads) geometry.setDrawRange(0, Math.min(records, QUADS) * 6);
  }
}
