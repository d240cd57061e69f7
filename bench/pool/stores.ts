// The ways of sharing a value that are compared. Each holds one value of `WIDTH` numbers under each key.
import { createPool, openPool, type PoolTicket } from '../../src/pool/index.ts';

/** As much as a pose and a time. */
export const WIDTH = 8;
export const KEYS = 2;

export interface Store {
  writer(key: number): (value: readonly number[]) => void;
  /** With `fresh`, it may give nothing unless the value is new. */
  reader(key: number, fresh: boolean): () => readonly number[] | undefined;
}

export type Kind = 'pool' | 'locked' | 'unguarded';
export type Handle = PoolTicket | SharedArrayBuffer;

export function create(kind: Kind): Handle {
  return kind === 'pool' ? createPool().invite() : new SharedArrayBuffer(KEYS * 128);
}

/** A lock for each key, which spins briefly and then sleeps, and makes no system call unless somebody does. */
function locking(words: Int32Array, at: number): { lock(): void; unlock(): void } {
  return {
    lock() {
      for (let spins = 0; spins < 100; spins++) if (Atomics.compareExchange(words, at, 0, 1) === 0) return;
      while (Atomics.exchange(words, at, 2) !== 0) Atomics.wait(words, at, 2);
    },
    unlock() {
      if (Atomics.exchange(words, at, 0) === 2) Atomics.notify(words, at, 1);
    },
  };
}

/** `unguarded` has no lock, and shows that the check for torn values can fail. */
export function open(kind: Kind, handle: Handle): Store {
  if (!(handle instanceof SharedArrayBuffer)) {
    const pool = openPool(handle);
    return {
      writer(key) {
        const writer = pool.writer(`key ${key}`, 'numbers');
        return (value) => writer.set(value);
      },
      reader(key, fresh) {
        const reader = pool.reader(`key ${key}`, 'numbers');
        return fresh ? () => reader.take() : () => reader.get();
      },
    };
  }
  const [words, doubles] = [new Int32Array(handle), new Float64Array(handle)];
  const guardOf = (key: number) => (kind === 'locked' ? locking(words, key * 32) : undefined);
  return {
    writer(key) {
      const guard = guardOf(key);
      return (value) => {
        guard?.lock();
        for (let i = 0; i < WIDTH; i++) doubles[key * 16 + 1 + i] = value[i];
        guard?.unlock();
      };
    },
    reader(key) {
      const guard = guardOf(key);
      return () => {
        const value = new Array<number>(WIDTH);
        guard?.lock();
        for (let i = 0; i < WIDTH; i++) value[i] = doubles[key * 16 + 1 + i];
        guard?.unlock();
        return value;
      };
    },
  };
}
