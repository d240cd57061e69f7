// Where the files that a world refers to are, as seen from the world file, and which of them must be copied beside it.
import { CycloramaError } from '../../core/errors.ts';
import { quote } from '../../files/faults.ts';
import { hashOf } from '../../files/hash.ts';
import type { Origin, OriginFile } from '../../files/origin.ts';
import { baseName, decodePercents, folderOf, normalize, withSlashes } from '../../files/sources/paths.ts';
import type { Warn } from '../host.ts';
import type { OutputFile } from '../output.ts';
import type { Fetched } from './document.ts';

export interface Reference {
  readonly origin: Origin | undefined;
  /** The files that it refers to in turn. */
  readonly needs: readonly Origin[];
  /** Set in place of `origin`. */
  readonly absent: { file: Fetched; namedIn: Origin } | undefined;
}

export interface Surroundings {
  /** The location of the world file. */
  target: string;
  /** A folder, besides the world's own, that its references may reach. */
  root?: string;
  /** Paths under these stay as they are, since the program that opens the world gives them their meaning. */
  mounts?: readonly string[];
  copy: 'outside' | 'all' | 'none';
  locate(file: OriginFile): string | undefined;
  batchOf?(origin: OriginFile): unknown;
  warn: Warn;
}

export interface Placed {
  url: string;
  sha256: string | undefined;
}

const WEB = /^https?:\/\//i;
const COPIES = 'files';

