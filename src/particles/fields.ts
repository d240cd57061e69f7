import { Box3, Matrix4, Vector3 } from 'three';
import type { ComponentValues } from '../core/component.ts';
import type { Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import { ForceField } from '../physics/components/bodies.ts';
import { sectorOf } from '../scene/sectors.ts';
import { rigidPose } from '../scene/view.ts';
import type { EmitterValues } from './components.ts';
import {
  FIELD_AXIS,
  FIELD_CENTRE,
  FIELD_GUSTS,
  FIELD_NUMBERS,
  FIELD_PHASES,
  FIELD_STRENGTH,
  FIELD_TO_UNIT,
} from './layout.ts';
import type { Memory } from './memory.ts';

const TYPES = ['directional', 'radial', 'vortex'];
const FALLOFFS = ['none', 'linear', 'square'];
/** What an inverse square comes to where it stops growing. */
const STRONGEST = 100;

/** A `ForceField` as particles feel it. It is the same field that physics samples. */
export class PlacedField {
  readonly node: Node;
  readonly sector: Node | null;
  /** Null if it acts everywhere. */
  readonly reach: Box3 | null = null;
  readonly #values: ComponentValues<typeof ForceField>;
  /** From the world to where its edge is at 1. */
  readonly #toUnit = new Matrix4().makeScale(0, 0, 0);
  readonly #centre: Vector3;
  readonly #axis: Vector3;

  constructor(node: Node) {
    const values = node.get(ForceField) ?? ForceField.schema.defaults;
    const matrix = new Matrix4().fromArray(node.worldMatrix);
    this.node = node;
    this.#values = values;
    this.sector = sectorOf(node);
    this.#centre = new Vector3().setFromMatrixPosition(matrix);
    const axis = values.type === 'vortex' ? new Vector3(0, 1, 0) : new Vector3(0, 0, -1);
    this.#axis = axis.transformDirection(rigidPose(matrix.elements));
    const { size, radius } = values;
    const half = size ? new Vector3(...size).divideScalar(2) : radius === null ? null : new Vector3().setScalar(radius);
    if (!half) return;
    matrix.scale(half);
    this.#toUnit = matrix.clone().invert();
    const unit = new Box3().expandByPoint(new Vector3()).expandByScalar(1);
    this.reach = matrix.determinant() === 0 ? new Box3() : unit.applyMatrix4(matrix);
  }

  equals(other: PlacedField): boolean {
    const isAlike = this.#values === other.#values && this.sector === other.sector;
    return (
      isAlike &&
      this.#toUnit.equals(other.#toUnit) &&
      this.#centre.equals(other.#centre) &&
      this.#axis.equals(other.#axis)
    );
  }

  #accelerationOf({ mass, drag }: EmitterValues): number {
    const { mode, strength } = this.#values;
    return strength * (mode === 'wind' ? drag : mode === 'force' ? 1 / mass : 1);
  }

  /** The most that it accelerates an emitter's particles. */
  mostFor(values: EmitterValues): number {
    const { falloff, gusts } = this.#values;
    return Math.abs(this.#accelerationOf(values)) * (1 + gusts) * (falloff === 'square' ? STRONGEST : 1);
  }

  /** Kicks the selected swarm with `seconds` of it. Its times count from `epoch`, and its places from `anchor`. */
  blow(memory: Memory, values: EmitterValues, anchor: Vector3, epoch: number, time: number, seconds: number): void {
    const { type, falloff, size, gusts } = this.#values;
    const { floats, notes } = memory;
    const at = notes / 4;
    const m = this.#toUnit.elements;
    for (let row = 0; row < 3; row++) {
      const to = at + FIELD_TO_UNIT + row * 4;
      for (let column = 0; column < 3; column++) floats[to + column] = m[column * 4 + row];
      floats[to + 3] = m[row] * anchor.x + m[4 + row] * anchor.y + m[8 + row] * anchor.z + m[12 + row];
      floats[at + FIELD_CENTRE + row] = this.#centre.getComponent(row) - anchor.getComponent(row);
    }
    this.#axis.toArray(floats, at + FIELD_AXIS);
    floats[at + FIELD_STRENGTH] = this.#accelerationOf(values) * seconds;
    floats[at + FIELD_GUSTS] = gusts;
    floats[at + FIELD_PHASES] = ((time * 2.3) / (2 * Math.PI)) % 1;
    floats[at + FIELD_PHASES + 1] = ((time * 2.3 * 2.7 + 1) / (2 * Math.PI)) % 1;
    memory.kernels.blow(time - epoch, notes, TYPES.indexOf(type), size !== null, FALLOFFS.indexOf(falloff));
  }
}

/** Adds a speed along a direction to all of the selected swarm. `time` counts from its epoch. */
export function shove({ floats, notes, kernels }: Memory, direction: Vec3, speed: number, time: number): void {
  const at = notes / 4;
  floats.fill(0, at, at + FIELD_NUMBERS).set(direction, at + FIELD_AXIS);
  floats[at + FIELD_STRENGTH] = speed;
  kernels.blow(time, notes, TYPES.indexOf('directional'), false, FALLOFFS.indexOf('none'));
}
