import { CycloramaError } from '../../core/errors.ts';
import { Faults, quote } from '../faults.ts';
import { Listing } from '../sources/listed.ts';
import { baseName, folderOf, normalize, withSlashes } from '../sources/paths.ts';
import type { Place, Stored } from '../sources/place.ts';
import { readAll } from '../sources/stream.ts';
import { type Range, readDirectory } from './directory.ts';
import { streamEntry } from './entry.ts';

const LONGEST_LINK = 4096;

/** Where a path leads within an archive. `..` may be used, but not to leave it. */
function within(path: string, folder: string, faults: Faults, what: string): string {
  const written = withSlashes(path);
  const inner = normalize(folder + written);
  if (!/^(\/|[a-z]:)/i.test(written) && inner.split('/')[0] !== '..') return inner.normalize();
  const remedy = 'Pack it again from inside its folder.';
  throw new CycloramaError('archive-outside', `${what} points outside the archive`, { file: faults.file, remedy });
}

/**
 * A zip as a folder, whose files are inflated only when they are read. `spend` is told what they expand to, and throws
 * if that is too much.
 */
export async function openZip(
  file: Stored & { range: Range; size: number },
  name: string,
  spend: (bytes: number) => void,
): Promise<Stored> {
  const { range, size } = file;
  const faults = new Faults(name);
  const entries = (await readDirectory(range, size, faults)).filter((entry) => !/[\\/]$/.test(entry.name));
  spend(entries.reduce((sum, entry) => sum + entry.size, 0));
  const top = `${file.path}/`;
  const isUrl = /^https?:/i.test(file.address ?? '');
  const address = file.address && `${isUrl ? file.address.replace(/[?#].*/s, '') : file.address}/`;
  // Model sites wrap the author's zip in one of their own, and put the textures in that.
  const outer = file.place?.isArchive ? file.place : undefined;
  const place: Place = {
    roots: [top, ...(outer?.roots ?? [])],
    isArchive: true,
    beside: outer && folderOf(file.path),
    identity: file.identity,
    remedy: 'Put it in the archive, beside the model.',
    find: async (root, relative, signal) =>
      root === top ? listing.find(root + relative) : outer?.find(root, relative, signal),
  };
  const at = (inner: string) => ({
    path: top + inner,
    address: address && address + (isUrl ? inner.split('/').map(encodeURIComponent).join('/') : inner),
    identity: file.identity && `${file.identity}/${inner}`,
    stamp: file.stamp && `${file.stamp}/${inner}`,
    place,
  });

  const files = new Map<string, Stored>();
  const links: [inner: string, target: string][] = [];
  for (const entry of entries) {
    const inner = within(entry.name, '', faults, quote(entry.name));
    const open = () => streamEntry(range, size, entry, new Faults(`${name}/${inner}`));
    if (!entry.isLink) {
      if (baseName(inner)) files.set(inner, { ...at(inner), size: entry.size, open });
    } else if (entry.size <= LONGEST_LINK) {
      const target = new TextDecoder().decode(await readAll(await open(), name));
      links.push([inner, within(target, folderOf(inner), faults, `the link ${quote(entry.name)}`)]);
    }
  }
  for (const [inner, target] of links) {
    const linked = files.get(target);
    if (linked) files.set(inner, { ...linked, ...at(inner) });
  }
  const listing = new Listing({ path: top, address, place }, [...files.values()]);
  return listing.find(top) as Stored;
}
