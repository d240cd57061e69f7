import { int, ivec2 } from 'three/tsl';
import {
  DataTexture,
  FloatType,
  NearestFilter,
  type Node,
  RedIntegerFormat,
  RenderTarget,
  RGBAFormat,
  type Texture,
  TextureNode,
  UnsignedIntType,
} from 'three/webgpu';
import type { Device } from './device.ts';

const WIDTH_BITS = 11;
/** Texels in a line: the widest that every device allows. */
export const WIDTH = 1 << WIDTH_BITS;

export function texelOf(address: Node<'int'>): Node<'ivec2'> {
  return ivec2(address.bitAnd(int(WIDTH - 1)), address.shiftRight(int(WIDTH_BITS)));
}

/** Our images are never upside down, so three's test for that, a uniform and a branch at each read, is left out. */
export class UprightTextureNode extends TextureNode {
  setupUV(_builder: unknown, uv: Node): Node {
    return uv;
  }
}

/** A flat array on the GPU that shaders index by texel: four floats each, or one integer. Only what changed is sent. */
export class Table<Data extends Float32Array | Uint32Array> {
  data: Data;
  /** Holds the texture, if the GPU is to write to it too. */
  protected readonly target: RenderTarget | null;
  readonly #channels: number;
  readonly #texture: Texture;
  readonly #node: TextureNode;
  /** One for each line of the texture. */
  #dirty = new Uint8Array(1);
  #anyDirty = false;

  constructor(data: Data, drawable = false) {
    const integers = data instanceof Uint32Array;
    const [format, type] = integers
      ? ([RedIntegerFormat, UnsignedIntType] as const)
      : ([RGBAFormat, FloatType] as const);
    const unfiltered = { minFilter: NearestFilter, magFilter: NearestFilter };
    this.data = data;
    this.#channels = integers ? 1 : 4;
    this.target = drawable ? new RenderTarget(WIDTH, 1, { ...unfiltered, type, depthBuffer: false }) : null;
    this.#texture = this.target?.texture ?? new DataTexture(null, WIDTH, 1, format, type);
    this.#texture.source.dataReady = false;
    this.#texture.needsUpdate = true;
    this.#node = new UprightTextureNode(this.#texture);
  }

  /** Makes `data` hold that many texels, keeping its contents. Not for data that lives in the kernels' memory. */
  reserve(texels: number, mostTexels = Infinity): Data {
    const needed = texels * this.#channels;
    if (needed > this.data.length) {
      const Type = this.data.constructor as new (length: number) => Data;
      const larger = new Type(Math.max(needed, Math.min(this.data.length * 2, mostTexels * this.#channels)));
      larger.set(this.data);
      this.data = larger;
    }
    return this.data;
  }

  mark(first: number, count: number): void {
    // Lines beyond the texture are sent anyway, when it grows.
    for (let line = first >> WIDTH_BITS; line <= (first + count - 1) >> WIDTH_BITS; line++) this.#dirty[line] = 1;
    this.#anyDirty = true;
  }

  /** `mark` for the first `count` of some rows, each shorter than a line. */
  markRows(rows: Uint32Array, count: number, rowTexels: number): void {
    const dirty = this.#dirty;
    for (let i = 0; i < count; i++) {
      const first = rows[i] * rowTexels;
      dirty[first >> WIDTH_BITS] = dirty[(first + rowTexels - 1) >> WIDTH_BITS] = 1;
    }
    this.#anyDirty ||= count > 0;
  }

  protected get dirtyTexels(): number {
    return this.#anyDirty ? this.#dirty.reduce((sum, dirty) => sum + dirty, 0) * WIDTH : 0;
  }

  protected get outgrown(): boolean {
    return this.data.length > this.#dirty.length * WIDTH * this.#channels;
  }

  protected markClean(): void {
    this.#dirty.fill(0);
    this.#anyDirty = false;
  }

  upload(device: Device): void {
    if (!this.#anyDirty) return;
    const texels = this.data.length / this.#channels;
    const lines = Math.ceil(texels / WIDTH);
    if (this.outgrown) this.#resize(lines);
    device.renderer.initTexture(this.#texture);
    for (let line = this.#dirty.indexOf(1); line >= 0 && line < lines; ) {
      const clean = this.#dirty.indexOf(0, line);
      const end = clean < 0 ? lines : clean;
      const count = Math.min(end * WIDTH, texels) - line * WIDTH;
      this.#send(device, line, WIDTH, count >> WIDTH_BITS);
      this.#send(device, line + (count >> WIDTH_BITS), count % WIDTH, 1);
      line = this.#dirty.indexOf(1, end);
    }
    this.markClean();
  }

  /** The texture object is kept, since built shaders refer to it. */
  #resize(lines: number): void {
    this.target?.setSize(WIDTH, lines);
    if (!this.target) {
      this.#texture.dispose();
      this.#texture.image = { data: null, width: WIDTH, height: lines };
    }
    this.#texture.needsUpdate = true;
    this.#dirty = new Uint8Array(lines).fill(1);
  }

  #send(device: Device, line: number, width: number, height: number): void {
    const start = line * WIDTH * this.#channels;
    const length = width * height * this.#channels;
    if (length > 0) device.writeTexels(this.#texture, line, width, height, this.data.subarray(start, start + length));
  }

  /** The texel at `address`, in a shader. */
  read(address: Node<'int'>): Node<'vec4'> {
    return this.#node.load(texelOf(address));
  }

  dispose(): void {
    (this.target ?? this.#texture).dispose();
  }
}
