// The page knows files by their addresses, and a world file names them by their places on the command's disk.
import type { OriginFile } from '../../../files/origin.ts';
import { decodePercents, folderOf } from '../../../files/sources/paths.ts';
import { worldStem } from '../../../saving/world/file-name.ts';
import type { Home, Manifest } from '../../stage/manifest.ts';

/** The command's addresses mirror the disk below this. */
const SERVED = /^\/files\/\w+(?=\/)/;

export function diskPathOf(address: string): string {
  return decodePercents(address).replace(SERVED, '');
}

/** Undefined for what was dropped, and for a draft's copies of that, which are mounted where a save would put them. */
export function placeOf({ address }: Pick<OriginFile, 'address'>): string | undefined {
  if (address === undefined || /^(data|blob):/i.test(address) || SERVED.test(address)) return undefined;
  const plain = address.replace(/[?#].*/s, '');
  if (address.startsWith(`${location.origin}/`)) return diskPathOf(plain.slice(location.origin.length));
  return /^https?:/i.test(address) ? decodePercents(plain) : address;
}

/** A page that may not save has one too, which its drafts and downloads count their references from. */
export function homeOf({ home, scripts, models, title }: Manifest): Home {
  const [{ url, root } = { url: '/files/0/', root: '/files/0/' }] = [...scripts, ...models];
  const folder = folderOf(url);
  return home ?? { folder, root: folder.startsWith(root) ? root : folder, stem: worldStem(title) };
}
