import { float } from 'three/tsl';
import type { Progress } from '../core/plugin.ts';
import type { Engine } from '../engine.ts';
import { Portals } from '../portals/portals.ts';
import { Sector } from '../scene/components.ts';
import type { WindowView } from '../scene/observer.ts';
import type { View } from '../scene/view.ts';
import { Cullers } from '../visibility/culler.ts';
import { Culling } from '../visibility/culling.ts';
import { ATMOSPHERE_PARTS } from './atmosphere/parts.ts';
import { DrawLists } from './batching/draw-lists.ts';
import type { CanvasSize } from './canvas.ts';
import { Drawers } from './drawers/drawer.ts';
import { Drawings } from './drawers/drawings.ts';
import { Hooks, type Pass, Passes, type SlotColumn, SlotColumns } from './extensions.ts';
import type { Device } from './gpu/device.ts';
import { Textures } from './gpu/textures.ts';
import { projectFromView } from './gpu/view-camera.ts';
import { Impostors } from './impostors/impostors.ts';
import { lightingNodes } from './lighting/choice.ts';
import { Lights } from './lighting/lights.ts';
import { Probes } from './lighting/probes/probes.ts';
import { Surroundings } from './lighting/surroundings.ts';
import { Mirror } from './mirror.ts';
import type { Output, OutputFrame, Presenter } from './output.ts';
import { PARTS } from './parts/built-in.ts';
import { type Part, type PartMaker, PartMakers, type PartTools } from './parts/part.ts';
import { Behind } from './passes/behind.ts';
import { Distances } from './passes/distances.ts';
import { Feeds } from './passes/feeds.ts';
import { Meter } from './passes/meter.ts';
import { Painter } from './passes/painter.ts';
import { sceneTarget, type ToneMapping } from './passes/picture.ts';
import type { FrameTotals } from './passes/scene-pass.ts';
import { PictureCache } from './portals/picture-cache.ts';
import { Rehearsal } from './precompile/rehearsal.ts';
import type { Features } from './quality.ts';
import { type Lighting, Programs } from './shading/programs.ts';
import { slotFacts } from './shading/vertex.ts';

/** Patterns repeat at this distance, in metres. */
const PATTERN_PERIOD = 4096;

/**
 * All that lives on one device. It is built from the world alone, so after a loss a new one takes its place.
 * A frame is `update`, `prepare` and `draw`.
 */
export class Stage {
  readonly textures: Textures;
  readonly features: Features;
  readonly painter: Painter;
  readonly culling: Culling;
  readonly impostors: Impostors;
  readonly #engine: Engine;
  readonly #device: Device;
  readonly #mirror: Mirror;
  readonly #lights: Lights;
  readonly #surroundings: Surroundings;
  readonly #probes: Probes;
  readonly #programs: Programs;
  readonly #lists: DrawLists;
  readonly #cache: PictureCache;
  readonly #drawings: Drawings;
  readonly #feeds: Feeds;
  readonly #presenter: Presenter | null;
  readonly #tools: PartTools;
  readonly #addedParts = new Map<PartMaker, Part>();
  #makers: readonly PartMaker[] = [];
  #output: OutputFrame | null = null;
  #meter: Meter | null = null;
  #rehearsal: Rehearsal | null = null;
  #adaptation = 1;
  #views: View[] = [];
  #windows: WindowView[] = [];
  #toneMapping: ToneMapping = 'neutral';
  #passes: readonly Pass[] = [];
  #ownPasses: readonly Pass[] = [];
  #partsKey = '';
  #shadowTime = 0;
  #columns: readonly SlotColumn[] = [];
  #observerVersion = -1;
  /** Whether the picture on the canvas is out of date. */
  stale = true;
  /** Drawers wait while this is set. */
  sketching = false;

