import type { CoreEngine } from '../core/engine.ts';
import { field, invalid } from '../core/fields.ts';
import type { Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import { checkOptions, checkPoint } from '../picking/scope.ts';
import { downwind, gustAt, gustsOf, windIn } from '../scene/wind.ts';

export interface WindOptions {
  /** The node with the `Sector`, or null for the default one. */
  sector?: Node | null;
  /** Of the clock, in seconds. Unless given, the present. */
  time?: number;
}

const seconds = field.number();

/** The air's velocity at a place in the world, gusts included. It is zero where there is no `Wind` or `Weather`. */
export function windAt(engine: Pick<CoreEngine, 'world' | 'clock'>, point: Vec3, options: WindOptions = {}): Vec3 {
  if (!engine?.world || !engine.clock) throw invalid('engine', 'an engine', engine);
  checkPoint(point, 'point');
  checkOptions('wind options', options, ['sector', 'time']);
  const { sector = null } = options;
  if (sector) engine.world.checkOwn(sector, 'sector');
  const time = seconds.parse(options.time ?? engine.clock.time, 'time');
  const wind = windIn(engine.world, sector, false, time);
  if (!wind) return [0, 0, 0];
  const [x, , z] = downwind(wind);
  const speed = wind.speed * gustAt(gustsOf(wind, time), point[0], point[2]);
  return [x * speed + 0, 0, z * speed + 0];
}
