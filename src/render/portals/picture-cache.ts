import type { RenderTarget } from 'three/webgpu';
import type { Changes } from '../../core/journal.ts';
import type { Node } from '../../core/node.ts';
import { Portals } from '../../portals/portals.ts';
import { Camera, InSector } from '../../scene/components.ts';
import type { Observer } from '../../scene/observer.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { planesOf, type View } from '../../scene/view.ts';
import { SlotFlag, type Slots } from '../../visibility/slots.ts';
import type { PlacedLights } from '../lighting/placed-lights.ts';
import { CachedPicture, type Framing } from './cached-picture.ts';

/** Further portals are drawn afresh each frame. */
const MAX_PICTURES = 32;
/** A picture that has not been shown for this many frames is freed. */
const MAX_IDLE = 120;

interface CacheParts {
  slots: Slots;
  lights: PlacedLights;
  observer: Observer;
  newTarget(): RenderTarget;
}

/** Keeps the pictures of distant portals, and knows when what they show has changed. */
export class PictureCache {
  readonly #parts: CacheParts;
  readonly #pictures = new Map<string, CachedPicture>();

  constructor(parts: CacheParts) {
    this.#parts = parts;
  }

  /** The picture of the portal at the end of a path. One that has never been drawn is given only if it can be now. */
  get(key: string, framing: Framing, canDraw: boolean): CachedPicture | undefined {
    if (canDraw && !this.#pictures.has(key) && this.#pictures.size < MAX_PICTURES)
      this.#pictures.set(key, new CachedPicture(this.#parts.newTarget(), framing));
    const picture = this.#pictures.get(key);
    if (picture) picture.idle = 0;
    return canDraw || picture?.contents ? picture : undefined;
  }

  /** Ends a frame in which these were drawn. */
  drawn(retaken: Iterable<CachedPicture>): void {
    for (const picture of retaken)
      Object.assign(picture, { outdated: false, contents: this.#contentsOf(picture.views) });
    for (const [key, picture] of this.#pictures) {
      if (++picture.idle <= MAX_IDLE) continue;
      picture.dispose();
      this.#pictures.delete(key);
    }
  }

  outdateAll(): void {
    for (const picture of this.#pictures.values()) picture.outdated = true;
  }

  /** For when a drawer's things have changed. */
  outdateDrawings(): void {
    for (const picture of this.#pictures.values()) picture.outdated ||= picture.hasDrawings;
  }

  /** `posed` says that skins or morphs may have changed. */
  update(changes: Changes, posed: boolean): void {
    if (this.#pictures.size === 0 || (changes.empty && !posed)) return;
    if (changes.editedAssets.size > 0) this.outdateAll();
    const edited = new Set<Node | null>();
    for (const [type, nodes] of changes.components)
      if (type !== Camera && type !== InSector) for (const node of nodes.keys()) edited.add(sectorOf(node));
    for (const picture of this.#pictures.values()) {
      const { views, contents } = picture;
      picture.outdated ||=
        views.some(({ sector = null }) => edited.has(sector)) ||
        !same(contents ?? [], this.#contentsOf(views, changes));
    }
  }

  /** Values that stand for what some views hold. One says whether `changes` touch any mesh there. */
  #contentsOf(views: readonly View[], changes?: Changes): unknown[] {
    const { slots, lights, observer } = this.#parts;
    const { environments } = observer;
    return views.flatMap((view) => {
      const { sector = null } = view;
      const count = slots.cull(planesOf(view, slots.origin), SlotFlag.Drawn, sector);
      const visible = slots.visible.data.subarray(0, count);
      return [
        count,
        visible.reduce((sum, slot) => sum + slot, 0),
        visible.some((slot) => changes?.bits[slot]),
        visible.some((slot) => slots.bodies.get(slot)) && slots.bodies.version,
        environments.get(sector) ?? environments.get(null),
        ...lights.reaching(sector, [view]).flatMap(({ pose }) => pose.elements),
        ...Portals.of(slots.world)
          .in(sector)
          .flatMap(({ toShape, warp }) => [...toShape.elements, ...warp.elements]),
      ];
    });
  }

  dispose(): void {
    for (const picture of this.#pictures.values()) picture.dispose();
  }
}

function same(a: readonly unknown[], b: readonly unknown[]): boolean {
  return a.length === b.length && a.every((value, i) => value === b[i]);
}
