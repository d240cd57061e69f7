import type { CoreEngine } from '../core/engine.ts';
import { CycloramaError } from '../core/errors.ts';
import { definePoint, type Point } from '../core/plugin.ts';
import { type Composite, Composites } from './composite.ts';
import type { Reader } from './reader.ts';
import { extensionOf } from './sources/paths.ts';
import type { Source } from './sources/place.ts';

/** Where plugins add formats. Of two readers that claim a file, the later is used. */
export const Readers: Point<Reader> = definePoint('readers');

type Format = Pick<Reader, 'extensions' | 'recognizes'>;

export const ARCHIVE = {
  extensions: ['.zip'],
  recognizes: (head: Uint8Array): boolean => String.fromCharCode(...head.subarray(0, 4)) === 'PK\x03\x04',
};

export interface Formats {
  readers: readonly Reader[];
  composites: readonly Composite[];
}

export function formatsOf(engine: Pick<CoreEngine, 'extensions'>): Formats {
  return { readers: engine.extensions(Readers), composites: engine.extensions(Composites) };
}

export function extensionsOf({ readers, composites }: Formats): string[] {
  return [...new Set([...readers, ...composites, ARCHIVE].flatMap(({ extensions }) => extensions))];
}

export function formatNamed<T extends Format>(formats: readonly T[], fileName: string): T | undefined {
  return formats.findLast(({ extensions }) => extensions.some((ending) => fileName.toLowerCase().endsWith(ending)));
}

/** By extension, or failing that by content. */
export async function chooseFormat(
  formats: Formats,
  { name, fileName }: Source,
  readHead: () => Promise<Uint8Array>,
): Promise<Reader | Composite | typeof ARCHIVE> {
  const all = [ARCHIVE, ...formats.readers, ...formats.composites];
  const named = formatNamed(all, fileName);
  if (named) return named;
  const advice = (await import('./foreign.ts')).adviceOn(fileName);
  if (advice) throw new CycloramaError('file-unsupported', advice.problem, { file: name, remedy: advice.remedy });
  const head = await readHead();
  // An archive may hold text that looks like a model's.
  const format = [...all, ARCHIVE].findLast((candidate) => candidate.recognizes?.(head));
  if (format) return format;
  const extension = extensionOf(fileName);
  const known = extensionsOf(formats).join(', ');
  const [problem, remedy] = extension
    ? [`there is no reader for ${extension} files`, `Export it as one of ${known}.`]
    : ['its format is not recognised', `Give it a name that ends in one of ${known}.`];
  throw new CycloramaError('file-unsupported', problem, { file: name, remedy });
}
