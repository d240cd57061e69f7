import { Vector3 } from 'three';
import type { CoreEngine } from '../core/engine.ts';
import { field, invalid } from '../core/fields.ts';
import type { Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import { checkOptions, checkPoint } from '../picking/scope.ts';
import { sectorOf } from '../scene/sectors.ts';
import { downwind, gustAt, gustsOf, windIn } from '../scene/wind.ts';
import { Tornado } from './weather/components.ts';
import { whirlAt } from './weather/whirl.ts';

export interface WindOptions {
  /** The node with the `Sector`, or null for the default one. */
  sector?: Node | null;
  /** Of the clock, in seconds. Unless given, the present. */
  time?: number;
}

const seconds = field.number();

/** The air's velocity at a place in the world, gusts and tornadoes included. It is zero where nothing blows. */
export function windAt(engine: Pick<CoreEngine, 'world' | 'clock'>, point: Vec3, options: WindOptions = {}): Vec3 {
  if (!engine?.world || !engine.clock) throw invalid('engine', 'an engine', engine);
  checkPoint(point, 'point');
  checkOptions('wind options', options, ['sector', 'time']);
  const { sector = null } = options;
  if (sector) engine.world.checkOwn(sector, 'sector');
  const time = seconds.parse(options.time ?? engine.clock.time, 'time');
  const wind = windIn(engine.world, sector, false, time);
  const [sum, whirl] = [new Vector3(), new Vector3()];
  if (wind)
    sum.addScaledVector(new Vector3(...downwind(wind)), wind.speed * gustAt(gustsOf(wind, time), point[0], point[2]));
  for (const node of engine.world.query(Tornado)) {
    const values = node.shown && sectorOf(node) === sector && node.get(Tornado);
    if (values) sum.add(whirlAt(values, whirl.fromArray(point).sub(new Vector3(...node.worldPosition))));
  }
  return sum.toArray();
}
