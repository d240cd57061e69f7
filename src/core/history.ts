import { CycloramaError } from './errors.ts';

export interface Transaction {
  /** Puts back all that it changed. Returns the transaction that did so: revert that one to redo. */
  revert(): Transaction;
}

/** State that lives outside components, such as a physics world, and is to be reverted with them. */
export interface OutsideState<Snapshot = unknown> {
  snapshot(): Snapshot;
  restore(snapshot: Snapshot): void;
}

/** @internal */
export type Undo = () => void;

/** @internal Keeps the way back from each write, while a transaction is open. */
export class History {
  /** Null outside transactions, so that plain writes keep nothing. */
  log: Undo[] | null = null;
  /** The logs of all open transactions, outermost first. */
  readonly open: Undo[][] = [];
  readonly states = new Set<OutsideState>();
  /** Run when the outermost transaction ends. */
  readonly atEnd: (() => void)[] = [];

  run(change: () => unknown): Transaction {
    return this.#revertible(
      this.record(() => {
        this.#recordStates();
        return change();
      }),
    );
  }

  /** Runs `change` and returns the way back, for `replay`. Outside state is left to follow the world by itself. */
  record(change: () => unknown): Undo[] {
    const outer = this.log;
    const log: Undo[] = [];
    this.log = log;
    this.open.push(log);
    try {
      if (change() instanceof Promise) {
        throw new CycloramaError('async-transaction', 'a transaction cannot wait', {
          remedy: 'Await what you need first, then make the changes in a plain function.',
        });
      }
    } catch (error) {
      this.log = null;
      replay(log);
      throw error;
    } finally {
      this.log = outer;
      this.open.pop();
      if (!outer) for (const cleanUp of this.atEnd.splice(0)) cleanUp();
    }
    outer?.push(() => replay(log));
    return log;
  }

  /** Runs `change`, and at once undoes what it wrote to the world. State outside the world is left as it comes out. */
  tentatively(change: () => void): void {
    const outer = this.log;
    const log: Undo[] = [];
    this.log = log;
    try {
      change();
    } finally {
      this.log = null;
      replay(log);
      this.log = outer;
      if (!outer) for (const cleanUp of this.atEnd.splice(0)) cleanUp();
    }
  }

  #recordStates(): void {
    for (const state of this.states) {
      const snapshot = state.snapshot();
      this.log?.push(() => this.states.has(state) && state.restore(snapshot));
    }
  }

  #revertible(log: Undo[]): Transaction {
    let reverted = false;
    return {
      revert: () => {
        if (reverted) {
          throw new CycloramaError('already-reverted', 'this transaction was reverted before', {
            remedy: 'To redo it, revert the transaction that `revert` returned.',
          });
        }
        reverted = true;
        return this.run(() => replay(log));
      },
    };
  }
}

/** @internal */
export function replay(log: readonly Undo[]): void {
  for (let i = log.length - 1; i >= 0; i--) log[i]();
}
