import type { EventType } from './events.ts';
import type { EventField } from './fields.ts';
import { type Fields, type InputOf, Schema, type ValuesOf } from './schema.ts';

/** Validated values, ready for `world.spawn` or `node.add`. One may be given to many nodes. */
export interface Component<Values extends object = object> {
  readonly type: ComponentType<Values, never>;
  readonly values: Values;
}

/** Call it to make a component; pass it to `node.get`, `node.set` and `world.query` to name one. */
export interface ComponentType<Values extends object = object, Input extends object = never> {
  (input?: Input): Component<Values>;
  readonly schema: Schema<Values, Input>;
}

export type EventsOf<F extends Fields> = {
  readonly [K in keyof F as F[K] extends { kind: 'event' } ? K : never]: F[K] extends EventField<
    infer Value,
    infer Input
  >
    ? EventType<Value, Input>
    : never;
};

/** The record that `node.get` returns for a component type. */
export type ComponentValues<Type> = Type extends ComponentType<infer Values, never> ? Values : never;

export function defineComponent<const F extends Fields>(
  name: string,
  fields: F,
): ComponentType<ValuesOf<F>, InputOf<F>> & { readonly events: EventsOf<F> } {
  const schema = new Schema<ValuesOf<F>, InputOf<F>>(name, fields);
  const events = Object.entries(fields).flatMap(([key, entry]) =>
    'payload' in entry ? [[key, { name: `${name}.${key}`, payload: entry.payload }]] : [],
  );
  const make = (input?: InputOf<F>): Component<ValuesOf<F>> => ({
    type,
    values: input === undefined ? schema.defaults : schema.merge(schema.defaults, input),
  });
  const type = Object.assign(make, { schema, events: Object.fromEntries(events) as EventsOf<F> });
  return type;
}
