import type { LoadInput } from '../files/index.ts';
import type { Host } from './host.ts';
import type { Job } from './output.ts';
import { commonFolder, locationOf, placesOf } from './world/locations.ts';
import { type RestoreOptions, restoreFile } from './world/restore.ts';
import { draftWorld, finishWorld } from './world/write.ts';

const NAME = 'snapshot.world.json';

/** A running world as a world file in memory. It refers to its models where they are. */
export class Snapshot {
  readonly file: Blob;
  /** @internal How its references are found. */
  readonly options: RestoreOptions;

  /** @internal */
  constructor(file: Blob, options: RestoreOptions) {
    this.file = file;
    this.options = options;
  }
}

/** The world and its running state at this moment, for `restore`. */
export async function snapshot(engine: Host): Promise<Snapshot> {
  const warn: Job['warn'] = (code, message) => engine.reporter.warn(code, message, 'saving');
  const draft = draftWorld({ engine, target: NAME, options: { state: true }, warn }, () => false);
  const { mounts } = engine;
  const places = placesOf(draft.files).filter((place) => !mounts.some((mount) => place?.startsWith(mount)));
  const root = places.includes(undefined) ? '' : commonFolder(places as string[]);
  const written = await finishWorld(draft, {
    target: root + NAME,
    mounts,
    copy: root || places.length === 0 ? 'none' : 'all',
    locate: locationOf,
    warn,
  });
  const files = new Map<string, Blob>();
  for (const { name, chunks } of written) {
    const pieces: Uint8Array[] = [];
    for await (const chunk of chunks()) pieces.push(chunk);
    files.set(name, new Blob(pieces as Uint8Array<ArrayBuffer>[]));
  }
  return new Snapshot(files.get(NAME) as Blob, { name: NAME, ...(root ? { root } : { files }) });
}

/**
 * Replaces the world with a world file's, under the ids that the file gives, and puts back any running state in it.
 * Handles of nodes that are in both stay good. If it fails or is aborted, the world is as it was.
 */
export function restore(engine: Host, input: Snapshot | LoadInput, options: RestoreOptions = {}): Promise<void> {
  return input instanceof Snapshot
    ? restoreFile(engine, input.file, { ...input.options, ...options })
    : restoreFile(engine, input, options);
}
