import { Box3, type Matrix4, Vector3 } from 'three';
import type { ComponentValues } from '../../core/component.ts';
import type { Node } from '../../core/node.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { ForceField } from '../components/index.ts';
import { placementOf, worldMatrixOf } from '../frames.ts';
import { bounded, type Solid } from '../solid.ts';
import { type Actor, type Build, type Kind, STEP } from './actor.ts';
import { blowOn, dragOn } from './air.ts';
import { type Soft, soft } from './soft.ts';

/** An inverse square stops growing at this distance. */
const NEAREST = 0.1;

/** A `ForceField`. It is built again when it moves, which wakes what is in it; what then comes to rest may sleep. */
class Field implements Actor {
  readonly #build: Build;
  readonly #values: ComponentValues<typeof ForceField>;
  readonly #sector: Node | null;
  readonly #toLocal: Matrix4;
  readonly #centre: Vector3;
  /** Its direction, or the axis of a vortex. */
  readonly #axis: Vector3;
  readonly #reach: Box3 | null;

  constructor(build: Build) {
    const { node } = build;
    const values = node.get(ForceField) ?? ForceField.schema.defaults;
    const { position, rotation } = placementOf(node);
    const size = values.size
      ? new Vector3(...values.size.map(Math.abs))
      : values.radius === null
        ? null
        : new Vector3().setScalar(values.radius * 2);
    this.#build = build;
    this.#values = values;
    this.#sector = sectorOf(node);
    this.#toLocal = worldMatrixOf(node).invert();
    this.#centre = position;
    this.#axis = (values.type === 'vortex' ? new Vector3(0, 1, 0) : new Vector3(0, 0, -1)).applyQuaternion(rotation);
    this.#reach =
      size && new Box3().setFromCenterAndSize(new Vector3(), bounded(size)).applyMatrix4(worldMatrixOf(node));
    const wake = (): void => {
      for (const solid of this.#solids()) solid.wake();
    };
    wake();
    build.onDrop(wake);
  }

  moved(): boolean {
    return this.#toLocal.equals(worldMatrixOf(this.#build.node).invert());
  }

  #solids(): Solid[] {
    const { space } = this.#build.context;
    const near = this.#reach ? space.solidsIn(this.#reach, this.#sector) : space.solids;
    return near.filter(
      (solid): solid is Solid =>
        solid?.layer.sector === this.#sector && (solid.motion === 'dynamic' || solid.motion === 'soft'),
    );
  }

  /** Writes the field at a world point into `out`, and returns false if that is outside it. */
  #sample(point: Vector3, out: Vector3): boolean {
    const { type, strength, size, radius, falloff, gusts } = this.#values;
    const { x, y, z } = out.copy(point).applyMatrix4(this.#toLocal);
    const edge = size
      ? 2 * Math.max(Math.abs(x / size[0]), Math.abs(y / size[1]), Math.abs(z / size[2]))
      : radius === null
        ? 0
        : out.length() / radius;
    if (!(edge <= 1)) return false;
    const distance = out.copy(point).sub(this.#centre).length();
    const phase =
      this.#build.context.steps * STEP * 2.3 - out.dot(this.#axis) * 1.7 + out.y * 0.9 + (out.x + out.z) * 0.6;
    const gust = 1 + gusts * (0.6 * Math.sin(phase) + 0.4 * Math.sin(phase * 2.7 + 1));
    const fade = falloff === 'linear' ? 1 - edge : falloff === 'square' ? Math.max(distance, NEAREST) ** -2 : 1;
    if (type === 'directional') out.copy(this.#axis);
    else if (type === 'vortex') out.crossVectors(this.#axis, out);
    out.setLength(Math.min(Math.max(strength, -1e9), 1e9) * fade * gust);
    return true;
  }

  beforeStep(): void {
    const { context } = this.#build;
    const push = new Vector3();
    for (const solid of this.#solids()) {
      if (this.#values.gusts > 0 && solid.motion === 'soft') solid.wake();
      if (!solid.awake) continue;
      if (solid.motion === 'soft') this.#pushSoft(context.actor(soft, solid.node) as Soft);
      else if (this.#sample(solid.centreOfMass, push))
        solid.body.AddForce(context.space.scratch.vector(bounded(this.#forceOn(solid, push))));
    }
  }

  #forceOn(solid: Solid, push: Vector3): Vector3 {
    const { mode } = this.#values;
    if (mode !== 'wind') return mode === 'force' ? push : push.multiplyScalar(solid.mass);
    return dragOn(solid, push);
  }

  #pushSoft(body: Soft): void {
    const { mode } = this.#values;
    if (mode === 'wind') {
      blowOn(body, (point, air) => this.#sample(point, air));
      return;
    }
    const points = body.read();
    const [point, push, velocity] = [new Vector3(), new Vector3(), new Vector3()];
    for (let i = 0; i < body.count; i++) {
      if (body.pins.has(i) || !this.#sample(point.fromArray(points, i * 3), push)) continue;
      body.velocityOf(i, velocity).addScaledVector(push, mode === 'force' ? STEP / body.mass : STEP);
      body.setVelocityOf(i, velocity.clampLength(0, 500));
    }
  }
}

export const field: Kind = {
  name: 'field',
  components: [ForceField],
  reads: [ForceField],
  wants: (node) => node.has(ForceField),
  build: (build) => new Field(build),
};
