import type { World } from '../../core/world.ts';
import { quote } from '../../files/faults.ts';
import { SoundBus } from '../components.ts';

const MASTER = 'master';

/** Buses are only numbers: each voice's gain includes its bus's, so a muted bus takes no voices. */
export class Buses {
  readonly #gains = new Map<string, number>();
  #master = 1;

  /** A bus that no node describes lies under the master. */
  gainOf(name: string): number {
    return this.#gains.get(name) ?? this.#master;
  }

  read(world: World, warn: (code: string, message: string) => void): void {
    const records = world.queryDrawn(SoundBus).flatMap((node) => node.drawn(SoundBus) ?? []);
    const buses = new Map(records.map((bus) => [bus.name, bus]));
    const own = (name: string): number => (buses.get(name)?.muted ? 0 : (buses.get(name)?.volume ?? 1));
    this.#master = own(MASTER);
    this.#gains.clear();
    for (const name of buses.keys()) {
      const line = new Set<string>();
      let at = name;
      for (; at !== MASTER && !line.has(at); at = buses.get(at)?.parent ?? MASTER) line.add(at);
      if (at !== MASTER && at === name)
        warn('bus-cycle', `The sound bus ${quote(name)} lies under itself. Give it another parent.`);
      this.#gains.set(
        name,
        [...line].reduce((gain, bus) => gain * own(bus), this.#master),
      );
    }
  }
}
