import {
  Break,
  cameraViewMatrix,
  cameraWorldMatrix,
  clearcoatNormalView,
  float,
  If,
  int,
  Loop,
  positionLocal,
  vec3,
  vec4,
} from 'three/tsl';
import { LightingNode, type Node, type NodeBuilder, type PhysicalLightingModel } from 'three/webgpu';
import { areaLobes, reflectArea } from './areas.ts';
import { LIGHT_TEXELS, LightTexel } from './light-record.ts';
import type { Lights } from './lights.ts';
import { shadowAt, shadowOn } from './shadows.ts';

interface DirectContext {
  lightingModel: PhysicalLightingModel;
  reflectedLight: Record<'directDiffuse' | 'directSpecular', Node<'vec3'>>;
}

/** What a surface takes of one light, besides what it reflects. */
export interface Scattering {
  /** What it reads in the loop, which has to be worked out before that. */
  readonly inputs: readonly Node<'float'>[];
  /** `toLight` is in view space, and `shadowBeyond` looks that many metres along it. */
  of(
    toLight: Node<'vec3'>,
    color: Node<'vec3'>,
    shadow: Node<'float'>,
    shadowBeyond: (metres: Node<'float'>) => Node<'float'>,
  ): Node<'vec3'>;
}

export interface DirectOptions {
  /** Twice the number of the surface's scope, and 1 more if shadows fall on it. */
  readonly receives: Node<'float'>;
  readonly taps?: number;
  readonly skipBaked?: boolean;
  readonly scattering?: Scattering | null;
  /** The share of a light, from a direction in view space, that the surface's own relief lets through. */
  readonly relief?: ((toLight: Node<'vec3'>) => Node<'float'>) | null;
  readonly inputs?: readonly Node<'float'>[];
  /** The share of the sky's own light that clouds let through. */
  readonly overcast?: Node<'float'> | null;
}

/** One light as it reaches a surface. */
export interface ArrivingLight {
  /** Towards it, in the world's axes and in the view's. */
  readonly toLight: Node<'vec3'>;
  readonly direction: Node<'vec3'>;
  /** Exposed, on a surface that faces it, with no shadow. */
  readonly falling: Node<'vec3'>;
  readonly shadow: Node<'float'>;
  shadowBeyond(metres: Node<'float'>): Node<'float'>;
  /** Given while the world has area lights. It is one of them unless `across.w` is 0. */
  readonly area?: { offset: Node<'vec3'>; across: Node<'vec4'>; up: Node<'vec4'>; luminance: Node<'vec3'> };
}

/** A bound on a list's links, which none reaches. */
const MOST_LINKS = 2 ** 16;

const inView = (vector: Node<'vec3'>, w: number): Node<'vec3'> => cameraViewMatrix.mul(vec4(vector, w)).xyz.toVar();

/** The shader's loop over the lights of its cell. */
export class DirectLighting extends LightingNode {
  readonly #lights: Lights;
  readonly #viewNormal: Node<'vec3'>;
  readonly #options: DirectOptions;

  constructor(lights: Lights, viewNormal: Node<'vec3'>, options: DirectOptions) {
    super();
    this.#lights = lights;
    this.#viewNormal = viewNormal;
    this.#options = options;
  }

  override setup(builder: NodeBuilder): undefined {
    const { table, uses } = this.#lights;
    const { lightingModel, reflectedLight } = builder.context as DirectContext;
    // TSL declares a variable where it is first used, and derivatives must not be taken in a branch.
    reflectedLight.directDiffuse.assign(0);
    reflectedLight.directSpecular.assign(0);
    if (lightingModel.clearcoat) vec3(clearcoatNormalView).toVar();
    const { scattering } = this.#options;
    for (const input of scattering?.inputs ?? []) input.toStack();
    const lobes = uses.areas ? areaLobes(table, LIGHT_TEXELS) : null;
    this.forEachLight((light) => {
      const { direction: lightDirection, falling, shadow, area, shadowBeyond } = light;
      const fromPoint = (): void => {
        lightingModel.direct({ lightDirection, lightColor: falling.mul(shadow), reflectedLight } as never, builder);
      };
      if (!lobes || !area) fromPoint();
      else {
        If(area.across.w.equal(0), fromPoint).Else(() => {
          const [offset, across, up] = [area.offset, area.across.xyz, area.up.xyz].map((axis) => inView(axis, 0));
          const reflected = reflectArea(lobes, offset, across, up);
          const luminance = area.luminance.mul(shadow).toVar();
          reflectedLight.directDiffuse.addAssign(reflected.diffuse.mul(luminance));
          reflectedLight.directSpecular.addAssign(reflected.specular.mul(luminance));
        });
      }
      if (scattering)
        reflectedLight.directDiffuse.addAssign(scattering.of(lightDirection, falling, shadow, shadowBeyond));
    });
  }

