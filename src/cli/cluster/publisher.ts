import type { Asset } from '../../core/asset.ts';
import type { WorldEvent } from '../../core/events.ts';
import type { Node } from '../../core/node.ts';
import { writeEvent } from '../../display/cluster/playback.ts';
import type { DrawnPatch, RelayedEvent } from '../../display/cluster/protocol.ts';
import { Recorder } from '../../display/cluster/recorder.ts';
import { knownComponents } from '../../display/cluster/state-hash.ts';
import type { Engine } from '../../engine.ts';
import type { NodeRecord } from '../../net/patch.ts';
import type { Naming } from '../../net/values.ts';
import { Catalogue } from '../../server/catalogue.ts';
import { describeModels } from '../../server/models.ts';

/** Turns the leader's world into what walls are sent. */
export class Publisher {
  readonly catalogue: Catalogue;
  readonly #engine: Engine;
  readonly #recorder: Recorder;

  constructor(engine: Engine) {
    const { world } = engine;
    this.#engine = engine;
    this.catalogue = new Catalogue(engine);
    this.#recorder = new Recorder(world);
    world.store.overrides.permits = (node, type) => {
      this.#recorder.noteOverride(node, type);
      return true;
    };
  }

  #naming(used: Set<Asset>): Naming {
    return this.catalogue.naming(used, (node: Node) => (node.alive ? node.id : null));
  }

  /** A component that no plugin has added is a script's own business, and may hold anything. */
  #keepKnown(records: readonly NodeRecord[] = []): void {
    if (records.length === 0) return;
    const known = new Set(knownComponents(this.#engine));
    for (const { add, set } of records)
      for (const components of [add, set]) for (const name in components) if (!known.has(name)) delete components[name];
  }

  /** What has changed since the last call. */
  take(happened: readonly WorldEvent[]): { patch: DrawnPatch; events: RelayedEvent[] } {
    describeModels(this.#engine.world);
    const used = new Set<Asset>();
    const naming = this.#naming(used);
    const patch = this.#recorder.take(naming, true);
    const events = happened.map((event) => writeEvent(event, naming));
    const { addedAssets, editedAssets, releasedAssets } = this.#recorder.takeAssets();
    this.#keepKnown(patch.nodes);
    patch.assets = this.catalogue.publish(used, [...editedAssets.keys(), ...addedAssets]);
    patch.dropped = this.catalogue.drop(releasedAssets.keys());
    return { patch, events };
  }

  /** The world as it is. Call it just after `take`. It publishes nothing that an earlier `whole` or `take` has not. */
  whole(): DrawnPatch {
    const used = new Set<Asset>();
    const patch = this.#recorder.whole(this.#naming(used));
    this.#keepKnown(patch.nodes);
    this.catalogue.publish(used, []);
    return { ...patch, assets: this.catalogue.sinceBase() };
  }
}
