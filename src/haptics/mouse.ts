// A stylus worked by the mouse, a pen or a finger.
import { MathUtils, Quaternion, Vector3 } from 'three';
import type { Vec2 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import { listenUntil, notchesOf, placeOn, whenLeft } from '../input/dom/listen.ts';
import { cursorRay, type Watched } from '../input/rig/view.ts';
import { type Hit, raycast } from '../picking/raycast.ts';
import { drawnMatrixOf } from '../scene/placement.ts';
import { Stylus } from './components.ts';
import type { Aim, Holder } from './holder.ts';
import { isFelt } from './surroundings.ts';

/** In the stylus's metres: how far off a surface it waits, and how far the cursor may skip before it is lifted across. */
const [HOVER, SKIP] = [0.001, 0.03];
/** Seconds in which it goes most of the way in. */
const EASE = 0.08;
const FORWARD = new Vector3(0, 0, -1);

export class MouseHolder implements Holder {
  readonly #engine: Watched;
  readonly #node: Node;
  readonly #ended = new AbortController();
  #cursor: Vec2 | null = null;
  #isPressed = false;
  /** What the wheel has made of `Stylus.depth`, and how far in it is now. */
  #factor = 1;
  #depth = -HOVER;
  #last: Vector3 | null = null;

  constructor(engine: Watched, node: Node, canvas: HTMLElement) {
    this.#engine = engine;
    this.#node = node;
    const on = listenUntil(this.#ended.signal);
    const first = { signal: this.#ended.signal, capture: true, passive: false };
    const release = (): void => {
      this.#isPressed = false;
    };
    on(canvas, 'pointermove', (event) => {
      this.#cursor = placeOn(canvas, event);
    });
    on(canvas, 'pointerleave', () => {
      this.#cursor = null;
    });
    on(canvas, 'pointerup', release);
    on(canvas, 'pointercancel', release);
    on(canvas, 'touchstart', (event) => this.#isPressed && event.preventDefault());
    whenLeft(on, release);
    // Ahead of whatever turns or zooms the view, which a press on empty space still does.
    canvas.addEventListener('pointerdown', (event) => this.#press(event, canvas), first);
    canvas.addEventListener('wheel', (event) => this.#wheel(event), first);
  }

  #press(event: PointerEvent, canvas: HTMLElement): void {
    this.#cursor = placeOn(canvas, event);
    if (event.button !== 0 || event.shiftKey || !this.#node.alive || !this.#hit()) return;
    this.#isPressed = true;
    canvas.setPointerCapture(event.pointerId);
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  #wheel(event: WheelEvent): void {
    if (!this.#isPressed) return;
    this.#factor = MathUtils.clamp(this.#factor * 1.25 ** -notchesOf(event), 0.1, 20);
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  #hit(): (Hit & { way: Vector3 }) | null {
    const ray = cursorRay(this.#engine, this.#cursor);
    if (!ray) return null;
    const { origin, direction, ...range } = ray;
    const touches = this.#node.get(Stylus)?.touches ?? null;
    const options = { ...range, portals: false, backFaces: false, filter: (mesh: Node) => isFelt(mesh, touches) };
    const hit = raycast(this.#engine.world, origin, direction, options);
    return hit && { ...hit, way: new Vector3(...direction) };
  }

  aim(dt: number): Aim | null {
    const [hit, last] = [this.#hit(), this.#last];
    this.#last = null;
    if (!hit) return null;
    const toStylus = drawnMatrixOf(this.#node).invert();
    const point = new Vector3(...hit.point).applyMatrix4(toStylus);
    const normal = new Vector3(...hit.normal).transformDirection(toStylus);
    const wanted = this.#isPressed ? (this.#node.get(Stylus)?.depth ?? 0) * this.#factor : -HOVER;
    const isLifted = !last || last.distanceTo(point) > SKIP || this.#depth < -HOVER / 2;
    this.#depth += (wanted - this.#depth) * (1 - Math.exp(-dt / EASE));
    this.#last = point;
    return {
      goal: point.clone().addScaledVector(normal, -this.#depth),
      from: isLifted ? point.clone().addScaledVector(normal, HOVER) : null,
      rotation: this.#tilt(hit.way.transformDirection(toStylus), normal),
    };
  }

  /** As a pen in the right hand: out of the surface, and off to one side of the line of sight. */
  #tilt(way: Vector3, normal: Vector3): Quaternion {
    const side = new Vector3(0.8, 0.5, 0).transformDirection(drawnMatrixOf(this.#engine.observer.camera));
    const handle = side.transformDirection(drawnMatrixOf(this.#node).invert()).addScaledVector(way, -0.6);
    handle.addScaledVector(normal, 0.3 + Math.max(-handle.dot(normal), 0));
    return new Quaternion().setFromUnitVectors(FORWARD, handle.normalize().negate());
  }

  close(): void {
    this.#ended.abort();
  }
}
