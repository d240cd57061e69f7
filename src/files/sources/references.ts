import { windows1252toString } from '@exodus/bytes/single-byte.js';
import { decodePercents, fold, folderOf, normalize, withSlashes } from './paths.ts';
import type { Place, Source, Stored } from './place.ts';
import { findOnWeb } from './web.ts';

/** Why a file is not to be had: a phrase that follows its name, and a sentence. */
export interface Refusal {
  code: string;
  problem: string;
  remedy: string;
}

export interface Search {
  signal: AbortSignal;
  /** The path of the file that holds the reference, if the source itself does not. */
  from?: string;
  allowNetwork?: boolean;
  /** Whether a folder will do. */
  folders?: boolean;
}

const WEB_ADDRESS = /^https?:\/\//i;
const ON_DRIVE = /^[a-z]:/i;
const ABSOLUTE = /^([a-z]:)?\//i;
/** Each guess costs a request on a web server. */
const MOST_GUESSED_FOLDERS = 2;
const TEXTURE_FOLDERS = ['textures', '../textures', 'tex', 'maps', 'images'];

const MISSING = { code: 'side-file-missing', problem: 'was not found', remedy: 'Put it beside the model.' };
const OUTSIDE = {
  code: 'side-file-outside',
  problem: "is outside the model's folder",
  remedy: 'Put it beside the model, or allow a folder that holds it with --root DIR (the `root` option).',
};
const NETWORK = {
  code: 'side-file-network',
  problem: 'is on the network',
  remedy:
    'Put a copy beside the model and refer to that, or allow it with --allow-network (the `allowNetwork` option).',
};

/** Finds a file as its author referred to it, without leaving the roots of the source's place. */
export async function resolveReference(
  source: Pick<Source, 'path' | 'place'>,
  reference: string,
  { signal, from = source.path, allowNetwork, folders }: Search,
): Promise<Stored | Refusal> {
  const { place } = source;
  let written = withSlashes(reference.trim().replace(/^"(.*)"$/, '$1'));
  let refusal = MISSING;
  let url: URL | undefined;
  const base = WEB_ADDRESS.test(from) ? from : undefined;
  if ((base || WEB_ADDRESS.test(written)) && URL.canParse(written, base)) {
    url = new URL(written, base);
    if (!WEB_ADDRESS.test(url.href)) return MISSING;
    written = url.pathname;
  }
  written = written.replace(/^file:(\/\/)?(\/(?=[a-z]:))?/i, '');

  const spellings = [...new Set([withSlashes(decodePercents(written)), written, asWindowsText(written)])];
  const literal = spellings.map((path) => (ABSOLUTE.test(path) ? path : folderOf(from) + path));
  const guessed = (
    url ? [] : guesses(spellings[0], [folderOf(from), folderOf(source.path), ...(place.beside ? [place.beside] : [])])
  ).filter((path) => rootOf(place, normalize(path)));
  const isHere = !url || (url.origin === place.origin && rootOf(place, normalize(spellings[0])));
  const find = async (root: string, relative: string): ReturnType<Place['find']> => {
    // A server tells a folder from a file by the final slash.
    const asListing = () => (folders && place.origin ? place.find(root, `${relative}/`, signal) : undefined);
    if (/\.[^/]*$/.test(relative)) return (await place.find(root, relative, signal)) ?? asListing();
    return (await asListing()) ?? place.find(root, relative, signal);
  };
  for (const path of new Set(isHere ? [...literal, ...guessed].map(normalize) : [])) {
    const root = rootOf(place, path);
    const file = root === undefined ? 'outside' : await find(root, path.slice(root.length));
    if (file === 'outside') {
      // No --root would reach a drive of the author's machine.
      if (place.roots.some((each) => ON_DRIVE.test(each) || !ON_DRIVE.test(path))) refusal = OUTSIDE;
    } else if (file && (folders || !file.list)) return file;
  }
  if (!url) return { ...refusal, remedy: place.remedy ?? refusal.remedy };
  return allowNetwork ? { ...(await findOnWeb(url, reference, signal)), path: url.href } : NETWORK;
}

/** Readers show bytes that are not UTF-8 as `%FC`. Old Windows programs meant them as Windows-1252. */
function asWindowsText(path: string): string {
  if (decodePercents(path) !== path) return path;
  return path.replace(/%([89a-f][\da-f])/gi, (_, code) =>
    windows1252toString(Uint8Array.of(Number.parseInt(code, 16))),
  );
}

function rootOf({ roots }: Place, path: string): string | undefined {
  if (path.split('/').includes('..')) return undefined;
  // Letter case may be put right below a root, but a folder that differs from it in case is another folder.
  const onDrive = ON_DRIVE.test(path);
  return roots.find((root) => (onDrive ? fold(path).startsWith(fold(root)) : path.startsWith(root)));
}

/** A path from the author's machine, or from before files were moved, often ends as the real one does. */
function guesses(path: string, folders: string[]): string[] {
  const steps = path.split('/').filter((step) => !/^(\.{0,2}|[a-z]:)$/i.test(step));
  const last = steps.slice(-1 - MOST_GUESSED_FOLDERS);
  const endings = last.map((_, start) => last.slice(start).join('/'));
  if (last.length > 0) endings.push(...TEXTURE_FOLDERS.map((folder) => `${folder}/${last.at(-1)}`));
  return folders.flatMap((folder) => endings.map((ending) => folder + ending));
}
