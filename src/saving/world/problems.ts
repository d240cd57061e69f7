import { closest, distance } from 'fastest-levenshtein';
import { CycloramaError } from '../../core/errors.ts';
import { quote } from '../../files/faults.ts';
import type { JsonObject } from './json.ts';

/** Comparing costs the product of two lengths, and a file chooses both. */
const MOST_COMPARED = 200;

/** A sentence that names the nearest of some names, or nothing if there are none. With `ifNear`, it must look like a slip. */
export function suggestion(name: string, known: Iterable<string>, ifNear = false): string {
  const folded = new Map([...known].map((key) => [key.slice(-MOST_COMPARED).toLowerCase(), key]));
  const wanted = name.slice(-MOST_COMPARED).toLowerCase();
  const nearest: string | undefined = closest(wanted, [...folded.keys()]);
  if (nearest === undefined || (ifNear && distance(wanted, nearest) > Math.ceil(wanted.length / 3))) return '';
  return `Did you mean ${quote(folded.get(nearest) as string)}?`;
}

export function wrongKey(path: string, key: string, known: Iterable<string>): CycloramaError {
  return new CycloramaError('unknown-field', `there is no ${quote(key)}`, {
    place: path,
    remedy: suggestion(key, known) || 'Leave it out: nothing belongs here.',
  });
}

export function checkKeys(json: JsonObject, known: readonly string[], path: string): void {
  for (const key in json) if (!known.includes(key)) throw wrongKey(path, key, known);
}

export function malformed(place: string | undefined, problem: string, remedy: string): CycloramaError {
  return new CycloramaError('file-malformed', problem, { place, remedy });
}

/** The path of a key that a file chose. */
export function keyPath(path: string, key: string): string {
  return /^[A-Za-z_]\w{0,99}$/.test(key) ? `${path}.${key}` : `${path}[${quote(key)}]`;
}

function amending<T>(work: () => T, amend: (place: string | undefined) => { file?: string; place?: string }): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof CycloramaError) || error.file) throw error;
    const { code, problem, remedy, cause, place } = error;
    throw new CycloramaError(code, problem, { remedy, cause, ...amend(place) });
  }
}

/** Has the errors of `work` name a file. */
export function inFile<T>(file: string, work: () => T): T {
  return amending(work, (place) => ({ file, place }));
}

/** Has the errors of `work`, whose places start from `owner`, give their path in the file. */
export function placed<T>(path: string, owner: string, work: () => T): T {
  return amending(work, (place = path) => {
    if (owner && place.startsWith(owner)) return { place: path + place.slice(owner.length) };
    return { place: place.startsWith(path) ? place : `${path}: ${place}` };
  });
}
