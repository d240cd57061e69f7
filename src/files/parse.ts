import { CycloramaError, messageOf } from '../core/errors.ts';
import { Model } from './model.ts';
import type { ModelData } from './model-data.ts';
import { Origin, OriginFile, withOrigin } from './origin.ts';
import type { Reader } from './reader.ts';
import { Reading, type ReadingOptions } from './reading.ts';
import type { Source } from './sources/place.ts';

export async function readModel(source: Source, reader: Reader, settings: ReadingOptions): Promise<Model> {
  const reading = new Reading(source, settings);
  try {
    const data: ModelData = await reader.read(reading);
    const sideFiles = reading.asked
      .flatMap(({ reference, from, result }) =>
        'code' in result ? [] : { reference, from, file: new OriginFile(result) },
      )
      .sort((a, b) => (a.reference < b.reference ? -1 : 1));
    const origin = new Origin(source, { options: reading.options, sideFiles });
    return withOrigin(new Model(source.name, data, origin), origin);
  } catch (cause) {
    if (reading.signal.aborted || (cause instanceof CycloramaError && cause.file)) throw cause;
    const problem = `the ${reader.name} reader failed (${messageOf(cause)})`;
    const remedy = 'Check the file, and try again.';
    throw new CycloramaError('reader-failed', problem, { file: source.name, cause, remedy });
  } finally {
    await reading.close();
  }
}
