import { Fn, float, normalWorld, positionLocal, vec3, vec4 } from 'three/tsl';
import {
  IrradianceNode,
  type Matrix4,
  type MeshStandardNodeMaterial,
  type Node,
  type NodeMaterial,
} from 'three/webgpu';
import type { Changes } from '../../../core/journal.ts';
import { Bearers } from '../../../render/atmosphere/bearers.ts';
import { dropFar, type FarMesh, farSheet } from '../../../render/atmosphere/far.ts';
import { noiseOf, rayTo } from '../../../render/atmosphere/rays.ts';
import type { DrawerView, Drawn } from '../../../render/drawers/drawer.ts';
import { Graphics } from '../../../render/graphics.ts';
import type { LightingChoice, Part, PartTools, Shading } from '../../../render/parts/part.ts';
import type { Sight } from '../../../render/portals/sight.ts';
import type { Surface } from '../../../render/shading/surface.ts';
import { judgedFrom, type View } from '../../../scene/view.ts';
import { weatherIn } from '../../../scene/weather.ts';
import { aloft } from '../clouds.ts';
import { Tornado, Weather } from '../components.ts';
import type { Course } from '../course.ts';
import { courseIn } from '../courses.ts';
import { Bolts } from './bolts.ts';
import { Falling } from './falling.ts';
import { LIGHTNING_COLOR } from './flash.ts';
import { Funnels } from './funnels.ts';
import { WeatherInputs } from './inputs.ts';
import { isFalling } from './kinds.ts';
import { Shelter } from './shelter.ts';
import { weatherOn } from './weathering.ts';

/** In metres: how far fog reaches in front of the background. */
const HORIZON = 1e5;

/** What is drawn only while the world has a `Weather`. */
interface Elements {
  readonly shelter: Shelter;
  readonly falling: Falling;
  readonly bolts: Bolts;
  /** Fog over the background. */
  readonly veil: FarMesh;
}

/** Draws all of a world's weather. Shaders depend on whether there is any, and never on what it is. */
export class WeatherPart implements Part {
  readonly name = 'weather';
  readonly #tools: PartTools;
  readonly #inputs = new WeatherInputs();
  readonly #tornadoes: Bearers<typeof Tornado>;
  /** By a view's pose, which its ranges of depth share: the angle of its pixels, and its far plane. */
  readonly #lenses = new WeakMap<Matrix4, { pixel: number; far: number }>();
  #elements: Elements | null = null;
  #funnels: Funnels | null = null;
  #time = Number.NaN;

  constructor(tools: PartTools) {
    this.#tools = tools;
    this.#tornadoes = new Bearers(tools.engine.world, Tornado);
  }

  get shaderKey(): number {
    return Number(this.#elements !== null);
  }

  #courseIn({ sector = null }: View): Course | null {
    return this.#elements && courseIn(this.#tools.engine, sector, true);
  }

