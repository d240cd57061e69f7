import { realpathSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { isInside, isModel, type SceneFile } from '../scenes.ts';

const IMAGE = /\.(png|jpe?g|webp|avif|gif|bmp|tga|pcx|ktx2|hdr|exr)$/i;
const NEVER_DATA = /^\.|\.[cm]?[jt]sx?$/i;

/** The runs of a script's text between quotes and interpolations that could be parts of paths. */
export function stringPieces(text: string): string[] {
  const pieces = text.split(/['"`\n]|\$\{|\}/).map((piece) => piece.replaceAll(/\\+/g, '/'));
  return [...new Set(pieces)].filter((piece) => /[./]/.test(piece));
}

/**
 * Whether a script's text names a file. A path may be computed, so the fixed parts of its strings decide. One must end
 * the path: any ending will do for a model or an image (`'.glb'`), while other data needs its whole name. And the path
 * must lie in the script's root, or under a path that a string spells.
 */
export function namesFile(script: SceneFile, pieces: readonly string[], path: string): boolean {
  if (NEVER_DATA.test(basename(path))) return false;
  const target = path.replaceAll('\\', '/');
  const boundary = isModel(path) || IMAGE.test(path) ? '' : '/';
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
