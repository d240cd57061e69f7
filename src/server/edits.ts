import type { CoreEngine } from '../core/engine.ts';
import { replay, type Undo } from '../core/history.ts';
import { Commands, refuse } from '../net/commands.ts';
import type { Participant } from '../net/participant.ts';
import { Net } from '../net/service.ts';

/** Of all its hosts together. */
const MOST_STEPS = 2000;

/** What a room does for hosts who edit it: it keeps the way back from each step, and lets them hold its clock. */
export class Edits {
  readonly #engine: CoreEngine;
  /** The oldest first. */
  readonly #logs = new Map<string, readonly Undo[]>();

  constructor(engine: CoreEngine) {
    const { clock } = engine;
    const net = engine.get(Net);
    let endStep = (): void => {};
    this.#engine = engine;
    net.handle(Commands.revert, (step, sender) => {
      const log =
        this.#logs.get(keyOf(sender, step)) ??
        refuse('the room no longer knows that step', 'It forgets them when the server stops.');
      this.#put(
        keyOf(sender, step),
        this.#record(() => replay(log)),
      );
    });
    net.handle(Commands.run, (action) => {
      endStep();
      clock.paused = action === 'pause';
      if (action === 'step') endStep = clock.after(0, () => (clock.paused = true));
    });
  }

  /** Call it inside a transaction. A step that is known already grows by `change`. */
  keep(sender: Participant, step: string, change: () => void): void {
    const key = keyOf(sender, step);
    this.#put(key, [...(this.#logs.get(key) ?? []), ...this.#record(change)]);
  }

  #record(change: () => void): Undo[] {
    return this.#engine.world.store.history.record(change);
  }

  #put(key: string, log: readonly Undo[]): void {
    const before = this.#logs.get(key) ?? [];
    // The transaction is undone if it cannot be stored.
    this.#engine.world.store.history.log?.push(() => this.#logs.set(key, before));
    this.#logs.set(key, log);
    const [oldest] = this.#logs.keys();
    if (this.#logs.size > MOST_STEPS) this.#logs.delete(oldest);
  }
}

const keyOf = ({ id }: Participant, step: string): string => `${id} ${step}`;
