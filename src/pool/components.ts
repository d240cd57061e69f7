import { defineComponent } from '../core/component.ts';
import { field } from '../core/fields.ts';

const binding = field.record({
  key: field.string(),
  /** `pose`, `position`, `rotation`, `scale`, `visible`, or a path such as `Text.text` or `material.color`. */
  field: field.string(),
});

/** Ties fields of its node to keys of the engine's pool. */
export const PoolBinding = defineComponent('PoolBinding', {
  /** At the start of a frame, each key that has been written sets its field. */
  reads: field.list(binding),
  /** At the end of a frame, each field that has changed sets its key. */
  writes: field.list(binding),
});
