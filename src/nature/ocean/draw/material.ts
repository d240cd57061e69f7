// The surface's fragment shader.
import { Discard, Fn, float, frontFacing, If, mix, positionLocal, smoothstep, vec3, vec4 } from 'three/tsl';
import {
  CustomBlending,
  DoubleSide,
  type Node,
  NodeMaterial,
  OneFactor,
  OneMinusSrcAlphaFactor,
  ZeroFactor,
} from 'three/webgpu';
import { type Ray, rayTo } from '../../../render/atmosphere/rays.ts';
import type { Part } from '../../../render/parts/part.ts';
import { BRIGHTEST } from '../../../render/shading/programs.ts';
import { type Beyond, beyondSurface } from './bed.ts';
import { drawn, outlying } from './call.ts';
import type { WaterKit } from './kit.ts';
import { type Lit, lightOn } from './lighting.ts';
import { MARGIN } from './mirrors.ts';
import { INDEX, leftAfter, MIRRORED } from './optics.ts';
import { foamOf, type Ruffle, ruffleAt } from './ruffle.ts';
import { heaved, placed, placeVertex, projected } from './swell.ts';

/** What a bed is taken to be where it cannot be read. */
const SAND = vec3(0.42, 0.38, 0.28);
const FOAM = vec3(0.78, 0.8, 0.8);
/** How far along a mirrored ray things are taken to be, as a share of the whole way from the eye. */
const MIRRORED_SHARE = 0.4;

/** In metres. */
const OVERRUN = [7, 26] as const;

/** One pixel of the surface. */
interface Spot {
  readonly ray: Ray;
  readonly ruffle: Ruffle;
  /** On the eye's side, and never turned away from it. */
  readonly normal: Node<'vec3'>;
  readonly cosine: Node<'float'>;
  readonly lit: Lit;
  readonly beyond: Beyond | null;
  /** The surroundings, mirrored from above or seen through from below. */
  readonly sky: Node<'vec3'>;
}

/** The light that it gives of its own, and the share of what is behind that it lets through. */
interface Outcome {
  readonly own: Node<'vec3'>;
  readonly passed: Node<'vec3'>;
}

function mirroredScene({ mirrors, tools }: WaterKit, { ray, normal, ruffle, sky }: Spot): Node<'vec3'> {
  if (tools.features.reflections === 0) return sky;
  const level = ray.direction.mul(vec3(1, -1, 1)).toVar();
  const turn = ray.direction.reflect(normal).sub(level).mul(MIRRORED_SHARE).toVar();
  const aim = level
    .add(
      turn.div(
        turn
          .length()
          .div(2 * MARGIN)
          .add(1),
      ),
    )
    .toVar();
  // Ripples too small to see draw a reflection out towards the eye.
  const smear = ruffle.roughness
    .sqrt()
    .mul(0.35)
    .min(MARGIN / 2)
    .toVar();
  const seen = vec4(0).toVar();
  for (const tap of [-0.6, 0, 0.6, 1.4])
    seen.addAssign(mirrors.along(vec3(aim.x, aim.y.add(smear.mul(tap)).max(level.y.mul(0.4)), aim.z)).div(4));
  return mix(sky, seen.rgb.add(sky.mul(seen.w.saturate())), drawn.reach.x);
}

