import type { WebGPURenderer } from 'three/webgpu';
import { CycloramaError } from '../core/errors.ts';
import { field } from '../core/fields.ts';
import { defineService, type Point } from '../core/plugin.ts';
import type { Engine } from '../engine.ts';
import type { CullingSettings } from '../visibility/culling.ts';
import { CanvasFitter, type CanvasSize } from './canvas.ts';
import { type Backend, type Canvas, Device } from './gpu/device.ts';
import { Pacer } from './pacer.ts';
import { chooseFeatures, type Fallback, type Features, QUALITIES, type Quality } from './quality.ts';
import { Stage } from './stage.ts';

export interface RenderStats {
  /** Frames drawn so far. An unchanged picture is not drawn again under `engine.start`. */
  frames: number;
  /** Of the views' own passes in the last frame; shadows are left out. */
  drawCalls: number;
  trianglesDrawn: number;
  /** Meshes that passed culling. */
  visible: number;
  /** The main thread's time in the renderer, for the last frame. */
  cpuMs: number;
  gpuBytes: number;
}

/** @internal */
export interface Settings extends CullingSettings {
  canvas: Canvas;
  studio: boolean;
  quality: Quality;
  features: Partial<Features>;
  resolutionScale: number;
}

/** @internal */
export const qualityField = field.choice(...QUALITIES);
/** @internal */
export const scaleField = field.number({ min: 0.05, max: 4 });

/** How long uploads and shader builds may go on before the page gets a turn. */
const SLICE_MS = 50;

/** The running renderer. Get it with `engine.get(Graphics)`. */
class GraphicsService {
  readonly canvas: Canvas;
  readonly stats: RenderStats = { frames: 0, drawCalls: 0, trianglesDrawn: 0, visible: 0, cpuMs: 0, gpuBytes: 0 };
  readonly #engine: Engine;
  readonly #settings: Settings;
  readonly #fitter: CanvasFitter;
  readonly #pacer = new Pacer();
  #device: Device;
  /** Null while the device is lost. */
  #stage: Stage | null = null;
  #recovery: Promise<void> = Promise.resolve();
  #slice = SLICE_MS / 2;
  readonly #lifetime = new AbortController();

  /** @internal */
  constructor(engine: Engine, device: Device, settings: Settings) {
    this.canvas = settings.canvas;
    this.#engine = engine;
    this.#settings = settings;
    this.#fitter = new CanvasFitter(settings.canvas);
    this.#device = device;
    this.#build();
  }

  get backend(): Backend {
    return this.#device.backend;
  }

  /** three's renderer. It is replaced after a lost device. */
  get renderer(): WebGPURenderer {
    return this.#device.renderer;
  }

  /** What is in use, given the quality level and the device. */
  get features(): Features {
    return this.#chosen().features;
  }

  /** The features that the device holds below what was asked. */
  get fallbacks(): Fallback[] {
    return this.#chosen().fallbacks;
  }

  /** The names of the passes, in the order that they last ran. */
  get passes(): string[] {
    return this.#stage?.painter.passes.map(({ name }) => name) ?? [];
  }

