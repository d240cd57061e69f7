import { float, int, uniform, varying, vec2, vec4, vertexIndex } from 'three/tsl';
import { BufferGeometry, NoBlending, NodeMaterial, OrthographicCamera, Points, type RenderTarget } from 'three/webgpu';
import { type Column, Rows } from '../../kernels/arena.ts';
import { MATRIX } from '../../kernels/layout.ts';
import type { Slots } from '../../visibility/slots.ts';
import type { Device } from './device.ts';
import { Table, texelOf, WIDTH } from './table.ts';

/** Below this many texels, sending whole lines is cheaper than the extra pass. */
const WORTH_A_PASS = 32768;

const ROW_TEXELS = MATRIX / 4;

/**
 * The slots' matrices on the GPU. A few that change here and there would dirty nearly every line, so those are sent
 * packed together, and the GPU puts each texel in its place by drawing it as a point.
 */
export class MatrixTable extends Table<Float32Array> {
  readonly #slots: Slots;
  readonly #packedRows: Rows;
  readonly #packedColumn: Column<Float32Array>;
  readonly #packed = new Table<Float32Array>(new Float32Array(0));
  readonly #places = new Table<Uint32Array>(new Uint32Array(0));
  readonly #lines = uniform(1);
  readonly #camera = new OrthographicCamera();
  #points: Points<BufferGeometry, NodeMaterial> | null = null;
  /** Rows packed since the last upload; infinite once they are too many to be worth it. */
  #changed = 0;

  constructor(slots: Slots) {
    super(new Float32Array(0), true);
    this.#slots = slots;
    this.#packedRows = new Rows(slots.world.store.tree.arena);
    this.#packedColumn = this.#packedRows.column(Float32Array, MATRIX);
  }

  /** Notes the matrices that the slots have just written, while those are still in the processor's cache. */
  markPlaced(): void {
    const { placed, placedCount, matrices, end, world } = this.#slots;
    const first = this.#changed;
    this.markRows(placed.data, placedCount, ROW_TEXELS);
    this.#changed = (first + placedCount) * 4 <= end ? first + placedCount : Infinity;
    if (this.#changed === Infinity) return;
    this.#packedRows.reserve(this.#changed);
    this.#places.reserve(this.#changed).set(placed.data.subarray(0, placedCount), first);
    const out = this.#packedColumn.at + first * MATRIX * Float32Array.BYTES_PER_ELEMENT;
    world.store.tree.arena.kernels.packMatrices(placed.at, placedCount, matrices.at, out);
  }

  override upload(device: Device): void {
    const rows = this.#changed;
    this.#changed = 0;
    this.data = this.#slots.matrices.data;
    const worthIt = this.dirtyTexels > Math.max(WORTH_A_PASS, rows * ROW_TEXELS * 4);
    if (!worthIt || this.outgrown || !device.drawsToFloats) {
      super.upload(device);
      return;
    }
    this.markClean();
    this.#packed.data = this.#packedColumn.data;
    this.#packed.mark(0, rows * ROW_TEXELS);
    this.#places.mark(0, rows);
    this.#packed.upload(device);
    this.#places.upload(device);
    this.#scatter(device, rows, this.target as RenderTarget);
  }

  /** Has the shader that scatters built. */
  rehearse(device: Device): void {
    if (!this.target || !device.drawsToFloats) return;
    for (const table of [this.#packed, this.#places]) table.upload(device);
    const spare = this.target.clone();
    spare.setSize(1, 1);
    this.#scatter(device, 1, spare);
    spare.dispose();
  }

  #scatter(device: Device, rows: number, target: RenderTarget): void {
    const { renderer } = device;
    this.#points ??= this.#makePoints(device.backend === 'webgpu');
    this.#points.geometry.setDrawRange(0, rows * ROW_TEXELS);
    this.#lines.value = target.height;
    renderer.autoClear = false;
    renderer.setRenderTarget(target);
    renderer.render(this.#points, this.#camera);
  }

  #makePoints(firstLineOnTop: boolean): Points<BufferGeometry, NodeMaterial> {
    const index = int(vertexIndex);
    const row = int(this.#places.read(index.div(ROW_TEXELS)).x);
    const texel = texelOf(row.mul(ROW_TEXELS).add(index.mod(ROW_TEXELS)));
    const clip = vec2(float(texel.x), float(texel.y)).add(0.5).div(vec2(WIDTH, this.#lines)).mul(2).sub(1);
    const material = new NodeMaterial();
    material.vertexNode = vec4(clip.x, firstLineOnTop ? clip.y.negate() : clip.y, 0.5, 1);
    material.fragmentNode = varying(this.#packed.read(index)).setInterpolation('flat', 'either');
    Object.assign(material, { blending: NoBlending, depthTest: false, depthWrite: false });
    return Object.assign(new Points(new BufferGeometry(), material), { frustumCulled: false });
  }

  override dispose(): void {
    super.dispose();
    this.#packedRows.free();
    for (const part of [this.#packed, this.#places, this.#points?.material, this.#points?.geometry]) part?.dispose();
  }
}
