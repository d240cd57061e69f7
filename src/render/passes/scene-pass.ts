import { type Camera, Color, type Object3D, type RenderTarget, type WebGPURenderer } from 'three/webgpu';
import type { Vec3 } from '../../core/math.ts';
import type { World } from '../../core/world.ts';
import { Portals } from '../../portals/portals.ts';
import { guestsOf } from '../../portals/straddling.ts';
import type { View } from '../../scene/view.ts';
import { type DrawList, type DrawLists, isCall, type Submitted } from '../batching/draw-lists.ts';
import type { Drawings } from '../drawers/drawings.ts';
import { type CutView, ViewCamera } from '../gpu/view-camera.ts';
import { Layers } from '../inside/layers.ts';
import type { Lights } from '../lighting/lights.ts';
import type { Surroundings } from '../lighting/surroundings.ts';
import type { DirectTarget } from '../output.ts';
import type { Aside } from '../parts/part.ts';
import { Masks } from '../portals/masks.ts';
import type { PictureCache } from '../portals/picture-cache.ts';
import { type Layer, type Sight, wholeSight } from '../portals/sight.ts';
import { snapOf } from '../portals/snap.ts';
import { Strokes } from '../portals/strokes.ts';
import { Survey } from '../portals/survey.ts';
import type { Features } from '../quality.ts';
import type { ShaderData } from '../shading/shared.ts';
import type { Behind } from './behind.ts';
import type { Distances } from './distances.ts';
import { type Stretch, stretchesOf } from './stretches.ts';

export interface FrameTotals extends Submitted {
  visible: number;
  /** Views drawn through portals and mirrors. */
  portalViews: number;
}

export interface SceneParts {
  renderer: WebGPURenderer;
  world: World;
  features: Features;
  lists: DrawLists;
  drawings: Drawings;
  distances: Distances;
  behind: Behind;
  data: ShaderData;
  lights: Lights;
  surroundings: Surroundings;
  cache: PictureCache;
}

/** What holds while one frame is drawn. */
export interface Painting {
  readonly origin: Vec3;
  /** Pixels for each CSS pixel. */
  readonly density: number;
  readonly totals: FrameTotals;
  /** For a view with `eyes`. */
  readonly direct?: DirectTarget;
}

/** Draws the world into a view's target: what is beyond each portal first, and then what is around it. */
export class ScenePass {
  readonly #parts: SceneParts;
  readonly #camera: ViewCamera;
  readonly #strokes = new Strokes();
  readonly #masks: Masks;
  readonly #layers: Layers;
  readonly #background = new Color();
  #survey: Pick<Survey, 'sights' | 'retaken'> = { sights: [], retaken: new Map() };
  readonly #asides = new Map<Sight, Aside>();
  #strokesAreWarm = false;
  /** Whether the present target has yet to be cleared. */
  #fresh = true;

  constructor(parts: SceneParts) {
    this.#parts = parts;
    this.#camera = new ViewCamera(parts.renderer);
    this.#masks = new Masks(this.#strokes, this.#camera, parts.surroundings, snapOf(parts.renderer));
    this.#layers = parts.data.parts.all.find((part) => part instanceof Layers) as Layers;
    this.#layers.solidDistance = parts.distances.node;
  }

  /** Culls the views, what they see through portals, and the views that `more` says those need. Returns them all. */
  cull(
    roots: readonly Sight[],
    frozen: View | null,
    density: number,
    more: (culled: readonly Sight[]) => Sight[],
  ): readonly Sight[] {
    const { world, lists, drawings, cache, features, data } = this.#parts;
    const portals = Portals.of(world);
    const guests = portals.empty ? [] : guestsOf(world, portals);
    const survey = new Survey({
      lists,
      drawings,
      parts: data.parts,
      density,
      cache,
      portals,
      guests,
      frozen,
      layerRoom: (view, size) => this.#layers.roomIn(view, size),
      reversedDepth: features.reversedDepth > 0,
    });
    this.#asides.clear();
    for (let next = roots; next.length > 0; ) next = [...more(survey.add(next)), ...this.#moreAsides()];
    this.#survey = survey;
    const { sights } = survey;
    if (portals.empty) return sights;
    this.#strokes.begin();
    for (const sight of sights.filter(({ region, openings }) => region || openings.length > 0))
      for (const [index, layer] of sight.layers.entries())
        layer.masks = this.#masks.of(sight, layer.range, index === 0);
    this.#strokes.end();
    return sights;
  }

  #moreAsides(): Sight[] {
    const asides = this.#parts.data.parts.all.flatMap((part) => part.asides?.() ?? []);
    return asides.map((aside) => {
      const sight = wholeSight(aside.view, [aside.target.width, aside.target.height], true);
      this.#asides.set(sight, aside);
      return sight;
    });
  }

