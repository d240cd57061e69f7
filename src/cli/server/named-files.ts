import { dirname, resolve } from 'node:path';
import { isInside, isModel, type SceneFile } from '../scenes.ts';

const IMAGE = /\.(png|jpe?g|webp|avif|gif|bmp|ktx2|hdr|exr)$/i;

/** The runs of a script's text between quotes and interpolations that could be parts of paths. */
export function stringPieces(text: string): string[] {
  const pieces = text.split(/['"`\n]|\$\{|\}/).map((piece) => piece.replaceAll(/\\+/g, '/'));
  return [...new Set(pieces)].filter((piece) => /[./]/.test(piece));
}

/**
 * Whether a script's text names a model or image. A path may be computed, so the fixed parts of its strings decide:
 * one must end the path (`'pump.glb'`, `'.glb'`), which lies in the script's root or under a path that another spells.
 */
export function namesFile(script: SceneFile, pieces: readonly string[], path: string): boolean {
  if (!isModel(path) && !IMAGE.test(path)) return false;
  const target = resolve(path).replaceAll('\\', '/');
  const isNamed = pieces.some((piece) => /\.\w+$/.test(piece) && target.endsWith(piece.replace(/^(\.\.?\/)+/, '')));
  const leadsThere = (piece: string): boolean =>
    /\/.*\w|\w.*\//.test(piece) && resolve(path).startsWith(resolve(dirname(script.path), piece));
  return isNamed && (isInside(script.root, resolve(path)) || pieces.some(leadsThere));
}
