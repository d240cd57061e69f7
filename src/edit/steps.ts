import { replay, type Undo } from '../core/history.ts';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';

/** One entry of the undo list. */
export interface Step {
  readonly label: string;
  readonly selectedBefore: readonly Node[];
  selectedAfter: readonly Node[];
}

/** @internal Where the way back from each step is kept: here, or on a room's server. */
export interface StepKeeper {
  /** Throws, having changed nothing, if `change` does. A step that is known already grows by it. */
  apply(step: Step, change: () => void): void;
  /** Undoes a step, or redoes one that is undone. */
  flip(step: Step): void;
}

type Logs = Map<Step, readonly Undo[]>;

/**
 * @internal The steps of a world that is simulated here. What is done during a run is noted twice: for the world as it
 * runs, and to be done again on the world as it was before, so that a reset loses no edit.
 */
export class LocalSteps implements StepKeeper {
  readonly #world: World;
  readonly #logs = new WeakMap<Step, readonly Undo[]>();
  /** Null outside a run. A deed with no `writes` is a flip. */
  #run: { logs: Logs; deeds: { step: Step; writes?: readonly Undo[] }[] } | null = null;

  constructor(world: World) {
    this.#world = world;
  }

  #turned(log: readonly Undo[]): Undo[] {
    return this.#world.store.history.record(() => replay(log));
  }

  apply(step: Step, change: () => void): void {
    this.take(step, this.#world.store.history.record(change));
  }

  /** For a change that has been made, with the way back from it. */
  take(step: Step, log: readonly Undo[]): void {
    const run = this.#run;
    if (!run) return void this.#logs.set(step, [...(this.#logs.get(step) ?? []), ...log]);
    const writes = this.#turned(log);
    run.deeds.push({ step, writes });
    run.logs.set(step, [...(run.logs.get(step) ?? this.#logs.get(step) ?? []), ...this.#turned(writes)]);
  }

  flip(step: Step): void {
    const log = this.#run?.logs.get(step) ?? this.#logs.get(step) ?? [];
    (this.#run?.logs ?? this.#logs).set(step, this.#turned(log));
    this.#run?.deeds.push({ step });
  }

  beginRun(): void {
    this.#run = { logs: new Map(), deeds: [] };
  }

  /** Does the run's deeds again, on the world as it was before the run. */
  repeat(): Logs {
    const logs: Logs = new Map();
    for (const { step, writes } of this.#run?.deeds ?? []) {
      const before = logs.get(step) ?? this.#logs.get(step) ?? [];
      logs.set(step, writes ? [...before, ...this.#turned(writes)] : this.#turned(before));
    }
    return logs;
  }

  endRun(): void {
    for (const [step, log] of this.repeat()) this.#logs.set(step, log);
    this.#run = null;
  }
}