  /** Builds and uploads what the frame needs, until `deadline`. Returns whether that is done. */
  warm(target: RenderTarget, origin: Vec3, deadline: number): boolean {
    const { renderer, lists } = this.#parts;
    const warm = (view: CutView, list: DrawList): boolean => {
      const camera = this.#enter(view, origin);
      const into = (where: RenderTarget, calls: DrawList['calls']): boolean =>
        lists.warm(renderer, where, camera, { ...list, calls }, deadline);
      return stretchesOf(list).every(
        ({ calls, layered }) =>
          into(target, calls) && (!layered || into(this.#layers.absorbedFor(target), layered.calls)),
      );
    };
    for (const { layers } of this.#survey.sights) {
      for (const { range, list, guests, masks } of layers) {
        if (!warm(range, list) || !guests.every((guest) => warm(guest.view, guest.list))) return false;
        if (!masks || this.#strokesAreWarm) continue;
        renderer.autoClear = false;
        renderer.setRenderTarget(target);
        lists.draw(renderer, this.#camera, { ...list, calls: [] }, undefined, this.#strokes.blanks());
        this.#strokesAreWarm = true;
      }
    }
    return true;
  }

  /** Brings the parts' pictures and the cached ones up to date. It comes before any `draw`. */
  drawPictures(painting: Painting): void {
    const { retaken } = this.#survey;
    for (const [sight, { target }] of this.#asides) this.draw(sight, target, painting);
    for (const [{ target }, sight] of retaken) this.draw(sight, target, painting);
    this.#parts.cache.drawn(retaken.keys());
  }

  draw(sight: Sight, target: RenderTarget, painting: Painting): void {
    const { renderer, data, surroundings } = this.#parts;
    const [width, height] = sight.size;
    data.pixel.value.set((2 * painting.density) / width, (2 * painting.density) / height);
    surroundings.aspect.value = width / height;
    renderer.setRenderTarget(target);
    const { background } = surroundings.of(sight.view.sector).values;
    const aside = this.#asides.get(sight);
    const clear = aside ? [0, 0, 0, aside.clear] : (painting.direct?.clearColor(background) ?? [...background, 1]);
    renderer.setClearColor(this.#background.fromArray(clear), clear[3]);
    this.#fresh = true;
    this.#drawSight(sight, target, painting);
    renderer.autoClearColor = true;
  }

  /** Submits each of a view's draws once, and those beyond its portals, to a target that has no depth. */
  drawBare({ openings, layers, rectangle, region, size }: Sight, target: RenderTarget, origin: Vec3): void {
    const { renderer, lists } = this.#parts;
    for (const { sight } of openings) if (sight) this.drawBare(sight, target, origin);
    const [left, bottom, right, top] = rectangle;
    target.scissor.set(left, size[1] - top, right - left, top - bottom);
    target.scissorTest = region !== null;
    renderer.setRenderTarget(target);
    for (const { range, list, guests } of layers)
      for (const part of [...guests, { view: range, list }])
        lists.draw(renderer, this.#enter(part.view, origin), part.list);
  }

  #drawSight(sight: Sight, target: RenderTarget, painting: Painting): void {
    const { renderer, surroundings } = this.#parts;
    for (const { sight: beyond } of sight.openings.toReversed()) if (beyond) this.#drawSight(beyond, target, painting);
    if (sight.depth > 0) painting.totals.portalViews++;
    const [left, bottom, right, top] = sight.rectangle;
    target.scissor.set(left, sight.size[1] - top, right - left, top - bottom);
    renderer.setClearDepth(sight.region ? 0 : 1);
    for (const [index, layer] of sight.layers.entries()) {
      const backdrop =
        index === 0 && !this.#asides.has(sight) ? surroundings.of(sight.view.sector).backdrop : undefined;
      target.scissorTest = sight.region !== null && !this.#fresh;
      // Only the last pass has to resolve its samples, and any whose glass reads the picture so far.
      this.#resolveColor(target, !sight.region || [layer, ...layer.guests].some(hasGlass));
      const underneath = layer.masks ? this.#strokes.objectOf(layer.masks, backdrop) : backdrop;
      const stretches = stretchesOf(layer.list);
      if (stretches.length === 1) this.#drawLayer(layer, underneath, painting);
      else this.#drawStretches(layer, stretches, target, underneath, painting);
    }
  }

  /** On WebGPU, three keeps the choice of a target's first pass for all that follow, so there each one resolves. */
  #resolveColor(target: RenderTarget, isNeeded: boolean): void {
    target.resolveColorBuffer = isNeeded || !('isWebGLBackend' in this.#parts.renderer.backend);
  }

  /** Copies the depth before each but the first. */
  #drawStretches(
    layer: Layer,
    stretches: readonly Stretch[],
    target: RenderTarget,
    underneath: Object3D | undefined,
    painting: Painting,
  ): void {
    const { renderer, lists, distances, behind } = this.#parts;
    const { range, guests } = layer;
    const { resolveColorBuffer, resolveDepthBuffer } = target;
    for (const [index, { calls, layered, readsColor }] of stretches.entries()) {
      const [list, isLast] = [{ ...layer.list, calls }, index === stretches.length - 1];
      this.#resolveColor(
        target,
        isLast ? resolveColorBuffer : stretches[index + 1].readsColor || [layer, ...guests].some(hasGlass),
      );
      target.resolveDepthBuffer = !isLast || resolveDepthBuffer;
      if (index === 0) {
        this.#drawLayer({ ...layer, list }, underneath, painting);
        continue;
      }
      renderer.autoClear = false;
      const camera = this.#enter(range, painting.origin);
      distances.take(target, camera);
      if (readsColor) behind.take(target);
      if (layered) {
        const absorb = (): void => lists.draw(renderer, camera, { ...list, calls: layered.calls }, painting.totals);
        this.#layers.weigh(layered.tangle, range, target, absorb);
      }
      lists.draw(renderer, camera, list, painting.totals);
    }
  }

  #drawLayer({ range, list, guests }: Layer, underneath: Object3D | undefined, painting: Painting): void {
    const { origin, totals, direct } = painting;
    const { renderer, lists } = this.#parts;
    renderer.autoClear = true;
    renderer.autoClearColor = this.#fresh;
    this.#fresh = false;
    totals.visible += list.visible;
    const own = this.#enter(range, origin);
    const camera: Camera = direct?.camera(range, origin) ?? own;
    // Guests go between the masks and the meshes, some of which may be blended over them.
    lists.draw(renderer, camera, guests.length > 0 ? { ...list, calls: [] } : list, totals, underneath);
    if (guests.length === 0) return;
    renderer.autoClear = false;
    for (const part of [...guests, { view: range, list }])
      lists.draw(renderer, this.#enter(part.view, origin), part.list, totals);
  }

  /** Has shaders take the light of a view's sector. */
  #enter(view: CutView, origin: Vec3): ViewCamera {
    const { data, lights, surroundings } = this.#parts;
    data.exposure.value = surroundings.enter(view.sector).values.exposure;
    lights.enter(view.sector ?? null);
    for (const part of data.parts.all) part.enter?.(view);
    return this.#camera.show(view, origin);
  }

  dispose(): void {
    this.#strokes.dispose();
    this.#parts.distances.dispose();
    this.#parts.behind.dispose();
  }
}

function hasGlass({ list }: { list: DrawList }): boolean {
  return list.calls.some((step) => isCall(step) && step.batch.style.variant.lobes.transmission);
}
