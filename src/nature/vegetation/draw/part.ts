import { Box3, type NodeBuilder, type NodeMaterial } from 'three/webgpu';
import type { Changes } from '../../../core/journal.ts';
import type { Node } from '../../../core/node.ts';
import type { Drawn } from '../../../render/drawers/drawer.ts';
import { Graphics } from '../../../render/graphics.ts';
import type { Casting, LightingChoice, Part, PartTools, Shading } from '../../../render/parts/part.ts';
import type { Purpose } from '../../../render/shading/programs.ts';
import type { Surface } from '../../../render/shading/surface.ts';
import type { View } from '../../../scene/view.ts';
import { type WindValues, windIn } from '../../../scene/wind.ts';
import type { Pixels } from '../../../visibility/occlusion.ts';
import { coarseKey, type Viewpoint, viewpointOf } from '../../../visibility/viewpoint.ts';
import { Vegetation } from '../components.ts';
import { Plots } from '../plots.ts';
import { callsOf } from './calls.ts';
import { Choice } from './choice.ts';
import { outlookOf } from './outlook.ts';
import { PlantShading } from './shading.ts';
import { layoutOf, Stand, tiersFor } from './stand.ts';
import { Workshop } from './workshop.ts';

/** In metres. A sun's wider tiles show plants at rest, and so need not be drawn at every frame. */
const SWAYING_SHADOWS = 160;
/** In a shadow's texels: what a level may stray there, beyond what the eye would not notice. */
const SHADOW_ERROR = 1.5;

/** Draws all of a world's vegetation. */
export class PlantsPart implements Part {
  readonly name = 'plants';
  readonly samplers = 0;
  readonly casting: Casting;
  readonly #tools: PartTools;
  readonly #workshop: Workshop;
  readonly #shading: PlantShading;
  readonly #stands = new Map<Node, Stand>();
  readonly #winds = new Map<Node | null, WindValues | null>();
  /** Rises with each edit that shadows may show. */
  #edits = 0;
  #hasLooked = false;
  /** The time of the last frame, if any plant swayed in it. */
  #swayedAt: number | null = null;

  constructor(tools: PartTools) {
    this.#tools = tools;
    this.#workshop = new Workshop(tools);
    this.#shading = new PlantShading(tools, this.#workshop.entries);
    this.casting = {
      version: () =>
        [...this.#stands.values()].map((stand) => this.#stateOf(stand, 0, this.#windIn(stand.placed.sector))).join(),
      boxIn: (sector) =>
        this.#standsIn(sector).reduce<Box3 | null>(
          (all, { castingBox }) => (castingBox ? (all ?? new Box3()).union(castingBox) : all),
          null,
        ),
      signature: (view) => this.#signatureOf(view),
    };
  }

