// What the sky's shaders read: uniforms, and the tables that are made on the CPU.
import { float, renderGroup, uniform, uniformArray } from 'three/tsl';
import {
  DataTexture,
  DataUtils,
  HalfFloatType,
  LinearFilter,
  LinearMipmapLinearFilter,
  Matrix3,
  type Node,
  RepeatWrapping,
  RGBAFormat,
  type UniformNode,
  Vector3,
  Vector4,
} from 'three/webgpu';
import type { Vec3 } from '../../../core/math.ts';
import { UprightTextureNode } from '../../../render/gpu/table.ts';
import { FlashUniform } from '../../weather/draw/flash.ts';
import { type Air, BOUNCES, COLUMNS, columnTable, horizonAt } from '../air.ts';
import type { Conditions } from '../conditions.ts';
import { airHeight, NIGHT_GLOW } from '../daylight.ts';
import { cloudPattern, PATTERN_SIDE } from '../noise.ts';

/** A layer's vectors. */
export const Row = {
  /** Base above y = 0, thickness, density and threshold. */
  Shape: 0,
  /** Where the clouds and the banks are read at the origin. */
  Start: 1,
  /** The same for the wisps, and the pattern's frequency. */
  Wisps: 2,
  /** The direct light on it, and whether it casts shadows. */
  Direct: 3,
  Diffuse: 4,
} as const;
const ROWS = 5;
export const AIR_TABLE = [COLUMNS[0], COLUMNS[1] + BOUNCES[1]] as const;

/** The full moon's, in candela a square metre. */
const MOON_LUMINANCE = 5000;
/** What the discs show: the sun's at noon, and the moon's at most. */
const [SUN_DISC, MOON_DISC, NOON_EXPOSURE] = [250, 1.25, 3e-5];

const number = (): UniformNode<'float', number> => uniform(0).setGroup(renderGroup);
const vector = (): UniformNode<'vec3', Vector3> => uniform(new Vector3()).setGroup(renderGroup);

function halfFloats(width: number, height: number): DataTexture {
  const table = new DataTexture(new Uint16Array(width * height * 4), width, height, RGBAFormat, HalfFloatType);
  return Object.assign(table, { minFilter: LinearFilter, magFilter: LinearFilter, needsUpdate: true });
}

function fill(
  table: DataTexture,
  top: number,
  [width, rows]: readonly [number, number],
  read: (texel: number, channel: number) => number,
): void {
  const data = table.image.data as Uint16Array;
  for (let texel = 0; texel < width * rows; texel++) {
    const at = 4 * ((top + Math.floor(texel / width)) * table.image.width + (texel % width));
    for (let channel = 0; channel < 3; channel++) data[at + channel] = DataUtils.toHalfFloat(read(texel, channel));
  }
  table.needsUpdate = true;
}

/** All light here is exposed for the sky, and `gain` is the rest of a view's exposure. */
export class SkyInputs {
  /** 1 while a view of the sky's sector is drawn, and otherwise 0, as the next two then are. */
  readonly present = number();
  readonly gain = number();
  readonly ambientGain = number();
  readonly haze = number();
  readonly lightning = new FlashUniform();
  /** The eye's, in kilometres; the sine of its horizon's altitude; and the eye less the origin, in metres. */
  readonly height = number();
  readonly horizon = number();
  readonly eye = vector();
  /** The origin's, in metres. */
  readonly originY = number();
  readonly sun = { direction: vector(), light: vector(), disc: vector(), radius: number() };
  readonly moon = {
    direction: vector(),
    light: vector(),
    disc: vector(),
    radius: number(),
    toSun: vector(),
    earthshine: number(),
  };
  /** To the moon's own axes: its meridian, east and north. */
  readonly toMoon = uniform(new Matrix3()).setGroup(renderGroup);
  readonly celestial = uniform(new Matrix3()).setGroup(renderGroup);
  readonly starlight = number();
  /** Towards whichever of the two casts shadows. */
  readonly toLight = vector();
  readonly glow = vector();
  /** The ground's radiance. */
  readonly ground = vector();
  /** As `Daylight` has them, but in kilometres. */
  readonly open = number();
  readonly shed = vector();
  readonly ceiling = number();
  /** Nearest to the eye's height first. */
  readonly layerCount = uniform(0, 'int').setGroup(renderGroup);
  readonly #vectors: Vector4[];
  readonly #layers;
  readonly #airTable = halfFloats(...AIR_TABLE);
  readonly #pattern = halfFloats(PATTERN_SIDE, PATTERN_SIDE);
  readonly #readers = { air: new UprightTextureNode(this.#airTable), pattern: new UprightTextureNode(this.#pattern) };
  #air: Air | null = null;

