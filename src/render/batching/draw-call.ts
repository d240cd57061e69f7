import { type BufferGeometry, type InstancedBufferGeometry, Matrix4, Mesh, Vector3 } from 'three/webgpu';
import type { GpuTexture } from '../gpu/textures.ts';
import type { Style } from './styles.ts';

/** three takes the winding from the object's matrix. Ours move nothing, so this one only claims to mirror. */
class MirroringIdentity extends Matrix4 {
  override determinantAffine(): number {
    return -1;
  }
}

/** One submission to three.js: some instances of a geometry, or some ranges of a merged page. */
export class DrawCall extends Mesh {
  readonly textures: readonly GpuTexture[];
  readonly isLineSegments: boolean;
  /** Where its slots start in the frame's list. */
  firstSlot = 0;
  slotCount = 0;
  level = 0;
  /** Where the marks of its view start. */
  firstMark = 0;
  /** If it deforms: where its slots' poses and its morphs start, and what the shader must know of its geometry. */
  firstPose = 0;
  firstMorph = 0;
  vertexCount = 0;
  readonly meshOrigin = new Vector3();

  // The fields by which three's two backends draw ranges of one index buffer. Starts are in bytes.
  readonly isBatchedMesh: boolean;
  readonly _colorsTexture = null;
  readonly _multiDrawBytesPerElement = 4;
  _multiDrawStarts = new Int32Array(0);
  _multiDrawCounts = new Int32Array(0);
  _multiDrawCount = 0;
  _mergedDrawInstanceCounts = new Int32Array(0);

  constructor(geometry: BufferGeometry, style: Style, merged: boolean, inMirror: boolean) {
    super(geometry);
    this.textures = style.textures;
    this.isLineSegments = style.variant.topology === 'lines';
    this.isBatchedMesh = merged;
    this.frustumCulled = false;
    if (style.mirrored !== (inMirror && style.variant.topology === 'triangles'))
      this.matrixWorld = new MirroringIdentity();
  }

  get _mergedDrawStarts(): Int32Array {
    return this._multiDrawStarts;
  }

  get _mergedDrawCounts(): Int32Array {
    return this._multiDrawCounts;
  }

  get _mergedDrawCount(): number {
    return this._multiDrawCount;
  }

  /** Calls share a geometry, so its count is set at the last moment. */
  override onBeforeRender(): void {
    if (!this.isBatchedMesh) (this.geometry as InstancedBufferGeometry).instanceCount = this.slotCount;
  }

  reserveRanges(count: number): void {
    if (count <= this._multiDrawStarts.length) return;
    this._multiDrawStarts = new Int32Array(count * 2);
    this._multiDrawCounts = new Int32Array(count * 2);
    this._mergedDrawInstanceCounts = new Int32Array(count * 2).fill(1);
  }
}
