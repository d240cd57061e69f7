import type { CoreEngine } from '../../core/engine.ts';
import { field, invalid } from '../../core/fields.ts';
import type { Vec3 } from '../../core/math.ts';
import type { Node } from '../../core/node.ts';
import { checkOptions, checkPoint } from '../../picking/scope.ts';
import { type WaterSample, waterUnder } from '../../scene/water.ts';
import { WaterBody } from './body.ts';
import { Waters } from './waters.ts';

export interface WaterOptions {
  /** The node with the `Sector`, or null for the default one. */
  sector?: Node | null;
  /** Of the clock, in seconds, with the wind as it is now. Unless given, the present. */
  time?: number;
  /** Waves much shorter than this many metres are left out, as a hull of that size would leave them. */
  span?: number;
}

export interface WaterHit extends WaterSample {
  /** The one with the `Ocean` or `Lake`. */
  readonly node: Node;
  /** How far the point is below the surface. Above it, it is negative. */
  readonly depth: number;
}

const [seconds, metres] = [field.number(), field.number({ min: 0 })];

/** The surface of the water that a point is in or over, as it is drawn. Null where there is none. */
export function waterAt(
  engine: Pick<CoreEngine, 'world' | 'clock'>,
  point: Vec3,
  options: WaterOptions = {},
): WaterHit | null {
  if (!engine?.world || !engine.clock) throw invalid('engine', 'an engine', engine);
  checkPoint(point, 'point');
  checkOptions('water options', options, ['sector', 'time', 'span']);
  const { sector = null } = options;
  if (sector) engine.world.checkOwn(sector, 'sector');
  const [time, span] = [
    seconds.parse(options.time ?? engine.clock.time, 'time'),
    metres.parse(options.span ?? 0, 'span'),
  ];
  const water = waterUnder(Waters.of(engine).now(false), sector, point);
  if (!water) return null;
  const sample = new WaterBody({ ...water, time }).sample(point[0], point[2], span);
  return { ...sample, node: water.node, depth: sample.height - point[1] };
}
