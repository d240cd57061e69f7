// What water does to all else that is drawn: caustics on it, a wet shore, and the murk that a diver sees it through.
import {
  cameraWorldMatrix,
  Fn,
  float,
  If,
  int,
  mix,
  positionLocal,
  renderGroup,
  smoothstep,
  uniform,
  uniformArray,
  vec3,
  vec4,
} from 'three/tsl';
import { MathUtils, type Node, Vector3, Vector4 } from 'three/webgpu';
import { type Ray, rayTo } from '../../../render/atmosphere/rays.ts';
import { repeat } from '../../../render/atmosphere/repeat.ts';
import type { SurfaceState } from '../../../render/extensions.ts';
import type { PartTools } from '../../../render/parts/part.ts';
import { HIGHEST_SURF } from '../shore.ts';
import { outlying } from './call.ts';
import type { Caustics } from './caustics.ts';
import type { Daylight } from './daylight.ts';
import { meander } from './meander.ts';
import { leftAfter } from './optics.ts';
import type { Standing } from './standing.ts';
import { shared3, shared4 } from './uniforms.ts';

/** In a view, only the nearest waters cast caustics and wet their shores. */
const MOST_BASINS = 4;
const ROWS = 3;
/** Eyes make up for much of the colour that light has lost on its way down. */
const ADAPTED = 0.3;

/** How a view stands to the waters in its sector. */
export interface Wading {
  /** Nearest first. */
  readonly basins: readonly Standing[];
  /** Null unless some of the view may start under water. */
  readonly dive: Standing | null;
  readonly daylight: Daylight;
  /** A pixel's metres for each of distance, and at any. */
  readonly pixel: readonly [number, number];
}

export class Immersion {
  /** The way up to the brightest light, within the water, and what that gives the diver's depth. */
  readonly toLight = shared3();
  readonly beam = shared3();
  /** The level; the height over which nothing is in the water; the view's near distance; and 1 while it dives. */
  readonly dive = shared4();
  readonly #tools: PartTools;
  readonly #caustics: Caustics;
  readonly #plane = shared4();
  /** The head along X and Z, and a pixel's metres. */
  readonly #head = shared4();
  readonly #extinction = shared3();
  /** The water's own light, from above and from below. */
  readonly #glows = [shared3(), shared3()];
  /** For each: its level and bottom, its caustics and how high it wets; its outline; and its extent. */
  readonly #vectors = Array.from({ length: MOST_BASINS * ROWS }, () => new Vector4());
  readonly #basins = uniformArray<'vec4'>(this.#vectors, 'vec4').setGroup(renderGroup);
  readonly #count = uniform(0, 'int').setGroup(renderGroup);
  /** For the point being shaded: its depth, its caustics' strength, and how wet it is. */
  readonly #shore = Fn(() => this.#findShore())().toVar();

  constructor(tools: PartTools, caustics: Caustics) {
    this.#tools = tools;
    this.#caustics = caustics;
  }

  /** With none, the view is dry. */
  enter(wading: Wading | undefined): void {
    const basins = wading?.basins.slice(0, MOST_BASINS) ?? [];
    this.#count.value = basins.length;
    this.dive.value.w = 0;
    if (!wading) return;
    const { dive, daylight, pixel } = wading;
    for (const [at, { body, look }] of basins.entries()) {
      const { height, slopes } = body.spectrum;
      const rippled = MathUtils.smoothstep(Math.sqrt(slopes[2] + slopes[3]), 0, 0.03);
      const wets = 0.03 + 0.26 * Math.min(height, HIGHEST_SURF);
      this.#vectors[at * ROWS].set(look.sea.x, look.sea.x - look.murk.w, body.values.caustics * rippled, wets);
      this.#vectors[at * ROWS + 1].copy(look.outline);
      this.#vectors[at * ROWS + 2].copy(look.extent);
    }
    this.toLight.value.copy(daylight.toLight);
    this.#head.value.set(dive?.head.x ?? 0, dive?.head.y ?? 0, ...pixel);
    // From outside it, a lake's underside is seen through clear air.
    this.#extinction.value.setScalar(0);
    if (dive) this.#submerge(dive, daylight);
  }

