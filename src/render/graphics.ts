import type { WebGPURenderer } from 'three/webgpu';
import { CycloramaError } from '../core/errors.ts';
import type { Vec2 } from '../core/math.ts';
import { defineService, type Point, type Progress } from '../core/plugin.ts';
import type { Engine } from '../engine.ts';
import { adapt } from '../scene/adaptation.ts';
import { CanvasFitter, type CanvasSize } from './canvas.ts';
import { type DebugOptions, DebugViews } from './debug/debug-views.ts';
import { Governing } from './governing.ts';
import { FULL_QUALITY, type Governor, type Trade } from './governor.ts';
import { type Backend, type Canvas, Device } from './gpu/device.ts';
import type { Output } from './output.ts';
import { Pacer } from './pacer.ts';
import { chooseFeatures, type Fallback, type Features, type Quality, SKETCH } from './quality.ts';
import { occlusionField, pixelErrorField, qualityField, type Settings, scaleField, switchField } from './settings.ts';
import { Stage } from './stage.ts';

export interface RenderStats {
  /** Frames drawn so far. An unchanged picture is not drawn again under `engine.start`. */
  frames: number;
  /** Of the views' own passes in the last frame; shadows are left out. */
  drawCalls: number;
  trianglesDrawn: number;
  /** Meshes that passed culling. */
  visible: number;
  /** Meshes left out as hidden. A hidden branch of the index counts whole, even where it reaches out of the view. */
  occluded: number;
  /** Meshes drawn into the occlusion buffer. */
  occluders: number;
  /** Meshes under a pixel across, for which fewer stood in. */
  merged: number;
  /** Views through portals and mirrors. */
  portalViews: number;
  /** Tiles of the shadow atlas that had to be drawn again. */
  shadowTiles: number;
  /** Whether occlusion culling sat the frame out, having cost more than it saved. */
  occlusionResting: boolean;
  /** The main thread's time in the renderer, for the last frame. */
  cpuMs: number;
  gpuBytes: number;
}

/** How long uploads and shader builds may go on before the page gets a turn. */
const SLICE_MS = 50;
/** While frames run, `precompile` stops building after this long, and then rests for so many times what it took. */
const [BACKGROUND_MS, BACKGROUND_REST] = [4, 2];

/** The running renderer. Get it with `engine.get(Graphics)`. */
class GraphicsService {
  readonly canvas: Canvas;
  readonly stats: RenderStats = {
    frames: 0,
    drawCalls: 0,
    trianglesDrawn: 0,
    visible: 0,
    occluded: 0,
    occluders: 0,
    merged: 0,
    portalViews: 0,
    shadowTiles: 0,
    occlusionResting: false,
    cpuMs: 0,
    gpuBytes: 0,
  };
  /** While it is set, it is given up in place of the governor's trade, as when a cluster's leader decides for all. */
  imposed: Trade | null = null;
  /** Whether the renderer sets `observer.adaptation` from its own `luminance`. */
  adapts = true;
  readonly #engine: Engine;
  readonly #settings: Settings;
  #sketching = false;
  readonly #fitter: CanvasFitter;
  readonly #pacer = new Pacer();
  readonly #governing: Governing;
  readonly #debug: DebugViews;
  #device: Device;
  /** Null while the device is lost. */
  #stage: Stage | null = null;
  #outputs: readonly Output[] = [];
  #recovery: Promise<void> = Promise.resolve();
  #slice = SLICE_MS / 2;
  readonly #lifetime = new AbortController();

  /** @internal */
  constructor(engine: Engine, device: Device, settings: Settings) {
    this.canvas = settings.canvas;
    this.#engine = engine;
    this.#settings = settings;
    this.#fitter = new CanvasFitter(settings.canvas);
    this.#governing = new Governing(engine);
    this.#debug = new DebugViews(engine);
    this.#device = device;
    this.#build();
  }

  get backend(): Backend {
    return this.#device.backend;
  }