/** An absolute path, or a URL with nothing encoded in it. Undefined for dropped files and bytes. */
export function locationOf({ address }: Pick<OriginFile, 'address'>): string | undefined {
  if (address === undefined || /^(data|blob):/i.test(address)) return undefined;
  return WEB.test(address) ? decodePercents(address.replace(/[?#].*/s, '')) : address;
}

/** The deepest folder that holds them all; empty if they are on different drives or servers. */
export function commonFolder(paths: readonly string[]): string {
  let folder = folderOf(paths[0] ?? '');
  for (const path of paths) while (!path.startsWith(folder)) folder = folderOf(folder.slice(0, -1));
  return /^https?:\/+$/i.test(folder) ? '' : folder;
}

/** Readers decode percent signs, so only those need encoding. */
const escaped = (path: string): string => path.replaceAll('%', '%25');

function relativeUrl(location: string, target: string): string {
  const shared = commonFolder([location, target]);
  if (shared === '' || WEB.test(location) !== WEB.test(target))
    return WEB.test(location) ? encodeURI(location) : escaped(location);
  return (
    '../'.repeat(target.slice(shared.length).split('/').length - 1) + escaped(location.slice(shared.length)) || './'
  );
}

function absentUrl(
  { file, namedIn }: NonNullable<Reference['absent']>,
  { locate, target, copy }: Surroundings,
): string {
  const from = copy === 'all' ? undefined : locate(namedIn);
  const written = withSlashes(decodePercents(file.url));
  if (from === undefined || folderOf(from) === folderOf(target) || /^(\/|[a-z]+:)/i.test(written)) return file.url;
  const [, server = '', path] = /^(https?:\/\/[^/]*)?(.*)$/is.exec(folderOf(from) + written) as RegExpExecArray;
  return relativeUrl(server + normalize(path), target);
}

const isFolder = ({ path }: OriginFile): boolean => path.endsWith('/');

/** Side files on other servers stay there. */
function filesOf({ origin, needs }: Reference): OriginFile[] {
  const origins = origin ? [origin, ...needs] : [];
  return origins.flatMap((each) => [
    each,
    ...each.sideFiles.map(({ file }) => file).filter(({ path }) => !WEB.test(path)),
  ]);
}

/** The locations of all that some references need. */
export function placesOf(references: readonly Reference[]): (string | undefined)[] {
  return references.flatMap(filesOf).map(locationOf);
}

/** Files that are copied together, and keep their places relative to each other. */
interface Bundle {
  folder: string;
  files: Map<string, OriginFile>;
  references: Reference[];
  batch: unknown;
}

async function hashIfThere(file: OriginFile, warn: Warn): Promise<string | undefined> {
  if (isFolder(file)) return undefined;
  return file.hash().catch(() => {
    warn(
      'file-missing',
      `The world refers to ${quote(file.fileName)}, which can no longer be read. Put it back where it was.`,
    );
    return undefined;
  });
}

async function bundlesOf(
  references: readonly Reference[],
  placeOf: (file: OriginFile) => string,
  batchOf: Surroundings['batchOf'],
): Promise<Bundle[]> {
  const singles = references.map((reference) => {
    const all = filesOf(reference);
    // What lies in an archive comes with it.
    const archives = all.filter((file) => !isFolder(file)).map((file) => `${placeOf(file)}/`);
    const holders = new Set(archives);
    const isPacked = (place: string): boolean =>
      place !== '' && (holders.has(folderOf(place)) || isPacked(folderOf(place).slice(0, -1)));
    const files = new Map(
      all.filter((file) => !isFolder(file) && !isPacked(placeOf(file))).map((file) => [placeOf(file), file]),
    );
    const batch = reference.origin && batchOf?.(reference.origin);
    return { folder: commonFolder(all.map(placeOf)), files, references: [reference], batch };
  });
  const bundles: Bundle[] = [];
  for (const single of singles.sort((a, b) => a.folder.length - b.folder.length)) {
    const outer = bundles.find(({ folder, batch }) => batch === single.batch && single.folder.startsWith(folder));
    let fits = outer !== undefined;
    // Files with no address may have one path and differ.
    for (const [place, file] of outer ? single.files : []) {
      const other = outer?.files.get(place);
      if (other && (await other.hash()) !== (await file.hash())) fits = false;
    }
    if (!outer || !fits) bundles.push(single);
    else {
      for (const [place, file] of single.files) outer.files.set(place, file);
      outer.references.push(...single.references);
    }
  }
  return bundles;
}

/** A bundle's folder is named after its content, so a save never changes the files of an earlier one. */
export async function placeFiles(
  references: readonly Reference[],
  surroundings: Surroundings,
): Promise<{ placed: Map<Reference, Placed>; copies: OutputFile[] }> {
  const { target, root, copy, locate, warn } = surroundings;
  const placeOf = (file: OriginFile): string => locate(file) ?? `memory:${file.path}`;
  const isNear = (file: OriginFile): boolean =>
    [folderOf(target), root].some((folder) => folder && placeOf(file).startsWith(folder));
  const urls = new Map<Reference, string>();
  const toCopy: Reference[] = [];
  for (const reference of references) {
    const { origin, absent } = reference;
    const files = filesOf(reference);
    if (copy !== 'all' && files.some((file) => placeOf(file) === target)) {
      const problem = `${quote(origin?.fileName ?? '')} includes this file, which would then include itself`;
      throw new CycloramaError('file-cycle', problem, {
        file: baseName(target),
        remedy: 'Save it under another name.',
      });
    }
    const location = origin && locate(origin);
    const isMounted = copy !== 'all' && surroundings.mounts?.some((mount) => location?.startsWith(mount));
    if (absent) urls.set(reference, absentUrl(absent, surroundings));
    else if (isMounted) urls.set(reference, escaped(location as string));
    else if (location === undefined || copy === 'all' || (copy === 'outside' && !files.every(isNear)))
      toCopy.push(reference);
    else urls.set(reference, relativeUrl(location, target));
  }

  const copies: OutputFile[] = [];
  for (const { folder, files, references: within } of await bundlesOf(toCopy, placeOf, surroundings.batchOf)) {
    const sorted = [...files]
      .map(([place, file]) => [place.slice(folder.length), file] as const)
      .sort(([a], [b]) => (a < b ? -1 : 1));
    const listing: string[] = [];
    for (const [path, file] of sorted) listing.push(path, await file.hash());
    const home = `${COPIES}/${(await hashOf(JSON.stringify(listing))).slice(0, 12)}/`;
    const safe = (path: string): string => home + path.replace(/[:?*"<>|]/g, '_').replace(/\/+/g, '/');
    for (const [path, file] of sorted)
      copies.push({
        name: safe(path),
        isCopy: true,
        chunks: async function* () {
          yield await file.bytes();
        },
      });
    for (const reference of within)
      urls.set(reference, escaped(safe(placeOf(reference.origin as Origin).slice(folder.length))));
    const outside = within.filter(({ origin }) => origin && locate(origin) !== undefined);
    if (copy !== 'outside' || outside.length === 0) continue;
    const others = outside.length > 1 ? ` and ${outside.length - 1} more are` : ' is';
    const remedy = 'To refer to the original, allow a folder that holds it with --root DIR (the `root` option).';
    warn(
      'file-copied',
      `${quote(outside[0].origin?.fileName ?? '')}${others} outside the world's folder, so the world uses a copy in ${home}. ${remedy}`,
    );
  }

  const placed = new Map<Reference, Placed>();
  for (const reference of references) {
    const { origin, absent } = reference;
    placed.set(reference, {
      url: urls.get(reference) as string,
      sha256: origin ? await hashIfThere(origin, warn) : absent?.file.sha256,
    });
  }
  return { placed, copies };
}
