import type { Asset } from '../core/asset.ts';
import { defineComponent } from '../core/component.ts';
import { type Field, field } from '../core/fields.ts';
import type { Prefab } from './world/prefab.ts';

/** Marks the root of a loaded world file, or of a folder or a missing file that one places. */
export const PrefabInstance = defineComponent('PrefabInstance', {
  prefab: field.asset<Prefab>('prefab'),
  units: field.choice('auto', 'm', 'mm', 'cm', 'in', 'ft'),
  up: field.choice('auto', 'y', 'z'),
});

/** A string in kept JSON that stood for a named asset or for a file. */
export interface Link {
  readonly text: string;
  readonly asset: Asset;
  readonly isFile: boolean;
}

/** They are not counted as uses: nothing draws them. */
const links: Field<readonly Link[]> = { kind: 'links', default: Object.freeze([]), parse: (input) => input };

/** What a world file said of a node that could not be applied. The next save writes it back. */
export const Kept = defineComponent('Kept', {
  /** By name: those that this engine does not know, or whose assets are not to be had. */
  components: field.json({ default: {} }),
  /** By path: overrides of parts that the model no longer has. */
  parts: field.json({ default: {} }),
  /** The ids of children that do not exist. */
  children: field.list(field.string()),
  links,
});
