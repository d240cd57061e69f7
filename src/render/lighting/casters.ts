// Tells whether anything that casts a shadow in a view has changed.
import { planesOf, type View } from '../../scene/view.ts';
import { SlotFlag, type Slots } from '../../visibility/slots.ts';

export class Casters {
  /** Rises at each change that may show in any shadow at all. */
  epoch = 0;
  readonly #slots: Slots;
  /** For each slot, the count at which it last changed. */
  #stamps = new Uint32Array(0);
  #count = 0;
  #poses = 0;
  /** Whether any shadow has asked. Until then no stamp is kept. */
  #watched = false;

  constructor(slots: Slots) {
    this.#slots = slots;
  }

  /** After an update of the slots that changed any. */
  note(posed: boolean): void {
    if (!this.#watched) return;
    const { placed, placedCount, restyled } = this.#slots;
    const [stamps, count, list] = [this.#reserve(), ++this.#count, placed.data];
    for (let i = 0; i < placedCount; i++) stamps[list[i]] = count;
    for (const slot of restyled) stamps[slot] = count;
    if (posed) this.#poses++;
  }

  #reserve(): Uint32Array {
    if (this.#stamps.length < this.#slots.end) {
      const larger = new Uint32Array(2 * this.#slots.end);
      larger.set(this.#stamps);
      this.#stamps = larger;
    }
    return this.#stamps;
  }

  /** Equal for as long as the view holds the same casters, unchanged. `reach` is how far shaders may move a vertex. */
  signature(view: View, reach: number): string {
    const slots = this.#slots;
    const planes = planesOf(view, slots.origin);
    for (const plane of planes) plane.constant += reach;
    const count = slots.cull(planes, SlotFlag.CastsShadow, view.sector ?? null);
    const [stamps, found, { bodies }] = [this.#reserve(), slots.visible.data, slots];
    let [latest, deforms] = [0, false];
    this.#watched = true;
    // One that comes in has changed since, and one that only goes lowers the count.
    for (let i = 0; i < count; i++) {
      latest = Math.max(latest, stamps[found[i]]);
      deforms ||= bodies.size > 0 && bodies.get(found[i]) !== undefined;
    }
    return `${this.epoch} ${count} ${latest} ${deforms && this.#poses}`;
  }
}
