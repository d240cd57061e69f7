/** The latest few of each type of event that was sent with `keep`. */
export class Keepsakes<Item> {
  readonly #byName = new Map<string, Item[]>();

  add(name: string, keep: number, item: Item): void {
    if (keep > 0) this.#byName.set(name, [...this.of(name), item].slice(-keep));
  }

  /** Oldest first. */
  of(name: string): readonly Item[] {
    return this.#byName.get(name) ?? [];
  }

  get all(): Item[] {
    return [...this.#byName.values()].flat();
  }
}
