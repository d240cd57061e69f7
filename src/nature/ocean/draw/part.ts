import type { Matrix4, NodeMaterial, Object3D, Node as ShaderNode } from 'three/webgpu';
import type { Vec3 } from '../../../core/math.ts';
import type { Node } from '../../../core/node.ts';
import { dropFar, type FarMesh } from '../../../render/atmosphere/far.ts';
import type { DrawerView, Drawn } from '../../../render/drawers/drawer.ts';
import type { Aside, LightingChoice, Part, PartTools } from '../../../render/parts/part.ts';
import type { Surface } from '../../../render/shading/surface.ts';
import { judgedFrom, type View } from '../../../scene/view.ts';
import { waterUnder } from '../../../scene/water.ts';
import { weatherIn } from '../../../scene/weather.ts';
import type { WaterBody } from '../body.ts';
import { Lake, Ocean } from '../components.ts';
import type { Wakes } from '../wakes.ts';
import { Waters } from '../waters.ts';
import { type Look, WaterCall } from './call.ts';
import { daylightIn } from './daylight.ts';
import { deepSheet, shaftSheet } from './depths.ts';
import type { Wading } from './immersion.ts';
import { WaterKit } from './kit.ts';
import { lookOf } from './look.ts';
import { surfaceMaterial } from './material.ts';
import { addPatches } from './patches.ts';
import { distanceTo, standingOf } from './standing.ts';

/** With less direct light than this share of all, caustics cannot be made out and are left as they were. */
const FAINTEST_SUN = 0.02;

interface Shaders {
  readonly version: number;
  readonly surface: NodeMaterial;
  readonly sheets: readonly [deep: FarMesh, shafts: FarMesh];
  readonly calls: WaterCall[];
}

/** Draws the world's seas and lakes, and what they do to all else. */
export class WaterPart implements Part {
  readonly name = 'water';
  readonly nearest = true;
  readonly #tools: PartTools;
  readonly #wakes: Wakes;
  /** Null until there is any water. It stays once made, so that hiding a lake builds no shader. */
  #kit: WaterKit | null = null;
  #shaders: Shaders | null = null;
  #bodies: readonly WaterBody[] = [];
  /** Of the frame: the body that each band is pictured for, each body's look, and how each view stands, by its pose. */
  #pictured: WaterBody[] = [];
  readonly #looks = new Map<WaterBody, Look>();
  readonly #wadings = new Map<Matrix4, Wading>();
  /** The head of the first view that shows any water. */
  #watcher: { head: Vec3; sector: Node | null } | null = null;
  #calls = 0;

  constructor(tools: PartTools, wakes: Wakes) {
    this.#tools = tools;
    this.#wakes = wakes;
  }

  get shaderKey(): number {
    return this.#kit ? 1 : 0;
  }

