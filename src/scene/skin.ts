import { Asset } from '../core/asset.ts';
import { defineComponent } from '../core/component.ts';
import { field, invalid, typedNumbers } from '../core/fields.ts';
import { type InputOf, Schema, type ValuesOf } from '../core/schema.ts';

const fields = {
  /** For each joint 16 numbers, column-major: the matrix from the mesh's vertices to the joint's space. */
  inverseBinds: typedNumbers(Float64Array),
};

export type BindPoseOptions = InputOf<typeof fields>;

const schema = new Schema<ValuesOf<typeof fields>, BindPoseOptions>('bindPose', fields);

/** Where a skin's joints stood when it was bound to them. */
export class BindPose extends Asset<ValuesOf<typeof fields>, BindPoseOptions> {
  readonly kind = 'bindPose';

  constructor(options: BindPoseOptions) {
    super(schema, schema.merge(schema.defaults, options));
    const { length } = this.values.inverseBinds;
    if (length % 16 !== 0) throw invalid('bindPose.inverseBinds.length', '16 numbers for each joint', length);
  }
}

export function bindPose(options: BindPoseOptions): BindPose {
  return new BindPose(options);
}

/** Has joints move the vertices of this node's mesh and of its children's, where those have `joints` and `weights`. */
export const Skin = defineComponent('Skin', {
  joints: field.list(field.node()),
  /** With none, the vertices are in the joints' own spaces. */
  bindPose: field.asset<BindPose>('bindPose'),
});

/** Blends the `morphs` of this node's mesh and of its children's. */
export const Morph = defineComponent('Morph', {
  /** One for each morph; missing ones are 0. */
  weights: field.list(field.number()),
});
