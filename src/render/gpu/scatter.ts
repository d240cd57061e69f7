import { float, int, uniform, varying, vec2, vec4, vertexIndex } from 'three/tsl';
import { BufferGeometry, NoBlending, NodeMaterial, OrthographicCamera, Points, type RenderTarget } from 'three/webgpu';
import type { Device } from './device.ts';
import { Table, texelOf, WIDTH } from './table.ts';

/** Below this many texels, sending whole lines is cheaper than the extra pass. */
const WORTH_A_PASS = 32768;

/**
 * A table of rows, of which a few here and there change each frame. Those would dirty nearly every line, so they are
 * sent packed together, and the GPU puts each texel in its place by drawing it as a point.
 */
export class ScatteredTable extends Table<Float32Array> {
  readonly #rowTexels: number;
  readonly #packed = new Table<Float32Array>(new Float32Array(0));
  readonly #places = new Table<Uint32Array>(new Uint32Array(0));
  readonly #lines = uniform(1);
  readonly #camera = new OrthographicCamera();
  #points: Points<BufferGeometry, NodeMaterial> | null = null;
  #changed = 0;

  constructor(rowTexels: number) {
    super(new Float32Array(0), true);
    this.#rowTexels = rowTexels;
  }

  markRows(rows: Uint32Array, count: number): void {
    for (let i = 0; i < count; i++) this.mark(rows[i] * this.#rowTexels, this.#rowTexels);
    // With too many to be worth packing, only the count is kept.
    const fits = (this.#changed + count) * this.#rowTexels * 16 <= this.data.length;
    if (fits) this.#places.reserve(this.#changed + count).set(rows.subarray(0, count), this.#changed);
    this.#changed = fits ? this.#changed + count : Infinity;
  }

  override upload(device: Device): void {
    const rows = this.#changed;
    this.#changed = 0;
    const worthIt = this.dirtyTexels > Math.max(WORTH_A_PASS, rows * this.#rowTexels * 4);
    if (!worthIt || this.outgrown || !device.drawsToFloats) {
      super.upload(device);
      return;
    }
    this.markClean();
    this.#pack(rows);
    this.#packed.upload(device);
    this.#places.upload(device);

    const { renderer } = device;
    const target = this.target as RenderTarget;
    this.#points ??= this.#makePoints(device.backend === 'webgpu');
    this.#points.geometry.setDrawRange(0, rows * this.#rowTexels);
    this.#lines.value = target.height;
    renderer.autoClear = false;
    renderer.setRenderTarget(target);
    renderer.render(this.#points, this.#camera);
  }

  #pack(rows: number): void {
    const floats = this.#rowTexels * 4;
    const [from, to, places] = [this.data, this.#packed.reserve(rows * this.#rowTexels), this.#places.data];
    for (let row = 0, out = 0; row < rows; row++) {
      for (let at = places[row] * floats, end = at + floats; at < end; at++) to[out++] = from[at];
    }
    this.#packed.mark(0, rows * this.#rowTexels);
    this.#places.mark(0, rows);
  }

  #makePoints(firstLineOnTop: boolean): Points<BufferGeometry, NodeMaterial> {
    const index = int(vertexIndex);
    const row = int(this.#places.read(index.div(this.#rowTexels)).x);
    const texel = texelOf(row.mul(this.#rowTexels).add(index.mod(this.#rowTexels)));
    const clip = vec2(float(texel.x), float(texel.y)).add(0.5).div(vec2(WIDTH, this.#lines)).mul(2).sub(1);
    const material = new NodeMaterial();
    material.vertexNode = vec4(clip.x, firstLineOnTop ? clip.y.negate() : clip.y, 0.5, 1);
    material.fragmentNode = varying(this.#packed.read(index)).setInterpolation('flat', 'either');
    Object.assign(material, { blending: NoBlending, depthTest: false, depthWrite: false });
    return Object.assign(new Points(new BufferGeometry(), material), { frustumCulled: false });
  }

  override dispose(): void {
    super.dispose();
    for (const part of [this.#packed, this.#places, this.#points?.material, this.#points?.geometry]) part?.dispose();
  }
}
