import type { Asset } from '../core/asset.ts';
import { CycloramaError } from '../core/errors.ts';
import { NEVER_ABORTED } from './abort.ts';
import { hashOfFile } from './hash.ts';
import type { ReadOptions } from './reader.ts';
import { baseName } from './sources/paths.ts';
import type { Stored } from './sources/place.ts';
import { readAll, unreadable } from './sources/stream.ts';

/** A file that was read. Its content is not held: `bytes` and `hash` go back to wherever it came from. */
export class OriginFile {
  /** The last step of its path. */
  readonly fileName: string;
  /**
   * What `engine.load` takes to reach it: an absolute path on disk (with `/`) or under a mount, or a URL. An archive
   * counts as a folder, as in `/data/plant.zip/pumps/a.glb`. Dropped files and bytes have none.
   */
  readonly address: string | undefined;
  /**
   * Absolute, with `/`, among the files that it came with, dropped ones too; a URL for a side file from another
   * server. Copies that keep the relative positions of their paths still find each other.
   */
  readonly path: string;
  readonly #file: Stored;
  #hash: Promise<string> | undefined;

  /** @internal */
  constructor(file: Stored, fileName = baseName(file.path), hash?: string) {
    this.fileName = fileName;
    this.address = file.address;
    this.path = file.path;
    this.#file = file;
    if (hash) this.#hash = Promise.resolve(hash);
  }

  async bytes(signal = NEVER_ABORTED): Promise<Uint8Array> {
    const name = this.address ?? this.fileName;
    try {
      const stream = await this.#file.open(signal);
      return await readAll(stream, name).finally(() => stream.close());
    } catch (error) {
      throw error instanceof CycloramaError || signal.aborted ? error : unreadable(name, error);
    }
  }

  /** SHA-256 in hexadecimal. Unless the load had need of it, the first call streams the file again. */
  hash(): Promise<string> {
    this.#hash ??= hashOfFile(this.#file, NEVER_ABORTED).catch((error) => {
      this.#hash = undefined;
      throw error instanceof CycloramaError ? error : unreadable(this.address ?? this.fileName, error);
    });
    return this.#hash;
  }
}

export interface OriginSideFile {
  /** As it is spelled in the file that holds it, which may be far from where it was found. */
  readonly reference: string;
  /** The `path` of the side file that holds the reference, if the model does not. */
  readonly from: string | undefined;
  readonly file: OriginFile;
}

/** Where a model or a texture came from: all that it takes to refer to it, or to pack a copy. */
export class Origin extends OriginFile {
  /** What it was parsed with. */
  readonly options: ReadOptions;
  /** Those that were found, in the order of their references. Two references may lead to one path. */
  readonly sideFiles: readonly OriginSideFile[];

  /** @internal */
  constructor(
    file: Stored & { fileName: string },
    { options = {}, sideFiles = [], hash }: Partial<Pick<Origin, 'options' | 'sideFiles'>> & { hash?: string } = {},
  ) {
    super(file, file.fileName, hash);
    this.options = options;
    this.sideFiles = sideFiles;
  }
}

const origins = new WeakMap<Asset, Origin>();

/** For a model, or an asset from `loadTexture` or `loadSound`. A model's own textures have none: they belong to the model. */
export function originOf(asset: Asset): Origin | undefined {
  return origins.get(asset);
}

export function withOrigin<T extends Asset>(asset: T, origin: Origin): T {
  origins.set(asset, origin);
  return asset;
}
