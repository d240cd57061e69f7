import { Color, type WebGPURenderer } from 'three/webgpu';
import type { Engine } from '../engine.ts';
import type { View } from '../scene/view.ts';
import { type DrawList, DrawLists, type Submitted } from './batching/draw-lists.ts';
import { Hooks, type Pass, Passes, type SlotColumn, SlotColumns } from './extensions.ts';
import type { Device } from './gpu/device.ts';
import { Textures } from './gpu/textures.ts';
import { ViewCamera } from './gpu/view-camera.ts';
import { DirectLighting } from './lighting/direct.ts';
import { Lights } from './lighting/lights.ts';
import { Surroundings } from './lighting/surroundings.ts';
import { Mirror } from './mirror.ts';
import { depthRanges } from './passes/depth-ranges.ts';
import { OUTPUT, orderPasses, SCENE } from './passes/order.ts';
import { Picture } from './passes/picture.ts';
import type { Features } from './quality.ts';
import { Programs } from './shading/programs.ts';

export interface CanvasSize {
  /** In the canvas's own pixels. */
  readonly width: number;
  readonly height: number;
  /** Of those for each CSS pixel. */
  readonly density: number;
}

export interface FrameTotals extends Submitted {
  visible: number;
}

/** Patterns repeat at this distance, in metres. */
const PATTERN_PERIOD = 4096;

/** All that lives on one device. It is built from the world alone, so after a loss a new one takes its place. */
export class Stage {
  readonly textures: Textures;
  /** The passes, in the order that they run. */
  passes: readonly Pass[] = [SCENE, OUTPUT];
  readonly #engine: Engine;
  readonly #device: Device;
  readonly #renderer: WebGPURenderer;
  readonly features: Features;
  readonly #studio: boolean;
  readonly #mirror: Mirror;
  readonly #lights: Lights;
  readonly #surroundings: Surroundings;
  readonly #programs: Programs;
  readonly #lists: DrawLists;
  readonly #camera: ViewCamera;
  readonly #pictures: Picture[] = [];
  #views: View[] = [];
  #addedPasses: readonly Pass[] = [];
  #columns: readonly SlotColumn[] = [];
  #observerVersion = -1;
  #decodings = 0;
  #stale = true;

