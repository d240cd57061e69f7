// Runs the component `PoolBinding`.
import type { ComponentValues } from '../core/component.ts';
import type { CoreEngine } from '../core/engine.ts';
import { messageOf } from '../core/errors.ts';
import type { Node } from '../core/node.ts';
import { vocabularyOf } from '../saving/world/vocabulary.ts';
import { PoolBinding } from './components.ts';
import { type BoundField, boundField } from './fields.ts';
import type { PoolWriter } from './keys.ts';
import type { ValuePool } from './pool.ts';
import type { PoolType, PoolValue } from './types.ts';

type Values = ComponentValues<typeof PoolBinding>;

interface Bound {
  readonly values: Values;
  readonly reads: (() => void)[];
  readonly writes: (() => void)[];
  readonly writers: PoolWriter<PoolType>[];
}

function same(a: unknown, b: unknown): boolean {
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b || a === b) return a === b;
  const [mine, theirs] = [Object.entries(a), b as Record<string, unknown>];
  return mine.length === Object.keys(b).length && mine.every(([key, value]) => same(value, theirs[key]));
}

export class Bindings {
  readonly #engine: CoreEngine;
  readonly #pool: ValuePool;
  readonly #warn: (code: string, message: string) => void;
  readonly #bound = new Map<Node, Bound>();

  constructor(engine: CoreEngine, pool: ValuePool, warn: (code: string, message: string) => void) {
    this.#engine = engine;
    this.#pool = pool;
    this.#warn = warn;
  }

  read(): void {
    this.#follow();
    // Another machine's node is set there, from that machine's pool.
    for (const [node, { reads }] of this.#bound) if (!node.world.isRemote(node)) for (const read of reads) read();
  }

  write(): void {
    this.#follow();
    for (const { writes } of this.#bound.values()) for (const write of writes) write();
  }

  #follow(): void {
    for (const [node, { values, writers }] of this.#bound) {
      if (node.alive && node.get(PoolBinding) === values) continue;
      for (const writer of writers) writer.release();
      this.#bound.delete(node);
    }
    for (const [node, values] of this.#engine.world.store.components.get(PoolBinding) ?? [])
      if (!this.#bound.has(node)) this.#bound.set(node, this.#bind(node, values as Values));
  }

  #bind(node: Node, values: Values): Bound {
    const { components } = vocabularyOf(this.#engine);
    const writers: PoolWriter<PoolType>[] = [];
    /** A fault is told once, and stops no other binding. */
    const guarded = ({ key, field }: Values['reads'][number], start: (bound: BoundField) => () => void) => {
      let run: (() => void) | undefined;
      let told = false;
      return (): void => {
        try {
          run ??= start(boundField(node, field, components));
          run();
        } catch (error) {
          const binding = `the key "${key}" and ${field} of "${node.name || node.id}"`;
          if (!told) this.#warn('pool-binding', `${binding} are not bound: ${messageOf(error)}`);
          told = true;
        }
      };
    };
    const reads = values.reads.map((binding) =>
      guarded(binding, ({ set }) => {
        const reader = this.#pool.reader(binding.key);
        return () => {
          const value = reader.take();
          if (value !== undefined) set(value);
        };
      }),
    );
    const writes = values.writes.map((binding) =>
      guarded(binding, ({ type, get }) => {
        const writer = this.#pool.writer(binding.key, type);
        let last: PoolValue | undefined;
        writers.push(writer);
        return () => {
          const value = get();
          if (value !== undefined && !same(value, last)) writer.set(value);
          last = value;
        };
      }),
    );
    return { values, reads, writes, writers };
  }
}