  constructor(engine: Engine, device: Device, features: Features, studio: boolean, output: Output | null) {
    const { renderer } = device;
    this.#engine = engine;
    this.#device = device;
    this.features = features;
    const decoded = (): void => {
      // A mask may have arrived, which changes shadows.
      this.#probes.outdate();
      this.#mirror.outdateShapes();
      this.#redrawAll();
    };
    this.textures = new Textures(device, features, { decoded, advanced: () => this.#redrawAll(), warn: this.#warn });
    this.#mirror = new Mirror(engine.world, this.textures, features, this.#warn, (changes) => {
      this.#cache.update(changes, this.#mirror.posed);
      if (this.#mirror.posed || !changes.empty) this.stale = true;
    });
    const { slots, batcher, data } = this.#mirror;
    this.culling = new Culling(slots, {
      built: (geometry) => {
        this.#mirror.levelsBuilt(geometry);
        this.#redrawAll();
      },
      warn: this.#warn,
    });
    const lights = new Lights(device, slots, features, (work) => {
      const shine = (): void => {
        this.#programs.clear();
        this.#probes.outdate();
        this.#redrawAll();
      };
      engine.track(work.then(shine)).catch((error) => engine.reporter.error(error, 'renderer'));
    });
    this.#mirror.samplers = device.limits.mapsPerMaterial ?? Infinity;
    lights.moreCasters = (sector) => data.parts.castersIn(sector);
    this.#mirror.scopeOf = (node) => lights.scopes.numberOf(node);
    this.#mirror.foresee = (changes) => {
      lights.placed.update(changes, this.#warn);
      lights.scopes.update(lights.placed.scopes, changes, (slot) => this.#mirror.restyle(slot));
      lights.loadAreas();
    };
    const surroundings = new Surroundings(renderer, this.textures, studio);
    surroundings.passthrough = output?.passthrough ?? false;
    this.#presenter = output?.open(device, features) ?? null;
    this.#lights = lights;
    this.#surroundings = surroundings;
    const lighting: Lighting = (normal, variant) => lightingNodes(sources, normal, { receives: slotFacts.y }, variant);
    this.#programs = new Programs(data, lighting);
    const [distances, behind] = [new Distances(renderer), new Behind(renderer)];
    const tools: PartTools = {
      materials: this.#mirror.materials,
      programs: this.#programs,
      ...{ engine, device, features, data, slots, lights, surroundings, distances, behind },
      textures: this.textures,
      culling: this.culling,
      warn: this.#warn,
      restyle: (slot) => {
        this.#mirror.restyle(slot);
        if (slot === undefined) this.#probes.outdate();
        this.#redrawAll();
      },
      redraw: (what) => {
        if (what === 'shapes') this.#mirror.outdateShapes();
        if (what) this.#probes.outdate();
        this.#redrawAll();
      },
    };
    this.#probes = new Probes(tools);
    this.#tools = tools;
    data.parts.all = [this.#probes, ...[...PARTS, ...ATMOSPHERE_PARTS].map((make) => make(tools))];
    const sources = { lights, surroundings, parts: data.parts, probes: this.#probes };
    this.#drawings = new Drawings(
      {
        renderer,
        features,
        exposure: data.exposure,
        project: projectFromView,
        sceneDistance: features.softEdges ? distances.node : null,
        image: (texture) => this.textures.get(texture, 'picture').current,
        lighting: (normal, { shadowTaps } = {}) =>
          lightingNodes(sources, normal, { receives: float(1), taps: shadowTaps }),
        isLit: () => !data.parts.all.some(({ unlit }) => unlit),
        seen: (rgb, position) => data.parts.seen(rgb, position),
      },
      engine.reporter,
    );
    this.impostors = new Impostors(renderer, data, lighting, features);
    batcher.impostors = this.impostors;
    this.#lists = new DrawLists(slots, this.culling, batcher, data, this.#programs, features.sortedDraws);
    this.#cache = new PictureCache({
      slots,
      lights: lights.placed,
      observer: engine.observer,
      newTarget: () => sceneTarget(features),
    });
    this.#feeds = new Feeds({ world: engine.world, clock: engine.clock, renderer, features, textures: this.textures });
    this.painter = new Painter({
      feeds: this.#feeds,
      presenter: this.#presenter,
      world: engine.world,
      lights,
      cache: this.#cache,
      renderer,
      features,
      lists: this.#lists,
      drawings: this.#drawings,
      distances,
      behind,
      data,
      surroundings,
      reporter: engine.reporter,
      lap: this.#lap,
    });
  }

  readonly #lap = (name: string): void => this.#engine.stopwatch?.pass(name);

  readonly #warn = (code: string, message: string): void => this.#engine.reporter.warn(code, message, 'renderer');

  /** Colours each surface by its level of detail. */
  set showLevels(shown: boolean) {
    if (shown === this.#mirror.data.showLevels) return;
    this.#mirror.data.showLevels = shown;
    this.#programs.clear();
    this.#redrawAll();
  }

  /** For a change that the journal does not hold. */
  #redrawAll(): void {
    this.#cache.outdateAll();
    this.stale = true;
  }

  #redrawDrawings(): void {
    this.#cache.outdateDrawings();
    this.stale = true;
  }