  /** @internal */
  get isSoftware(): boolean {
    return this.#device.isSoftware;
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

  /** @internal For a quick first picture: the simplest shaders, no plants or drawers, and no wait for levels. Changing it rebuilds shaders. */
  get sketching(): boolean {
    return this.#sketching;
  }
  set sketching(on: boolean) {
    this.#sketching = on;
    if (this.#stage) this.#build();
  }

  /** Pixels drawn for each pixel of the display, along each side. */
  get resolutionScale(): number {
    return this.#settings.resolutionScale;
  }
  set resolutionScale(scale: number) {
    this.#settings.resolutionScale = scaleField.parse(scale, 'resolutionScale');
  }

  get occlusion(): boolean | 'always' {
    return this.#settings.occlusion;
  }
  set occlusion(occlusion: boolean | 'always') {
    this.#settings.occlusion = occlusionField.parse(occlusion, 'occlusion');
  }

  get lod(): boolean {
    return this.#settings.lod;
  }
  set lod(lod: boolean) {
    this.#settings.lod = switchField.parse(lod, 'lod');
  }

  /** How far a level of detail may stray, in pixels. */
  get pixelError(): number {
    return this.#settings.pixelError;
  }
  set pixelError(pixels: number) {
    this.#settings.pixelError = pixelErrorField.parse(pixels, 'pixelError');
  }

  /** Its trades multiply the settings here, and never change them. */
  get governor(): Governor {
    return this.#governing.governor;
  }

  /** Write to it, and the next frame shows that. */
  get debug(): DebugOptions {
    return this.#debug.options;
  }

  /** The geometric mean of the views' light before exposure. Null unless the `Environment` has `autoExposure`. */
  get luminance(): number | null {
    return this.#stage?.luminance ?? null;
  }

  /** @internal Draws to it, until a later one is added or the returned function is called. It rebuilds shaders. */
  addOutput(output: Output): () => void {
    const change = (outputs: readonly Output[]): void => {
      const before = this.#output;
      this.#outputs = outputs;
      if (this.#stage && this.#output !== before) this.#build();
    };
    change([...this.#outputs, output]);
    return () => change(this.#outputs.filter((other) => other !== output));
  }

  get #output(): Output | null {
    return this.#outputs.at(-1) ?? null;
  }

  /** @internal Resolves when a lost device is back. */
  recovered(): Promise<void> {
    return this.#recovery;
  }

  /** @internal */
  get shownSize(): Vec2 {
    return this.#fitter.shown;
  }

  /** Has the next frame drawn even if the world is unchanged, as when a pass's own uniform has changed. */
  invalidate(): void {
    if (this.#stage) this.#stage.stale = true;
  }

  /** Resolves when the GPU has finished what was submitted. */
  finished(): Promise<void> {
    return this.#device.finished();
  }

  /** Draws the world as it is, with nothing traded for speed, and returns the picture as a PNG. */
  async screenshot(): Promise<Blob> {
    await this.#recovery;
    await this.#stage?.building;
    this.governor.interrupted();
    this.#draw(true, FULL_QUALITY);
    this.governor.interrupted();
    const { canvas } = this;
    const blob = await ('toBlob' in canvas
      ? new Promise<Blob | null>((resolve) => canvas.toBlob(resolve))
      : canvas.convertToBlob());
    if (blob) return blob;
    throw new CycloramaError('no-picture', 'the canvas could not be read', { remedy: 'Try a smaller canvas.' });
  }

  /** @internal */
  beginFrame(): void {
    this.#governing.beginFrame();
  }

  /** @internal A frame that is not `forced` is left out if nothing changed, or put off if it would hold the page. */
  frame(forced: boolean, dt: number): void {
    const { observer } = this.#engine;
    if (this.adapts && (this.luminance !== null || observer.adaptation !== 1))
      observer.adaptation = adapt(observer.adaptation, this.luminance, dt, observer.environment);
    const atOnce = forced || Boolean(this.#output?.urgent);
    if (atOnce || !this.#pacer.busy) this.#draw(atOnce, this.imposed ?? this.#governing.trade());
  }

  #draw(forced: boolean, trade: Trade): void {
    const { governor } = this;
    const stage = this.#stage;
    if (!stage) return;
    const start = performance.now();
    const size = this.#update(stage, trade);
    const changed = stage.stale;
    if (!changed) governor.idled(start);
    if (!forced && !changed) return;
    // Slices grow, so that a world that keeps bringing new work is still drawn.
    this.#slice += SLICE_MS / 2;
    if (!stage.prepare(size, forced ? Infinity : performance.now() + this.#slice)) {
      governor.interrupted();
      return;
    }
    this.#slice = SLICE_MS / 2;
    const { resting, ...culled } = stage.culling.stats;
    Object.assign(this.stats, stage.draw(), culled, { occlusionResting: resting });
    const timed = changed && governor.enabled;
    const finished = !forced || timed ? this.finished() : null;
    if (finished && !forced) this.#pacer.submitted(finished);
    this.stats.frames++;
    this.stats.gpuBytes = this.renderer.info.memory.total;
    this.stats.cpuMs = performance.now() - start;
    if (finished && timed) this.#governing.drew(this.stats.cpuMs, finished);
  }

  /** @internal Decodes, uploads and builds what the views need, a slice at a time. */
  async prepare(): Promise<void> {
    this.#stage?.culling.settle();
    this.#stage?.impostors.settle(Infinity);
    for (;;) {
      await this.#recovery;
      await this.#stage?.building;
      await this.finished();
      const stage = this.#stage;
      if (!stage) return;
      this.governor.interrupted();
      const size = this.#update(stage, this.imposed ?? this.governor.trade, !this.#engine.running);
      // Preparing may start more textures, since a drawer asks for its images only once it has been culled.
      const isPrepared = !stage.textures.busy && stage.prepare(size, performance.now() + SLICE_MS);
      if (stage.textures.busy) await stage.textures.settled();
      else if (!isPrepared) await new Promise((resolve) => setTimeout(resolve));
      else if (this.sketching) return this.finished();
      else if (stage.culling.requests.busy) await stage.culling.requests.settled();
      else if (stage.impostors.due) stage.bake(performance.now() + SLICE_MS);
      else if (!(await stage.settle())) return this.finished();
    }
  }

  /** @internal Builds what any view of the world could come to need, a slice at a time. */
  async precompile(onProgress: (progress: Progress) => void): Promise<void> {
    for (;;) {
      await this.#recovery;
      await this.finished();
      const [stage, { running }, start] = [this.#stage, this.#engine, performance.now()];
      if (!stage) return;
      const deadline = start + (running ? BACKGROUND_MS : SLICE_MS);
      this.governor.interrupted();
      const size = this.#update(stage, this.imposed ?? this.governor.trade);
      stage.foresee();
      const progress = stage.prepare(size, start + SLICE_MS) ? stage.rehearse(deadline, running) : null;
      const [took, { frames }, { building }] = [performance.now() - start, this.stats, stage];
      // What is still on its way may need shaders of its own.
      const isDone = progress && progress.loaded === progress.total && !building;
      const coming =
        isDone &&
        (stage.textures.busy
          ? stage.textures.settled()
          : stage.culling.requests.busy && stage.culling.requests.settled());
      if (progress && !coming) onProgress(progress);
      if (isDone && !coming) return;
      await Promise.all([
        building,
        coming,
        new Promise((resolve) => setTimeout(resolve, running ? took * BACKGROUND_REST : 0)),
      ]);
      // A frame may have left out what was being built.
      if (building && this.stats.frames !== frames) stage.stale = true;
    }
  }

  #update(stage: Stage, { detail, shadows, resolution }: Trade, exact = false): CanvasSize {
    const scale = this.resolutionScale * resolution;
    // Rows of stereo and a projector's masks need the canvas to have the display's own pixels.
    const size = this.#output
      ? this.#fitter.fit(this.#device, Infinity, 1)
      : this.#fitter.fit(this.#device, stage.features.pixelRatio, scale);
    const { occlusion, lod } = this.#settings;
    const pixelError = this.pixelError * detail;
    const before = stage.culling.settings;
    const changed = occlusion !== before.occlusion || lod !== before.lod || pixelError !== before.pixelError;
    if (changed) stage.culling.settings = { occlusion, lod, pixelError };
    if (changed || size.resized) stage.stale = true;
    stage.shadowScale = this.debug.shadowless ? 0 : shadows;
    stage.sketching = this.sketching;
    stage.update(size, scale, exact);
    this.#debug.update(stage, size);
    return size;
  }

  #chosen(): ReturnType<typeof chooseFeatures> {
    return chooseFeatures(
      this.quality,
      this.#settings.features,
      this.#device.limits,
      this.#sketching ? SKETCH : this.#output?.limits,
    );
  }

  #build(): void {
    const { renderer } = this.#device;
    this.#dropStage();
    this.#stage = new Stage(this.#engine, this.#device, this.features, this.#settings.studio, this.#output);
    renderer.onDeviceLost = ({ message }) => {
      if (this.#stage)
        this.#recovery = this.#recover(message).catch((error) => this.#engine.reporter.error(error, 'renderer'));
    };
  }

  #dropStage(): void {
    this.#debug.release();
    this.#stage?.dispose();
    this.#stage = null;
  }

  async #recover(reason: string): Promise<void> {
    const lost = this.#device;
    this.#engine.reporter.warn(
      'device-lost',
      `the graphics device was lost (${reason}); drawing resumes when it is back`,
      'renderer',
    );
    this.#dropStage();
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
    const { building } = this.#stage;
    this.#dropStage();
    this.#device.dispose(building).catch((error) => this.#engine.reporter.error(error, 'renderer'));
  }
}

export type Graphics = GraphicsService;
export const Graphics: Point<Graphics> = defineService('graphics');
/** @internal */
export { GraphicsService };
