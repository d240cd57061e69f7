import { Look, type Node, type World } from '../../index.ts';
import { overrideLook } from '../../scene/private-look.ts';
import { STAGE_TAG } from '../stage/stage.ts';

export type Mark = 'isolate' | 'xray' | 'outline' | 'edges';

const OUTLINE = [1, 0.45, 0.02] as const;

/** The looks that the user has laid over the scene. They are private overrides, so the scene is not changed. */
export class Marks {
  readonly #world: World;
  readonly #onParts = new Map<Node, Map<Mark, () => void>>();
  readonly #onAll = new Map<Mark, (() => void)[]>();

  constructor(world: World) {
    this.#world = world;
  }

  /** Whether a part is drawn so, by its own look or by one above it. */
  has(part: Node | null, mark: Mark): boolean {
    if (!part) return false;
    const value = part.drawn(Look)?.[mark] ?? null;
    return value === null ? this.has(part.parent, mark) : value !== false;
  }

  toggle(part: Node, mark: Mark): void {
    const own = this.#onParts.get(part) ?? new Map<Mark, () => void>();
    this.#onParts.set(part, own);
    const restore = own.get(mark);
    if (own.delete(mark)) restore?.();
    else own.set(mark, overrideLook(part, mark, mark === 'outline' ? OUTLINE : !this.has(part, mark)));
  }

  clearParts(): void {
    for (const own of this.#onParts.values()) for (const restore of own.values()) restore();
    this.#onParts.clear();
  }

  isOnAll(mark: Mark): boolean {
    return this.#onAll.has(mark);
  }

  setOnAll(mark: 'xray' | 'edges', on: boolean): void {
    // Overrides come off in the reverse order, and a root may be a part too.
    for (const own of this.#onParts.values()) {
      own.get(mark)?.();
      own.delete(mark);
    }
    for (const restore of this.#onAll.get(mark) ?? []) restore();
    this.#onAll.delete(mark);
    if (!on) return;
    const roots = this.#world.roots.filter(({ tags }) => !tags.includes(STAGE_TAG));
    this.#onAll.set(
      mark,
      roots.map((root) => overrideLook(root, mark, true)),
    );
  }
}
