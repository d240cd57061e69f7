import { type Hit, Lod, Look, type Node, type Vec3 } from '../index.ts';
import type { Graphics } from '../render/index.ts';

const TINT: Vec3 = [0.45, 0.95, 2.4];

/** The part that the user has clicked. Its highlight is a private override, so the scene is not changed. */
export class Selection {
  readonly #graphics: Graphics;
  #hit: Hit | null = null;
  #restore = (): void => {};

  constructor(graphics: Graphics) {
    this.#graphics = graphics;
  }

  /** Null once the part is gone. */
  get hit(): Hit | null {
    return this.#hit?.node.alive ? this.#hit : null;
  }

  select(hit: Hit | null): void {
    this.#restore();
    this.#hit = hit;
    this.#graphics.debug.boxed = hit ? [hit.node] : [];
    // Whichever of its levels is drawn should be lit.
    const lit = hit && (lodOver(hit.node) ?? hit.node);
    const before = lit?.store.overrides.get(lit, Look)?.tint;
    lit?.override(Look, { tint: TINT });
    const ours = lit?.drawn(Look)?.tint;
    this.#restore = () => {
      if (!lit?.alive) return;
      const { tint, ...others } = lit.store.overrides.get(lit, Look) ?? {};
      if (tint !== ours) return;
      const kept = before ? { ...others, tint: before } : others;
      lit.clearOverride(Look);
      if (Object.keys(kept).length > 0) lit.override(Look, kept);
    };
  }
}

function lodOver(node: Node | null): Node | null {
  return !node || node.has(Lod) ? node : lodOver(node.parent);
}
