import { Box3, Vector3 } from 'three';
import type { Vec2 } from '../../core/math.ts';
import type { Node } from '../../core/node.ts';
import type { Water, WaterSample } from '../../scene/water.ts';
import type { LakeValues, OceanValues } from './components.ts';
import type { Seabed } from './seabed.ts';
import type { Spectrum } from './spectrum.ts';
import { type Surface, sampleOf } from './surface.ts';

/** A lake's edge, seen from above. */
export interface Outline {
  readonly centre: Vec2;
  /** Its own X, as a unit vector along the world's X and Z. */
  readonly axis: Vec2;
  readonly half: Vec2;
  readonly round: boolean;
}

/** One sea or lake at one instant. */
export class WaterBody implements Water, Surface {
  readonly node: Node;
  readonly sector: Node | null;
  readonly values: OceanValues | LakeValues;
  readonly level: number;
  readonly time: number;
  readonly spectrum: Spectrum;
  readonly seabed: Seabed | null;
  /** Null for a sea. */
  readonly outline: Outline | null;

  constructor(
    facts: Pick<WaterBody, 'node' | 'sector' | 'values' | 'level' | 'time' | 'spectrum' | 'seabed' | 'outline'>,
  ) {
    this.node = facts.node;
    this.sector = facts.sector;
    this.values = facts.values;
    this.level = facts.level;
    this.time = facts.time;
    this.spectrum = facts.spectrum;
    this.seabed = facts.seabed;
    this.outline = facts.outline;
  }

  get bottom(): number {
    return 'depth' in this.values ? this.level - this.values.depth : -Infinity;
  }

  /** Six deviations. */
  get reach(): number {
    return 1.5 * this.spectrum.height;
  }

  get density(): number {
    return this.values.density;
  }

  get current(): Vec2 {
    return this.values.current;
  }

  get bounds(): Box3 | null {
    if (!this.outline) return null;
    const { centre, axis, half } = this.outline;
    const [x, z] = [0, 1].map((at) => half[0] * Math.abs(axis[at]) + half[1] * Math.abs(axis[1 - at]));
    return new Box3(
      new Vector3(centre[0] - x, this.bottom, centre[1] - z),
      new Vector3(centre[0] + x, this.level, centre[1] + z),
    );
  }

  covers(x: number, z: number): boolean {
    if (!this.outline) return true;
    const { centre, axis, half, round } = this.outline;
    const [east, south] = [x - centre[0], z - centre[1]];
    const [u, v] = [(east * axis[0] + south * axis[1]) / half[0], (south * axis[0] - east * axis[1]) / half[1]];
    return round ? u * u + v * v <= 1 : Math.abs(u) <= 1 && Math.abs(v) <= 1;
  }

  sample(x: number, z: number, span = 0): WaterSample {
    return sampleOf(this, x, z, span);
  }
}
