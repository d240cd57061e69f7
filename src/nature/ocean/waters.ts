import type { CoreEngine } from '../../core/engine.ts';
import type { Vec2 } from '../../core/math.ts';
import type { Node } from '../../core/node.ts';
import { isVisible } from '../../scene/land.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { weatherIn } from '../../scene/weather.ts';
import { windIn } from '../../scene/wind.ts';
import { Terrains } from '../terrain/lands.ts';
import { isUpright } from '../terrain/queries.ts';
import { type Outline, WaterBody } from './body.ts';
import { Lake, type LakeValues, Ocean, type OceanValues } from './components.ts';
import { Seabed } from './seabed.ts';
import { type SeaState, type Spectrum, spectrumOf } from './spectrum.ts';

type Host = Pick<CoreEngine, 'world' | 'clock'>;
type Values = OceanValues | LakeValues;

/** In a world with no wind of its own, so that water looks like water: a gentle breeze from the west. */
const BREEZE: Vec2 = [4, 0];
const NONE: readonly WaterBody[] = [];

/** From an angle clockwise from north that it comes from, to one from +X towards +Z that it goes to. */
const headingOf = (direction: number): number => direction + Math.PI / 2;

function outlineOf({ size, shape }: LakeValues, matrix: ArrayLike<number>): Outline {
  const turn = Math.atan2(matrix[2], matrix[0]);
  return {
    centre: [matrix[12], matrix[14]],
    axis: [Math.cos(turn), Math.sin(turn)],
    half: [size[0] / 2, size[1] / 2],
    round: shape === 'ellipse',
  };
}

/** The seas and lakes of a world as they stand. It compares, and keeps no cursor, since a world has only a few. */
export class Waters {
  static readonly #all = new WeakMap<Host['world'], Waters>();
  readonly #host: Host;
  readonly #spectra = new WeakMap<Values, WeakMap<Node, { wind: Vec2; spectrum: Spectrum }>>();
  readonly #seabeds = new WeakMap<Node, Seabed>();

  static of(host: Host): Waters {
    const waters = Waters.#all.get(host.world) ?? new Waters(host);
    Waters.#all.set(host.world, waters);
    return waters;
  }

  private constructor(host: Host) {
    this.#host = host;
  }

  /** Those that are shown. `drawn` applies private overrides. */
  now(drawn: boolean): readonly WaterBody[] {
    const { world } = this.#host;
    const { components } = world.store;
    if (!drawn && !components.get(Ocean)?.size && !components.get(Lake)?.size) return NONE;
    const bodies: WaterBody[] = [];
    for (const type of [Ocean, Lake] as (typeof Ocean)[])
      for (const node of drawn ? world.queryDrawn(type) : world.query(type)) {
        const values = drawn ? node.shown && node.drawn(type) : isVisible(node) && node.get(type);
        if (values) bodies.push(this.#bodyOf(node, values, drawn));
      }
    return bodies;
  }

  #bodyOf(node: Node, values: Values, drawn: boolean): WaterBody {
    const [sector, matrix] = [sectorOf(node), drawn ? node.drawnMatrix : node.worldMatrix];
    const level = matrix[13];
    return new WaterBody({
      ...{ node, sector, values, level, time: this.#host.clock.time },
      outline: 'size' in values ? outlineOf(values, matrix) : null,
      spectrum: this.#spectrumOf(node, values, this.#windOver(sector, values, drawn)),
      seabed: 'size' in values ? null : this.#seabedOf(node, sector, level),
    });
  }

  #windOver(sector: Node | null, { windSpeed, windDirection }: Values, drawn: boolean): Vec2 {
    const { world } = this.#host;
    const along = (speed: number, heading: number): Vec2 => [speed * Math.cos(heading), speed * Math.sin(heading)];
    let wind = weatherIn(world, sector, drawn)?.seaWind;
    if (!wind) {
      const steady = windIn(world, sector, drawn);
      wind = steady ? along(steady.speed, headingOf(steady.direction)) : BREEZE;
    }
    if (windSpeed === null && windDirection === null) return wind;
    const heading = windDirection === null ? Math.atan2(wind[1], wind[0]) : headingOf(windDirection);
    return along(windSpeed ?? Math.hypot(...wind), heading);
  }

  #spectrumOf(node: Node, values: Values, exact: Vec2): Spectrum {
    // A wind that creeps is taken in steps that move no wave by a hair, so that most frames find the spectrum made.
    const wind: Vec2 = [Math.round(exact[0] * 500) / 500, Math.round(exact[1] * 500) / 500];
    const byNode = this.#spectra.get(values) ?? new WeakMap();
    this.#spectra.set(values, byNode);
    const known = byNode.get(node);
    if (known?.wind[0] === wind[0] && known.wind[1] === wind[1]) return known.spectrum;
    const { choppiness } = values;
    const state: SeaState =
      'size' in values
        ? { wind, choppiness, fetch: Math.sqrt(values.size[0] * values.size[1]), ...NO_SWELL }
        : { ...values, wind, fetch: values.fetch ?? Infinity, swellHeading: headingOf(values.swellDirection) };
    const spectrum = spectrumOf(state);
    byNode.set(node, { wind, spectrum });
    return spectrum;
  }

  #seabedOf(node: Node, sector: Node | null, level: number): Seabed | null {
    const placed = Terrains.in(this.#host.world).placed();
    const terrains = placed.filter((terrain) => terrain.sector === sector && isUpright(terrain));
    if (terrains.length === 0) return null;
    const known = this.#seabeds.get(node);
    const isSame = known?.level === level && known.terrains.length === terrains.length;
    if (isSame && known.terrains.every((terrain, at) => terrain === terrains[at])) return known;
    const seabed = new Seabed(terrains, level);
    this.#seabeds.set(node, seabed);
    return seabed;
  }
}

const NO_SWELL = { swell: 0, swellLength: 1, swellHeading: 0 };