  /** Hands each light that reaches `positionLocal` to a shader, which may work out its own reflection. */
  forEachLight(receive: (light: ArrivingLight) => void): void {
    const { table, grid, shadowed } = this.#lights;
    const normal = shadowed ? cameraWorldMatrix.mul(vec4(this.#viewNormal, 0)).xyz.toVar() : null;
    this.#options.overcast?.toStack();
    for (const input of this.#options.inputs ?? []) input.toStack();
    const cell = positionLocal.sub(grid.corner).mul(grid.counts.w).floor().toVar();
    const margin = cell.min(grid.counts.xyz.sub(cell).sub(1));
    const index = cell.z.mul(grid.counts.y).add(cell.y).mul(grid.counts.x).add(cell.x).add(1);
    const link = int(margin.x.min(margin.y).min(margin.z).greaterThanEqual(0).select(index, float(0))).toVar();
    // Both loops end at their foot, since a software rasteriser runs the body once more after a test at the head.
    Loop({ start: 0, end: MOST_LINKS, name: 'link' } as never, () => {
      const listed = table.read(grid.first.add(link)).toVar();
      link.assign(int(listed.w));
      Loop({ start: 0, end: MOST_LINKS, name: 'listed' } as never, () => {
        this.#shine(int(listed.x).toVar(), normal, receive);
        listed.assign(vec4(listed.yz, 0, 0));
        If(listed.x.equal(0), () => void Break());
      });
      If(link.equal(0), () => void Break());
    });
  }

  #shine(address: Node<'int'>, normal: Node<'vec3'> | null, receive: (light: ArrivingLight) => void): void {
    const lights = this.#lights;
    const { receives, taps = lights.features.shadowTaps, skipBaked, relief, overcast } = this.#options;
    const read = (texel: number): Node<'vec4'> => lights.table.read(address.add(texel)).toVar();
    const [place, color, spot] = [LightTexel.Place, LightTexel.Color, LightTexel.Spot].map(read);
    const offset = color.w.greaterThan(0).select(place.xyz.sub(positionLocal), spot.xyz).toVar();
    const squared = offset.dot(offset).max(1e-8).toVar();
    const toLight = offset.mul(squared.inverseSqrt()).toVar();
    let window = place.w.greaterThan(0).select(squared.div(place.w.pow2()).pow2().oneMinus().max(0), float(1));
    if (lights.uses.attenuation) {
      const terms = read(LightTexel.Up);
      const divisor = terms.xyz.dot(vec3(1, squared.sqrt(), squared)).max(1);
      // The square undoes the one that all lights are divided by.
      window = terms.w.greaterThan(0).select(window.sign().mul(squared).div(divisor), window);
    }
    const strength = window.mul(spot.xyz.dot(toLight).add(spot.w).saturate().pow2()).toVar();
    if (overcast) strength.mulAssign(address.equal(lights.fromSky).select(overcast, float(1)));
    if (skipBaked) strength.mulAssign(read(LightTexel.Aim).w.oneMinus());
    if (lights.uses.scopes) {
      const [manner, scope] = [read(LightTexel.Manner), receives.mul(0.5).floor()];
      strength.mulAssign(scope.greaterThanEqual(manner.x).and(scope.lessThanEqual(manner.y)).select(1, 0));
    }
    const shine = (): void => {
      const shadow = float(1).toVar();
      if (normal) {
        const cone = read(LightTexel.Cone);
        If(cone.w.mul(receives.mod(2)).greaterThan(0), () => {
          const beam = { address, toLight, local: color.w, position: positionLocal, distance: squared.sqrt() };
          shadow.assign(shadowOn(lights, { ...beam, first: int(cone.z), count: int(cone.w) }, normal, taps));
        });
      }
      const lightDirection = inView(toLight, 0);
      if (relief) shadow.mulAssign(relief(lightDirection));
      const falling = color.rgb.mul(strength.div(squared)).toVar();
      let area: ArrivingLight['area'];
      if (lights.uses.areas) {
        const [across, up] = [read(LightTexel.Across), read(LightTexel.Up)];
        const facing = across.xyz.cross(up.xyz).dot(toLight).max(0).toVar();
        area = { offset, across, up, luminance: color.rgb.mul(strength.mul(facing.sign())) };
        falling.mulAssign(across.w.equal(0).select(float(1), facing.mul(4)));
      }
      const shadowBeyond = (metres: Node<'float'>): Node<'float'> =>
        normal ? shadowAt(lights, address, positionLocal.add(toLight.mul(metres)).toVar()) : float(1);
      receive({ toLight, direction: lightDirection, falling, shadow, shadowBeyond, area });
    };
    // A list holds few lights that do not reach, so the branch pays only where it saves much.
    if (normal || lights.uses.areas || relief) If(strength.greaterThan(0), shine);
    else shine();
  }
}
