// What a format cannot say of physics, this engine's writers add as fields of components. This lays them over the rest.
import { PHYSICS_COMPONENTS } from '../physics/components/index.ts';
import type { ComponentsData, FieldData } from './model-data.ts';

/**
 * Null takes the component away. `refer` gives the model's number for the node or geometry that a field names.
 * Returns false if physics has no such component.
 */
export async function layOver(
  components: ComponentsData,
  name: string,
  given: FieldData | null,
  refer: (kind: 'node' | 'asset', key: string) => Promise<number | undefined> | number | undefined,
): Promise<boolean> {
  const schema = PHYSICS_COMPONENTS.find((type) => type.schema.name === name)?.schema;
  if (!schema) return false;
  if (given === null) return delete components[name];
  const fields = { ...components[name], ...given };
  for (const [key, { kind }] of schema.fields) {
    const isGiven = given[key] !== undefined && given[key] !== null;
    if (isGiven && (kind === 'node' || kind === 'asset')) fields[key] = await refer(kind, key);
  }
  components[name] = fields;
  return true;
}
