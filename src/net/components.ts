import { type ComponentType, defineComponent } from '../core/component.ts';
import { type Field, field } from '../core/fields.ts';

export const ROLES = ['host', 'participant', 'spectator'] as const;
export type Role = (typeof ROLES)[number];

/** A field of a component, and not one within another field, that is sent only to some roles. The others see its default. */
export function visibleTo<Value, Input>(roles: readonly Role[], of: Field<Value, Input>): Field<Value, Input> {
  return { ...of, roles: field.list(field.choice(...ROLES)).parse(roles, 'visibleTo') };
}

/** Someone in the room. Its node stands at their feet. The room makes it and writes it. */
export const Presence = defineComponent('Presence', {
  id: field.string(),
  name: field.string(),
  role: field.choice(...ROLES),
  color: field.color(),
  head: field.node(),
  /** Hidden while they are not tracked. */
  leftHand: field.node(),
  rightHand: field.node(),
  /** Whether the right hand points along its -Z, for others to see. */
  pointing: field.boolean(),
  /** Whether they stand on their feet. If not, the node is at the head. */
  walking: field.boolean(),
  /** Their connection is lost, and the grace time is running. */
  away: field.boolean(),
  /** By a host: neither their voice nor their chat is passed on. */
  muted: field.boolean(),
  leading: field.boolean(),
  /** They are part of a replay, and are not in `net.people`. */
  replayed: field.boolean(),
  /** Names them in streams of poses and voice. */
  slot: field.number({ integer: true }),
});

/** Property. Its owner may edit it and all below it, give it away, trade it and destroy it. */
export const Ownable = defineComponent('Ownable', {
  /** A participant's id. While it is empty, anyone may claim it. */
  owner: field.string(),
});

/** One participant is moving the node. The room adds it at a `take`. */
export const Held = defineComponent('Held', { by: field.string() });

const metres = (initial: number): Field<number> => field.number({ default: initial, min: 0, unit: 'm' });
const count = (initial: number, max: number): Field<number> =>
  field.number({ default: initial, min: 0, max, integer: true });

/** How a room is run. The latest one applies. */
export const RoomSettings = defineComponent('RoomSettings', {
  /** How long someone whose connection is lost keeps their place, and what they hold. */
  grace: field.number({ default: 30, min: 0, unit: 's' }),
  /** Each hears of so many neighbours at the full rate, and of the rest 4 times a second. */
  neighbours: count(20, 200),
  /** Moving things are sent at the full rate within this distance, and 4 times a second within `range`. */
  near: metres(40),
  /** Beyond it, a moving thing is sent only when it starts and when it stops. */
  range: metres(1000),
  /** Each hears so many of the nearest who speak, within `voiceRange`. */
  voices: count(6, 32),
  voiceRange: metres(40),
  /** A participant who goes faster is put back. Null is no limit. */
  maxSpeed: field.optional(field.number({ default: 10, min: 0, unit: 'm/s' })),
  /** The most nodes that a participant may own and still create more. With 0 only hosts build. */
  quota: count(1000, 1e6),
  /** The same for the data of those nodes and their assets. */
  quotaMegabytes: field.number({ default: 32, min: 0 }),
});

export const NET_COMPONENTS: readonly ComponentType[] = [Presence, Ownable, Held, RoomSettings];
