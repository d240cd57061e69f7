import { defineEvent } from '../core/events.ts';
import { field } from '../core/fields.ts';

const action = field.record({
  action: field.string(),
  type: field.choice('pressed', 'released'),
  device: field.string(),
  control: field.string(),
  cursor: field.optional(field.vec2()),
});

const device = field.record({
  id: field.string(),
  kind: field.string(),
  name: field.string(),
  vendor: field.optional(field.number()),
  product: field.optional(field.number()),
  rumbles: field.boolean(),
});

/** For `world.events.on`. They are delivered in order, at the end of the `input` phase. */
export const InputEvents = {
  pressed: defineEvent('Input.pressed', action),
  released: defineEvent('Input.released', action),
  connected: defineEvent('Input.connected', device),
  disconnected: defineEvent('Input.disconnected', device),
};
