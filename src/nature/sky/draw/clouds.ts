// Layers of cloud in shaders: as they are seen, flat or in depth, and the shadows that they cast.
import { Break, float, If, int, Loop, mix, smoothstep, vec3, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { noiseOf, type Ray } from '../../../render/atmosphere/rays.ts';
import { EARTH } from '../air.ts';
import { CEILING, FLANKS, FLATTEST, FULL, LOW_LIGHT, MIDDLE, narrowingAt, SCALES } from '../clouds.ts';
import { DIFFUSION } from '../daylight.ts';
import { PATTERN_CELLS, PATTERN_SIDE } from '../noise.ts';
import { Row, type SkyInputs } from './inputs.ts';
import { clearness, mieShare } from './scattering.ts';

/** A ray from an eye, with the haze that lies along it and the angle of a pixel. */
export interface CloudSight extends Pick<Ray, 'from' | 'direction'> {
  readonly haze: Node<'vec3'>;
  readonly pixel: number;
}

/** What it takes to draw clouds in depth. */
export interface Volume {
  readonly steps: number;
  /** Noise with a deviation of 1, which repeats at 1. */
  billow(at: Node<'vec3'>): Node<'float'>;
}

/** Stands for a crossing that there is none of, in metres. */
const NEVER = 1e7;
/** Repeats of the billows for one of the wisps. It is whole, so that they stay put when the origin moves. */
const BILLOWS = 3;

/** How far the pattern has to be past the threshold at a share of the thickness: bases are flat and tops round. */
const profile = (share: Node<'float'>): Node<'float'> =>
  share.sub(0.12).max(0).pow2().mul(FULL).add(share.mul(-8).add(1).max(0).pow2().mul(0.9));

class Layer {
  readonly base: Node<'float'>;
  readonly thickness: Node<'float'>;
  readonly density: Node<'float'>;
  readonly direct: Node<'vec4'>;
  readonly diffuse: Node<'vec3'>;
  readonly frequency: Node<'vec2'>;
  /** From 0, for a veil, to 1, for heaps with edges. */
  readonly solidity: Node<'float'>;
  readonly #inputs: SkyInputs;
  readonly #threshold: Node<'float'>;
  readonly #starts: Node<'vec2'>[];

  constructor(inputs: SkyInputs, index: Node<'int'>) {
    const [shape, start, wisps, direct, diffuse] = Object.values(Row).map((row) => inputs.layer(index, row));
    [this.base, this.thickness, this.density, this.#threshold] = [shape.x, shape.y, shape.z, shape.w];
    [this.direct, this.diffuse, this.frequency] = [direct, diffuse.rgb, wisps.zw];
    this.#starts = [start.xy, start.zw, wisps.xy];
    this.solidity = shape.y.mul(shape.z).div(10).min(1).toVar();
    this.#inputs = inputs;
  }

  place(at: Node<'vec2'>, scale: number): Node<'vec2'> {
    return at.mul(this.frequency).mul(SCALES[scale].repeats).add(this.#starts[scale]);
  }

  /** The level of the pattern whose texels are that many metres. */
  levelFor(metres: Node<'float'>): Node<'float'> {
    return metres.mul(this.frequency.y).mul(PATTERN_SIDE).max(1e-3).log2().toVar();
  }

  scale(at: Node<'vec2'>, scale: number, level: Node<'float'>): Node<'float'> {
    const { repeats, weight } = SCALES[scale];
    return this.#inputs
      .pattern(this.place(at, scale), level.add(Math.log2(repeats)).max(0))
      [(['x', 'y', 'z'] as const)[scale]].mul(weight);
  }

  /** How far the pattern is past the threshold. */
  excess(at: Node<'vec2'>, level: Node<'float'>): Node<'float'> {
    const pattern = this.scale(at, 0, level)
      .add(this.scale(at, 1, level))
      .toVar();
    return pattern.sub(this.#threshold).min(pattern.mul(CEILING[1]).add(CEILING[0]));
  }

  /** Above 0 only where the cover is whole, so that wisps tear no holes in that. */
  get least(): Node<'float'> {
    return this.#threshold.negate().sub(5);
  }

  /** The optical depth from top to bottom. */
  depth(excess: Node<'float'>): Node<'float'> {
    return smoothstep(0, FULL, excess).mul(this.density).mul(this.thickness);
  }

  above(y: Node<'float'>): Node<'float'> {
    return y.sub(this.base).div(this.thickness).oneMinus().saturate();
  }

  /** What cloud shows, given the optical depths towards the light and straight up. */
  radiance(toLight: Node<'float'>, upwards: Node<'float'>, glare: Node<'float'>): Node<'vec3'> {
    const once = glare.mul(toLight.mul(-0.6).exp());
    // Light is scattered again and again only in a thick layer.
    const often = toLight
      .mul(-0.3)
      .exp()
      .mul(0.07)
      .add(float(0.11).div(toLight.mul(DIFFUSION).add(1)))
      .mul(mix(0.45, 1, this.solidity));
    const fromAround = float(0.7 / Math.PI).div(upwards.mul(DIFFUSION * 0.6).add(1));
    const fromBelow = this.#inputs.ground.mul(0.3);
    return this.direct.rgb.mul(once.add(often)).add(this.diffuse.mul(fromAround)).add(fromBelow);
  }
}

/** Loops that nest need counters with names of their own. */
function repeat(name: string, end: Node<'int'> | number, body: (index: Node<'int'>) => void): void {
  Loop({ start: 0, end, name } as never, (counters) => body(int(counters[name as 'i'])));
}

function eachLayer(inputs: SkyInputs, visit: (layer: Layer) => void): void {
  repeat('layer', inputs.layerCount, (index) => visit(new Layer(inputs, index)));
}

/** The share of the sky's light that reaches a point. Call it within a `Fn`, as all here. */
export function cloudShade(inputs: SkyInputs, position: Node<'vec3'>, hasFlanks: boolean): Node<'float'> {
  const { toLight } = inputs;
  const [depth, place] = [float(0).toVar(), vec3(position).toVar()];
  const [y, rise] = [place.y.add(inputs.originY).toVar(), toLight.y.max(0).toVar()];
  eachLayer(inputs, (layer) => {
    const excessAt = (share: number): Node<'float'> => {
      const gap = layer.thickness.mul(share).add(layer.base).sub(y).max(0).toVar();
      const run = gap.mul(2).div(
        rise
          .pow2()
          .add(gap.div(500 * EARTH))
          .add(1e-9)
          .sqrt()
          .add(rise),
      );
      return layer.excess(toLight.xz.mul(run).add(place.xz).toVar(), float(0));
    };
    const excess = excessAt(MIDDLE).toVar();
    if (hasFlanks) {
      If(rise.lessThan(LOW_LIGHT[1]), () => {
        const lowness = smoothstep(...LOW_LIGHT, rise)
          .oneMinus()
          .toVar();
        for (const share of FLANKS) excess.assign(excess.max(excessAt(share).sub(narrowingAt(share)).mul(lowness)));
      });
    }
    depth.addAssign(layer.depth(excess).mul(layer.above(y)).mul(layer.direct.w));
  });
  return depth.div(toLight.y.max(FLATTEST)).negate().exp();
}

/** A layer taken as flat, from an eye at some height: its optical depth at a place, and what it shows there. */
function sheet(
  inputs: SkyInputs,
  layer: Layer,
  { at, level, eye, glare }: { at: Node<'vec2'> } & Record<'level' | 'eye' | 'glare', Node<'float'>>,
): { depth: Node<'float'>; radiance: Node<'vec3'> } {
  const excessAt = (place: Node<'vec2'>): Node<'float'> =>
    layer
      .excess(place, level)
      .add(layer.scale(place, 2, level))
      .max(layer.least)
      .toVar();
  const [here, beside] = [at, inputs.toLight.xz.mul(layer.thickness.mul(0.15)).add(at).toVar()].map(excessAt);
  const depth = layer.depth(here).toVar();
  const buried = depth.mul(mix(0.03, 0.6, layer.above(eye))).toVar();
  // Where it thickens towards the light, it lies in its own shade.
  const shaded = beside.sub(here).add(0.15).max(0).mul(layer.density).mul(layer.thickness).mul(0.5);
  return { depth, radiance: layer.radiance(buried.add(shaded).div(inputs.toLight.y.max(0.3)).toVar(), buried, glare) };
}

/** A surface's colour, behind any cloud that lies between it and the eye. */
export function behindClouds(inputs: SkyInputs, rgb: Node<'vec3'>, { from, direction, length }: Ray): Node<'vec3'> {
  const [color, start] = [vec3(rgb).toVar(), from.y.add(inputs.originY).toVar()];
  const climb = direction.y.abs().max(1e-4).mul(direction.y.step(0).mul(2).sub(1)).toVar();
  eachLayer(inputs, (layer) => {
    const ends = [layer.base, layer.base.add(layer.thickness)].map((y) =>
      y.sub(start).div(climb).clamp(0, length).toVar(),
    );
    const inside = ends[0].sub(ends[1]).abs().toVar();
    If(inside.greaterThan(0), () => {
      const middle = mix(ends[0], ends[1], 0.4).toVar();
      const [at, level] = [direction.xz.mul(middle).add(from.xz).toVar(), layer.levelFor(middle.mul(0.002))];
      const { depth, radiance } = sheet(inputs, layer, { at, level, eye: start, glare: float(0) });
      const shown = radiance.mul(inputs.gain);
      // An eye that is in a cloud has that all around it.
      const share = start.sub(layer.base).div(layer.thickness).toVar();
      const around = layer
        .excess(from.xz, float(0))
        .sub(profile(share))
        .mul(2.5)
        .saturate()
        .mul(share.sub(0.5).abs().step(0.5).oneMinus());
      const mist = around.mul(layer.density).mul(inside.min(layer.thickness.mul(0.3)));
      color.assign(mix(shown, color, depth.mul(inside.div(layer.thickness).min(3)).add(mist).negate().exp()));
    });
  });
  return color;
}

/** What a layer shows, times its opacity; the share that it lets through; and how far off it is. */
interface Seen {
  readonly light: Node<'vec3'>;
  readonly left: Node<'float'>;
  readonly distance: Node<'float'>;
}

/** A sight over the round Earth, along which height is all but a parabola. */
class Path {
  readonly sight: CloudSight;
  readonly start: Node<'float'>;
  /** The brightening of thin cloud towards the light. */
  readonly glare: Node<'float'>;
  readonly #bend: Node<'float'>;

  constructor(inputs: SkyInputs, sight: CloudSight) {
    const cosine = sight.direction.dot(inputs.toLight).toVar();
    this.sight = sight;
    this.start = sight.from.y.add(inputs.originY).max(1).toVar();
    this.glare = mieShare(cosine, 0.8).mul(0.22).add(mieShare(cosine, 0.3).mul(0.5)).toVar();
    this.#bend = sight.direction.y
      .pow2()
      .oneMinus()
      .max(1e-4)
      .div(2000 * EARTH)
      .toVar();
  }

  heightAt(distance: Node<'float'>): Node<'float'> {
    return distance.mul(this.#bend).add(this.sight.direction.y).mul(distance).add(this.start);
  }

  placeAt(distance: Node<'float'>): Node<'vec2'> {
    return this.sight.direction.xz.mul(distance).add(this.sight.from.xz).toVar();
  }

  /** Where it sinks through a height, and where it rises through it. Either may be `NEVER`. */
  crossings(height: Node<'float'>): [Node<'float'>, Node<'float'>] {
    const [rise, gap] = [this.sight.direction.y, height.sub(this.start).toVar()];
    const square = rise.pow2().add(gap.mul(this.#bend).mul(4)).toVar();
    // The form of the roots that loses no digits.
    const half = square.max(0).sqrt().add(rise.abs()).mul(0.5).max(1e-9).toVar();
    const [near, far] = [gap.div(half).toVar(), half.div(this.#bend).toVar()];
    const sinks = rise.lessThan(0).and(square.greaterThan(0)).toVar();
    const rises = rise.greaterThanEqual(0).and(gap.greaterThan(0));
    return [
      sinks.and(gap.lessThan(0)).select(near.negate(), float(NEVER)).toVar(),
      sinks.select(far, rises.select(near, float(NEVER))).toVar(),
    ];
  }
}

function flat(inputs: SkyInputs, layer: Layer, path: Path, end: Node<'float'>): Seen {
  const { direction, pixel } = path.sight;
  const [sinks, rises] = path.crossings(layer.thickness.mul(MIDDLE).add(layer.base));
  const distance = sinks.min(rises).toVar();
  const [at, level] = [
    path.placeAt(distance),
    layer.levelFor(distance.mul(pixel).div(direction.y.abs().max(0.05).sqrt())),
  ];
  const { depth, radiance } = sheet(inputs, layer, { at, level, eye: path.start, glare: path.glare });
  const left = depth.div(direction.y.abs().max(FLATTEST)).mul(distance.lessThan(end).select(-0.6, 0)).exp().toVar();
  return { light: radiance.mul(left.oneMinus()), left, distance };
}

function deep(inputs: SkyInputs, layer: Layer, path: Path, end: Node<'float'>, { steps, billow }: Volume): Seen {
  const { toLight } = inputs;
  const { thickness, base, density } = layer;
  const [lower, upper] = [path.crossings(base), path.crossings(base.add(thickness))];
  const isUnder = path.start.lessThan(base).toVar();
  const entry = isUnder.select(lower[1], path.start.lessThan(base.add(thickness)).select(float(0), upper[0])).toVar();
  const size = layer.frequency.y.mul(PATTERN_CELLS).reciprocal().toVar();
  const exit = isUnder
    .select(upper[1], lower[0].min(upper[1]))
    .min(end)
    .min(entry.add(size.add(thickness).mul(8)))
    .toVar();
  const [light, left, distances] = [vec3(0).toVar(), float(1).toVar(), float(0).toVar()];
  const grain = noiseOf(path.sight).toVar();
  const billows = (at: Node<'vec2'>, y: Node<'float'>): Node<'float'> =>
    billow(vec3(layer.place(at, 2), y.mul(layer.frequency.y).mul(SCALES[2].repeats)).mul(BILLOWS)).mul(0.24);

  /** Steps stay short near an eye that is in the layer. */
  const longest = (distance: Node<'float'>): Node<'float'> => distance.mul(0.12).max(thickness.div(steps));

  If(exit.greaterThan(entry), () => {
    const least = exit
      .sub(entry)
      .div(steps * 1.5)
      .max(thickness.div(steps))
      .toVar();
    const distance = least.min(longest(entry)).mul(grain).add(entry).toVar();
    // A low light has to pass other clouds on its way to the bases.
    const beside = density.mul(thickness).mul(toLight.y.max(0).oneMinus().pow(4)).mul(0.15).toVar();
    const level = layer.levelFor(entry.mul(path.sight.pixel * 2));
    // The most metres in which the pattern may rise by 1.
    const stride = size
      .mul(0.1)
      .min(thickness.mul(0.25).div(path.sight.direction.y.abs().max(0.01)))
      .toVar();
    repeat('taken', steps, (taken) => {
      const [at, y] = [path.placeAt(distance), path.heightAt(distance).toVar()];
      const share = y.sub(base).div(thickness).toVar();
      const excess = layer.excess(at, level).toVar();
      const inside = excess.sub(profile(share)).toVar();
      const step = least
        .max(
          exit
            .sub(distance)
            .div(float(steps).sub(float(taken)))
            .mul(0.5),
        )
        .min(longest(distance))
        .max(inside.add(0.5).negate().mul(stride))
        .toVar();
      If(inside.greaterThan(-0.5), () => {
        inside.addAssign(billows(at, y).add(layer.scale(at, 2, level.add(1)).mul(0.5)));
        If(inside.greaterThan(0), () => {
          const probe = (reach: Node<'float'>, billowing: boolean): Node<'float'> => {
            const [there, up] = [toLight.xz.mul(reach).add(at).toVar(), toLight.y.mul(reach).add(y).toVar()];
            const smooth = layer.excess(there, level.max(0)).sub(profile(up.sub(base).div(thickness).toVar()));
            return (billowing ? smooth.add(billows(there, up)) : smooth).mul(1.6).saturate();
          };
          const reach = thickness.min(size).mul(0.1).toVar();
          const upwards = layer
            .depth(excess.sub(profile(share.max(0.12))))
            .mul(share.oneMinus().max(0))
            .toVar();
          const slanted = upwards.add(share.oneMinus().pow2().mul(beside)).div(toLight.y.max(0.08));
          const near = probe(reach, true)
            .mul(1.6)
            .add(probe(reach.mul(4), false).mul(4.5))
            .mul(reach)
            .mul(density);
          const lost = mix(smoothstep(0, FULL * 1.3, inside), inside.mul(2.5).saturate(), layer.solidity)
            .mul(density)
            .mul(step)
            .negate()
            .exp()
            .oneMinus()
            .mul(left)
            .toVar();
          light.addAssign(layer.radiance(near.add(slanted.mul(0.35)).toVar(), upwards, path.glare).mul(lost));
          distances.addAssign(distance.mul(lost));
          left.subAssign(lost);
        });
      });
      distance.addAssign(step);
      If(distance.greaterThan(exit).or(left.lessThan(0.01)), () => void Break());
    });
  });
  const opacity = left.oneMinus().max(1e-6).toVar();
  // What is left where the march stops is closed off, or the sun would burn through.
  const closed = opacity.div(0.99).min(1).toVar();
  return { light: light.mul(closed.div(opacity)), left: closed.oneMinus(), distance: distances.div(opacity) };
}

/** The light of all the layers along a sight, and in `w` the share of the sky behind that shows. */
export function cloudsAlong(inputs: SkyInputs, sight: CloudSight, volume: Volume | null): Node<'vec4'> {
  const [path, sum] = [new Path(inputs, sight), vec4(0, 0, 0, 1).toVar()];
  const end = path
    .crossings(float(0))[0]
    .min(NEVER / 2)
    .toVar();
  eachLayer(inputs, (layer) => {
    const { light, left, distance } = volume ? deep(inputs, layer, path, end, volume) : flat(inputs, layer, path, end);
    const clear = clearness(inputs, path.start, layer.base, distance).toVar();
    const hazed = light.mul(clear).add(sight.haze.mul(clear.oneMinus()).mul(left.oneMinus()));
    sum.assign(vec4(hazed.mul(sum.w).add(sum.rgb), sum.w.mul(left)));
  });
  return sum;
}
