// Both ends of a replica of a whole world.
import type { ComponentType } from '../../core/component.ts';
import { CoreEngine } from '../../core/engine.ts';
import { messageOf } from '../../core/errors.ts';
import { invalid } from '../../core/fields.ts';
import { Change } from '../../core/journal.ts';
import { applyEdits, createAsset } from '../../net/assets.ts';
import type { Patch } from '../../net/patch.ts';
import { checkOptions } from '../../picking/scope.ts';
import { vocabularyOf } from '../../saving/world/vocabulary.ts';
import { SCENE_COMPONENTS } from '../../scene/components.ts';
import { type Channel, channelOn } from '../channel.ts';
import { type Dialect, Lists } from './lists.ts';
import { type ListMessage, Replica } from './replica.ts';

/** Gives one worker a replica: `worker.postMessage(ticket, ticket.transfer)`, and there `openReplica(ticket)`. */
export interface ReplicaTicket {
  readonly transfer: MessagePort[];
  /** Starts the ids of the nodes that the worker makes. */
  readonly idPrefix: string;
}

export interface Replication {
  readonly ticket: ReplicaTicket;
  close(): void;
}

export interface ReplicaOptions {
  /** Those that it is to hold, besides meshes, lights, cameras and the rest of a plain scene. */
  components?: readonly ComponentType[];
}

/** In the `late` phase, after cameras and rigs, and before keys are written. */
export const EXCHANGE = 4000;

function dialectOf(engine: CoreEngine, types: Dialect['types']): Dialect {
  return {
    types,
    create: (record, finding) => createAsset(record, vocabularyOf(engine), finding),
    edit: applyEdits,
    fault: (what, error) => engine.reporter.warn('replica', `${what} was not exchanged: ${messageOf(error)}`),
  };
}

/** @internal Returns a function that ends it. */
export function exchangeOver(engine: CoreEngine, channel: Channel<ListMessage>, name: string): () => void {
  const { world } = engine;
  const cursor = world.cursor();
  const dialect = dialectOf(engine, () => vocabularyOf(engine).components);
  const lists = new Lists(world, dialect, 'e');
  let answer: Patch | null = {};
  const exchange = (): void => {
    const heard = answer;
    if (!heard) return;
    answer = null;
    world.withOrigin(name, () => lists.apply(heard));
    lists.forget(heard.dropped);
    // A move or a new node that was turned down may have changed nothing here, and the worker has to hear so.
    const refused: string[] = [];
    for (const { id, parent } of heard.nodes ?? []) {
      const node = world.byId(id);
      if (!node) refused.push(id);
      else if (parent !== undefined) cursor.pending.mark(node.index, Change.Parent);
    }
    // It holds the worker's own changes too, which is how the two come to agree after both wrote one field.
    const list = lists.write(cursor.take());
    channel.send({ ...list, gone: [...(list.gone ?? []), ...refused] });
  };
  const stop = engine.on('late', exchange, { order: EXCHANGE, source: 'replica' });
  const close = (): void => {
    stop();
    cursor.close();
    channel.send('closed');
    channel.close();
  };
  channel.listen((message) => {
    if (message === 'closed') close();
    else answer = message;
  });
  return close;
}

const counts = new WeakMap<CoreEngine, number>();

/** Exchanges change lists with a worker's replica, at the end of each frame's `late` phase. */
export function replicate(engine: CoreEngine): Replication {
  const count = (counts.get(engine) ?? 0) + 1;
  counts.set(engine, count);
  const { port1, port2 } = new MessageChannel();
  const name = `replica ${count}`;
  const end = exchangeOver(engine, channelOn(port1), name);
  void engine.use({ name, setup: (context) => context.onDispose(end) });
  const idPrefix = `${engine.world.idPrefix}-replica${count}`;
  return { ticket: { transfer: [port2], idPrefix }, close: () => engine.plugins.includes(name) && engine.remove(name) };
}

/** @internal */
export function replicaOver(channel: Channel<ListMessage>, idPrefix: string, options: ReplicaOptions = {}): Replica {
  checkOptions('replica options', options, ['components']);
  const known = [...SCENE_COMPONENTS, ...(options.components ?? [])] as ComponentType[];
  const types = new Map(known.map((type) => [type.schema.name, type]));
  const dialect = dialectOf(new CoreEngine(), () => types);
  return new Replica(channel, idPrefix, dialect);
}

/** In a worker, the replica that a ticket is for. It is empty until its first `sync` or `next`. */
export function openReplica(ticket: ReplicaTicket, options: ReplicaOptions = {}): Replica {
  if (typeof ticket?.idPrefix !== 'string') throw invalid('ticket', 'the `ticket` that `replicate` gave', ticket);
  return replicaOver(channelOn(ticket.transfer[0], { holds: true }), ticket.idPrefix, options);
}
