// The one wind that leaves, cloth and particles all feel. It is a function of its component, a place and the clock.
import { type ComponentType, type ComponentValues, defineComponent } from '../core/component.ts';
import { field } from '../core/fields.ts';
import type { Vec2, Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { sectorOf } from './sectors.ts';
import { weatherIn, weathers } from './weather.ts';

/** The moving air of its node's sector. The node's transform plays no part. */
export const Wind = defineComponent('Wind', {
  speed: field.number({ default: 5, min: 0, max: 150, unit: 'm/s' }),
  /** Where it blows from, clockwise from north. The default is a west wind, which blows along +X. */
  direction: field.number({ default: 1.5 * Math.PI, unit: 'rad' }),
  /** The most that gusts add to its speed or take from it, as a share. */
  gusts: field.number({ default: 0.5, min: 0, max: 1 }),
});

export type WindValues = ComponentValues<typeof Wind>;

/** It adds `share * sin(number · [x, z] - phase)` of the mean speed. */
export interface Gust {
  readonly share: number;
  /** In radians a metre. It repeats every 4,096 m, as shaders' patterns do. */
  readonly number: Vec2;
  readonly phase: number;
}

const TURN = 2 * Math.PI;
const PERIOD = 4096;
/** The wavelength in metres and the period in seconds of the gusts that travel each of eight ways, from +X towards +Z. */
const WAVES = [
  [83, 9.1],
  [31, 4.3],
  [71, 7.9],
  [37, 5.3],
  [79, 8.7],
  [29, 4.1],
  [67, 7.3],
  [41, 5.9],
].map(([length, period], way) => {
  const angle = (way * TURN) / 8;
  const along = (part: number): number => (Math.round((part * PERIOD) / length) * TURN) / PERIOD;
  return { angle, period, number: [along(Math.cos(angle)), along(Math.sin(angle))] as Vec2 };
});

/** The latest node with a component that is shown in a sector. `drawn` applies private overrides. */
export function latestIn(world: World, type: ComponentType, sector: Node | null, drawn: boolean): Node | undefined {
  const { components, overrides } = world.store;
  if (!components.get(type)?.size && !(drawn && overrides.byType.has(type))) return undefined;
  const isOn = (node: Node | null): boolean =>
    !node || ((drawn ? node.drawnVisible : node.visible) && isOn(node.parent));
  return (drawn ? world.queryDrawn(type) : world.query(type)).findLast((one) => sectorOf(one) === sector && isOn(one));
}

/** The one whose `Weather`, or else whose `Wind`, blows in a sector. */
export function windNodeIn(world: World, sector: Node | null, drawn = false): Node | undefined {
  return weathers.get(world.store)?.sourceIn(sector, drawn)?.node ?? latestIn(world, Wind, sector, drawn);
}

/** Unless a time is given, the present one. */
export function windIn(world: World, sector: Node | null, drawn = false, time?: number): WindValues | null {
  const weather = weatherIn(world, sector, drawn, time);
  if (weather) return { speed: weather.windSpeed, direction: weather.windDirection, gusts: weather.gusts };
  const node = latestIn(world, Wind, sector, drawn);
  return (drawn ? node?.drawn(Wind) : node?.get(Wind)) ?? null;
}

/** The unit vector that it blows along. */
export function downwind({ direction }: WindValues): Vec3 {
  return [-Math.sin(direction), 0, Math.cos(direction)];
}

/**
 * The four of the fixed waves that travel most nearly downwind. Waves that followed the wind would leap far from the
 * origin as it turned, and late in the day as it rose.
 */
export function gustsOf(wind: WindValues, time: number): Gust[] {
  const [x, , z] = downwind(wind);
  const heading = Math.atan2(z, x);
  const first = Math.floor((heading / TURN) * 8) + 7;
  return [0, 1, 2, 3].map((step) => {
    const { angle, period, number } = WAVES[(first + step) % 8];
    // These sum to 1 at any heading.
    const share = (wind.gusts * Math.cos(angle - heading) ** 2) / 2;
    return { share, number, phase: ((time / period) % 1) * TURN };
  });
}

/** Its speed at a place in the world, as a share of the mean. */
export function gustAt(gusts: readonly Gust[], x: number, z: number): number {
  let sum = 1;
  for (const { share, number, phase } of gusts) sum += share * Math.sin(number[0] * x + number[1] * z - phase);
  return sum;
}