  get animated(): boolean {
    if (this.#swayedAt !== null && this.#swayedAt !== this.#tools.engine.clock.time) return true;
    for (const stand of this.#stands.values()) if (stand.isUnfinished && this.#isSeen(stand)) return true;
    return false;
  }

  #isSeen({ placed }: Stand): boolean {
    return this.#winds.has(placed.sector);
  }

  #standsIn(sector: Node | null = null): Stand[] {
    return [...this.#stands.values()].filter(({ placed }) => placed.sector === sector);
  }

  update(changes: Changes): void {
    const [{ world }, stands] = [this.#tools.engine, this.#stands];
    if (changes.empty && this.#hasLooked) return;
    const gone = new Map(stands);
    let isNew = false;
    this.#hasLooked = true;
    for (const node of world.queryDrawn(Vegetation)) {
      const placed = node.shown ? Plots.in(world).place(node, node.drawn(Vegetation)) : undefined;
      // Its maps may only be waiting to be decoded, which the journal will not tell of.
      if (placed === null) this.#hasLooked = false;
      if (!placed) continue;
      let stand = stands.get(node);
      if (stand?.placed.plot !== placed.plot) {
        const tiers = tiersFor(placed.plot, this.#workshop);
        if (stand?.layout !== layoutOf(placed.plot, tiers)) stand = new Stand(this.#workshop, placed, tiers, stand);
      }
      if (stand === gone.get(node)) gone.delete(node);
      stands.set(node, stand);
      if (stand.adopt(placed)) isNew = true;
    }
    for (const [node, stand] of gone) {
      stand.dispose();
      if (stands.get(node) === stand) stands.delete(node);
    }
    if (!isNew && gone.size === 0) return;
    this.#workshop.sower.keep([...stands.values()].map(({ placed }) => placed.plot));
    this.#edits++;
    this.#tools.redraw();
  }

  beginFrame(): void {
    this.#workshop.beginFrame();
    this.#work(false);
    this.#winds.clear();
    this.#swayedAt = null;
  }

  drawnIn(view: View, pixels: Pixels | null): readonly Drawn[] {
    const stands = this.#standsIn(view.sector);
    const { culling, engine } = this.#tools;
    if (stands.length === 0 || engine.get(Graphics).sketching) return [];
    const { lod, pixelError } = culling.settings;
    const [sector, hider] = [view.sector ?? null, pixels && culling.hider()];
    const own = pixels && viewpointOf(view, pixels, lod ? pixelError : 0);
    if (own && !this.#winds.has(sector)) this.#winds.set(sector, windIn(engine.world, sector, true));
    const wind = own ? this.#windIn(sector) : this.#windInShadow(view);
    // Grass hides more of a wood than a wood does of grass.
    stands.sort((a, b) => a.pager.tiers.viewDistance - b.pager.tiers.viewDistance);
    return stands.flatMap((stand) => {
      if (own) stand.follow(own);
      if (!stand.viewpoint || !stand.kinds.some(({ casts }) => own || casts)) return [];
      const outlook = outlookOf(this.#workshop, stand, own ?? this.#inShadow(stand.viewpoint, view), wind);
      const choice = new Choice(this.#workshop, stand, outlook, view, !own, hider);
      if (wind && !choice.isEmpty && stand.kinds.some(({ sway }) => sway > 0)) this.#swayedAt = engine.clock.time;
      return callsOf(stand, choice, {
        outlook,
        purpose: own ? 'color' : 'depth',
        mirrored: view.pose.determinant() < 0,
      });
    });
  }

  #windIn(sector: Node | null = null): WindValues | null {
    const wind = this.#winds.get(sector);
    return wind?.speed ? wind : null;
  }

  #windInShadow(view: View): WindValues | null {
    return view.orthographic && view.right - view.left <= SWAYING_SHADOWS ? this.#windIn(view.sector) : null;
  }

  #inShadow(seen: Viewpoint, view: View): Viewpoint {
    if (!view.orthographic || !this.#tools.culling.settings.lod) return seen;
    const texel = (view.right - view.left) / this.#tools.features.shadowSize;
    return { ...seen, atAnyDistance: seen.atAnyDistance + SHADOW_ERROR * texel };
  }

  #signatureOf(view: View): string {
    const stride = view.orthographic ? (view.right - view.left) / 64 : 0;
    return this.#standsIn(view.sector)
      .map((stand) => this.#stateOf(stand, stride, this.#windInShadow(view)))
      .join();
  }

  /** All that a stand's shadows depend on. They are drawn again each time that the head has gone at least `stride`. */
  #stateOf({ viewpoint, shelf, kinds, isFading }: Stand, stride: number, wind: WindValues | null): string {
    if (!viewpoint || !kinds.some(({ casts }) => casts)) return '';
    const head = coarseKey({ ...viewpoint, stride: Math.max(viewpoint.stride, stride) });
    const swaying = wind && `${this.#tools.engine.clock.time} ${JSON.stringify(wind)}`;
    return `${this.#edits} ${shelf.version} ${isFading && this.#workshop.frame} ${head} ${swaying}`;
  }

  endFrame(): void {
    this.#workshop.endFrame();
  }

  /** One form a frame is made, so that no frame waits for all of them. */
  #work(urgent: boolean): boolean {
    if (![...this.#stands.values()].some((stand) => this.#isSeen(stand) && stand.work(urgent))) return false;
    this.#edits++;
    this.#tools.redraw('shapes');
    return true;
  }

  foresee(): boolean {
    if (![...this.#stands.values()].some((stand) => !stand.herbarium.isWhole && stand.work(true, true))) return false;
    this.#edits++;
    this.#tools.redraw('shapes');
    return true;
  }

  rareSolids({ purpose, mirrored }: { purpose: Purpose; mirrored: boolean }): readonly Drawn[] {
    return [...this.#stands.values()].flatMap(({ kinds, herbarium }) => {
      const drawn = kinds.filter(({ casts }) => casts || purpose === 'color');
      const meshes = drawn.flatMap(({ specimen }) => specimen.levels.flatMap(({ pieces }) => pieces));
      return [...meshes, ...(drawn.length > 0 ? [herbarium.cards] : [])].map((piece) => {
        const material = this.#tools.programs.get(piece.made.variant, purpose);
        return { object: Object.assign(piece.newCall(mirrored), { material }), distance: Infinity };
      });
    });
  }

  settle(): Promise<unknown> | null {
    if (this.#work(true)) return new Promise((resolve) => setTimeout(resolve));
    const seen = [...this.#stands.values()].filter((stand) => this.#isSeen(stand));
    const waits = seen.flatMap(({ pager, herbarium }) => [
      ...(pager.isBusy ? [pager.filled()] : []),
      ...herbarium.waits,
    ]);
    if (waits.length > 0) return Promise.all(waits);
    const arriving = seen.filter(({ isArriving }) => isArriving);
    if (arriving.length === 0) return null;
    for (const stand of arriving) stand.hurry();
    this.#tools.redraw('shapes');
    return Promise.resolve();
  }

  place(builder: NodeBuilder, shading: Shading, shaded: boolean): void {
    this.#shading.place(builder, shading, shaded);
  }

  surface(surface: Surface, shading: Shading): void {
    this.#shading.surface(surface, shading);
  }

  light(choice: LightingChoice, shading: Shading | null): void {
    this.#shading.light(choice, shading);
  }

  material(material: NodeMaterial, surface: Surface | null, shading: Shading): void {
    this.#shading.material(material, surface, shading);
  }

  dispose(): void {
    for (const part of [...this.#stands.values(), this.#shading, this.#workshop]) part.dispose();
  }
}
