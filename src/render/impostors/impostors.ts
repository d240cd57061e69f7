import type { WebGPURenderer } from 'three/webgpu';
import type { Geometry } from '../../geometry/geometry.ts';
import type { Style } from '../batching/styles.ts';
import type { Features } from '../quality.ts';
import type { Lighting } from '../shading/programs.ts';
import type { ShaderData } from '../shading/shared.ts';
import { Atlas, bytesOf } from './atlas.ts';
import { Baker } from './baker.ts';
import { ImpostorBatch } from './batch.ts';
import { ImpostorPrograms } from './programs.ts';

/** The GPU memory of all atlases. What comes into view after it is spent stays a mesh. */
export const IMPOSTOR_BYTES = 96 * 2 ** 20;

/** The atlases and shaders of impostors on one device. */
export class Impostors {
  readonly data: ShaderData;
  readonly programs: ImpostorPrograms;
  /** Those that wait for their atlas. Their slots are drawn as meshes meanwhile. */
  readonly queue = new Set<ImpostorBatch>();
  readonly #renderer: WebGPURenderer;
  readonly #features: Features;
  #baker: Baker | null = null;
  #bytes = 0;

  constructor(renderer: WebGPURenderer, data: ShaderData, lighting: Lighting, features: Features) {
    this.data = data;
    this.programs = new ImpostorPrograms(renderer, data, lighting, features.samples);
    this.#renderer = renderer;
    this.#features = features;
  }

  /** Null if no impostor can show that style. */
  batchFor(style: Style, source: Geometry, materials: ReadonlySet<number>): ImpostorBatch | null {
    const { topology, lobes, maps, modes } = style.variant;
    const isPlain =
      Object.entries(lobes).every(([lobe, used]) => !used || lobe === 'specular') &&
      maps.every(({ name }) => !name.startsWith('specular'));
    // Copies share one impostor, and each has its own baked light.
    const fits = this.#features.hdr && topology === 'triangles' && !style.sorted && isPlain && !modes.baked;
    return fits ? new ImpostorBatch(this, style, source, materials) : null;
  }

  /** Null if it is over the budget. */
  open(style: Style, source: Geometry): Atlas | null {
    if (this.#bytes + bytesOf(style) > IMPOSTOR_BYTES) return null;
    this.#bytes += bytesOf(style);
    return new Atlas(style, source);
  }

  close(atlas: Atlas): void {
    this.#bytes -= bytesOf(atlas.style);
    this.#baker?.rest();
    atlas.target.dispose();
  }

  /** Whether `bake` has something to do now. */
  get due(): boolean {
    return [...this.queue].some(({ framesToWait }) => framesToWait === 0);
  }

  /** Counts some frames as gone by, so that what has stopped changing is baked again. */
  settle(frames: number): void {
    for (const batch of this.queue) batch.framesToWait = Math.max(0, batch.framesToWait - frames);
  }

  /** Bakes a row of tiles, and more until `deadline`. Returns whether that finished an atlas. */
  bake(deadline: number): boolean {
    const { size } = this.queue;
    for (const batch of this.queue) {
      while (batch.framesToWait === 0 && this.queue.has(batch)) {
        this.#baker ??= new Baker(this.#renderer, this.data);
        if (batch.bakeRow(this.#baker)) this.queue.delete(batch);
        if (!this.due) this.#baker.rest();
        if (performance.now() >= deadline) return this.queue.size < size;
      }
    }
    return this.queue.size < size;
  }

  dispose(): void {
    this.#baker?.dispose();
    this.programs.dispose();
  }
}
