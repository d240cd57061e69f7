import { Box3, Matrix4, Quaternion, Vector3 } from 'three';
import type { Vec3 } from '../../../core/math.ts';
import type { Node } from '../../../core/node.ts';
import { OwnFields } from '../../../core/overrides.ts';
import type { Line, Plate } from '../../../picking/plates.ts';
import { localFor, type Placement, placementOf } from '../../../scene/placement.ts';
import { sectorOf } from '../../../scene/sectors.ts';
import { type Hold, holdOf } from '../../../scene/sharing.ts';
import { Panel } from '../components.ts';
import type { PanelModel } from '../model.ts';
import { Face } from './face.ts';
import { Touch } from './touch.ts';
import type { Words } from './words.ts';

const PIXELS_A_METRE = 500;
/** Pixels before its node, so that it wins over a wall that the node is on. */
const LIFT = 1;
const UP = new Vector3(0, 1, 0);

/** A window that a pointer carries by its title bar. */
interface Carrying {
  readonly pointer: object;
  readonly from: Placement;
  readonly bearing: number;
  /** From the point that was pressed to the node. */
  readonly grip: Vector3;
  distance: number;
}

const bearingOf = ({ direction: [x, , z] }: Line): number => Math.atan2(x, z);
const pointOn = ({ origin, direction }: Line, distance: number): Vector3 =>
  new Vector3(...origin).addScaledVector(new Vector3(...direction), distance);

/** A face as it hangs in the world, where rays meet it. */
export class Surface implements Plate {
  readonly face: Face;
  sector: Node | null = null;
  /** From pixels, right and down from the window's top left corner, to the world. */
  readonly toWorld = new Matrix4();
  readonly toPixels = new Matrix4();
  /** Told when a pointer has changed the typing. */
  onTyping: (() => void) | null = null;
  #placings = 0;
  readonly #touches = new Map<object, { touch: Touch; line: Line }>();
  #carrying: Carrying | null = null;
  #hold: Hold | undefined;

  constructor(model: PanelModel, words: Words) {
    this.face = new Face(model, words);
    this.locate();
  }

  /** Rises with any change to how it looks. */
  get version(): number {
    return this.#placings + this.face.versions.window + this.face.versions.keyboard;
  }

  /** In the world, with the keyboard. */
  get bounds(): Box3 {
    const { layout, keyboard } = this.face;
    const [wider, bottom] = keyboard ? [Math.max(-keyboard.x, 0), keyboard.y + keyboard.height] : [0, layout.height];
    return new Box3(new Vector3(-wider, 0, 0), new Vector3(layout.width + wider, bottom, 0)).applyMatrix4(this.toWorld);
  }

  update(model: PanelModel): void {
    this.face.update(model);
    this.locate();
  }

  locate(): void {
    const { node, values } = this.face.model;
    const pixel = 1 / PIXELS_A_METRE;
    const hang = new Matrix4()
      .makeScale(pixel, -pixel, pixel)
      .setPosition((-values.width / 2) * pixel, 0, LIFT * pixel);
    this.toPixels.copy(this.toWorld.fromArray(node.drawnMatrix).multiply(hang)).invert();
    this.sector = sectorOf(node);
    this.#placings++;
  }

  pointAt(x: number, y: number): Vec3 {
    return new Vector3(x, y, 0).applyMatrix4(this.toWorld).toArray();
  }