function fromAbove(kit: WaterKit, spot: Spot): Outcome {
  const { ray, ruffle, cosine, lit, beyond } = spot;
  const [extinction, deviation] = [drawn.murk.xyz, ruffle.roughness.mul(0.5).sqrt().toVar()];
  const sounded = ruffle.depth.add(heaved.x).max(0).toVar();
  // A ray that is not truly bent runs far past the bed that it should meet, and there the soundings know better.
  const overrun = beyond?.length.mul(ray.direction.xz.length().sub(ray.direction.y.abs())).mul(drawn.sea.w) ?? float(0);
  const known = smoothstep(...OVERRUN, overrun)
    .oneMinus()
    .mul(beyond?.known ?? 0)
    .toVar();
  const sunk = (length: Node<'float'>): Node<'float'> => length.mul(ray.direction.y.abs());
  const depth = (beyond ? mix(sounded, sunk(beyond.length), known) : sounded).toVar();
  // Light goes down to the bed, and comes back along the bent ray.
  const rise = ray.direction.y
    .pow2()
    .oneMinus()
    .div(-INDEX * INDEX)
    .add(1)
    .sqrt();
  const path = depth
    .mul(rise.reciprocal().add(1.1))
    .add(beyond ? beyond.length.mul(known).mul(0.05) : 0)
    .toVar();
  const left = leftAfter(extinction, path).toVar();
  // A blended surface can pass only one share of all three colours. The rest is taken to come from sand.
  const passed = mix(vec3(left.r.min(left.b)), left, known)
    .mul(beyond ? known : 1)
    .toVar();

  const tall = heaved.x.div(drawn.sea.z.mul(0.9).add(0.05)).add(0.3).saturate().toVar();
  const thin = tall
    .pow2()
    .mul(smoothstep(0.05, 0.5, drawn.sea.z))
    .mul(ray.direction.y.abs().oneMinus().pow2());
  const aglow = lit.through.mul(cosine.mul(2).saturate().mul(0.11)).add(lit.level.mul(0.16)).mul(thin);
  const bubbles = lit.level.mul(ruffle.froth.sqrt().mul(0.16));
  const body = drawn.color.rgb
    .mul(lit.level)
    .mul(left.oneMinus())
    .add(SAND.mul(lit.level).mul(left.sub(passed)));
  const within = body.add(
    aglow
      .add(bubbles)
      .mul(leftAfter(extinction, float(5)))
      .mul(left.r.oneMinus()),
  );

  // Bruneton's fit of the mean of Fresnel's term over a rough sea.
  const glancing = cosine
    .add(cosine.mul(1.6).add(0.2).mul(drawn.extent.w))
    .oneMinus()
    .max(1e-4)
    .pow(deviation.mul(-2.69).exp().mul(5))
    .div(deviation.pow(1.5).mul(22.7).add(1));
  const edge = (beyond ? mix(sounded, sunk(beyond.straight.max(0)), known) : sounded).toVar();
  const present = smoothstep(0, 0.025, edge).toVar();
  const fresnel = glancing
    .mul(1 - MIRRORED)
    .add(MIRRORED)
    .mul(present)
    .toVar();
  const lapping = ruffle.breaker.size.max(drawn.sea.z.min(1)).toVar();
  const fringe = smoothstep(0, lapping.mul(0.1).add(0.015), edge)
    .oneMinus()
    .mul(smoothstep(0.03, 0.5, lapping));
  const froth = ruffle.froth.max(fringe.mul(drawn.color.w).mul(0.62)).saturate();
  const foam = foamOf(kit, ruffle, froth)
    .mul(smoothstep(0, 0.008, edge))
    .toVar();
  const wet = mix(within, mirroredScene(kit, spot), fresnel).add(lit.glints.mul(present));
  return { own: mix(wet, FOAM.mul(lit.facing), foam), passed: passed.mul(fresnel.oneMinus()).mul(foam.oneMinus()) };
}

/** The sky shows in a circle overhead. Outside that, the surface mirrors the deep. */
function fromBelow({ immersion }: WaterKit, { ray, ruffle, normal, cosine, lit, beyond, sky }: Spot): Outcome {
  const escaping = cosine
    .pow2()
    .oneMinus()
    .mul(-INDEX * INDEX)
    .add(1)
    .toVar();
  const soft = ruffle.roughness.sqrt().mul(1.5).add(0.02);
  const open = smoothstep(soft.negate(), soft.add(0.25), escaping).mul(ruffle.froth.mul(-0.7).add(1)).toVar();
  const near = beyond ? smoothstep(60, 200, beyond.length).oneMinus() : float(0.5);
  const overhead = sky.mul(near.oneMinus()).mul(1.5).add(lit.through.mul(2.5));
  const down = ray.direction.reflect(normal).toVar();
  const bed = SAND.mul(lit.level).mul(leftAfter(drawn.murk.xyz, ruffle.depth.max(0).mul(0.8)));
  const mirrored = mix(
    immersion.glowAlong(down),
    bed,
    immersion.leftAlong(ruffle.depth.max(0).div(down.y.negate().max(0.01))),
  );
  return {
    own: mix(mirrored.add(lit.level.mul(ruffle.froth.mul(0.25))), overhead, open),
    passed: vec3(open.mul(near)),
  };
}

