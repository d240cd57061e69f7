import { Matrix4, Quaternion, Vector3 } from 'three';
import type { Curve } from '../curves/curve.ts';
import type { FbxObject } from './document.ts';
import { fromAngles, numbersSignal, rotationSignal, type Signal } from './signals.ts';
import { curvesIn, type Take } from './takes.ts';

/** `InheritType`: how a parent's scale reaches its child. */
const Inherit = { alongOwnAxes: 0, asMatrix: 1, notAtAll: 2 };

const ZERO = [0, 0, 0];
const ONE = [1, 1, 1];

/**
 * A model's place in the hierarchy. Its pivots, offsets and pre- and post-rotations fold exactly into one position,
 * rotation and scale. So does an odd way of inheriting scale, unless the parent's is uneven: then a further node between
 * the two undoes that scale.
 */
export class Placement {
  readonly model: FbxObject;
  readonly parent: Placement | undefined;
  /** Whether there is such a further node. */
  readonly isSplit: boolean;
  readonly #inherit: number;
  /** The model whose scale multiplies this one's, along this one's axes. */
  readonly #lender: Placement | undefined;
  readonly #isEven: boolean;

  /** `unevenlyScaled` are the models that some take scales unevenly. */
  constructor(model: FbxObject, parent: Placement | undefined, unevenlyScaled: ReadonlySet<FbxObject>) {
    const inherit = model.properties.number('InheritType') ?? Inherit.alongOwnAxes;
    const parentIsEven = !parent || parent.#isEven;
    const isPlain = !parent || (inherit !== Inherit.notAtAll && (inherit !== Inherit.alongOwnAxes || parentIsEven));
    this.model = model;
    this.parent = parent;
    this.#inherit = isPlain ? Inherit.asMatrix : inherit;
    this.#lender =
      inherit === Inherit.alongOwnAxes ? parent : inherit === Inherit.notAtAll && parent ? parent.#lender : undefined;
    this.isSplit = !isPlain && !parentIsEven;
    this.#isEven =
      isEven(model.properties.triple('Lcl Scaling') ?? ONE) &&
      !unevenlyScaled.has(model) &&
      (!this.#lender || this.#lender.#isEven);
  }

  /** A quick test, since most takes leave most models alone. */
  mayMoveIn({ layers }: Take): boolean {
    return this.#inherit !== Inherit.asMatrix || layers.some(({ tracks }) => tracks.has(this.model));
  }

  /** The pose of the further node, if there is one, and then that of the model's own. With no take, at rest. */
  poses(take?: Take): Signal<Float64Array> {
    const { model, isSplit } = this;
    const { properties } = model;
    const vector = (name: string) => new Vector3(...(properties.triple(name) ?? ZERO));
    const isActive = properties.number('RotationActive') !== 0 && !properties.number('RotationSpaceForLimitOnly');
    const [before, after] = ['PreRotation', 'PostRotation'].map((name) =>
      fromAngles((isActive && properties.triple(name)) || ZERO),
    );
    after.invert();
    const [rotationPivot, scalingPivot] = [vector('RotationPivot'), vector('ScalingPivot')];
    const outer = vector('RotationOffset').add(rotationPivot);
    const inner = vector('ScalingOffset').add(scalingPivot).sub(rotationPivot);
    const translation = numbersSignal(take, model, 'Lcl Translation', properties.triple('Lcl Translation') ?? ZERO);
    const rotation = rotationSignal(take, model, isActive ? (properties.number('RotationOrder') ?? 0) : 0);
    const scaling = scalingOf(model, take);
    const isPlain = this.#inherit === Inherit.asMatrix;
    const undone = isPlain || !this.parent ? [] : this.parent.#scalings(take);
    const lent = isPlain || !this.#lender ? [] : this.#lender.#scalings(take);
    const signals = [translation, rotation, scaling, ...undone, ...lent];

    const out = new Float64Array(isSplit ? 20 : 10);
    const [position, turn, scale, inverse, work] = [
      new Vector3(),
      new Quaternion(),
      new Vector3(),
      new Vector3(),
      new Vector3(),
    ];
    function at(time: number): Float64Array {
      turn.multiplyQuaternions(before, rotation.at(time)).multiply(after);
      scale.fromArray(scaling.at(time));
      position.copy(scalingPivot).multiply(scale).negate().add(inner).applyQuaternion(turn).add(outer);
      position.add(work.fromArray(translation.at(time))).toArray(out);
      inverse.setScalar(1);
      for (const each of undone) inverse.multiply(work.fromArray(each.at(time)));
      inverse.set(reciprocal(inverse.x), reciprocal(inverse.y), reciprocal(inverse.z));
      for (const each of lent) scale.multiply(work.fromArray(each.at(time)));
      if (isSplit) {
        out[6] = 1;
        inverse.toArray(out, 7);
      } else scale.multiply(inverse);
      turn.toArray(out, out.length - 7);
      scale.toArray(out, out.length - 3);
      return out;
    }
    return {
      curves: [...new Set(signals.flatMap(({ curves }) => curves))],
      isDriven: signals.some(({ isDriven }) => isDriven),
      at,
    };
  }

  /** The scales whose product stretches this model along its own axes. */
  #scalings(take: Take | undefined): Signal<number[]>[] {
    const scalings: Signal<number[]>[] = [];
    for (let each: Placement | undefined = this; each; each = each.#lender) scalings.push(scalingOf(each.model, take));
    return scalings;
  }
}

const reciprocal = (value: number): number => (Math.abs(value) > 1e-12 ? 1 / value : 1);

function scalingOf(model: FbxObject, take: Take | undefined): Signal<number[]> {
  return numbersSignal(take, model, 'Lcl Scaling', model.properties.triple('Lcl Scaling') ?? ONE);
}

function isEven([x, y, z]: number[]): boolean {
  return Math.abs(x - y) + Math.abs(x - z) <= 1e-4 * Math.abs(x);
}

export function unevenlyScaledBy(takes: Take[]): Set<FbxObject> {
  const models = new Set<FbxObject>();
  for (const take of takes) {
    for (const [model, tracks] of take.layers.flatMap((layer) => [...layer.tracks])) {
      if (!tracks.has('Lcl Scaling') || models.has(model)) continue;
      const { at } = scalingOf(model, take);
      const isAlwaysEven = ({ times }: Curve) => times.every((time) => isEven(at(time)));
      if (!isEven(at(take.start)) || !curvesIn(tracks.get('Lcl Scaling')).every(isAlwaysEven)) models.add(model);
    }
  }
  return models;
}

/** Moves a model's own mesh, but not its children. */
export function geometricTransform({ properties }: FbxObject): Matrix4 {
  return new Matrix4().compose(
    new Vector3(...(properties.triple('GeometricTranslation') ?? ZERO)),
    fromAngles(properties.triple('GeometricRotation') ?? ZERO),
    new Vector3(...(properties.triple('GeometricScaling') ?? ONE)),
  );
}