  #submerge({ body, look, head, plane, near }: Standing, { white, direct }: Daylight): void {
    const extinction = this.#extinction.value.fromArray(look.murk.toArray());
    const after = (metres: number): Vector3 => new Vector3(...[...extinction].map((rate) => Math.exp(-rate * metres)));
    const here = after(ADAPTED * Math.max(-head.z, 0));
    const color = new Vector3(...body.values.color);
    this.#glows[0].value.copy(color).multiplyScalar(2.2).addScaledVector(after(7), 0.4).multiply(white).multiply(here);
    this.#glows[1].value.copy(color).multiplyScalar(0.6).multiply(white).multiply(here);
    this.beam.value.copy(direct).multiply(here).multiply(after(4)).multiplyScalar(Math.min(body.values.caustics, 2));
    this.#plane.value.copy(plane);
    this.dive.value.set(look.sea.x, look.sea.x + 0.6 * body.reach + 0.02, near, 1);
  }

  /** How far under the surface a ray is where it leaves the near plane. */
  sunkAtStart({ from, direction }: Pick<Ray, 'from' | 'direction'>): Node<'float'> {
    const ahead = cameraWorldMatrix
      .mul(vec4(0, 0, -1, 0))
      .xyz.dot(direction)
      .max(0.01);
    const start = from.add(direction.mul(this.dive.z.div(ahead))).toVar();
    return this.#plane.xyz.dot(vec3(start.xz.sub(this.#head.xy), 1)).sub(start.y);
  }

  /** What endless water shows in a direction. */
  glowAlong(direction: Node<'vec3'>): Node<'vec3'> {
    const ahead = direction.dot(this.toLight).mul(0.5).add(0.5).max(1e-4).pow(8);
    return mix(this.#glows[1], this.#glows[0], smoothstep(-0.75, 0.95, direction.y).pow(2.2)).add(
      this.beam.mul(ahead.mul(0.045)),
    );
  }

  /** Light comes only one way, so a diver sees twice as far as one who looks down. Reds last longer than they measure. */
  leftAlong(metres: Node<'float'>): Node<'vec3'> {
    return leftAfter(mix(this.#extinction, this.#extinction.ggg, 0.8), metres.mul(0.5));
  }

  seen(rgb: Node<'vec3'>, position: Node<'vec3'>): Node<'vec3'> {
    return Fn(() => {
      const [color, place] = [vec3(rgb).toVar(), vec3(position).toVar()];
      If(this.dive.w.greaterThan(0).and(place.y.lessThan(this.dive.y)), () => {
        const ray = rayTo(place);
        const lit = color.mul(leftAfter(this.#extinction, this.dive.x.sub(place.y).max(0).mul(ADAPTED)));
        const veiled = mix(this.glowAlong(ray.direction), lit, this.leftAlong(ray.length));
        color.assign(mix(color, veiled, this.sunkAtStart(ray).greaterThan(0).select(float(1), float(0))));
      });
      return color;
    })();
  }

  #findShore(): Node<'vec3'> {
    const found = vec3(0).toVar();
    repeat('basin', this.#count, (basin) => {
      const [facts, outline, extent] = [0, 1, 2].map(
        (row) => this.#basins.element(basin.mul(ROWS).add(int(row))).toVar() as Node<'vec4'>,
      );
      const depth = facts.x.sub(positionLocal.y).toVar();
      // A pool's own walls lie on its outline.
      const isIn = outlying(positionLocal.xz, outline, extent).lessThan(extent.x.max(extent.y).mul(0.05).add(1));
      If(isIn.and(positionLocal.y.greaterThan(facts.y.sub(0.05))).and(depth.greaterThan(facts.w.negate())), () => {
        const wet = smoothstep(facts.w.negate(), facts.w.mul(-0.45), depth).mul(smoothstep(0.1, 0.8, depth).oneMinus());
        found.assign(vec3(depth, facts.z, wet));
      });
    });
    return found;
  }

  wet(state: SurfaceState): void {
    const wet = this.#shore.z;
    state.color = state.color.mul(mix(vec3(1), state.color.mul(0.45).add(0.52), wet));
    state.roughness = mix(state.roughness, state.roughness.min(0.3), wet.pow2());
  }

  /** What multiplies the direct light on the point being shaded. */
  dapples(): Node<'float'> {
    return Fn(() => {
      const [{ x: depth, y: strength }, share] = [vec3(this.#shore).toVar(), float(1).toVar()];
      If(depth.mul(strength).greaterThan(0), () => {
        const entry = positionLocal
          .add(this.toLight.mul(depth.div(this.toLight.y)))
          .add(this.#tools.data.patternOrigin)
          .xz.toVar();
        const shift = meander(entry).toVar();
        const blur = rayTo(positionLocal).length.mul(this.#head.z).mul(0.8).add(this.#head.w).add(depth.mul(0.005));
        const focus = smoothstep(0, 0.9, depth)
          .mul(depth.mul(-0.07).exp())
          .mul(strength)
          .mul(shift.x.mul(shift.y).mul(0.25).add(0.72));
        share.assign(mix(1, this.#caustics.at(entry.add(shift), blur), focus).max(0));
      });
      return share;
    })();
  }
}
