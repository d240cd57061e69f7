import { type Hit, Lod, type Node, type Vec3 } from '../index.ts';
import { Vegetation } from '../nature/vegetation/components.ts';
import type { Graphics } from '../render/index.ts';
import { lands } from '../scene/land.ts';
import { overrideLook } from '../scene/private-look.ts';

const TINT: Vec3 = [0.45, 0.95, 2.4];

/** The part that the user has clicked. Its highlight is a private override, so the scene is not changed. */
export class Selection {
  readonly #graphics: Graphics;
  #hit: Hit | null = null;
  #restore: (() => void) | undefined;

  constructor(graphics: Graphics) {
    this.#graphics = graphics;
  }

  /** Null once the part is gone. */
  get hit(): Hit | null {
    return this.#hit?.node.alive ? this.#hit : null;
  }

  /** What looks are laid on: the hit's mesh, or all of its levels. */
  get part(): Node | null {
    const node = this.hit?.node ?? null;
    return lodOver(node) ?? node;
  }

  select(hit: Hit | null): void {
    this.#restore?.();
    this.#hit = hit;
    this.#graphics.debug.boxed = hit ? [hit.node] : [];
    const { part } = this;
    // A terrain or a forest is all that is in sight, and each click would dye it.
    this.#restore =
      part && !lands.get(part.store)?.of(part) && !part.has(Vegetation) ? overrideLook(part, 'tint', TINT) : undefined;
  }
}

function lodOver(node: Node | null): Node | null {
  return !node || node.has(Lod) ? node : lodOver(node.parent);
}
