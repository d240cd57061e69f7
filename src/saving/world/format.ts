// The keys of version 1. docs/world-file.md is their specification.
import { CycloramaError } from '../../core/errors.ts';
import type { Json } from '../../core/fields.ts';
import { partId } from '../../core/ids.ts';
import { isObject, type JsonObject } from './json.ts';
import { checkKeys, malformed } from './problems.ts';

export const FORMAT = 'cyclorama-world';
export const VERSION = 1;

/** Where errors place what lies outside all others. */
export const TOP = 'top level';

const FILE_KEYS = ['$schema', 'format', 'version', 'files', 'assets', 'nodes', 'camera', 'order', 'state'];
const TRANSFORM_KEYS = ['position', 'rotation', 'scale', 'shear', 'matrix', 'lookAt'];
const SHARED_KEYS = ['name', ...TRANSFORM_KEYS, 'visible', 'tags', 'properties', 'components', 'play', 'children'];
export const PLACING_KEYS = ['units', 'up', 'parts', 'unset'];
export const NODE_KEYS = ['id', 'model', ...SHARED_KEYS, ...PLACING_KEYS];
export const PART_KEYS = [...SHARED_KEYS, 'unset', 'removed', 'was'];
export const FILE_ENTRY_KEYS = ['url', 'sha256', 'creaseAngle', 'edits'];

/** The first of these that an asset has says what form it takes. With none, its keys are its fields. */
export const ASSET_FORMS = {
  generator: ['generator', 'args', 'set'],
  from: ['from', 'asset'],
  url: ['url', 'set'],
  set: ['set'],
};

export function formOf(asset: JsonObject): keyof typeof ASSET_FORMS | undefined {
  for (const form in ASSET_FORMS) if (Object.hasOwn(asset, form)) return form as keyof typeof ASSET_FORMS;
}

/** Assets of these kinds are whole files, and are written as their URLs. */
export const FILE_KINDS = ['model', 'prefab'];

/** The version comes first, since a newer file may have any keys. */
export function checkHeader(json: Json): JsonObject {
  const start = `Start it with { "format": "${FORMAT}", "version": ${VERSION}, "nodes": [`;
  if (!isObject(json) || (json.format ?? FORMAT) !== FORMAT)
    throw malformed(undefined, 'this is not a world file', `${start}.`);
  const { version } = json;
  if (typeof version === 'number' && version > VERSION) {
    const problem = `it is of version ${version}, from a newer Cyclorama; this one reads up to version ${VERSION}`;
    throw new CycloramaError('file-too-new', problem, { remedy: 'Update Cyclorama.' });
  }
  if (version !== undefined && version !== VERSION)
    throw malformed(
      'version',
      `there is no version ${JSON.stringify(version).slice(0, 40)}`,
      `Give the number ${VERSION}.`,
    );
  checkKeys(json, FILE_KEYS, TOP);
  if (version === undefined) throw malformed(undefined, 'it states no version', `Add "version": ${VERSION}.`);
  return json;
}

/** The id of a node that states none: its path of names. `above` is undefined at the top of the file. */
export function derivedKey(above: string | undefined, name: string, twin: number): string {
  return above === undefined ? partId('', name, twin).slice(1) : partId(above, name, twin);
}