  #meet({ origin: o, direction: d }: Line): { x: number; y: number; distance: number; front: boolean } | null {
    const m = this.toPixels.elements;
    const along = (v: Vec3, row: number): number => m[row] * v[0] + m[row + 4] * v[1] + m[row + 8] * v[2];
    const distance = -(along(o, 2) + m[14]) / along(d, 2);
    if (!(distance >= 0 && distance < Infinity)) return null;
    const [x, y] = [0, 1].map((row) => along(o, row) + m[row + 12] + distance * along(d, row));
    return { x, y, distance, front: along(d, 2) < 0 };
  }

  distanceAlong(line: Line): number | null {
    const met = this.#meet(line);
    return met && this.face.covers(met.x, met.y) ? met.distance : null;
  }

  aim(pointer: object, line: Line): string {
    const before = this.#touches.get(pointer);
    const touch = before?.touch ?? new Touch(this.face, () => this.onTyping?.());
    this.#touches.set(pointer, { touch, line });
    const isStill = (part: keyof Line): boolean => line[part].every((value, i) => value === before?.line[part][i]);
    if (this.#carrying?.pointer === pointer && !(isStill('origin') && isStill('direction'))) this.#carry(line);
    const met = this.#meet(line);
    touch.move(met?.front ? [met.x, met.y] : null);
    return touch.cursor;
  }

  press(pointer: object): void {
    const { touch, line } = this.#touches.get(pointer) ?? {};
    const { node } = this.face.model;
    if (!touch || !line || !node.alive) return;
    touch.press();
    const distance = this.#meet(line)?.distance;
    if (!touch.holdsBar || distance === undefined) return;
    const from = placementOf(node);
    const grip = from.position.clone().sub(pointOn(line, distance));
    this.#carrying = { pointer, from, grip, distance, bearing: bearingOf(line) };
  }

  release(pointer: object): void {
    this.#touches.get(pointer)?.touch.release();
    if (this.#carrying?.pointer === pointer) this.putDown();
  }

  putDown(): void {
    this.#hold?.end();
    this.#hold = undefined;
    this.#carrying = null;
  }

  /** While the window is carried, the wheel pushes and pulls it. */
  scroll(pointer: object, notches: number): void {
    const known = this.#touches.get(pointer);
    if (known && this.#carrying?.pointer === pointer) {
      this.#carrying.distance *= 1.1 ** -notches;
      this.#carry(known.line);
    } else known?.touch.scroll(notches);
  }

  leave(pointer: object): void {
    this.#touches.get(pointer)?.touch.leave();
    this.#touches.delete(pointer);
    if (this.#carrying?.pointer === pointer) this.putDown();
  }

  /** One hand may go on typing while the other presses something else. */
  blur(): void {
    if (this.#touches.size === 0) this.stopTyping();
  }

  stopTyping(): void {
    if (!this.face.typing) return;
    this.face.typeIn(null);
    this.onTyping?.();
  }

  /** Moves it in its own plane, by pixels right and down. */
  nudge(right: number, down: number): void {
    const { node } = this.face.model;
    if (!node.alive) return;
    const from = placementOf(node);
    from.position.add(new Vector3(...this.pointAt(right, down))).sub(new Vector3(...this.pointAt(0, 0)));
    this.#moveTo(from, false);
    if (!this.#carrying) this.putDown();
  }

  /** It keeps its distance, and turns as the ray does about the vertical, so that it goes on facing whoever holds it. */
  #carry(line: Line): void {
    if (!this.#carrying) return;
    const { from, grip, distance, bearing } = this.#carrying;
    const level = Math.hypot(line.direction[0], line.direction[2]) > 0.2;
    const turn = new Quaternion().setFromAxisAngle(UP, level ? bearingOf(line) - bearing : 0);
    const position = pointOn(line, distance).add(grip.clone().applyQuaternion(turn));
    this.#moveTo({ position, rotation: turn.multiply(from.rotation), sector: from.sector }, true);
  }

  /** A panel that is private, or privately placed, is moved privately. */
  #moveTo(placement: Placement, turns: boolean): void {
    const { node } = this.face.model;
    const local = node.alive && localFor(node, placement);
    if (!local) return;
    const [position, rotation] = [local.position.toArray(), local.rotation.toArray()];
    const isPrivate = !node.has(Panel) || node.store.overrides.get(node, OwnFields)?.position;
    if (!isPrivate) this.#hold ??= holdOf(node);
    if (this.#hold?.lost) return;
    if (isPrivate) node.override(turns ? { position, rotation } : { position });
    else if (turns) node.setPosition(...position).setRotation(...rotation);
    else node.setPosition(...position);
    this.locate();
  }
}
