import type { Asset } from '../../core/asset.ts';
import type { ComponentType } from '../../core/component.ts';
import { CycloramaError } from '../../core/errors.ts';
import type { WorldEvent } from '../../core/events.ts';
import type { Node } from '../../core/node.ts';
import type { Watched } from '../../input/rig/view.ts';
import { applyEdits, fieldsOf } from '../../net/assets.ts';
import type { Library } from '../../net/client/library.ts';
import { participantAt, personId } from '../../net/participant.ts';
import type { AssetRecord } from '../../net/patch.ts';
import { Net } from '../../net/service.ts';
import { type Finding, type Naming, parseValue, writeValue } from '../../net/values.ts';
import { message } from '../../net/wire.ts';
import { applyDrawn, writeEvent } from './playback.ts';
import { type Answer, Cue, type Deeds, type DrawnPatch, isRelayed, LARGEST_DEEDS } from './protocol.ts';
import { Recorder } from './recorder.ts';
import { LEADER } from './restraint.ts';

/** Sends the leader what `local` and the user do in a page, so that it is simulated there and seen on every wall. */
export class Uplink {
  readonly #engine: Watched;
  readonly #finding: Finding;
  readonly #library: Library;
  readonly #send: (bytes: Uint8Array) => void;
  /** Those that were made here and are in use. They stay the very ones that `local` holds. */
  readonly #assets = new Map<string, Asset>();
  readonly #ids = new WeakMap<Asset, string>();
  /** What the leader has yet to take in. A frame from before that would undo it. */
  #unheard: Deeds[] = [];
  readonly #waiting = new Map<number, (answer: Answer) => void>();
  #recorder: Recorder | null = null;
  #events: WorldEvent[] = [];
  #counts = { deeds: 0, assets: 0, listened: 0, cameras: 0 };

  constructor(engine: Watched, finding: Finding, library: Library, send: (bytes: Uint8Array) => void) {
    this.#engine = engine;
    this.#finding = finding;
    this.#library = library;
    this.#send = send;
  }

  /** From now on, what is written is sent. `me` is the id of the leader's participant. */
  open(me: string | null): void {
    const { world } = this.#engine;
    this.#recorder = new Recorder(world, LEADER);
    world.events.on(null, (event) => {
      if (event.origin !== LEADER && isRelayed(event.type.name)) this.#events.push(event);
    });
    const net = this.#engine.extensions(Net).at(-1);
    const person = me === null ? undefined : world.byId(personId(me));
    if (!net) return;
    net.backend = {
      ...{ side: 'client', me: person ? participantAt(person) : null, holds: () => false, recent: () => [] },
      transaction: async (change) => {
        this.flush();
        const made = world.transaction(change);
        await this.#ask(() => ({})).catch((error) => {
          world.withOrigin(LEADER, () => made.revert());
          throw error;
        });
      },
      command: async ({ name, payload, result }, value) => {
        const answer = await this.#ask((naming) => ({ command: name, value: writeValue(payload, value, naming) }));
        return result ? parseValue(result, answer, this.#finding, name) : undefined;
      },
    };
  }

  asset(id: string): Asset | undefined {
    return this.#assets.get(id);
  }

  noteOverride(node: Node, type: ComponentType): void {
    this.#recorder?.noteOverride(node, type);
  }

  /** The present camera is the leader's choice. */
  noteCamera(): void {
    this.#counts.cameras = this.#engine.observer.version;
  }

  /** Sends what has been done since the last call, if anything has. */
  flush(request?: (naming: Naming) => Deeds['request']): void {
    const [recorder, counts, { world, observer }] = [this.#recorder, this.#counts, this.#engine];
    if (!recorder) return;
    const assets: AssetRecord[] = [];
    const naming = this.#naming(assets);
    const { editedAssets, releasedAssets } = recorder.takeAssets();
    const edits = [...editedAssets].flatMap(([asset, keys]) => {
      const id = this.#idOf(asset);
      return id ? { id, fields: fieldsOf(asset, naming, [...keys]) } : [];
    });
    const patch: DrawnPatch = recorder.take(naming, false);
    const events = this.#events.splice(0).map((event) => writeEvent(event, naming));
    const { listened } = world.events;
    const rest = {
      request: request?.(naming),
      camera: observer.version === counts.cameras ? undefined : observer.chosen?.id,
      listens: listened.length === counts.listened ? undefined : listened.map(({ name }) => name),
    };
    patch.assets = [...assets, ...edits];
    patch.dropped = [...releasedAssets.keys()].flatMap((asset) => {
      const id = this.#ids.get(asset);
      return id && this.#assets.delete(id) ? id : [];
    });
    counts.listened = listened.length;
    this.noteCamera();
    if ([...Object.values(patch), events].every((list) => list.length === 0) && !Object.values(rest).some(Boolean))
      return;
    const deeds: Deeds = { serial: ++counts.deeds, patch, events, ...rest };
    const bytes = message(Cue.Deeds, deeds);
    if (bytes.length > LARGEST_DEEDS) {
      const problem = `\`local\` has made over ${LARGEST_DEEDS / 2 ** 20} MB at once, which only this window shows`;
      this.#engine.reporter.warn('too-large', `${problem}. Load large files in \`default\`.`, 'cluster');
      return;
    }
    this.#unheard.push(deeds);
    this.#send(bytes);
  }

  /** Lays what the leader had not heard of over a frame's changes. */
  redo(heard: number): void {
    this.#unheard = this.#unheard.filter(({ serial }) => serial > heard);
    for (const { patch } of this.#unheard) {
      for (const { id, kind, fields = {} } of patch.assets ?? []) {
        const asset = kind ? undefined : this.#finding.asset(id);
        if (asset) applyEdits(asset, fields, this.#finding);
      }
      applyDrawn(this.#engine, patch, this.#finding);
    }
  }

  answer(answer: Answer): void {
    this.#waiting.get(answer.serial)?.(answer);
    this.#waiting.delete(answer.serial);
  }

  async #ask(request: (naming: Naming) => Deeds['request']): Promise<unknown> {
    this.flush(request);
    const { result, error } = await new Promise<Answer>((resolve) => this.#waiting.set(this.#counts.deeds, resolve));
    if (error) throw new CycloramaError(error.code, error.problem, error);
    return result;
  }

  #idOf(asset: Asset): string | undefined {
    const own = this.#ids.get(asset);
    return own === undefined ? this.#library.idOf(asset) : this.#assets.has(own) ? own : undefined;
  }

  /** Adds the assets that the leader lacks to `records`. */
  #naming(records: AssetRecord[]): Naming {
    const naming: Naming = {
      node: (node) => (node.alive ? node.id : null),
      asset: (asset) => {
        const known = this.#idOf(asset);
        if (known) return known;
        const id = `${this.#engine.world.idPrefix}:asset${++this.#counts.assets}`;
        this.#assets.set(id, asset);
        this.#ids.set(asset, id);
        const fields = fieldsOf(asset, naming);
        records.push({ id, kind: asset.kind, fields });
        return id;
      },
    };
    return naming;
  }
}