  constructor(layers: number) {
    this.#vectors = Array.from({ length: layers * ROWS }, () => new Vector4());
    this.#layers = uniformArray<'vec4'>(this.#vectors, 'vec4').setGroup(renderGroup);
    const [columns, squares] = [columnTable(), cloudPattern()];
    fill(this.#airTable, 0, COLUMNS, (texel, channel) => columns[3 * texel + channel]);
    fill(this.#pattern, 0, [PATTERN_SIDE, PATTERN_SIDE], (texel, channel) => squares[channel][texel]);
    Object.assign(this.#pattern, {
      wrapS: RepeatWrapping,
      wrapT: RepeatWrapping,
      generateMipmaps: true,
      minFilter: LinearMipmapLinearFilter,
    });
  }

  layer(index: Node<'int'>, row: number): Node<'vec4'> {
    return this.#layers.element(index.mul(ROWS).add(row)).toVar() as Node<'vec4'>;
  }

  airTable(uv: Node<'vec2'>): Node<'vec3'> {
    return this.#readers.air.sample(uv).level(float(0)).rgb;
  }

  pattern(uv: Node<'vec2'>, level: Node<'float'>): Node<'vec3'> {
    return this.#readers.pattern.sample(uv).level(level).rgb;
  }

  show({ air, ephemeris, daylight, height, values, ground }: Conditions): void {
    const { exposure } = daylight;
    if (air !== this.#air)
      fill(this.#airTable, COLUMNS[1], BOUNCES, (texel, channel) => air.bounces[3 * texel + channel]);
    this.#air = air;
    this.haze.value = air.haze;
    this.height.value = airHeight(height);
    this.horizon.value = horizonAt(this.height.value);
    for (const name of ['sun', 'moon'] as const) {
      this[name].direction.value.fromArray(ephemeris[name].direction);
      this[name].light.value.copy(daylight[name]).multiplyScalar(exposure);
      this[name].radius.value = ephemeris[name].radius * values.discScale;
    }
    const { toSun, north, meridian, lit } = ephemeris.moon;
    // Both discs are held to what a picture can show, or the moon would have no face and a sunset no colour.
    this.sun.disc.value.copy(daylight.sun).setLength(SUN_DISC * Math.min(exposure / NOON_EXPOSURE, 16) ** 0.25);
    this.moon.disc.value.set(1, 1, 1.08).multiplyScalar(1 / (1 / (MOON_LUMINANCE * exposure) + 1 / MOON_DISC));
    this.moon.toSun.value.fromArray(toSun);
    this.moon.earthshine.value = 0.025 * (1 - lit) ** 2 * Math.min(1, 20 * exposure);
    const east = new Vector3(...north).cross(new Vector3(...meridian));
    this.toMoon.value.fromArray([...meridian, ...east, ...north]).transpose();
    this.celestial.value.fromArray(ephemeris.celestial);
    this.starlight.value = (values.stars * exposure) / (1 + exposure / 4);
    this.toLight.value.copy(daylight.direction);
    this.glow.value.fromArray(NIGHT_GLOW).multiplyScalar(exposure);
    this.ground.value
      .fromArray(ground)
      .multiply(daylight.level)
      .multiplyScalar(exposure / Math.PI);
    this.open.value = daylight.open;
    this.shed.value.copy(daylight.shed).multiplyScalar(exposure);
    this.ceiling.value = daylight.ceiling / 1000;
  }

  /** Puts the clouds where they are, and returns how many layers there are room for. */
  place({ daylight, height }: Conditions, origin: Vec3, time: number): number {
    const gap = ({ cloud: { values } }: (typeof daylight.clouds)[number]): number =>
      Math.max(values.height - height, height - values.height - values.thickness);
    const layers = daylight.clouds.toSorted((a, b) => gap(a) - gap(b)).slice(0, this.#vectors.length / ROWS);
    for (const [index, { cloud, direct, diffuse }] of layers.entries()) {
      const { height: base, thickness, density, shadows, color } = cloud.values;
      const [clouds, banks, wisps] = cloud.coordinates(origin[0], origin[2], time);
      const tint = new Vector3(...color).multiplyScalar(daylight.exposure);
      const rows = this.#vectors.slice(index * ROWS, (index + 1) * ROWS);
      rows[Row.Shape].set(base, thickness, density, cloud.threshold);
      rows[Row.Start].set(...clouds, ...banks);
      rows[Row.Wisps].set(...wisps, ...cloud.frequency);
      rows[Row.Direct].set(...tint.clone().multiply(direct).toArray(), Number(shadows));
      rows[Row.Diffuse].set(...tint.multiply(diffuse).toArray(), 0);
    }
    this.originY.value = origin[1];
    return layers.length;
  }

  dispose(): void {
    this.#airTable.dispose();
    this.#pattern.dispose();
  }
}