  /** Changing it rebuilds shaders and textures. */
  get quality(): Quality {
    return this.#settings.quality;
  }
  set quality(quality: Quality) {
    if (quality === this.quality) return;
    this.#settings.quality = qualityField.parse(quality, 'quality');
    if (this.#stage) this.#build();
  }

  /** Pixels drawn for each pixel of the display, along each side. */
  get resolutionScale(): number {
    return this.#settings.resolutionScale;
  }
  set resolutionScale(scale: number) {
    this.#settings.resolutionScale = scaleField.parse(scale, 'resolutionScale');
  }

  /** Has the next frame drawn even if the world is unchanged, as when a pass's own uniform has changed. */
  invalidate(): void {
    if (this.#stage) this.#stage.stale = true;
  }

  /** Resolves when the GPU has finished what was submitted. */
  finished(): Promise<void> {
    return this.#device.finished();
  }

  /** Draws the world as it is, and returns the picture as a PNG. */
  async screenshot(): Promise<Blob> {
    await this.#recovery;
    this.frame(true);
    const { canvas } = this;
    const blob = await ('toBlob' in canvas
      ? new Promise<Blob | null>((resolve) => canvas.toBlob(resolve))
      : canvas.convertToBlob());
    if (blob) return blob;
    throw new CycloramaError('no-picture', 'the canvas could not be read', { remedy: 'Try a smaller canvas.' });
  }

  /** @internal A frame that is not `forced` is left out if nothing changed, or put off if it would hold the page. */
  frame(forced: boolean): void {
    const stage = this.#stage;
    if (!stage || (!forced && this.#pacer.busy)) return;
    const start = performance.now();
    const size = this.#update(stage);
    if (!forced && !stage.stale) return;
    // Slices grow, so that a world that keeps bringing new work is still drawn.
    this.#slice += SLICE_MS / 2;
    if (!stage.prepare(size, forced ? Infinity : performance.now() + this.#slice)) return;
    this.#slice = SLICE_MS / 2;
    Object.assign(this.stats, stage.draw());
    if (!forced) this.#pacer.submitted(this.finished());
    this.stats.frames++;
    this.stats.gpuBytes = this.renderer.info.memory.total;
    this.stats.cpuMs = performance.now() - start;
  }

  /** @internal Decodes, uploads and builds what the views need, a slice at a time. */
  async prepare(): Promise<void> {
    this.#stage?.culling.settle();
    for (;;) {
      await this.#recovery;
      await this.finished();
      const stage = this.#stage;
      if (!stage) return;
      const size = this.#update(stage);
      if (stage.textures.busy) await stage.textures.settled();
      else if (!stage.prepare(size, performance.now() + SLICE_MS)) await new Promise((resolve) => setTimeout(resolve));
      else if (stage.culling.requests.busy) await stage.culling.requests.settled();
      else return this.finished();
    }
  }

  #update(stage: Stage): CanvasSize {
    const size = this.#fitter.fit(this.#device, stage.features.pixelRatio, this.resolutionScale);
    if (size.resized) stage.stale = true;
    stage.update(size);
    return size;
  }

  #chosen(): ReturnType<typeof chooseFeatures> {
    return chooseFeatures(this.quality, this.#settings.features, this.#device.limits);
  }

  #build(): void {
    const { renderer } = this.#device;
    this.#stage?.dispose();
    this.#stage = new Stage(this.#engine, this.#device, this.features, this.#settings.studio);
    this.#stage.culling.settings = this.#settings;
    renderer.onDeviceLost = ({ message }) => {
      if (this.#stage)
        this.#recovery = this.#recover(message).catch((error) => this.#engine.reporter.error(error, 'renderer'));
    };
  }

  async #recover(reason: string): Promise<void> {
    const lost = this.#device;
    this.#engine.reporter.warn(
      'device-lost',
      `the graphics device was lost (${reason}); drawing resumes when it is back`,
      'renderer',
    );
    this.#stage?.dispose();
    this.#stage = null;
    await lost.dispose();
    await lost.restored(this.#lifetime.signal);
    if (this.#lifetime.signal.aborted) return;
    this.#device = await Device.open(this.canvas, lost.backend, lost.renderer.reversedDepthBuffer);
    if (this.#lifetime.signal.aborted) await this.#device.dispose();
    else this.#build();
  }

  /** @internal */
  dispose(): void {
    this.#lifetime.abort();
    if (!this.#stage) return;
    this.#stage.dispose();
    this.#stage = null;
    this.#device.dispose().catch((error) => this.#engine.reporter.error(error, 'renderer'));
  }
}

export type Graphics = GraphicsService;
export const Graphics: Point<Graphics> = defineService('graphics');
/** @internal */
export { GraphicsService };
