import { Vector3 } from 'three';
import type { Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import { rigidPose } from '../scene/view.ts';
import type { Warn } from './images.ts';
import { FIXED_LAYER, SKY_LAYER } from './protocol.ts';
import { type LightValues, type Member, nameOf } from './survey.ts';

/** Each is one more read of a texture for every pixel. */
export const MOST_DIMMABLE = 14;

export interface Lamps {
  readonly lamps: Float32Array;
  readonly lampCount: number;
  readonly layers: number;
  /** Of a sky's sun, which keeps only its bounces; -1 if there is none. */
  readonly sunLayer: number;
  readonly layerOf: ReadonlyMap<Node, number>;
}

interface Lamp {
  readonly node: Node;
  readonly light: LightValues;
}

const powerOf = ({ light }: Lamp): number => light.intensity * Math.max(...light.color);

/** As assembly/sources.ts reads it. */
function record({ node, light }: Lamp, color: readonly number[], middle: Vector3): number[] {
  const pose = rigidPose(node.worldMatrix);
  const [across, up, back, position] = [0, 1, 2, 3].map((column) => new Vector3().setFromMatrixColumn(pose, column));
  const { type, size, radius } = light;
  const outer = Math.cos(light.outerAngle);
  const scale = 1 / Math.max(0.001, Math.cos(light.innerAngle) - outer);
  const ramp = { spot: [scale, -outer * scale], area: [1, 0], point: [0, 1], directional: [0, 1] }[type];
  const spread = type === 'directional' ? 1 - Math.cos(Math.min(radius, 1.5)) : type === 'area' ? 0 : radius;
  // biome-ignore format: one vector a line
  return [
    ...position.sub(middle), 0,
    ...back.negate(), 0,
    ...color, 0,
    ...across.multiplyScalar(size[0]), 0,
    ...up.multiplyScalar(size[1]), 0,
    { point: 0, spot: 0, directional: 1, area: 2 }[type], light.range, spread, ...ramp,
    type === 'area' ? size[0] * size[1] : 0,
  ];
}

/** The sine of the lowest altitude that a sun is traced at, so that a bake at dusk still suits the day. */
const LOWEST_SUN = 0.25;

/** Sheds one lux on level ground. */
function sunRecord([x, y, z]: Vec3, layer: number): number[] {
  const rise = Math.max(y, LOWEST_SUN);
  const aim = new Vector3(-x, 0, -z).setLength(Math.sqrt(1 - rise ** 2)).setY(-rise);
  return [0, 0, 0, 0, ...aim, 0, ...Array(3).fill(1 / rise), ...Array(9).fill(0), 1, 0, 0, 0, 1, 0, layer, 1];
}

/** A dimmable layer is traced in white, for one candela or lux in all. */
export function lampsOf(members: readonly Member[], middle: Vector3, toSun: Vec3 | undefined, warn: Warn): Lamps {
  const fixed: Lamp[] = [];
  const circuits = new Map<Node, Lamp[]>();
  for (const { node, light, circuit } of members) {
    if (!light) continue;
    if (light.bake === 'static') fixed.push({ node, light });
    else if (circuits.has(circuit) || circuits.size < MOST_DIMMABLE)
      circuits.set(circuit, [...(circuits.get(circuit) ?? []), { node, light }]);
    else {
      const remedy = 'Group some under `Baking({ dimTogether: true })`.';
      warn('bake-dimmable', `light ${nameOf(node)} stays live, as only ${MOST_DIMMABLE} can dim apart. ${remedy}`);
    }
  }
  const layerOf = new Map<Node, number>();
  const records = [fixed, ...circuits.values()].flatMap((group, index) => {
    const layer = index === 0 ? FIXED_LAYER : SKY_LAYER + index;
    const total = group.reduce((sum, lamp) => sum + powerOf(lamp), 0);
    return group.flatMap((lamp, rank) => {
      const share = total > 0 ? powerOf(lamp) / total : 1 / group.length;
      const color = lamp.light.color.map((channel) => (index === 0 ? channel * lamp.light.intensity : share));
      layerOf.set(lamp.node, layer);
      return [...record(lamp, color, middle), layer, group.length - rank];
    });
  });
  const [next, suns] = [SKY_LAYER + 1 + circuits.size, toSun ? 1 : 0];
  const lamps = Float32Array.from(toSun ? [...records, ...sunRecord(toSun, next)] : records);
  return { lamps, lampCount: layerOf.size + suns, layers: next + suns, sunLayer: toSun ? next : -1, layerOf };
}