  update(): void {
    const [before, bodies] = [this.#bodies, Waters.of(this.#tools.engine).now(true)];
    this.#bodies = bodies;
    if (bodies.length === 0) return;
    this.#kit ??= new WaterKit(this.#tools);
    if (bodies[0].time !== before[0]?.time) this.#tools.redraw();
  }

  beginFrame(): void {
    const kit = this.#kit;
    if (!kit) return;
    this.#looks.clear();
    this.#wadings.clear();
    this.#watcher = null;
    this.#calls = kit.texels.length = 0;
    kit.mirrors.begin();
    if (this.#bodies.length > 0) this.#pictured = kit.slopes.choose(this.#bodies, this.#tools.slots.origin);
  }

  #shadersOf(kit: WaterKit): Shaders {
    const { programs, data } = this.#tools;
    if (this.#shaders?.version === programs.version) return this.#shaders;
    this.#dropShaders();
    const surface = surfaceMaterial(
      kit,
      data.parts.all.filter((part) => part !== this),
    );
    this.#shaders = { version: programs.version, surface, sheets: [deepSheet(kit), shaftSheet(kit)], calls: [] };
    return this.#shaders;
  }

  /** The first sea with a bed that a frame meets has the soundings, round that view's head. */
  #lookOf(kit: WaterKit, body: WaterBody, head: Vec3): Look {
    const known = this.#looks.get(body);
    if (known) return known;
    const { origin, world } = this.#tools.slots;
    const seabed = [...this.#looks.values()].some(({ sea }) => sea.w > 0) ? null : body.seabed;
    if (seabed) kit.soundings.follow(seabed, head, origin);
    const rain = weatherIn(world, body.sector, true)?.rain ?? 0;
    const look = lookOf(body, kit.texels, { origin, pictured: kit.slopes.pictured, isSounded: seabed !== null, rain });
    this.#looks.set(body, look);
    return look;
  }

  blendedIn(culled: DrawerView): readonly Drawn[] {
    const [kit, { whole: view, pixels }, { origin }] = [this.#kit, culled, this.#tools.slots];
    const [sector, head] = [view.sector ?? null, judgedFrom(view)];
    const here = this.#bodies.filter((body) => body.sector === sector);
    if (!kit || here.length === 0 || view.reflected) return [];
    const basins = here
      .sort((a, b) => distanceTo(a, head) - distanceTo(b, head))
      .map((body) => standingOf(body, this.#lookOf(kit, body, head), view, origin));
    const around = waterUnder(here, sector, head);
    const dive = basins.find(({ body, side }) => body === around && side <= 0) ?? null;
    const angle = view.head?.pixel ?? (view.top - view.bottom) / pixels[1];
    const pixel: [number, number] = view.orthographic ? [0, angle] : [angle, 0];
    // A view's ranges of depth come farthest first.
    const isFarthest = !this.#wadings.has(view.pose);
    const endless = isFarthest && !view.orthographic;
    this.#wadings.set(view.pose, { basins, dive, pixel, daylight: daylightIn(this.#tools, view) });

    const { calls, surface, sheets } = this.#shadersOf(kit);
    const drawn: Drawn[] = [];
    let mirroredLevel: number | undefined;
    for (const { body, look, side, ...at } of basins) {
      const first = kit.texels.length;
      addPatches(kit.texels, body, culled, { origin, height: at.head.z, cells: kit.cells, endless });
      if (kit.texels.length === first) continue;
      if (side >= 0) mirroredLevel ??= body.level;
      calls[this.#calls] ??= new WaterCall(kit.geometry, surface);
      const call = Object.assign(calls[this.#calls++], { look, patchCount: kit.texels.length - first });
      call.head.copy(at.head).setW(first);
      call.plane.copy(at.plane);
      // Through a portal, the eye may seem to be on the other side of the surface from what it sees.
      call.sight.set(...pixel, view.clip ? 0 : side, Number(view.pose.determinant() < 0));
      call.reach.x = body.level === mirroredLevel ? kit.mirrors.ask(culled, body) : 0;
      call.reach.y = Number(endless);
      drawn.push({ ...listed(kit, call), triangles: 2 * kit.cells ** 2 * call.patchCount });
    }
    if (dive && isFarthest) drawn.push(listed(kit, sheets[0]));
    if (dive && (culled.own >= 0 || view.aside)) drawn.push({ ...listed(kit, sheets[1]), distance: 0 });
    if (drawn.length > 0) this.#watcher ??= { head, sector };
    return drawn;
  }

  asides(): readonly Aside[] {
    return this.#kit?.mirrors.fresh() ?? [];
  }

  /** Water that is hidden may yet be shown. */
  foresee(): boolean {
    const { world } = this.#tools.engine;
    if (this.#kit || world.queryDrawn(Ocean).length + world.queryDrawn(Lake).length === 0) return false;
    this.#kit = new WaterKit(this.#tools);
    return true;
  }

  rare(): readonly Drawn[] {
    const kit = this.#kit;
    if (!kit) return [];
    const { surface, sheets } = this.#shadersOf(kit);
    const call = Object.assign(new WaterCall(kit.geometry, surface), { patchCount: 1 });
    return [call, ...sheets].map((object) => listed(kit, object));
  }

  /** The pictures come before the views are warmed, so that their shaders are built with the rest. */
  prepare(): void {
    const [kit, { device, slots, engine }, watcher] = [this.#kit, this.#tools, this.#watcher];
    if (!kit || (this.#bodies.length === 0 && kit.caustics.isDrawn)) return;
    const [{ time }, isFirst] = [engine.clock, !kit.caustics.isDrawn];
    kit.texels.upload(device);
    const isSunny = [...this.#wadings.values()].some(
      ({ daylight: { direct, white } }) => direct.y > FAINTEST_SUN * white.y,
    );
    if (kit.isSketch) {
      kit.slopes.draw(device.renderer, this.#pictured);
      return;
    }
    if (isFirst || (isSunny && watcher)) kit.caustics.draw(device.renderer, time);
    if (!isFirst && !watcher) return;
    kit.slopes.draw(device.renderer, this.#pictured);
    const splashes = this.#wakes.splashes.filter(({ sector }) => sector === watcher?.sector);
    kit.ripples.draw(device, splashes, { head: watcher?.head ?? slots.origin, origin: slots.origin, time });
  }

  enter(view: View): void {
    this.#kit?.immersion.enter(this.#wadings.get(view.pose));
    this.#kit?.mirrors.enter(view);
  }

  surface({ state, variant, purpose }: Surface): void {
    if (!variant.unlit && purpose === 'color' && !this.#kit?.isSketch) this.#kit?.immersion.wet(state);
  }

  light(choice: LightingChoice): void {
    if (!this.#kit || this.#kit.isSketch) return;
    const [dapples, { relief }] = [this.#kit.immersion.dapples().toVar(), choice];
    choice.inputs.push(dapples);
    choice.relief = (toLight) => (relief ? relief(toLight).mul(dapples) : dapples);
  }

  color(rgb: ShaderNode<'vec3'>, position: ShaderNode<'vec3'>): ShaderNode<'vec3'> {
    return this.#kit?.immersion.seen(rgb, position) ?? rgb;
  }

  #dropShaders(): void {
    this.#shaders?.surface.dispose();
    for (const sheet of this.#shaders?.sheets ?? []) dropFar(sheet);
  }

  dispose(): void {
    this.#dropShaders();
    this.#kit?.dispose();
  }
}

/** It comes before all that is blended. */
function listed({ refracts }: WaterKit, object: Object3D): Drawn {
  return { object, distance: Infinity, readsDepth: refracts, readsColor: refracts };
}
