// The surface within one pixel: which way it faces, how rough it is below what can be seen, and its foam.
import { float, If, mix, smoothstep, vec2, vec3, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { Ray } from '../../../render/atmosphere/rays.ts';
import { rainRings } from '../../weather/draw/rings.ts';
import { BANDS, MOVING_BANDS } from '../lattice.ts';
import { drawn } from './call.ts';
import type { WaterKit } from './kit.ts';
import { meander } from './meander.ts';
import { type Breaker, breakerAt, shoaled } from './shallows.ts';
import { AXES, TILE_SIDE } from './slopes.ts';
import { heaved, placed, resting } from './swell.ts';

export interface Ruffle {
  /** Up from the surface. */
  readonly normal: Node<'vec3'>;
  /** The mean squared slope of what is smaller than the pixel. */
  readonly roughness: Node<'float'>;
  /** The share that whitecaps, breakers and wakes cover. */
  readonly froth: Node<'float'>;
  /** How much the rings of splashes curve it, in radians a metre. */
  readonly curve: Node<'float'>;
  /** By the soundings. */
  readonly depth: Node<'float'>;
  readonly breaker: Breaker;
  /** A pattern's position for the water here, and the metres of it that the pixel spans. */
  readonly place: Node<'vec2'>;
  readonly blur: Node<'float'>;
}

/** Reads along the pixel's footprint, which is long when the surface is seen aslant. */
const TAPS = [-0.25, 0.25];
/** Less than a whole footprint is filtered: what is left sparkles as water does. */
const SHARPNESS = 0.3;
/** The metres over which rings of rain fade. */
const RINGS_FADE = [8, 24] as const;

/** Call it within a `Fn`. */
export function ruffleAt(kit: WaterKit, ray: Ray): Ruffle {
  const { slopes, soundings, ripples, tools } = kit;
  const rest = resting.xy.toVar();
  const place = rest.add(tools.data.patternOrigin.xz).toVar();
  const across = ray.length.mul(drawn.sight.x).add(drawn.sight.y).toVar();
  const along = across.div(ray.direction.y.abs().max(0.004)).toVar();
  const stride = ray.direction.xz.mul(along.min(across.mul(40))).toVar();
  const blur = across
    .max(
      across
        .mul(along)
        .sqrt()
        .add(along.mul(0.12))
        .mul(SHARPNESS * 2),
    )
    .toVar();
  const depth = soundings.depthAt(rest);
  const left = shoaled(depth);

  // Gusts roughen the water in patches, which also hides that the tiles repeat.
  const gusts = kit
    .lace(place, 1024, blur)
    .y.add(kit.lace(place.yx, 128, blur).y.mul(0.6))
    .toVar();
  const gains = [
    left.x,
    left.y.mul(gusts.mul(0.3).add(0.76)),
    left.z.max(0.3).mul(gusts.mul(0.7).add(0.42)),
    gusts.mul(0.85).add(0.25),
  ];
  const [slope, roughness, crest, unseen] = [resting.zw.toVar(), float(0).toVar(), float(0).toVar(), float(0).toVar()];
  for (const [band, { tile }] of BANDS.entries()) {
    const level = blur
      .mul(TILE_SIDE / tile)
      .max(1)
      .log2()
      .toVar();
    const at = band < MOVING_BANDS ? rest : rest.add(meander(place)).toVar();
    const [first, second] = TAPS.map((tap) => slopes.read(band, at.add(stride.mul(tap)), level));
    const [mean, gain] = [first.add(second).mul(0.5).toVar(), gains[band].mul(drawn.gains[AXES[band]]).toVar()];
    slope.addAssign(mean.xy.mul(gain));
    roughness.addAssign(mean.z.sub(mean.xy.lengthSq()).max(0).mul(gain.pow2()));
    if (band >= MOVING_BANDS) continue;
    const weight = drawn.whitecaps[AXES[band]].mul(left[AXES[band] as 'x'].mul(3).min(1)).toVar();
    crest.addAssign(mean.w.mul(weight));
    unseen.addAssign(smoothstep(1, 4.5, level).mul(weight.pow2()));
  }
  slope.divAssign(heaved.y.oneMinus().max(0.45));
  roughness.addAssign(drawn.air.z.mul(gains[3]).mul(smoothstep(0, 0.08, blur).mul(0.85).add(0.15)));

  const stirred = (kit.isSketch ? vec4(0) : ripples.at(placed.xz, blur)).toVar();
  slope.addAssign(stirred.xy);
  if (!kit.isSketch)
    If(drawn.air.w.greaterThan(0).and(ray.length.lessThan(RINGS_FADE[1])), () => {
      const rings = rainRings(placed.xz.add(tools.data.patternOrigin.xz), tools.data.time.mod(64), drawn.air.w);
      slope.addAssign(rings.mul(smoothstep(...RINGS_FADE, ray.length).oneMinus()));
    });

  // Crests too small to see still whiten their share of the pixel.
  const past = crest.add(gusts.sub(0.8).mul(0.6)).sub(drawn.whitecaps.w).toVar();
  const share = (lower: number, width: number): Node<'float'> =>
    past.add(lower).mul(unseen.add(width).inverseSqrt()).mul(-1.7).exp().add(1).reciprocal();
  // Old foam lies in threads all round them.
  const whitecaps = share(0, 0.2).mul(0.72).add(share(0.9, 0.45).mul(0.28));
  const breaker = breakerAt(place, depth);
  const froth = whitecaps
    .max(surfFroth(breaker, depth, blur))
    .add(stirred.z)
    .mul(drawn.color.w)
    .saturate()
    .toVar();
  const normal = vec3(slope.x.negate(), 1, slope.y.negate()).normalize().toVar();
  return { normal, roughness, froth, curve: stirred.w, depth, breaker, place, blur };
}

/** A breaker is white at its front, and leaves a trail that thins until the next. */
function surfFroth(
  { cycle, size, outermost, strength }: Breaker,
  depth: Node<'float'>,
  blur: Node<'float'>,
): Node<'float'> {
  const trail = smoothstep(0.02, 0.09, cycle).mul(cycle.mul(-4.2).exp()).mul(1.2).add(0.1);
  const broken = smoothstep(outermost.mul(0.12), outermost.mul(strength).mul(0.5), depth).oneMinus();
  return mix(trail, 0.3, smoothstep(2, 12, blur))
    .mul(broken)
    .mul(smoothstep(0.02, 0.6, size));
}

/** The share of a pixel that is white, where froth covers some share of the water. It thins to threads. */
export function foamOf(kit: WaterKit, { place, blur }: Ruffle, froth: Node<'float'>): Node<'float'> {
  const turned = vec2(place.x.add(place.y), place.y.sub(place.x));
  const threads = kit
    .lace(place, 2, blur)
    .x.mul(0.55)
    .add(kit.lace(turned, 8, blur).x.mul(0.45));
  const near = smoothstep(0, 0.8, threads.sub(0.8).add(froth.mul(1.1))).mul(smoothstep(0, 0.2, froth));
  return mix(near, froth.pow(1.4).mul(0.85), smoothstep(0.08, 0.6, blur)).toVar();
}
