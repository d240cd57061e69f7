import { realpathSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { isScene } from '../../files/built-in.ts';
import { isInside, type Scene } from '../scenes.ts';

const MEDIA = /\.(png|jpe?g|webp|avif|gif|bmp|tga|pcx|ktx2|hdr|exr|wav|ogg|oga|opus|mp3|flac)$/i;
const NEVER_DATA = /^\.|\.[cm]?[jt]sx?$/i;

/** The runs of a script's text between quotes and interpolations that could be parts of paths. */
export function stringPieces(text: string): string[] {
  const pieces = text.split(/['"`\n]|\$\{|\}/).map((piece) => piece.replaceAll(/\\+/g, '/'));
  // What follows a mount's path is all that the file's own path shares with it.
  for (const [, start] of text.matchAll(/\bmount\(\s*['"`](\/[^'"`]*[^'"`/])/g))
    pieces.push(...pieces.filter((piece) => piece.startsWith(`${start}/`)).map((piece) => piece.slice(start.length)));
  const archives = pieces.flatMap((piece) => /^.*?\.zip(?=\/)/i.exec(piece)?.[0] ?? []);
  return [...new Set([...pieces, ...archives])].filter((piece) => /[./]/.test(piece));
}

/**
 * Whether a script's text names a file. A path may be computed, so the fixed parts of its strings decide. One must end
 * the path: any ending will do for a model, an image or a sound (`'.glb'`), while other data needs its whole name. And the path
 * must lie in the script's root, or under a path that a string spells.
 */
export function namesFile(script: Scene, pieces: readonly string[], path: string): boolean {
  if (NEVER_DATA.test(basename(path))) return false;
  const target = path.replaceAll('\\', '/');
  const boundary = isScene(path) || MEDIA.test(path) ? '' : '/';
  const isNamed = pieces.some(
    (piece) => /\.\w+$/.test(piece) && target.endsWith(boundary + piece.replace(/^(\.{0,2}\/)+/, '')),
  );
  if (!isNamed) return false;
  // `import.meta.url` has its links resolved, and the user's path may not.
  const spellings = (folder: string): string[] => [folder, realpathSync(folder)];
  const leadsThere = (piece: string): boolean =>
    /\/.*\w|\w.*\//.test(piece) &&
    spellings(dirname(script.path)).some((folder) => path.startsWith(resolve(folder, piece)));
  return spellings(script.root).some((root) => isInside(root, path)) || pieces.some(leadsThere);
}

/** The strings of a script that have no interpolation. */
export function wholeStrings(text: string): string[] {
  return [...text.matchAll(/(?<=(['"`]))[^'"`\n$]+(?=\1)/g)].map(([string]) => string.replaceAll(/\\+/g, '/'));
}

/** A folder's path must be spelled out whole, from the script's folder. */
export function namesFolder(script: Scene, strings: readonly string[], path: string): boolean {
  const starts = [dirname(script.path), realpathSync(dirname(script.path))];
  const leadsThere = (string: string): boolean => starts.some((start) => resolve(start, string) === path);
  // A bare '/' or '..' is far more often a piece of some other path.
  return strings.some((string) => /[^./]/.test(string) && leadsThere(string));
}
