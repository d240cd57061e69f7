// What keeps the weather off. Things that stand still are mapped apart from those that move: they need drawing only
// rarely, and a bobbing deck or a walker leaves no dry patch behind.
import type { Node as ShaderNode } from 'three/webgpu';
import { Change, type Changes } from '../../../core/journal.ts';
import type { Vec3 } from '../../../core/math.ts';
import type { Node } from '../../../core/node.ts';
import { raycast } from '../../../picking/raycast.ts';
import type { PartTools } from '../../../render/parts/part.ts';
import type { View } from '../../../scene/view.ts';
import { NOWHERE, number } from './inputs.ts';
import { Overhead } from './overhead.ts';

/** A slot counts as moving from so many moves on, until it has rested for some seconds. */
const [MOVES, REST] = [3, 10];
/** How often a second the moving ones are drawn, while anything falls. */
const BEATS = 4;

export class Shelter {
  readonly still: Overhead;
  readonly moving: Overhead;
  /** The Y of the ground under the head, for where it casts no shadow and so is in neither map. */
  readonly #floor = number();
  readonly #tools: PartTools;
  readonly #moves = new Map<number, { count: number; time: number }>();
  /** Those in `still`. */
  #mapped = new Set<number>();
  #floorHeight = NOWHERE;
  /** Whether any slot may have come into `still` or left it, and whether one in it has changed. */
  #isDoubtful = true;
  #isStale = true;
  #movers = '';
  #hasStirred = false;
  #time = Number.NaN;

  constructor(tools: PartTools) {
    this.#tools = tools;
    this.still = new Overhead(tools, 64, 1024);
    this.moving = new Overhead(tools, 32, 256);
  }

  #isMoving(slot: number): boolean {
    return (this.#moves.get(slot)?.count ?? 0) >= MOVES || this.#tools.slots.bodies.get(slot) !== undefined;
  }

  update({ bits, editedAssets }: Changes): void {
    const [{ placed, placedCount, restyled, geometries }, { time }] = [this.#tools.slots, this.#tools.engine.clock];
    if (restyled.length > 0) this.#isDoubtful = true;
    for (const slot of placed.data.subarray(0, placedCount)) {
      if (!geometries[slot]) continue;
      if (bits[slot] & Change.Created) this.#moves.delete(slot);
      else if (bits[slot] & Change.Moved) {
        const moves = this.#moves.get(slot) ?? { count: 0, time: Number.NaN };
        if (moves.time !== time) moves.count++;
        moves.time = time;
        this.#moves.set(slot, moves);
      }
      if (this.#mapped.has(slot)) this.#isStale = true;
      if (this.#isMoving(slot)) this.#hasStirred = true;
      else this.#isDoubtful = true;
    }
    if (editedAssets.size > 0) this.#isDoubtful = true;
  }

  /** Lists what this frame has to draw. */
  prepare(head: Vec3, sector: Node | null, isFalling: boolean): void {
    const { time } = this.#tools.engine.clock;
    // With the clock at rest there is no later beat to wait for.
    const isBeat = Math.floor(time * BEATS) !== Math.floor(this.#time * BEATS) || time === this.#time;
    this.#time = time;
    if (isBeat) this.#forget(time);
    const hasMoved = this.still.aim(head, sector);
    if (hasMoved || this.#isStale || this.still.isDue || (this.#isDoubtful && isBeat)) this.#mapStill(head, hasMoved);
    if (!isFalling && !this.moving.isDue && this.moving.view) return;
    const isForced = this.moving.aim(head, sector) || this.moving.isDue;
    if (!isForced && !isBeat) return;
    const slots = this.moving.casters().filter((slot) => this.#isMoving(slot));
    if (isForced || slots.join() !== this.#movers || (slots.length > 0 && this.#hasStirred)) this.moving.want(slots);
    [this.#movers, this.#hasStirred] = [slots.join(), false];
  }

  /** For a frame that shows no weather. */
  rest(): void {
    for (const map of [this.still, this.moving]) map.cancel();
  }

  #forget(now: number): void {
    for (const [slot, { time, count }] of this.#moves) {
      if (Math.abs(now - time) < REST) continue;
      this.#moves.delete(slot);
      this.#isDoubtful ||= count >= MOVES;
    }
  }

  #mapStill(head: Vec3, hasMoved: boolean): void {
    const [{ world }, { sector }] = [this.#tools.engine, this.still.view as View];
    const slots = this.still.casters().filter((slot) => !this.#isMoving(slot));
    const isSame = slots.length === this.#mapped.size && slots.every((slot) => this.#mapped.has(slot));
    if (hasMoved || this.#isStale || this.still.isDue || !isSame) this.still.want(slots);
    this.#mapped = new Set(slots);
    const filter = ({ index }: Node): boolean => !this.#mapped.has(index) && !this.#isMoving(index);
    this.#floorHeight = raycast(world, head, [0, -1, 0], { sector, portals: false, filter })?.point[1] ?? NOWHERE;
    this.#isDoubtful = this.#isStale = false;
  }

  enter({ sector = null }: View): void {
    for (const map of [this.still, this.moving]) map.enter(map.view?.sector === sector);
    this.#floor.value =
      (this.still.view?.sector === sector ? this.#floorHeight : NOWHERE) - this.#tools.slots.origin[1];
  }

  /** The Y at which a drop lands on what stands still. Call it within a `Fn`. */
  landingAt(xz: ShaderNode<'vec2'>): ShaderNode<'float'> {
    const height = this.still.heightAt(xz).toVar();
    return height.greaterThan(NOWHERE / 2).select(height, this.#floor) as ShaderNode<'float'>;
  }

  draw(): void {
    for (const map of [this.still, this.moving]) map.draw();
  }

  dispose(): void {
    for (const map of [this.still, this.moving]) map.dispose();
  }
}