  update(changes: Changes): void {
    const [tools, inputs, { world, clock }] = [this.#tools, this.#inputs, this.#tools.engine];
    const hasWeather = world.queryDrawn(Weather).length > 0;
    this.#tornadoes.update(changes);
    if (world.queryDrawn(Tornado).length > 0) this.#funnels ??= new Funnels(tools, inputs);
    if (!hasWeather) this.#dropElements();
    else this.#elements ??= this.#makeElements();
    this.#elements?.shelter.update(changes);
    if (clock.time !== this.#time && (hasWeather || this.#tornadoes.any)) tools.redraw();
    this.#time = clock.time;
  }

  #makeElements(): Elements {
    const [tools, inputs, shelter] = [this.#tools, this.#inputs, new Shelter(this.#tools)];
    const veil = farSheet(tools.device.renderer, (ray) => {
      // A little grain keeps it from banding in 8 bits.
      const color = inputs.fogAlong(ray.direction).mul(noiseOf(ray).sub(0.5).mul(0.02).add(1));
      return vec4(color, 1).mul(inputs.clarity({ ...ray, length: float(HORIZON) }).oneMinus());
    });
    return { shelter, veil, falling: new Falling(tools, inputs, shelter), bolts: new Bolts(tools, inputs) };
  }

  blendedIn({ view }: DrawerView): readonly Drawn[] {
    const [course, elements] = [this.#courseIn(view), this.#elements];
    const funnels = this.#tornadoes.in(view.sector).flatMap((node) => this.#funnels?.drawnIn(view, node) ?? []);
    if (!course || !elements) return funnels;
    const state = aloft(course, this.#tools.engine.clock.time, judgedFrom(view)[1]);
    return [...elements.bolts.drawnIn(view, course), ...funnels, ...elements.falling.drawnIn(view, state)];
  }

  rare(): readonly Drawn[] {
    const { bolts, veil, falling } = this.#elements ?? {};
    const objects = bolts && veil ? [bolts.mesh, veil] : [];
    return [
      ...objects.map((object) => ({ object, distance: 0 })),
      ...(falling?.all ?? []),
      ...(this.#funnels?.all ?? []),
    ];
  }

  prepare(sights: readonly Sight[]): void {
    for (const { view, size } of sights) {
      const pixel = view.orthographic ? 0 : (view.head?.pixel ?? (view.top - view.bottom) / size[1]);
      this.#lenses.set(view.pose, { pixel, far: view.far });
    }
    if (!this.#elements) return;
    const [{ shelter, bolts, veil }, { engine, surroundings }] = [this.#elements, this.#tools];
    const outdoors = sights.filter(({ view }) => this.#courseIn(view));
    bolts.upload();
    if (!surroundings.passthrough)
      for (const { layers } of outdoors) layers[0]?.list.calls.unshift({ object: veil, distance: Infinity });
    const { view } = outdoors.find((sight) => !sight.view.aside) ?? outdoors[0] ?? {};
    const state = view && this.#courseIn(view)?.at(engine.clock.time);
    if (view && state) shelter.prepare(judgedFrom(view), view.sector ?? null, isFalling(state));
    else shelter.rest();
  }

  draw(): void {
    this.#elements?.shelter.draw();
  }

  enter(view: View): void {
    if (!this.#elements && !this.#tornadoes.any) return;
    const [course, inputs, lens] = [this.#courseIn(view), this.#inputs, this.#lenses.get(view.pose)];
    inputs.enter(this.#tools, view, course);
    if (lens) inputs.pixel.value = lens.pixel;
    inputs.isFarthest.value = Number(view.far >= (lens?.far ?? 0));
    if (!course) return;
    this.#elements?.shelter.enter(view);
    this.#elements?.falling.enter(view, course);
  }

  light(choice: LightingChoice): void {
    if (!this.#elements) return;
    const { flash, white, fog, sunny } = this.#inputs;
    const facing = normalWorld.dot(flash.node.xyz).max(0).mul(2.4).add(normalWorld.y.mul(0.4)).add(0.7);
    const sunlight = this.#inputs.sunlightAt(positionLocal.y).toVar();
    // What the fog takes of the sun comes from all around instead.
    const scattered = fog.rgb.mul(sunlight.oneMinus().mul(sunny)).mul(normalWorld.y.add(2));
    choice.overcast = sunlight.mul(choice.overcast ?? 1).toVar();
    choice.extra.push(
      new IrradianceNode(
        vec3(...LIGHTNING_COLOR)
          .mul(facing.mul(flash.node.w).mul(white.y))
          .add(scattered),
      ),
    );
  }

  color(rgb: Node<'vec3'>, position: Node<'vec3'>): Node<'vec3'> {
    if (!this.#elements) return rgb;
    return Fn(() => this.#inputs.seen(rgb, rayTo(position)))();
  }

  material(material: NodeMaterial, surface: Surface | null, { variant, purpose }: Shading): void {
    if (!this.#elements || !surface || purpose !== 'color' || variant.unlit || variant.topology !== 'triangles') return;
    // A sketch is worth that code only where it would otherwise be the wrong colour.
    const { engine } = this.#tools;
    if (engine.get(Graphics).sketching && !weatherIn(engine.world, null, true)?.snowCover) return;
    const [roofs, isPlant] = [this.#elements.shelter.still, 'plants' in variant.modes];
    weatherOn(material as MeshStandardNodeMaterial, surface, { inputs: this.#inputs, roofs, isPlant });
  }

  #dropElements(): void {
    if (!this.#elements) return;
    const { shelter, falling, bolts, veil } = this.#elements;
    for (const part of [shelter, falling, bolts]) part.dispose();
    dropFar(veil);
    this.#elements = null;
  }

  dispose(): void {
    this.#dropElements();
    this.#funnels?.dispose();
  }
}
