import type { Node } from '../../core/node.ts';
import { Bank } from './bank.ts';
import type { Outlet, Station } from './station.ts';

/** A graph that has changed is packed again only after so many cascades with no change. Each costs less than packing does. */
const QUIET = 4;

/** Gives outlets their banks, and takes them away whenever they could be out of date. */
export class Banks {
  readonly #stations: ReadonlyMap<Node, readonly Station[]>;
  readonly #outlets: Outlet[] = [];
  readonly #members = new Set<Station>();
  /** Those that code writes to, which are likely to be written again. */
  readonly #edited = new WeakSet<Station>();
  #wait = QUIET;

  constructor(stations: ReadonlyMap<Node, readonly Station[]>) {
    this.#stations = stations;
  }

  clear(): void {
    for (const outlet of this.#outlets.splice(0)) outlet.bank = null;
    this.#members.clear();
    this.#wait = QUIET;
  }

  noteEdit(station: Station): void {
    if (this.#members.has(station)) this.exempt(station);
  }

  /** Keeps it out of every bank from now on. */
  exempt(station: Station): void {
    this.#edited.add(station);
    if (this.#members.has(station)) this.clear();
  }

  update(): void {
    if (this.#wait < 0 || this.#wait-- > 0) return;
    const outlets = [...this.#stations.values()].flat().flatMap(({ outlets: own }) => [...own.values()]);
    const feeds = new Map<Station, number>();
    for (const { wires } of outlets.flatMap((outlet) => [outlet, ...(outlet.parts ?? [])]))
      for (const { to } of wires) feeds.set(to, (feeds.get(to) ?? 0) + 1);
    const isAlone = (station: Station): boolean =>
      feeds.get(station) === 1 &&
      !this.#edited.has(station) &&
      !this.#stations.get(station.node)?.some((other) => other !== station && other.actor);
    for (const outlet of outlets) {
      outlet.bank = Bank.of(outlet, isAlone);
      if (outlet.bank) this.#outlets.push(outlet);
      for (const member of outlet.bank?.members ?? []) this.#members.add(member);
    }
  }
}
