import type { Sound } from '../audio/sound.ts';
import type { CoreEngine } from '../core/engine.ts';
import type { Node } from '../core/node.ts';
import { definePoint, type Point } from '../core/plugin.ts';
import type { Texture, TextureOptions } from '../scene/texture.ts';
import type { Model } from './model.ts';
import type { Origin } from './origin.ts';
import type { ReadOptions } from './reader.ts';
import type { Placement } from './spawn.ts';

/**
 * Opens a file that places other files, as a world file does. `open` gathers all that is needed and changes nothing;
 * the loader then calls `spawn` inside one transaction, so a failure in either leaves the world as it was.
 *
 * ```ts
 * context.add(Composites, {
 *   name: 'list',
 *   extensions: ['.list'],
 *   async open(file) {
 *     const lines = new TextDecoder().decode(await file.bytes()).trim().split('\n');
 *     const parts = await Promise.all(lines.map((line) => file.open(line)));
 *     return {
 *       format: 'list',
 *       spawn({ id, name, parent, units, up }) {
 *         const root = file.engine.world.spawn({ id, name, parent });
 *         parts.forEach((part, i) => part.spawn({ id: `${id}/${i}`, name: lines[i], parent: root, units, up }));
 *         return root;
 *       },
 *     };
 *   },
 * });
 * ```
 */
export interface Composite {
  name: string;
  /** In lower case, with the dot. They may have two, as `.world.json` has. */
  extensions: readonly string[];
  /** Such a file is passed over in a folder or an archive. */
  onlyByName?: boolean;
  /** Claims a file whose name tells nothing, from its first kilobytes. */
  recognizes?(head: Uint8Array): boolean;
  open(context: CompositeContext): Promise<Assembly>;
}

/** Where plugins add such formats. They are asked before `Readers`, and the later of two that claim a file is used. */
export const Composites: Point<Composite> = definePoint('composites');

/** A file that is ready to be put in the world, any number of times. */
export interface Assembly {
  /** In lower case, as `info` prints it. */
  format: string;
  /** Makes a root node with the placement's id, name and parent, and applies its `units` and `up` to what lies below. */
  spawn(placement: Placement): Node;
}

export interface Opened extends Assembly {
  origin: Origin;
  /** Set if the file is a single model. */
  model?: Model;
  /** The paths of the files and folders that it refers to. */
  uses: readonly string[];
}

export type Sampling = Pick<TextureOptions, 'name' | 'wrapU' | 'wrapV' | 'filter' | 'mipmaps'>;

/**
 * References are spelled as the file has them, start from its folder, and are found and confined as side files are.
 * One that is not to be had rejects with the code `side-file-missing`, `-outside` or `-network`: catch it to go on
 * with a warning. Ask for everything at once; the loader bounds how much runs, and adds up the progress.
 */
export interface CompositeContext {
  readonly engine: CoreEngine;
  /** As the user named it, for messages. */
  readonly name: string;
  readonly origin: Origin;
  readonly signal: AbortSignal;
  /** The file's own content. Take it once. */
  bytes(): Promise<Uint8Array>;
  /** The content of a file that it refers to. */
  read(reference: string): Promise<{ bytes: Uint8Array; origin: Origin }>;
  /** A parsed model, shared with other loads. Spawn it with `spawnModel`, or only use its assets. */
  model(reference: string, options?: ReadOptions): Promise<Model>;
  /** A new texture, as from `loadTexture`. */
  texture(reference: string, sampling?: Sampling): Promise<Texture>;
  /** A new sound, as from `loadSound`. */
  sound(reference: string): Promise<Sound>;
  /** Whatever `engine.load` opens: a model, a world, a folder or an archive. A cycle rejects with `file-cycle`. */
  open(reference: string, options?: ReadOptions): Promise<Opened>;
  /** Reported with the file's name, if the load succeeds. It may be called from `spawn` too. */
  warn(code: string, message: string): void;
}
