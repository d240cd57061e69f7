import type { Asset } from '../core/asset.ts';
import type { ComponentType } from '../core/component.ts';
import type { CoreEngine } from '../core/engine.ts';
import type { Changes } from '../core/journal.ts';
import type { Node } from '../core/node.ts';
import { AfterRestore, SavedStates } from '../saving/points.ts';
import type { Observer } from '../scene/observer.ts';
import { type Image, imageOf, isUnsaved } from './image.ts';
import { putBack } from './put-back.ts';

type Watched = CoreEngine & { readonly observer?: Observer };

export interface CheckpointRestoreOptions {
  /**
   * New nodes get the ids that they got the first time, for a world whose randomness goes by ids. Leave it off while
   * anything, such as an undo history or a client, may still name the nodes that had them.
   */
  reuseIds?: boolean;
  /** Components of these types stay as they are now. */
  keep?: readonly ComponentType[];
}

function isPrivate(camera: Node | null): boolean {
  return camera !== null && (isUnsaved(camera) || isPrivate(camera.parent));
}

/** A running world at one moment, in memory. It holds the nodes and assets themselves, so it is good only for its engine. */
export class Checkpoint {
  /** Of the engine's clock. */
  readonly time: number;
  /** About what it holds, beside what it shares with the world and with the checkpoint before it. */
  readonly bytes: number;
  readonly #engine: Watched;
  readonly #image: Image;
  readonly #assets: ReadonlyMap<Asset, object>;
  readonly #camera: Node | null;
  readonly #lastId: number;
  readonly #restoreClock: () => void;
  readonly #restoreStates: readonly (() => void)[];

  /** @internal `changes` are all that have been made since `last` was. */
  constructor(engine: Watched, since?: { last: Checkpoint; changes: Changes }) {
    const { world, clock, random } = engine;
    const [{ store }, { scale, paused }, { seed }, backInTime] = [world, clock, random, clock.mark()];
    const saved = engine.extensions(SavedStates).map((state) => [state, state.save()] as const);
    const outside = [...store.history.states].map((state) => [state, state.snapshot()] as const);
    const { addedAssets, editedAssets, releasedAssets } = since?.changes ?? {};
    const kept = since && !(addedAssets?.size || editedAssets?.size || releasedAssets?.size) && since.last.#assets;
    this.time = clock.time;
    this.#engine = engine;
    this.#image = imageOf(store, since && { image: since.last.#image, changes: since.changes });
    this.#assets = kept || new Map([...world.assets].map((asset) => [asset, asset.values]));
    this.#camera = engine.observer?.chosen ?? null;
    this.#lastId = world.lastId;
    this.#restoreClock = () => {
      backInTime();
      Object.assign(clock, { scale, paused });
      random.restore(random.snapshot(), seed);
    };
    this.#restoreStates = [
      ...outside.map(
        ([state, value]) =>
          () =>
            store.history.states.has(state) && state.restore(value),
      ),
      ...saved.map(
        ([state, value]) =>
          () =>
            engine.extensions(SavedStates).includes(state) && state.restore(value),
      ),
    ];
    const states = saved.reduce((sum, [, value]) => sum + (ArrayBuffer.isView(value) ? value.byteLength : 0), 0);
    this.bytes = this.#image.bytes + states + (kept ? 0 : 40 * this.#assets.size);
  }

  /**
   * Puts the world back, with the same handles and assets, any number of times. Unsaved nodes and private overrides stay as
   * they are. Call it between frames, or in the `input` phase.
   */
  restore({ reuseIds = false, keep = [] }: CheckpointRestoreOptions = {}): void {
    const { world, observer } = this.#engine;
    const keepsCamera = isPrivate(observer?.chosen ?? null) || isPrivate(this.#camera?.alive ? this.#camera : null);
    this.#restoreClock();
    putBack(world.store, this.#image, this.#assets, keep);
    if (reuseIds) world.lastId = Math.max(this.#lastId, this.#lastLivingId());
    const camera = this.#camera?.alive ? this.#camera : null;
    if (observer && !keepsCamera && observer.chosen !== camera) observer.camera = camera;
    for (const restore of this.#restoreStates) restore();
    for (const hear of this.#engine.extensions(AfterRestore)) hear();
  }

  /** Unsaved nodes outlast a restore, and their ids must not be given out again. */
  #lastLivingId(): number {
    const { idPrefix, store } = this.#engine.world;
    const countOf = (id = ''): number => (id.startsWith(`${idPrefix}:`) && Number(id.slice(idPrefix.length + 1))) || 0;
    return store.nodes.reduce((most, node) => Math.max(most, countOf(node?.id)), 0);
  }
}

/** The world as it is now: its nodes, assets, clock, timers, randomness, and plugins' states such as physics. */
export function checkpoint(engine: Watched): Checkpoint {
  return new Checkpoint(engine);
}
