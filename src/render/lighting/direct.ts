import {
  cameraViewMatrix,
  cameraWorldMatrix,
  clearcoatNormalView,
  float,
  If,
  int,
  Loop,
  mix,
  positionLocal,
  smoothstep,
  texture,
  vec2,
  vec3,
  vec4,
} from 'three/tsl';
import { LightingNode, type Node, type NodeBuilder, type PhysicalLightingModel } from 'three/webgpu';
import { LIGHT_TEXELS, type Lights, TILE_TEXELS } from './lights.ts';

interface DirectContext {
  lightingModel: PhysicalLightingModel;
  reflectedLight: Record<'directDiffuse' | 'directSpecular', Node<'vec3'>>;
}

export interface DirectOptions {
  /** Shadows fall where it is above 0. */
  readonly receives: Node<'float'>;
  readonly taps?: number;
  readonly skipBaked?: boolean;
}

/** The shader's loop over the table of lights. */
export class DirectLighting extends LightingNode {
  readonly #lights: Lights;
  readonly #viewNormal: Node<'vec3'>;
  readonly #receives: Node<'float'>;
  readonly #taps: number;

  readonly #skipBaked: boolean;

  constructor(lights: Lights, viewNormal: Node<'vec3'>, options: DirectOptions) {
    super();
    const { receives, taps = lights.features.shadowTaps, skipBaked = false } = options;
    this.#skipBaked = skipBaked;
    this.#receives = receives;
    this.#taps = taps;
    this.#lights = lights;
    this.#viewNormal = viewNormal;
  }

  override setup(builder: NodeBuilder): undefined {
    const { table, first, count, shadowed } = this.#lights;
    const { lightingModel, reflectedLight } = builder.context as DirectContext;
    // TSL declares a variable where it is first used, and derivatives must not be taken in a branch.
    reflectedLight.directDiffuse.assign(0);
    reflectedLight.directSpecular.assign(0);
    const normal = shadowed ? cameraWorldMatrix.mul(vec4(this.#viewNormal, 0)).xyz.toVar() : null;
    if (lightingModel.clearcoat) vec3(clearcoatNormalView).toVar();

    Loop(count, ({ i }) => {
      const address = i.mul(LIGHT_TEXELS).add(first).toVar();
      const [place, color, aim, cone] = [0, 1, 2, 3].map((texel) => table.read(address.add(texel)).toVar());
      const toLight = aim.xyz.negate().toVar();
      const strength = float(1).toVar();
      const distance = float(1).toVar();
      If(color.w.greaterThan(0), () => {
        const offset = place.xyz.sub(positionLocal).toVar();
        distance.assign(offset.length().max(1e-4));
        toLight.assign(offset.div(distance));
        const window = place.w.greaterThan(0).select(distance.div(place.w).pow4().oneMinus().saturate(), float(1));
        const spot = aim.xyz.dot(toLight).negate().mul(cone.x).add(cone.y).saturate();
        strength.assign(window.mul(spot.pow2()).div(distance.pow2()));
      });
      if (this.#skipBaked) strength.mulAssign(aim.w.oneMinus());
      If(strength.greaterThan(0), () => {
        if (normal) {
          If(cone.w.mul(this.#receives).greaterThan(0), () => {
            strength.mulAssign(
              this.#shadow({ first: int(cone.z), count: int(cone.w), local: color.w, toLight, distance, normal }),
            );
          });
        }
        const lightDirection = cameraViewMatrix.mul(vec4(toLight, 0)).xyz.toVar();
        lightingModel.direct({ lightDirection, lightColor: color.rgb.mul(strength), reflectedLight } as never, builder);
      });
    });
  }

  /** The share of one light that arrives here. */
  #shadow({ first, count, local, toLight, distance, normal }: ShadowInputs): Node<'float'> {
    const { table, eye, features } = this.#lights;
    const tile = first.toVar();
    const fade = float(0).toVar();
    If(local.equal(0), () => {
      const fromEye = positionLocal.distance(eye).toVar();
      const radiusOf = (index: Node<'int'>): Node<'float'> => table.read(first.add(index.mul(TILE_TEXELS)).add(5)).y;
      for (let index = 0; index < features.shadowCascades - 1; index++) {
        If(count.greaterThan(index + 1).and(fromEye.greaterThan(radiusOf(int(index)))), () => {
          tile.addAssign(TILE_TEXELS);
        });
      }
      const reach = radiusOf(count.sub(1));
      fade.assign(smoothstep(reach.mul(0.9), reach, fromEye));
    }).ElseIf(count.equal(6), () => {
      const size = toLight.abs().toVar();
      const faceOf = (axis: number, part: Node<'float'>): Node<'int'> =>
        part.greaterThan(0).select(int(axis * 2 + 1), int(axis * 2));
      const yOrZ = size.y.greaterThanEqual(size.z).select(faceOf(1, toLight.y), faceOf(2, toLight.z));
      tile.addAssign(size.x.greaterThanEqual(size.y.max(size.z)).select(faceOf(0, toLight.x), yOrZ).mul(TILE_TEXELS));
    });

    // A surface would shadow itself within the filter's reach. Stepping towards the light clears that without moving
    // the shadow; only at grazing angles, where the step would be long, does the normal make up the rest.
    const texel = table.read(tile.add(5)).x.mul(distance);
    const reach = 0.75 * (this.#taps + 1);
    const cosine = normal.dot(toLight).clamp(1e-3, 1).toVar();
    const sine = cosine.pow2().oneMinus().sqrt().toVar();
    const along = sine.div(cosine).min(1.5).toVar();
    const off = sine.sub(along.mul(cosine)).mul(reach).add(sine.mul(0.25));
    const lift = normal.mul(off).add(toLight.mul(along.mul(reach).add(0.5)));
    const point = vec4(positionLocal.add(lift.mul(texel)), 1).toVar();
    const [u, v, depth, w] = [0, 1, 2, 3].map((row) => table.read(tile.add(row)).dot(point));
    const at = vec3(u, v, depth).div(w).toVar();
    const inside = at.x.sub(0.5).abs().max(at.y.sub(0.5).abs()).lessThan(0.5).and(w.greaterThan(0));
    return mix(inside.select(this.#filter(at, table.read(tile.add(4)).toVar()), float(1)), 1, fade);
  }

  #filter(at: Node<'vec3'>, rectangle: Node<'vec4'>): Node<'float'> {
    const { atlas, texel } = this.#lights;
    const taps = Math.max(1, this.#taps);
    const inset = texel.mul(taps / 2);
    const centre = rectangle.xy.add(at.xy.mul(rectangle.zw).clamp(inset, rectangle.zw.sub(inset))).toVar();
    const map = texture(atlas.depth);
    let sum: Node<'float'> = float(0);
    for (let tap = 0; tap < taps * taps; tap++) {
      const offset = vec2(tap % taps, Math.floor(tap / taps)).sub((taps - 1) / 2);
      sum = sum.add(map.sample(centre.add(offset.mul(texel))).compare(at.z.saturate()).x);
    }
    return sum.div(taps * taps).toVar();
  }
}

interface ShadowInputs {
  /** The address of the light's first tile, and how many it has. */
  first: Node<'int'>;
  count: Node<'int'>;
  local: Node<'float'>;
  toLight: Node<'vec3'>;
  /** 1 for a directional light, whose texels do not widen with distance. */
  distance: Node<'float'>;
  normal: Node<'vec3'>;
}
