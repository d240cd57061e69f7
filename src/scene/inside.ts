import { type ComponentType, defineComponent } from '../core/component.ts';
import { field } from '../core/fields.ts';

/** Cuts meshes open. Its node places, turns and scales it, and turns it off when hidden. */
export const Cut = defineComponent('Cut', {
  /** A plane keeps its -Z side. A box keeps what is in a cube of side 1, so its node's scale is its size. */
  shape: field.choice('plane', 'box'),
  /** Keeps the other side. */
  invert: field.boolean(),
  /** The top of the subtree that it cuts; null for all of its own sector. */
  scope: field.node(),
  /** Whether solids are closed again, each in its own colour. */
  caps: field.boolean({ default: true }),
});

/** Gives its node's `Cut` a frame with handles, for any pointer to drag. A plane's frame is 1 by 1 before scaling. */
export const CutHandles = defineComponent('CutHandles', {
  color: field.color({ default: '#ffb020' }),
});

export const INSIDE_COMPONENTS: readonly ComponentType[] = [Cut];
