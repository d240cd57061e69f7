import { adviceOn } from './foreign.ts';
import { ARCHIVE, type Formats, formatNamed } from './formats.ts';
import { fold, folderOf, withoutExtension } from './sources/paths.ts';
import type { Stored } from './sources/place.ts';

/** What a folder or an archive opens. */
export interface Members {
  /** The path that their groups start from. */
  top: string;
  files: Stored[];
  /** Scenes that it holds and does not open. */
  leftOut: { file: Stored; problem: string; remedy: string }[];
}

const byName = new Intl.Collator('en', { numeric: true }).compare;
const depthOf = ({ path }: Stored): number => path.split('/').length;

const GEOTIFF = { extensions: ['.tif', '.tiff'] };

/** Surveys pack masks and counts beside the heights, which they name DEM, DSM or DTM. */
function heightsAmong(grids: Stored[]): Stored[] {
  const named = grids.filter(({ path }) => /d[est]m\.tiff?$/i.test(path));
  return (named.length > 0 ? named : grids).slice(0, 1);
}

function commonFolder(files: Stored[]): string {
  let common = folderOf(files[0].path);
  for (const { path } of files) while (!path.startsWith(common)) common = folderOf(common.slice(0, -1));
  return common;
}

/**
 * A world at the top says where the rest goes, so it opens alone. Archives open only where there is nothing else, since
 * one that lies among models is usually where they came from. A GeoTIFF comes last, since a TIFF is usually a texture.
 */
export function membersOf(folder: string, listed: Stored[], formats: Formats, isPacked: boolean): Members {
  const sorted = listed.toSorted((a, b) => byName(a.path, b.path) || (a.path < b.path ? -1 : 1));
  const of = (kinds: Parameters<typeof formatNamed>[0]) => sorted.filter(({ path }) => formatNamed(kinds, path));
  const composites = formats.composites.filter(({ onlyByName }) => !onlyByName);
  const worlds = of(composites);
  const shallowest = worlds.reduce((least, world) => Math.min(least, depthOf(world)), Infinity);
  const leading = worlds.filter(
    (world) => depthOf(world) === shallowest && (isPacked || folderOf(world.path) === folder),
  );
  const readers = formats.readers.map(({ extensions, alsoTextures }) => ({
    extensions: extensions.filter((ending) => !alsoTextures?.includes(ending)),
  }));
  const scenes = leading.length > 0 ? leading : of([...readers, ...composites]);
  const archives = of([ARCHIVE]);
  const grids = scenes.length + archives.length > 0 ? [] : of([GEOTIFF]);
  const files = [scenes, archives].find(({ length }) => length > 0) ?? heightsAmong(grids);
  // Packing a folder wraps its files in one more, which is no group of the author's.
  const top = isPacked && files.length > 0 ? commonFolder(files) : folder;
  if (leading.length > 0) return { top, files, leftOut: [] };

  const stemOf = (path: string): string => fold(withoutExtension(path.slice(folderOf(path).length)));
  const opened = new Set(files);
  const stems = new Set(files.flatMap(({ path }) => path.slice(folder.length).split('/').map(stemOf)));
  const leftOut = sorted.flatMap((file) => {
    // One that shares its name with a model, or with a model's folder, is what that was made from.
    if (opened.has(file) || stems.has(stemOf(file.path))) return [];
    if (grids.includes(file))
      return { file, problem: 'only one GeoTIFF of a folder opens', remedy: 'Open it by itself.' };
    const archive = { problem: 'an archive among models is left out', remedy: 'Unpack it, or open it by itself.' };
    const advice = formatNamed([ARCHIVE], file.path) ? archive : adviceOn(file.path);
    return advice ? { file, ...advice } : [];
  });
  return { top, files, leftOut };
}
