import type { CoreEngine } from '../core/engine.ts';
import { CycloramaError } from '../core/errors.ts';
import { NEVER_ABORTED as signal } from './abort.ts';
import type { Cache } from './cache/store.ts';
import type { Composite } from './composite.ts';
import { Origin } from './origin.ts';
import { readModel } from './parse.ts';
import type { Reader } from './reader.ts';
import { FileSystem } from './sources/file-system.ts';
import { Mounts } from './sources/mounts.ts';
import type { Place, Source } from './sources/place.ts';
import { resolveReference } from './sources/references.ts';

/**
 * The paths that opening a file touches, without following them further. A reference into an archive gives the
 * archive. The file is parsed to find out, so this is for formats with no quicker way.
 */
export async function trace(
  engine: CoreEngine,
  file: Source,
  format: Reader | Composite,
  cache?: Cache,
): Promise<string[]> {
  const paths = new Set<string>();
  const find: Place['find'] = async (...search) => {
    const found = await file.place.find(...search);
    if (typeof found === 'object' && !found.list) paths.add(found.path);
    return found;
  };
  const source = new FileSystem(new Mounts(), signal).named({ ...file, place: undefined }, file.name, {
    ...file.place,
    find,
  });
  const origin = new Origin(source);
  const searches: Promise<unknown>[] = [];
  const note = (folders: boolean) => async (reference: string) => {
    const search = resolveReference(source, reference, { signal, folders });
    searches.push(search);
    const found = await search;
    if ('list' in found && found.list && !found.place) paths.add(found.path);
    // A composite goes on without a file that is missing.
    throw new CycloramaError('side-file-missing', 'was not opened', { file: source.name, remedy: '' });
  };
  const [read, open] = [note(false), note(true)];
  const readers = { read, model: read, texture: read, sound: read, open };
  const context = { engine, name: source.name, origin, signal, ...readers, warn() {} };
  await Promise.allSettled([
    'read' in format
      ? readModel(source, format, { signal, onProgress() {} }, cache)
      : format.open({ ...context, bytes: () => origin.bytes() }),
  ]);
  await Promise.allSettled(searches);
  return [...paths];
}