function shade(kit: WaterKit, others: readonly Part[]): Node<'vec4'> {
  const { tools, refracts, immersion } = kit;
  const ray = rayTo(placed);
  const ruffle = ruffleAt(kit, ray);
  const facing = frontFacing.select(float(1), float(-1)).mul(drawn.sight.w.mul(-2).add(1));
  const side = drawn.sight.z.equal(0).select(facing, drawn.sight.z).toVar();
  const isAbove = side.greaterThan(0);
  const toEye = ray.direction.negate().toVar();
  const turned = ruffle.normal.mul(side).toVar();
  const normal = turned
    .add(toEye.mul(turned.dot(toEye).negate().add(0.03).max(0)))
    .normalize()
    .toVar();
  const cosine = normal.dot(toEye).saturate().toVar();

  const bounced = ray.direction.reflect(normal).toVar();
  // Of ripples too small to see, those that face the eye hide the rest, and they mirror higher sky.
  const lifted = vec3(
    bounced.x,
    bounced.y.abs().add(ruffle.roughness.sqrt().mul(cosine.oneMinus().pow(4)).mul(0.9)),
    bounced.z,
  );
  const escaped = ray.direction.refract(normal, float(INDEX)).add(vec3(0, 0.02, 0));
  const skyward = mix(escaped, lifted, side.max(0)).normalize().toVar();
  const sky = tools.surroundings.radiance(skyward, ruffle.roughness.sqrt().mul(1.1).min(0.3).toVar()).toVar();
  const ahead = vec3(ray.direction.x, 0.25, ray.direction.z).normalize();
  const lit = lightOn(tools, others, {
    ...{ normal, toEye, roughness: ruffle.roughness },
    ...{ onward: mix(skyward, ahead, side.max(0)).toVar(), focus: isAbove.select(float(4), float(160)).toVar() },
  });
  // Rings focus light on the bed.
  const focus = ruffle.curve.mul(0.45).add(1);
  const beyond = refracts ? beyondSurface(tools, ray, ruffle.normal, isAbove.select(float(0.3), float(-0.6))) : null;

  const spot = { ray, ruffle, normal, cosine, lit, beyond, sky };
  const [own, passed] = [vec3(0).toVar(), vec3(0).toVar()];
  const take = (outcome: Outcome): void => {
    own.assign(outcome.own.min(vec3(BRIGHTEST)));
    passed.assign(outcome.passed.min(vec3(0.999)));
  };
  If(isAbove, () => take(fromAbove(kit, spot))).Else(() => take(fromBelow(kit, spot)));

  // What is behind has come through the air already.
  const veiled = others.reduce((rgb, part) => part.color?.(rgb, placed, null) ?? rgb, own.div(passed.oneMinus()));
  const color = veiled
    .mul(passed.oneMinus())
    .add(beyond ? beyond.color.mul(passed).mul(focus) : 0)
    .toVar();
  If(side.lessThan(0), () => {
    const left = immersion.leftAlong(ray.length).toVar();
    color.assign(mix(immersion.glowAlong(ray.direction), color, left));
    passed.mulAssign(left.g);
  });
  Discard(outlying(placed.xz, drawn.outline, drawn.extent).greaterThan(1));
  return vec4(color, beyond ? 0 : passed.g.oneMinus());
}

/** `others` are the stage's parts but for the water's own. */
export function surfaceMaterial(kit: WaterKit, others: readonly Part[]): NodeMaterial {
  const material = new NodeMaterial();
  material.setupPosition = () => {
    placeVertex(kit);
    return positionLocal;
  };
  material.setupModelViewProjection = () => projected(kit.tools.device.renderer);
  return Object.assign(material, {
    ...{ colorNode: vec4(0, 0, 0, 1), outputNode: Fn(() => shade(kit, others))() },
    ...{ transparent: true, side: DoubleSide, forceSinglePass: true, fog: false, blending: CustomBlending },
    ...{ blendSrc: OneFactor, blendDst: kit.refracts ? ZeroFactor : OneMinusSrcAlphaFactor },
    ...{ blendSrcAlpha: ZeroFactor, blendDstAlpha: kit.refracts ? ZeroFactor : OneMinusSrcAlphaFactor },
  });
}
