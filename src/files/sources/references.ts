import { decodePercents, fold, folderOf, normalize, withSlashes } from './paths.ts';

/** Where a model lives and what it may reach: a disk, a web server or a set of dropped files. */
export interface Place<Found> {
  /** The model's absolute path. */
  path: string;
  /** The folders that references may reach, each with its final slash. */
  roots: string[];
  /** Set on a web server, whose own addresses then count as paths. */
  origin?: string;
  /** What to tell the user about a file that is not here. */
  remedy?: string;
  find(root: string, relative: string): Promise<Found | 'outside' | undefined>;
}

export type Resolution<Found> =
  { kind: 'found'; path: string; file: Found } | { kind: 'network'; url: URL } | { kind: 'missing' | 'outside' };

const WEB_ADDRESS = /^https?:\/\//i;
const ABSOLUTE = /^([a-z]:)?\//i;
/** Each guess costs a request on a web server. */
const MOST_GUESSED_FOLDERS = 2;

/** Finds a side file as its author referred to it, without leaving the place's roots. */
export async function resolveReference<Found>(
  place: Place<Found>,
  reference: string,
  from = place.path,
): Promise<Resolution<Found>> {
  let written = withSlashes(reference.trim().replace(/^"(.*)"$/, '$1'));
  let refusal: Resolution<Found> = { kind: 'missing' };
  const base = WEB_ADDRESS.test(from) ? from : undefined;
  if ((base || WEB_ADDRESS.test(written)) && URL.canParse(written, base)) {
    const url = new URL(written, base);
    if (!WEB_ADDRESS.test(url.href)) return refusal;
    refusal = { kind: 'network', url };
    if (url.origin !== place.origin || !rootOf(place, normalize(decodePercents(url.pathname)))) return refusal;
    written = url.pathname;
  }
  written = written.replace(/^file:(\/\/)?(\/(?=[a-z]:))?/i, '');

  const spellings = [...new Set([withSlashes(decodePercents(written)), written])];
  const literal = spellings.map((path) => (ABSOLUTE.test(path) ? path : folderOf(from) + path));
  const guessed = refusal.kind === 'network' ? [] : guesses(spellings[0], [folderOf(from), folderOf(place.path)]);
  for (const path of new Set([...literal, ...guessed].map(normalize))) {
    const root = rootOf(place, path);
    const file = root === undefined ? 'outside' : await place.find(root, path.slice(root.length));
    if (file === 'outside') {
      if (refusal.kind === 'missing' && place.roots.length > 0) refusal = { kind: 'outside' };
    } else if (file !== undefined) return { kind: 'found', path, file };
  }
  return refusal;
}

function rootOf({ roots }: Place<unknown>, path: string): string | undefined {
  if (path.split('/').includes('..')) return undefined;
  // Letter case may be put right below a root, but a folder that differs from it in case is another folder.
  const onDrive = /^[a-z]:/i.test(path);
  return roots.find((root) => (onDrive ? fold(path).startsWith(fold(root)) : path.startsWith(root)));
}

/** A path from the author's machine, or from before files were moved, often ends as the real one does. */
function guesses(path: string, folders: string[]): string[] {
  const steps = path.split('/').filter((step) => !/^(\.{0,2}|[a-z]:)$/i.test(step));
  const last = steps.slice(-1 - MOST_GUESSED_FOLDERS);
  const endings = last.map((_, start) => last.slice(start).join('/'));
  if (last.length > 0) endings.push(`textures/${last.at(-1)}`);
  return folders.flatMap((folder) => endings.map((ending) => folder + ending));
}
