import { Color, type RenderTarget, type Texture } from 'three/webgpu';
import { CycloramaError, messageOf } from '../../core/errors.ts';
import type { Vec3 } from '../../core/math.ts';
import type { Reporter } from '../../core/reporter.ts';
import { PassOrder } from '../../scene/atmosphere.ts';
import { CameraWindow } from '../../scene/components.ts';
import type { WindowView } from '../../scene/observer.ts';
import type { View } from '../../scene/view.ts';
import type { CanvasSize } from '../canvas.ts';
import type { Pass } from '../extensions.ts';
import { ViewCamera } from '../gpu/view-camera.ts';
import type { OutputFrame, Presenter } from '../output.ts';
import { type Sight, wholeSight } from '../portals/sight.ts';
import type { Feed, Feeds } from './feeds.ts';
import { type Band, guarded } from './guard-band.ts';
import { OUTPUT, orderPasses, SCENE } from './order.ts';
import { Border, Picture, type ToneMapping } from './picture.ts';
import { type FrameTotals, type SceneParts, ScenePass } from './scene-pass.ts';
import { watchingShaders } from './shader-faults.ts';

/** Stands for `scene` until the next frame, and so has that drawn: a fault may come to light after its own frame. */
const REDRAWN_SCENE: Pass = { ...SCENE, animated: true };

interface PainterParts extends SceneParts {
  reporter: Reporter;
  feeds: Feeds;
  /** Tells any profiler what the time from now on goes to. */
  lap(name: string): void;
  /** Null while the views go straight to the canvas. */
  presenter: Presenter | null;
}

/** One view, culled and ready to draw. */
interface Plan {
  sight: Sight;
  picture: Picture;
  /** Left, top, width and height on the canvas. */
  pixels: [number, number, number, number];
  /** What it is drawn for, if not the canvas. */
  feed?: Feed;
  /** Its picture is left for the presenter. */
  presented?: boolean;
  /** What is drawn around `pixels`, for passes to read. */
  band?: Band;
}

/** Runs the passes over each view, and puts the pictures on the canvas. */
export class Painter {
  /** In the order that they run. */
  passes: readonly Pass[] = [SCENE, OUTPUT];
  /** While it is set, the views draw what this one would. */
  frozen: View | null = null;
  readonly #broken = new WeakSet<Pass>();
  readonly #parts: PainterParts;
  readonly #camera: ViewCamera;
  readonly #scene: ScenePass;
  readonly #pictures: Picture[] = [];
  readonly #windowPictures: Picture[] = [];
  /** In the order that they are drawn: textures, the observer's views, windows. */
  #plans: Plan[] = [];
  #density = 1;
  #presenterIsWarm = false;

  constructor(parts: PainterParts) {
    this.#parts = parts;
    this.#camera = new ViewCamera(parts.renderer);
    this.#scene = new ScenePass(parts);
  }

