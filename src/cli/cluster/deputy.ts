import type { Asset } from '../../core/asset.ts';
import type { ComponentType } from '../../core/component.ts';
import { CycloramaError, messageOf } from '../../core/errors.ts';
import { defineEvent } from '../../core/events.ts';
import { field } from '../../core/fields.ts';
import type { Node } from '../../core/node.ts';
import { applyDrawn } from '../../display/cluster/playback.ts';
import { type Answer, Cue, type Deeds } from '../../display/cluster/protocol.ts';
import type { Engine } from '../../engine.ts';
import { applyEdits, createAsset } from '../../net/assets.ts';
import { type Command, defineCommand } from '../../net/commands.ts';
import type { AssetRecord } from '../../net/patch.ts';
import { Net } from '../../net/service.ts';
import { type Finding, parseValue, writeValue } from '../../net/values.ts';
import { message } from '../../net/wire.ts';
import { vocabularyOf } from '../../saving/world/vocabulary.ts';
import type { Catalogue } from '../../server/catalogue.ts';
import type { Post } from './post.ts';

/** A room's command or event that only `local` and the server know goes through as it is. */
const OPAQUE = field.json();

/** Does to the leader's world what a page's `local` and user have done to theirs. */
export class Deputy implements Finding {
  /** Starts the ids of the page's nodes and assets. */
  readonly prefix: string;
  /** The number of the last `Deeds`. */
  heard = 0;
  /** The names of the events that the page listens for. */
  listens = new Set<string>();
  readonly #engine: Engine;
  readonly #catalogue: Catalogue;
  readonly #post: Post;
  readonly #assets = new Map<string, Asset>();
  /** By node, the names of the components that it has overridden. */
  readonly #overridden = new Map<string, Set<string>>();

  constructor(engine: Engine, catalogue: Catalogue, post: Post, prefix: string) {
    this.#engine = engine;
    this.#catalogue = catalogue;
    this.#post = post;
    this.prefix = prefix;
  }

  node(id: string): Node | undefined {
    return this.#engine.world.byId(id);
  }

  asset(id: string): Asset | undefined {
    return this.#assets.get(id) ?? this.#catalogue.find(id);
  }

  /** All but their events. Returns the nodes that they spawn. */
  carryOut(deeds: Deeds): Node[] {
    const { serial, patch, listens, request } = deeds;
    this.heard = serial;
    if (listens) this.#listen(listens);
    const apply = (): void => {
      for (const record of patch.assets ?? []) this.#take(record);
      applyDrawn(this.#engine, patch, this);
    };
    if (request && !request.command) void this.#answer(serial, () => this.#engine.get(Net).transaction(apply));
    else apply();
    if (request?.command) void this.#answer(serial, () => this.#command(request.command as string, request.value));
    for (const [id, name, values] of patch.overrides ?? []) {
      const names = this.#overridden.get(id) ?? new Set();
      if (values) this.#overridden.set(id, names.add(name));
      else names.delete(name);
    }
    for (const id of patch.gone ?? []) this.#overridden.delete(id);
    for (const id of patch.dropped ?? []) this.#assets.delete(id);
    return (patch.nodes ?? []).flatMap(({ id, handle }) => (handle === undefined ? [] : (this.node(id) ?? [])));
  }

  #listen(names: readonly string[]): void {
    this.listens = new Set(names);
    const net = this.#engine.extensions(Net).at(-1);
    if (net?.side !== 'client') return;
    const known = new Set(this.#engine.world.events.listened.map(({ name }) => name));
    for (const name of names)
      if (!net.events.has(name) && !known.has(name) && !name.includes('.'))
        net.events.set(name, defineEvent(name, OPAQUE));
  }

  #take(record: AssetRecord): void {
    const known = this.asset(record.id);
    if (known) applyEdits(known, record.fields ?? {}, this);
    else if (record.kind) {
      const asset = createAsset(record, vocabularyOf(this.#engine), this);
      this.#assets.set(record.id, asset);
      this.#catalogue.adopt(asset, record.id);
    }
  }

  async #command(name: string, value: unknown): Promise<unknown> {
    const net = this.#engine.get(Net);
    const type = (net.handlers.get(name)?.type ?? defineCommand(name, OPAQUE, { result: OPAQUE })) as Command;
    const result = await net.backend.command(type, parseValue(type.payload, value, this, name));
    return type.result ? writeValue(type.result, result, this.#catalogue.naming(new Set())) : undefined;
  }

  async #answer(serial: number, work: () => Promise<unknown>): Promise<void> {
    const answer: Answer = { serial };
    try {
      answer.result = await work();
    } catch (error) {
      if (!(error instanceof CycloramaError)) this.#engine.reporter.error(error, 'cluster');
      const own = { code: 'failed', problem: messageOf(error), remedy: "See the leader's log." };
      const { code, problem, remedy } = error instanceof CycloramaError ? error : own;
      answer.error = { code, problem, remedy };
    }
    this.#post.send(message(Cue.Answer, answer));
  }

  /** `local` runs afresh in the next page, so what this one spawned and overrode goes. */
  close(): void {
    const { world } = this.#engine;
    const { overrides } = world.store;
    world.traverse((node) => node.id.startsWith(`${this.prefix}:`) && node.destroy());
    for (const [id, names] of this.#overridden) {
      const node = this.node(id);
      const types: ComponentType[] = [...overrides.byType.keys()].filter(({ schema }) => names.has(schema.name));
      if (node) for (const type of types) overrides.put(node, type, undefined);
    }
  }
}
