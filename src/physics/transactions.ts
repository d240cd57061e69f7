import type { OutsideState } from '../core/history.ts';
import type { PhysicsSnapshot } from './service.ts';
import type { Simulation } from './simulation.ts';
import type { Snapshots } from './snapshots.ts';

interface Ticket {
  /** Its transaction's. */
  readonly log: (() => void)[] | null;
  saved?: PhysicsSnapshot;
}

/**
 * Lets transactions take back steps and pushes. The state is saved only when one of those is about to happen in a transaction, so
 * an edit costs nothing, and undoing it later does not rewind the simulation.
 */
export class Transactions implements OutsideState<Ticket> {
  readonly #simulation: Simulation;
  readonly #snapshots: Snapshots;
  #waiting: Ticket[] = [];

  constructor(simulation: Simulation, snapshots: Snapshots) {
    this.#simulation = simulation;
    this.#snapshots = snapshots;
  }

  snapshot(): Ticket {
    const { history } = this.#simulation.world.store;
    const ticket = { log: history.log };
    if (history.open.length === 1) this.#waiting = [];
    this.#waiting.push(ticket);
    return ticket;
  }

  /** Call it before the state changes. */
  capture(): void {
    if (this.#waiting.length === 0) return;
    const { open, atEnd } = this.#simulation.world.store.history;
    const tickets = this.#waiting.splice(0).filter(({ log }) => open.some((other) => other === log));
    if (tickets.length === 0) return;
    const saved = { bytes: this.#snapshots.save() };
    for (const ticket of tickets) {
      ticket.saved = saved;
      // A revert runs its log backwards. This has it save the state for a redo before any node is put back.
      atEnd.push(() => ticket.log?.push(() => this.capture()));
    }
  }

  restore({ saved }: Ticket): void {
    if (!saved) return;
    this.capture();
    this.#simulation.replace(() => this.#snapshots.restore(saved.bytes));
  }
}
