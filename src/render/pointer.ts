import type { Engine } from '../engine.ts';
import { isLocked, notchesOf, placeOn } from '../input/dom/listen.ts';
import { rayThrough } from '../picking/pixels.ts';
import { answersPointers } from '../picking/pointable.ts';
import { Pointer } from '../picking/pointer.ts';

/** How far a pressed mouse may move and still click, in CSS pixels. A finger may move twice as far. */
const CLICK_SLOP = 4;

/** Whether a pointer has gone too far from its press for a click. */
export function hasStrayed(press: PointerEvent, now: PointerEvent): boolean {
  const slop = press.pointerType === 'mouse' ? CLICK_SLOP : 2 * CLICK_SLOP;
  return Math.hypot(now.clientX - press.clientX, now.clientY - press.clientY) > slop;
}

interface Tracked {
  pointer: Pointer;
  latest: PointerEvent;
  press: PointerEvent | null;
}

/** Feeds a canvas's mouse, pens and fingers to the world's `Pointable` nodes and panels. */
export class CanvasPointers {
  readonly #engine: Engine;
  readonly #canvas: HTMLCanvasElement;
  readonly #tracked = new Map<number, Tracked>();
  readonly #ended = new AbortController();
  /** The cursor that we set, and the page's own. */
  #cursor = { ours: '', theirs: '' };

  constructor(engine: Engine, canvas: HTMLCanvasElement) {
    this.#engine = engine;
    this.#canvas = canvas;
    const options = { signal: this.#ended.signal, passive: false };
    canvas.addEventListener('pointermove', (event) => this.#move(event), options);
    canvas.addEventListener('pointerdown', (event) => this.#down(event), options);
    canvas.addEventListener('pointerup', (event) => this.#up(event), options);
    canvas.addEventListener('pointercancel', (event) => this.#leave(event.pointerId), options);
    canvas.addEventListener('pointerleave', (event) => this.#leave(event.pointerId), options);
    canvas.addEventListener('wheel', (event) => this.#wheel(event), { ...options, capture: true });
    // Otherwise the browser takes a dragging finger for a scroll.
    canvas.addEventListener('touchstart', (event) => this.#holding && event.preventDefault(), options);
  }

  get #holding(): boolean {
    return [...this.#tracked.values()].some(({ pointer }) => pointer.captured);
  }

  /** Once a frame, since the camera or the world may have moved under a still pointer. */
  update(): void {
    let cursor = '';
    for (const tracked of this.#tracked.values()) {
      this.#aim(tracked);
      cursor = tracked.pointer.cursor || cursor;
    }
    if (cursor === this.#cursor.ours) return;
    const { style } = this.#canvas;
    this.#cursor = { ours: cursor, theirs: this.#cursor.ours ? this.#cursor.theirs : style.cursor };
    style.cursor = cursor || this.#cursor.theirs;
  }

  #aim({ pointer, latest }: Tracked): void {
    // A locked mouse is nowhere: a rig points in its place.
    if (!answersPointers(this.#engine.world) || isLocked(this.#canvas)) {
      pointer.aim(null);
      return;
    }
    const [x, y] = placeOn(this.#canvas, latest);
    pointer.aim(rayThrough(this.#engine, x, y, undefined, pointer.captured));
  }

  #track(event: PointerEvent): Tracked {
    const { pointerId, pointerType } = event;
    const name = pointerType === 'touch' ? `touch ${pointerId}` : pointerType;
    const tracked = this.#tracked.get(pointerId) ?? {
      pointer: new Pointer(this.#engine.world, { name, slop: null }),
      latest: event,
      press: null,
    };
    tracked.latest = event;
    this.#tracked.set(pointerId, tracked);
    return tracked;
  }

  #move(event: PointerEvent): void {
    const { pointer, press } = this.#track(event);
    if (press && hasStrayed(press, event)) pointer.stray();
  }

  #down(event: PointerEvent): void {
    if (event.defaultPrevented) return;
    const tracked = this.#track(event);
    this.#aim(tracked);
    tracked.press = event;
    if (!tracked.pointer.press(Math.max(event.button, 0))) return;
    // Tells camera controls that this press is taken.
    event.preventDefault();
    if (event.isTrusted) this.#canvas.setPointerCapture(event.pointerId);
  }

  /** It comes when the last button goes up, which may not be the one that was pressed first. */
  #up(event: PointerEvent): void {
    this.#move(event);
    const tracked = this.#track(event);
    this.#aim(tracked);
    tracked.pointer.release(Math.max(event.button, 0));
    tracked.pointer.cancel();
    tracked.press = null;
  }

  #wheel(event: WheelEvent): void {
    const tracked = [...this.#tracked.values()].find(({ latest }) => latest.pointerType === 'mouse');
    if (!tracked) return;
    this.#aim(tracked);
    if (!tracked.pointer.scroll(notchesOf(event))) return;
    // Neither the page nor camera controls answer it too.
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  #leave(id: number): void {
    const pointer = this.#tracked.get(id)?.pointer;
    this.#tracked.delete(id);
    pointer?.cancel();
    pointer?.aim(null);
  }

  dispose(): void {
    this.#ended.abort();
    for (const id of this.#tracked.keys()) this.#leave(id);
    this.update();
  }
}