  /** 1, 0.5 or 0.25 of the shadows' resolution. Changing it builds no shader. */
  get shadowScale(): number {
    return this.#lights.shadowScale;
  }
  set shadowScale(scale: number) {
    this.stale ||= scale !== this.shadowScale;
    this.#lights.shadowScale = scale;
  }

  /** Null unless the `Environment` adapts its exposure. */
  get luminance(): number | null {
    return this.#meter?.luminance ?? null;
  }

  /** Catches up with the world. An output draws its pictures at `resolution` times their size. Videos wait for their `exact` frames. */
  update(canvas: CanvasSize, resolution: number, exact: boolean): void {
    const { observer, world } = this.#engine;
    const aspect = canvas.width / canvas.height;
    this.#lap('changes');
    this.#updateExtensions();
    const { hasEffects, hasPasses } = this.painter;
    const effects = hasEffects || (this.#presenter !== null && this.#mirror.batcher.hasGlass);
    this.#output =
      this.#presenter?.plan({ canvas, resolution, effects, plain: !hasPasses && Portals.of(world).empty }) ?? null;
    this.#views = this.#output?.shots.map(({ view }) => view) ?? observer.views(aspect).filter(this.#isUsable);
    this.#windows = this.#output?.windows === false ? [] : observer.windows(aspect).filter(this.#isUsable);
    if (this.#output?.changed) this.stale = true;
    if (observer.adaptation !== this.#adaptation) this.#redrawAll();
    this.#adaptation = observer.adaptation;
    if (this.#views.length > 0) observer.follow(this.#views[0]);
    this.#mirror.slots.update(observer.origin);
    const { parts } = this.#mirror.data;
    this.#probes.follow(this.#views[0]);
    // What they have just seen of the world may change how the views are drawn.
    if (parts.passes !== this.#ownPasses || parts.shaderKey !== this.#partsKey) {
      this.update(canvas, resolution, exact);
      return;
    }
    Portals.of(this.#engine.world).report(this.#engine.reporter);
    if (observer.version !== this.#observerVersion) this.stale = true;
    this.#observerVersion = observer.version;
    this.textures.play(this.#engine.clock, exact);
    this.#feeds.update(this.#isUsable);
    if (!this.sketching && this.#drawings.update(this.#engine.extensions(Drawers))) this.#redrawDrawings();
    if (this.painter.passes.some(isAnimated) || parts.all.some(isAnimated) || this.#mirror.data.hooks.some(isAnimated))
      this.stale = true;
    if (this.#mirror.data.hooks.some(isAnimated)) this.#cache.outdateAll();
    if (this.#feeds.want(this.stale)) this.stale = true;
    if (!this.stale) return;

    const setting = { adaptation: observer.adaptation, hasSectors: world.queryDrawn(Sector).length > 0 };
    if (this.#surroundings.update(observer.environments, setting, this.#warn)) this.#programs.clear();
    this.#toneMapping = this.#surroundings.of(this.#views[0]?.sector).values.toneMapping;
  }

  readonly #isUsable = ({ pose, near, far }: View): boolean => {
    const placed = pose.elements.every(Number.isFinite) && pose.determinant() > 0.5;
    if (placed && far > near) return true;
    const problem = placed ? '`far` is not beyond `near`' : 'transform is flat or not finite';
    this.#warn('bad-camera', `a view is not drawn, as its camera's ${problem}`);
    return false;
  };

  #updateParts(makers: readonly PartMaker[]): void {
    const [{ parts }, added] = [this.#mirror.data, this.#addedParts];
    this.#makers = makers;
    if (makers.length + added.size === 0) return;
    const own = parts.all.filter((part) => ![...added.values()].includes(part));
    for (const [make, part] of added) if (!makers.includes(make) && added.delete(make)) part.dispose?.();
    for (const make of makers) if (!added.has(make)) added.set(make, make(this.#tools));
    parts.all = [
      ...own.slice(0, -ATMOSPHERE_PARTS.length),
      ...[...added.values()].filter(({ nearest }) => !nearest),
      ...own.slice(-ATMOSPHERE_PARTS.length),
      ...[...added.values()].filter(({ nearest }) => nearest),
    ];
    this.#tools.restyle();
  }

  #updateExtensions(): void {
    const engine = this.#engine;
    const { data } = this.#mirror;
    const makers = engine.extensions(PartMakers);
    if (makers !== this.#makers) this.#updateParts(makers);
    const passes = engine.extensions(Passes);
    const hooks = engine.extensions(Hooks);
    const columns = engine.extensions(SlotColumns);
    const culler = engine.extensions(Cullers).at(-1) ?? null;
    if (culler !== this.culling.culler) {
      this.culling.culler = culler;
      this.#mirror.outdateShapes();
      this.#redrawAll();
    }
    const { shaderKey, passes: own } = data.parts;
    if (shaderKey !== this.#partsKey) {
      this.#partsKey = shaderKey;
      this.#programs.clear();
      this.#redrawAll();
    }
    if (passes !== this.#passes || own !== this.#ownPasses) {
      [this.#passes, this.#ownPasses] = [passes, own];
      this.painter.setPasses([...own, ...passes]);
      this.stale = true;
    }
    if (hooks !== data.hooks || columns !== this.#columns) {
      this.#programs.clear();
      data.hooks = hooks;
      this.#columns = columns;
      this.#mirror.setColumns(columns);
      this.culling.deformed = hooks.some(({ vertex }) => vertex);
      this.culling.reach = this.#lights.reach = hooks.reduce((sum, { reach = 0 }) => sum + reach, 0);
      this.#mirror.outdateShapes();
      this.#redrawAll();
    }
  }

  /**
   * Culls every view, then uploads and builds all that they need, until `deadline`. Returns whether that is done.
   * Uploads and shader builds wait for the GPU, so behind a heavy draw they would hold the page for as long as it takes.
   */
  prepare(size: CanvasSize, deadline: number): boolean {
    const { data, slots, meshVersion } = this.#mirror;
    const { time } = this.#engine.clock;
    const [lights, lists] = [this.#lights, this.#lists];
    this.#lap('culling');
    this.#device.renderer.updateFrame(0);
    data.time.value = time;
    data.patternOrigin.value.fromArray(slots.origin.map((at) => at - Math.round(at / PATTERN_PERIOD) * PATTERN_PERIOD));

    lists.beginFrame();
    this.#drawings.begin({ origin: slots.origin, views: this.#views, lightingVersion: this.#programs.version });
    const sights = this.painter.cull(this.#views, this.#windows, size, this.#output);
    // Lit between their pictures too, or shadows would be packed differently from frame to frame.
    const undrawn = [
      ...(this.#output?.elsewhere ?? []),
      ...this.#feeds.resting,
      ...this.#probes.cull(lists, this.#views[0]),
    ];
    const resting = undrawn.map((view) => ({ view, seen: view, depth: 0 }));
    const { shaderKey } = lights;
    this.#lap('lights');
    lights.update([...sights, ...resting], {
      exposureOf: (sector) => this.#surroundings.of(sector).values.exposure,
      meshVersion,
      portals: !Portals.of(slots.world).empty,
    });
    if (lights.shaderKey !== shaderKey) {
      this.#programs.clear();
      // They have chosen their materials already.
      if (!this.#drawings.empty) return this.prepare(size, deadline);
    }
    this.#lap('features');
    for (const part of data.parts.all) part.prepare?.(sights);
    this.#lap('shadows');
    if (data.hooks.some(isAnimated) && time !== this.#shadowTime) this.#mirror.outdateShapes();
    this.#shadowTime = time;
    lights.atlas.cull(lists, {
      version: `${this.#mirror.meshVersion} ${data.parts.castingVersion}`,
      signature: (view) => this.#mirror.casters.signature(view, lights.reach) + data.parts.castingSignature(view),
    });
    this.#lap('uploads');
    if (this.#rehearsal?.version !== this.#programs.version) this.#endRehearsal();
    lists.endFrame();
    this.#drawings.end(this.#device);

    for (const table of [...data.tables, lights.table]) table.upload(this.#device);
    if (!this.textures.upload(deadline)) return false;
    this.#lap('builds');
    return (
      lights.atlas.warm(lists, slots.origin, deadline) && this.painter.warm(slots.origin, this.#toneMapping, deadline)
    );
  }

  /** Does some of what the parts still lack for the prepared views. Null if they lack nothing. */
  settle(): Promise<unknown> | null {
    const waits = this.#mirror.data.parts.all.flatMap((part) => part.settle?.() ?? []);
    return waits.length > 0 ? Promise.all(waits) : null;
  }

  /** Resolves when the pipelines that are being built in the background are ready. Null if there are none. */
  get building(): Promise<unknown> | null {
    return this.#rehearsal?.pipelines.pending ?? null;
  }

  /** Before `prepare`: asks for what only other views would, which is hidden meshes and the levels of crowds. */
  foresee(): void {
    this.#mirror.batchHidden();
    if (this.culling.settings.lod) this.culling.requests.askForCrowds();
  }

  /** After it: makes or builds some of what any view could come to need. Null if it had to make something first. */
  rehearse(deadline: number, inBackground: boolean): Progress | null {
    const [{ batcher, data }, [view]] = [this.#mirror, this.#views];
    // A headset has a target of its own, and no time to spare.
    if (!view || view.eyes) return { loaded: 0, total: 0 };
    if (data.parts.all.some((part) => part.foresee?.())) return null;
    this.#rehearsal ??= new Rehearsal({ parts: this.#tools, batcher, lists: this.#lists, drawings: this.#drawings });
    this.#rehearsal.claimImpostors();
    if (!this.impostors.due) return this.#rehearsal.work(view, deadline, inBackground);
    this.bake(deadline);
    return null;
  }

  #endRehearsal(): void {
    this.#rehearsal?.dispose();
    this.#rehearsal = null;
  }

  /** Bakes a row of an impostor's views, and more until `deadline`. */
  bake(deadline: number): void {
    if (!this.impostors.bake(deadline)) return;
    this.#mirror.outdateShapes();
    this.#redrawAll();
  }

  draw(): FrameTotals & { shadowTiles: number } {
    const { origin } = this.#mirror.slots;
    this.stale = this.impostors.queue.size > 0;
    this.#lap('features');
    this.impostors.settle(1);
    this.bake(0);
    this.#lap('shadows');
    this.#lights.atlas.draw(this.#lists, origin);
    this.#lap('features');
    for (const part of this.#mirror.data.parts.all) part.draw?.();
    this.#lap('asides');
    this.#probes.take(this.#lists);
    const totals = this.painter.paint(origin, this.#toneMapping);
    this.#measure();
    return { ...totals, shadowTiles: this.#lights.atlas.drawn };
  }

  #measure(): void {
    const { autoExposure, exposure } = this.#surroundings.of(this.#views[0]?.sector).values;
    if (autoExposure === 0) {
      this.#meter?.dispose();
      this.#meter = null;
      return;
    }
    this.#meter ??= new Meter(this.#device.renderer);
    // The last picture before a rest must not go unmeasured.
    const bySky = this.#surroundings.skyOver(this.#views[0]?.sector)?.exposure ?? 1;
    if (!this.#meter.measure(this.painter.ownPictures, exposure / bySky)) this.stale = true;
  }

  dispose(): void {
    this.#endRehearsal();
    this.#programs.clear();
    const parts = [
      this.#drawings,
      this.#lists,
      this.#mirror,
      this.#lights,
      this.#surroundings,
      this.textures,
      this.painter,
      this.#feeds,
      this.#cache,
      this.#presenter,
      this.#meter,
    ];
    for (const part of [...this.#mirror.data.parts.all, ...parts]) part?.dispose?.();
  }
}

function isAnimated({ animated = false }: { animated?: boolean }): boolean {
  return animated;
}