  /** The renderer's own, and these. */
  setPasses(added: readonly Pass[]): void {
    const { data, world, reporter } = this.#parts;
    const wanted = world
      .queryDrawn(PassOrder)
      .findLast((node) => node.shown)
      ?.drawn(PassOrder);
    const warn = (message: string): void => reporter.warn('unknown-pass', message, 'renderer');
    const passes = orderPasses(
      [...new Set([...data.parts.passes, ...added])],
      wanted ?? PassOrder.schema.defaults,
      warn,
    );
    this.passes = passes.filter((pass) => !this.#broken.has(pass));
    for (const picture of [...this.#pictures, ...this.#windowPictures]) picture.forgetEffects();
  }

  /** A pass stays out until it is added afresh, as another object. */
  #skip(pass: Pass, cause: unknown): void {
    if (this.#broken.has(pass)) return;
    this.#broken.add(pass);
    const message = `pass "${pass.name}" is skipped: ${messageOf(cause)}`;
    this.#parts.reporter.error(
      new CycloramaError('broken-pass', message, { cause, remedy: 'Mend it, and add it again.' }),
      'renderer',
    );
    this.passes = [REDRAWN_SCENE, ...this.passes.slice(1).filter((other) => other !== pass)];
  }

  /** Whether there is a pass besides the built-in ones. */
  get hasPasses(): boolean {
    return this.passes.length > 2;
  }

  get hasEffects(): boolean {
    return this.passes.some(({ effect, steps }) => effect ?? steps);
  }

  /** What the observer's own views were last drawn into, before any effect. */
  get ownPictures(): Texture[] {
    return this.#plans.flatMap(({ sight: { view }, picture }) =>
      view.aside || view.eyes ? [] : picture.scene.texture,
    );
  }

  /** Returns the views, those of the textures that they show, and all that is seen through portals. */
  cull(
    views: readonly View[],
    windows: readonly WindowView[],
    size: CanvasSize,
    output: OutputFrame | null,
  ): readonly Sight[] {
    const { renderer, features, feeds } = this.#parts;
    const reach = this.passes.reduce((sum, pass) => sum + (pass.reach ?? 0), 0);
    const plansOf = (some: readonly View[], pictures: Picture[], shots?: OutputFrame['shots']): Plan[] => {
      for (const picture of pictures.splice(some.length)) picture.dispose();
      return some.map((view, index) => {
        pictures[index] ??= new Picture(renderer, features);
        // A headset's eyes adjoin nothing, and a wall's view always says what of it is shown.
        const guard = !view.aside && (shots ? view.shown : some.length > 1) ? reach : 0;
        if (!shots) return this.#plan(view, pictures[index], pixelsOf(view, size), guard);
        return { ...this.#plan(view, pictures[index], [0, 0, ...shots[index].size], guard), presented: true };
      });
    };
    this.#density = output?.density ?? size.density;
    this.#plans = [...plansOf(views, this.#pictures, output?.shots), ...plansOf(windows, this.#windowPictures)];
    for (const [index, window] of windows.entries()) frame(this.#plans[views.length + index], window, size.density);
    feeds.beginFrame();
    const roots = this.#plans.map(({ sight }) => sight);
    return this.#scene.cull(roots, this.frozen, this.#density, (culled) => {
      const plans = feeds
        .shownIn(culled)
        .map((feed) => ({ ...this.#plan(feed.view as View, feed.picture, [0, 0, ...feed.size]), feed }));
      this.#plans.unshift(...plans);
      return plans.map(({ sight }) => sight);
    });
  }

  #plan(wanted: View, picture: Picture, pixels: Plan['pixels'], reach = 0): Plan {
    const { view, size, band } = guarded(wanted, [pixels[2], pixels[3]], reach);
    picture.begin(size[0], size[1], this.hasEffects || this.#parts.surroundings.passthrough);
    // A headset's own depth buffer has 24 bits, reversed or not.
    const floatDepth = this.#parts.features.reversedDepth > 0 && !view.eyes;
    return { sight: wholeSight(view, size, floatDepth), picture, pixels, band };
  }

  /** Builds and uploads what the views need, until `deadline`. Returns whether that is done. */
  warm(origin: Vec3, toneMapping: ToneMapping, deadline: number): boolean {
    // A headset cannot wait, so it builds as it draws.
    if (this.#plans.some(({ sight }) => sight.view.eyes)) return true;
    if (this.#plans.length > 0 && !this.#scene.warm(this.#plans[0].picture.scene, origin, deadline)) return false;
    // Last, since it blanks the canvas.
    if (!this.#presenterIsWarm) this.#present(toneMapping);
    this.#presenterIsWarm = true;
    for (const plan of this.#plans) {
      if (plan.presented || plan.picture.canPresent(this.#toneMappingOf(plan, toneMapping))) continue;
      this.#finish(plan, origin, this.#toneMappingOf(plan, toneMapping));
      plan.picture.current = plan.picture.scene;
    }
    return true;
  }

  paint(origin: Vec3, toneMapping: ToneMapping): FrameTotals {
    const totals = { drawCalls: 0, trianglesDrawn: 0, visible: 0, portalViews: 0 };
    if (this.passes[0] !== SCENE) this.passes = this.passes.with(0, SCENE);
    const painting = { origin, density: this.#density, totals };
    this.#scene.drawPictures(painting);
    const { presenter, feeds, lap } = this.#parts;
    const coversCanvas = this.#firstOnCanvas?.viewport.every((value, i) => value === (i < 2 ? 0 : 1));
    if (!coversCanvas && !presenter) this.#clearCanvas();
    const draw = (plan: Plan): void => {
      const { sight, picture, feed } = plan;
      for (let takes = feed?.takes ?? 1; takes > 0; takes--) {
        lap(sight.view.aside ? 'asides' : SCENE.name);
        picture.current = picture.scene;
        this.#scene.draw(sight, picture.scene, feed ? { ...painting, density: 1 } : painting);
        this.#finish(plan, origin, this.#toneMappingOf(plan, toneMapping));
        feed?.deliver(this.#parts.renderer);
      }
    };
    const windows = this.#plans.length - this.#windowPictures.length;
    for (const plan of this.#plans.slice(0, windows)) {
      const { sight } = plan;
      if (sight.view.eyes) lap(SCENE.name);
      if (!sight.view.eyes) draw(plan);
      else
        presenter?.direct?.(toneMapping, (direct) => this.#scene.draw(sight, direct.target, { ...painting, direct }));
    }
    lap(OUTPUT.name);
    this.#present(toneMapping);
    for (const plan of this.#plans.slice(windows)) draw(plan);
    feeds.drawn(this.#plans.flatMap(({ feed }) => feed ?? []));
    return totals;
  }

  #present(toneMapping: ToneMapping): void {
    const { presenter } = this.#parts;
    if (!presenter || this.#plans.some(({ sight }) => sight.view.eyes)) return;
    presenter.present(
      this.#plans.flatMap(({ presented, picture }) => (presented ? picture : [])),
      toneMapping,
    );
  }

  get #firstOnCanvas(): View | undefined {
    return this.#plans.find(({ feed }) => !feed)?.sight.view;
  }

  #toneMappingOf({ sight: { view } }: Plan, observers: ToneMapping): ToneMapping {
    return view.aside ? this.#parts.surroundings.of(view.sector).values.toneMapping : observers;
  }

  /** Runs the passes after `scene`. One that is broken is reported, and frames go on without it. */
  #finish(plan: Plan, origin: Vec3, toneMapping: ToneMapping): void {
    const { sight, picture, pixels, presented, band } = plan;
    const { view, ranges } = sight;
    const { renderer, data, lap } = this.#parts;
    const drawAgain = (into: RenderTarget): void => this.#scene.drawBare(sight, into, origin);
    // The depth that passes find is that of the nearest range.
    const camera = this.#camera.show(ranges[ranges.length - 1], origin);
    renderer.autoClear = false;
    for (const pass of this.passes.slice(1, -1)) {
      const target = picture.current;
      if (!view.aside) lap(pass.name);
      try {
        renderer.setRenderTarget(target);
        pass.draw?.({ renderer, view, camera, origin, target, time: data.time.value, drawAgain });
        const building = (draw: () => void): void =>
          watchingShaders(renderer, draw, (fault) => this.#skip(pass, fault));
        if (pass.effect ?? pass.steps) picture.applyEffect(pass, { view, camera, time: data.time, building });
      } catch (error) {
        picture.current = target;
        this.#skip(pass, error);
      }
    }
    if (!view.aside) lap(OUTPUT.name);
    if (band) picture.crop(band);
    if (presented) return;
    renderer.setViewport(...pixels);
    picture.present(toneMapping);
  }

  #clearCanvas(): void {
    const { renderer, surroundings } = this.#parts;
    renderer.setRenderTarget(null);
    const { background } = surroundings.of(this.#firstOnCanvas?.sector).values;
    renderer.setClearColor(new Color(...background).convertLinearToSRGB(), 1);
    renderer.clear(true, false, false);
  }

  dispose(): void {
    this.#scene.dispose();
    for (const picture of [...this.#pictures, ...this.#windowPictures]) picture.dispose();
  }
}

/** Edges are rounded, not sizes, so that neighbouring views meet exactly. */
function pixelsOf({ viewport: [left, top, across, down] }: View, { width, height }: CanvasSize): Plan['pixels'] {
  const [x, y] = [Math.min(Math.round(left * width), width - 1), Math.min(Math.round(top * height), height - 1)];
  const [right, bottom] = [Math.round((left + across) * width), Math.round((top + down) * height)];
  return [x, y, Math.max(1, right - x), Math.max(1, bottom - y)];
}

function frame({ picture, pixels }: Plan, { camera }: WindowView, density: number): void {
  const { border, borderColor } = camera.drawn(CameraWindow) ?? CameraWindow.schema.defaults;
  const thickness = Math.ceil(border * density - 0.25);
  picture.border ??= new Border();
  picture.border.thickness.value.set(thickness / pixels[2], thickness / pixels[3]);
  picture.border.color.value.fromArray(borderColor);
}