  constructor(engine: Engine, device: Device, features: Features, studio: boolean) {
    this.#engine = engine;
    this.#device = device;
    this.#renderer = device.renderer;
    this.features = features;
    this.#studio = studio;
    const decoded = (): void => {
      this.#decodings++;
      this.#stale = true;
    };
    this.textures = new Textures(device, features, { decoded, warn: this.#warn });
    this.#mirror = new Mirror(engine.world, this.textures, features, this.#warn);
    const { slots, batcher, data } = this.#mirror;
    this.#lights = new Lights(device, slots, features);
    this.#surroundings = new Surroundings(device.renderer, this.textures);
    this.#programs = new Programs(data, (normal) => [
      new DirectLighting(this.#lights, normal),
      this.#surroundings.lighting(),
    ]);
    this.#lists = new DrawLists(slots, batcher, data, this.#programs);
    this.#camera = new ViewCamera(device.renderer);
  }

  readonly #warn = (code: string, message: string): void => this.#engine.reporter.warn(code, message, 'renderer');

  /** Catches up with the world, and returns whether the picture on the canvas is out of date. */
  update({ width, height }: CanvasSize): boolean {
    const { observer } = this.#engine;
    this.#views = observer.views(width / height).filter((view) => this.#isUsable(view));
    if (this.#views.length > 0) observer.follow(this.#views[0]);
    const changed = this.#mirror.update(observer.origin);
    this.#updateExtensions();
    this.#stale ||= changed || observer.version !== this.#observerVersion;
    this.#observerVersion = observer.version;
    this.#stale ||= [...this.passes, ...this.#mirror.data.hooks].some(({ animated }) => animated);
    if (this.#stale && this.#surroundings.update(observer.environment, this.#studio, this.#warn))
      this.#programs.clear();
    return this.#stale;
  }

  #isUsable({ pose, near, far }: View): boolean {
    const problem =
      far <= near
        ? '`far` is not beyond `near`'
        : Math.abs(pose.determinant()) > 0.5
          ? ''
          : 'transform is flat or not finite';
    if (problem) this.#warn('bad-camera', `a view is not drawn, as its camera's ${problem}`);
    return !problem && pose.elements.every(Number.isFinite);
  }

  #updateExtensions(): void {
    const engine = this.#engine;
    const { data } = this.#mirror;
    const [passes, hooks, columns] = [
      engine.extensions(Passes),
      engine.extensions(Hooks),
      engine.extensions(SlotColumns),
    ];
    if (passes !== this.#addedPasses) {
      this.#addedPasses = passes;
      this.passes = orderPasses(passes, ({ name, before, after }) =>
        this.#warn('unknown-pass', `pass "${name}" runs last, as it has no place beside "${after ?? before}"`),
      );
      for (const picture of this.#pictures) picture.forgetEffects();
      this.#stale = true;
    }
    if (hooks !== data.hooks || columns !== this.#columns) {
      this.#programs.clear();
      data.hooks = hooks;
      this.#columns = columns;
      this.#mirror.setColumns(columns);
      this.#lists.reach = this.#lights.reach = hooks.reduce((sum, { reach = 0 }) => sum + reach, 0);
      this.#mirror.meshVersion++;
      this.#stale = true;
    }
  }

  /** Draws what `update` last saw: culls every view, uploads what changed, then runs the passes. */
  draw(size: CanvasSize): FrameTotals {
    const { observer, clock } = this.#engine;
    const { data, slots, meshVersion } = this.#mirror;
    const { exposure, toneMapping } = observer.environment;
    const renderer = this.#renderer;
    const lights = this.#lights;
    this.#stale = false;
    renderer.updateFrame(0);
    data.time.value = clock.time;
    data.exposure.value = exposure;
    data.patternOrigin.value.fromArray(
      slots.origin.map((value) => value - Math.round(value / PATTERN_PERIOD) * PATTERN_PERIOD),
    );

    const { shadowed } = lights;
    lights.update(this.#views, exposure, meshVersion);
    if (lights.shadowed !== shadowed) this.#programs.clear();
    this.#lists.beginFrame();
    const moment = data.hooks.some(({ animated }) => animated) ? clock.time : 0;
    lights.atlas.cull(this.#lists, `${meshVersion} ${this.#programs.version} ${this.#decodings} ${moment}`);
    const culled = this.#views.map((view) =>
      (this.features.reversedDepth ? [view] : depthRanges(view)).map((range) => ({
        range,
        list: this.#lists.cull(range, 'color'),
      })),
    );

    // Culling may have grown the kernels' memory, which moves the matrices.
    data.matrices.data = slots.matrices.data;
    for (const table of [...data.tables, lights.table]) table.upload(this.#device);

    lights.atlas.draw(this.#lists, slots.origin);
    const totals = { drawCalls: 0, trianglesDrawn: 0, visible: 0 };
    for (const picture of this.#pictures.splice(this.#views.length)) picture.dispose();
    if (!this.#views[0]?.viewport.every((value, i) => value === (i < 2 ? 0 : 1))) this.#clearCanvas();
    for (const [index, view] of this.#views.entries()) {
      this.#pictures[index] ??= new Picture(renderer, this.features);
      const picture = this.#pictures[index];
      const [x, y, width, height] = pixelsOf(view, size);
      picture.begin(
        width,
        height,
        this.passes.some(({ effect }) => effect),
      );
      data.pixel.value.set((2 * size.density) / width, (2 * size.density) / height);
      this.#surroundings.aspect.value = width / height;
      this.#drawScene(picture, culled[index], totals);
      for (const pass of this.passes.slice(1, -1)) this.#runPass(pass, view, picture);
      renderer.setViewport(x, y, width, height);
      picture.present(toneMapping);
    }
    return totals;
  }

  #drawScene(picture: Picture, ranges: readonly { range: View; list: DrawList }[], totals: FrameTotals): void {
    const renderer = this.#renderer;
    const { backdrop, color } = this.#surroundings;
    renderer.setRenderTarget(picture.scene);
    renderer.setClearColor(color, 1);
    renderer.autoClear = true;
    for (const [index, { range, list }] of ranges.entries()) {
      renderer.autoClearColor = index === 0;
      const camera = this.#camera.show(range, this.#mirror.slots.origin);
      this.#lists.draw(renderer, camera, list, totals, index === 0 ? backdrop : undefined);
      totals.visible += list.visible;
    }
    renderer.autoClearColor = true;
    renderer.autoClear = false;
  }

  /** A plugin's pass that throws is reported, and the frame goes on without it. */
  #runPass(pass: Pass, view: View, picture: Picture): void {
    const renderer = this.#renderer;
    const { origin } = this.#mirror.slots;
    const before = picture.current;
    try {
      renderer.setRenderTarget(before);
      pass.draw?.({ renderer, view, camera: this.#camera, origin, target: before, time: this.#engine.clock.time });
      if (pass.effect) picture.applyEffect(pass, this.#camera, this.#mirror.data.time);
    } catch (error) {
      picture.current = before;
      this.#engine.reporter.error(error, `pass "${pass.name}"`);
    }
  }

  #clearCanvas(): void {
    this.#renderer.setRenderTarget(null);
    this.#renderer.setClearColor(new Color().copyLinearToSRGB(this.#surroundings.color), 1);
    this.#renderer.clear(true, false, false);
  }

  dispose(): void {
    const parts = [this.#lists, this.#mirror, this.#lights, this.#surroundings, this.textures, ...this.#pictures];
    this.#programs.clear();
    for (const part of parts) part.dispose();
  }
}

/** Edges are rounded, not sizes, so that neighbouring views meet exactly. */
function pixelsOf({ viewport: [left, top, across, down] }: View, { width, height }: CanvasSize): number[] {
  const [x, y] = [Math.min(Math.round(left * width), width - 1), Math.min(Math.round(top * height), height - 1)];
  return [
    x,
    y,
    Math.max(1, Math.round((left + across) * width) - x),
    Math.max(1, Math.round((top + down) * height) - y),
  ];
}
