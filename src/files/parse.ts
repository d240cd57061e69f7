import type { ComponentType } from '../core/component.ts';
import { CycloramaError, messageOf } from '../core/errors.ts';
import type { Cache, Store } from './cache/store.ts';
import { Model } from './model.ts';
import type { ModelData } from './model-data.ts';
import { Origin, OriginFile, withOrigin } from './origin.ts';
import type { Reader } from './reader.ts';
import { Reading, type ReadingOptions } from './reading.ts';
import type { Source } from './sources/place.ts';

interface Settings extends ReadingOptions {
  /** Those that the model's nodes may name. */
  componentTypes?: readonly ComponentType[];
}

/** From the cache if it has the file, and otherwise by parsing it. */
export function readModel(source: Source, reader: Reader, settings: Settings, cache?: Cache): Promise<Model> {
  // A pipe cannot be read twice, as a file whose entry proves stale must be.
  const canReopen = source.size !== undefined || source.identity !== undefined;
  if (!cache || !canReopen || reader.version === undefined) return read(source, reader, settings);
  return cache((store) => read(source, reader, settings, store));
}

async function read(source: Source, reader: Reader, settings: Settings, store?: Store): Promise<Model> {
  const start = (): Reading => new Reading(source, { ...settings, digests: store !== undefined });
  let reading = start();
  try {
    const entry = store && (await (await import('./cache/prepared.ts')).CacheEntry.of(store, source, reader, reading));
    const recalled = await entry?.recall(reading);
    if (typeof recalled === 'object') return modelOf(source, recalled, reading, settings);
    if (recalled === 'stale') {
      await reading.close();
      reading = start();
    }
    const data = await reader.read(reading);
    const model = modelOf(source, data, reading, settings);
    await entry?.keep(data, reading);
    return model;
  } catch (cause) {
    if (reading.signal.aborted || (cause instanceof CycloramaError && cause.file)) throw cause;
    const problem = `the ${reader.name} reader failed (${messageOf(cause)})`;
    const remedy = 'Check the file, and try again.';
    throw new CycloramaError('reader-failed', problem, { file: source.name, cause, remedy });
  } finally {
    await reading.close();
  }
}

function modelOf(source: Source, data: ModelData, { asked, options }: Reading, { componentTypes }: Settings): Model {
  const sideFiles = asked
    .flatMap(({ reference, from, result }) =>
      'code' in result ? [] : { reference, from, file: new OriginFile(result) },
    )
    .sort((a, b) => (a.reference < b.reference ? -1 : 1));
  const origin = new Origin(source, { options, sideFiles });
  return withOrigin(new Model(source.name, data, origin, componentTypes), origin);
}
