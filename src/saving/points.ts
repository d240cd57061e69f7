import type { Asset } from '../core/asset.ts';
import type { Field } from '../core/fields.ts';
import type { Generator } from '../core/generator.ts';
import { definePoint, type Point } from '../core/plugin.ts';
import type { Schema } from '../core/schema.ts';

/** Lets files hold a kind of asset. It is saved as the fields of its schema. */
export interface AssetKind {
  /** The `kind` of its assets. */
  readonly name: string;
  readonly schema: Schema<object, never>;
  /** Is given the fields that differ from their defaults. */
  create(fields: never): Asset;
}

/** State that lives outside components, such as a physics world's, and is saved with a running world. */
export interface SavedState<Value = unknown> {
  /** Its key in the file. */
  readonly name: string;
  /** The form of what `save` returns. Bytes are `field.bytes()`. */
  readonly field: Field<Value, never>;
  save(): Value;
  /** Runs once the nodes are in place. If it throws, the whole restore is undone. */
  restore(value: Value): void;
}

export const AssetKinds: Point<AssetKind> = definePoint('asset kinds');
/** The generators that files may name, besides the built-in shapes. */
export const Generators: Point<Generator> = definePoint('generators');
export const SavedStates: Point<SavedState> = definePoint('saved states');
/** Each is called after a restore, for a plugin that remembers things about nodes, such as where they last were. */
export const AfterRestore: Point<() => void> = definePoint('after restore');
