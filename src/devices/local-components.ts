import { type ComponentType, defineComponent } from '../core/component.ts';
import { field } from '../core/fields.ts';

const allowed = field.boolean({ default: true });

/** A SpaceMouse flies the node if it is the active camera, and otherwise moves and turns it as the user sees it. */
export const SpaceMouseTarget = defineComponent('SpaceMouseTarget', {
  enabled: allowed,
  /** At a full push. Null suits the scene for a camera, and the distance from the eye for anything else. */
  speed: field.optional(field.number({ min: 0, unit: 'm/s' })),
  turnSpeed: field.number({ default: 1.5, min: 0, unit: 'rad/s' }),
  /** Whether a camera's horizon stays level. */
  level: field.boolean(),
});

/** Draws one of the user's hands at the node, palm down and fingers along -Z, in place of at the rig's hand. */
export const DrawnHand = defineComponent('DrawnHand', { side: field.choice('right', 'left') });

export const LOCAL_DEVICE_COMPONENTS: readonly ComponentType[] = [SpaceMouseTarget, DrawnHand];
