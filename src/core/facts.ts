import { type Field, field, invalid, type Json } from './fields.ts';
import { Schema } from './schema.ts';

export type Properties = Readonly<Record<string, Json>>;

/** A node with this tag is left out of saves, with all below it. If it is a root, a restore leaves it in place. */
export const UNSAVED = 'cyclorama:unsaved';

/** What a node holds beside its transform. Immutable, so that nodes with nothing of their own share one. */
export interface NodeFacts {
  readonly name: string;
  readonly visible: boolean;
  readonly tags: readonly string[];
  readonly properties: Properties;
}

const json = field.json({ default: {} });
const properties: Field<Json> = {
  ...json,
  parse(input, path) {
    if (typeof input !== 'object' || input === null || Array.isArray(input)) throw invalid(path, 'an object', input);
    return json.parse(input, path);
  },
};

/** @internal */
export const factSchema = new Schema<NodeFacts, Partial<NodeFacts>>('Node', {
  name: field.string(),
  visible: field.boolean({ default: true }),
  tags: field.list(field.string()),
  properties,
});
