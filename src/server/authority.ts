import type { CoreEngine } from '../core/engine.ts';
import { CycloramaError } from '../core/errors.ts';
import type { EventType, WorldEvent } from '../core/events.ts';
import type { Command } from '../net/commands.ts';
import type { Participant } from '../net/participant.ts';
import type { Addressed, Backend, Whereabouts } from '../net/service.ts';
import type { Desk } from './desk.ts';
import { type Door, REMOVED } from './door.ts';
import type { Herald } from './herald.ts';
import type { Ledger } from './ledger.ts';
import type { Members, Standing } from './members.ts';

interface Parts {
  readonly engine: CoreEngine;
  readonly desk: Desk;
  readonly door: Door;
  readonly herald: Herald;
  readonly members: Members;
  readonly ledger: Ledger;
}

/** What `Net` does on a server. */
export class Authority implements Backend {
  readonly side = 'server';
  readonly me = null;
  readonly #parts: Parts;
  /** What waits for the end of the tick, by when any transaction that asked for it is stored. */
  readonly #deeds = new Set<() => void>();
  readonly #overhearers = new Set<(event: Omit<WorldEvent, 'origin'>) => void>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** A transaction that is undone takes its deeds back. */
  #later(deed: () => void): void {
    this.#deeds.add(deed);
    this.#parts.engine.world.store.history.log?.push(() => this.#deeds.delete(deed));
  }

  act(): void {
    for (const deed of this.#deeds) if (this.#deeds.delete(deed)) deed();
  }

  transaction(change: () => void): Promise<void> {
    return this.#parts.desk.transaction(change);
  }

  async command({ name }: Command): Promise<never> {
    throw new CycloramaError('not-participant', `the server cannot send "${name}" to itself`, {
      remedy: 'Make the change in `net.transaction`.',
    });
  }

  holds(): boolean {
    return false;
  }

  recent<Value>({ name }: EventType<Value, never>): Value[] {
    return this.#parts.herald.recent(name) as Value[];
  }

  send(type: EventType<unknown, never>, value: unknown, options: Addressed): void {
    this.#later(() => {
      this.#parts.herald.add(type, value, options);
      if (!options.to) for (const hear of this.#overhearers) hear({ type, value, node: options.node ?? null });
    });
  }

  overhear(listener: (event: Omit<WorldEvent, 'origin'>) => void): () => void {
    this.#overhearers.add(listener);
    return () => this.#overhearers.delete(listener);
  }

  move({ id }: Participant, to: Whereabouts): void {
    this.#later(() => this.#parts.door.seatOf(id)?.correct(to));
  }

  judge({ id }: Participant, verdict: Standing): void {
    const { engine, members, door, ledger } = this.#parts;
    const before = members.standingOf(id);
    members.setStanding(id, { ...before, ...verdict });
    ledger.isUrgent = true;
    engine.world.store.history.log?.push(() => members.setStanding(id, before));
    this.#later(() => {
      const seat = door.seatOf(id);
      // What they may see depends on their role, so they come in again.
      if (verdict.role) seat?.peer?.close({ code: 'new-role', message: `you are now a ${verdict.role}`, final: false });
      if (verdict.removed) seat?.peer?.close(REMOVED);
      if (verdict.removed && seat) door.unseat(seat);
    });
  }
}
