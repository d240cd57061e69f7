import { Matrix4, Vector3 } from 'three';
import type { ComponentValues } from '../../core/component.ts';
import type { CoreEngine } from '../../core/engine.ts';
import { field } from '../../core/fields.ts';
import type { Vec2 } from '../../core/math.ts';
import type { Node } from '../../core/node.ts';
import { defineService, type Point } from '../../core/plugin.ts';
import type { World } from '../../core/world.ts';
import { isHidden, placeIn } from '../../picking/screen.ts';
import type { View } from '../../scene/view.ts';
import type { Cover } from '../cover.ts';
import { arrangeLabels, type Claim } from './arrange.ts';
import type { Label } from './components.ts';
import type { Member } from './roster.ts';

export type LabelMember = Member<ComponentValues<typeof Label>>;

/** A label on show. Lengths are CSS pixels, from the view's top left. */
export interface Posted extends Claim {
  readonly member: LabelMember;
  /** Of its point, in metres. */
  readonly depth: number;
  /** From its point to its box's top left. */
  offset: Vec2;
  opacity: number;
  stays: boolean;
}

/** What a label keeps from one frame to the next. */
interface Memory {
  slot: number;
  offset: Vec2;
  opacity: number;
  hidden: boolean;
  /** The state of the world in which `hidden` was found. */
  checked: number;
}

const DIMMED = 0.45;
/** In seconds: the time constant of a move, and the length of a fade. */
const [GLIDE, FADE] = [0.07, 0.18];
/** A frame that is in a hurry casts so many rays, and leaves the other labels for later frames. */
const RAYS_A_FRAME = 24;
/** Likewise, so many labels look for a better place. Any whose place is taken move at once. */
const SEARCHES_A_FRAME = 16;
/** After a change, each label has this many turns to look. */
const ROUNDS = 3;

/** Where the labels are in the observer's first view. It is local, and never written to the world. */
export class Board {
  posted: Posted[] = [];
  /** Whether any label has yet to come to rest. */
  restless = false;
  /** The pixels that labels are laid out in, for each of the canvas, across and down. */
  stretch: Vec2 = [1, 1];
  readonly #world: World;
  #memories = new WeakMap<Node, Memory>();
  /** The canvas's place for the view's top left, in CSS pixels. */
  #corner: Vec2 = [0, 0];
  #version = 0;
  #turn = 0;
  #searcher = 0;
  /** What the labels were last arranged from, and how many searches are still to come of that. */
  #claims: readonly Claim[] = [];
  #cover = '';
  #searches = 0;

  constructor(world: World) {
    this.#world = world;
  }

  /** The next layout owes nothing to those before. */
  forget(): void {
    this.#memories = new WeakMap();
    this.#claims = [];
  }

  /** For when no view shows labels. */
  clear(): void {
    this.posted = [];
    this.#claims = [];
    this.restless = false;
  }

  /** For when something may have come between the eye and a point. */
  outdate(): void {
    this.#version++;
  }

  /** Moves the labels on by some seconds; Infinity takes them all the way. */
  update(
    members: readonly LabelMember[],
    view: View,
    size: Vec2,
    cover: Cover,
    sizeOf: (member: LabelMember) => Vec2,
    seconds: number,
  ): void {
    const [left, top, across, down] = view.viewport;
    this.#corner = [(left * size[0]) / across, (top * size[1]) / down];
    this.restless = false;
    const seen = members.flatMap((member) => this.#sight(member, view) ?? []);
    this.#findHidden(seen, view, seconds < Infinity ? RAYS_A_FRAME : Infinity);
    const labels = seen.map(({ member, place, memory }): Posted & { memory: Memory } => {
      const { leader, priority } = member.values;
      const [width, height] = sizeOf(member);
      const { slot: held, offset, opacity } = memory;
      const [x, y, depth] = [place.x * size[0], place.y * size[1], place.z];
      return { member, memory, x, y, depth, width, height, leader, priority, held, stays: true, offset, opacity };
    });
    const wanted = labels.filter(({ member, memory }) => !(memory.hidden && member.values.behind === 'hide'));
    this.#giveTurns(wanted, cover, seconds < Infinity ? SEARCHES_A_FRAME : Infinity);
    const places = arrangeLabels(wanted, cover);
    let next = 0;
    for (const label of labels) {
      const { memory } = label;
      const place = label === wanted[next] ? places[next++] : null;
      memory.slot = place?.slot ?? -1;
      const offset: Vec2 = place ? [place.left - label.x, place.top - label.y] : memory.offset;
      this.#ease(memory, offset, !place ? 0 : memory.hidden ? DIMMED : 1, seconds);
      label.offset = memory.offset;
      label.opacity = memory.opacity;
    }
    this.posted = labels.filter(({ opacity }) => opacity > 0);
  }

  #giveTurns(claims: readonly Posted[], cover: Cover, most: number): void {
    const [before, covered] = [this.#claims, JSON.stringify(cover)];
    const isSame = claims.length === before.length && claims.every((claim, i) => asksTheSame(claim, before[i]));
    if (!isSame || covered !== this.#cover) this.#searches = ROUNDS * claims.length;
    [this.#claims, this.#cover] = [claims, covered];
    for (let turns = Math.min(most, claims.length, this.#searches); turns > 0; turns--, this.#searches--)
      claims[this.#searcher++ % claims.length].stays = false;
    this.restless ||= this.#searches > 0 && most < Infinity;
  }

  #sight(member: LabelMember, view: View): Sighted | null {
    const { node, values, shown, sector, matrix } = member;
    if (shown && values.text && values.opacity > 0 && sector === (view.sector ?? null)) {
      const point = new Vector3(...values.point).applyMatrix4(scratch.fromArray(matrix));
      const place = placeIn(view, point);
      if (place.x >= 0 && place.x <= 1 && place.y >= 0 && place.y <= 1 && place.z >= view.near && place.z <= view.far) {
        const memory = this.#memories.get(node) ?? { slot: -1, offset: [0, 0], opacity: 0, hidden: true, checked: -1 };
        this.#memories.set(node, memory);
        return { member, point, place, memory };
      }
    }
    this.#memories.delete(node);
    return null;
  }

  #findHidden(seen: readonly Sighted[], view: View, rays: number): void {
    const first = this.#turn;
    let left = rays;
    for (let i = 0; i < seen.length; i++) {
      const { member, point, memory } = seen[(first + i) % seen.length];
      if (member.values.behind === 'show') memory.hidden = false;
      else if (memory.checked === this.#version) continue;
      else if (left-- <= 0) this.restless = true;
      else {
        // A node's origin is as a rule inside its own mesh.
        const own = member.values.point.every((at) => at === 0) ? member.node : null;
        Object.assign(memory, { hidden: isHidden(this.#world, view, point, own), checked: this.#version });
        this.#turn = (first + i + 1) % seen.length;
      }
    }
  }

  #ease(memory: Memory, [x, y]: Vec2, opacity: number, seconds: number): void {
    const lag = memory.opacity > 0 ? Math.exp(-seconds / GLIDE) : 0;
    const [dx, dy] = [(memory.offset[0] - x) * lag, (memory.offset[1] - y) * lag];
    const arrived = Math.hypot(dx, dy) < 0.25;
    const step = seconds / FADE;
    memory.offset = arrived ? [x, y] : [x + dx, y + dy];
    memory.opacity = Math.min(Math.max(opacity, memory.opacity - step), memory.opacity + step);
    this.restless ||= !arrived || memory.opacity !== opacity;
  }

  at(left: number, top: number): Node | null {
    const [x, y] = [left * this.stretch[0], top * this.stretch[1]];
    const found = this.posted.findLast(({ member, offset, width, height, ...point }) => {
      const [across, down] = [x - this.#corner[0] - point.x - offset[0], y - this.#corner[1] - point.y - offset[1]];
      return member.node.alive && across >= 0 && across <= width && down >= 0 && down <= height;
    });
    return found?.member.node ?? null;
  }
}

interface Sighted {
  member: LabelMember;
  point: Vector3;
  place: Vector3;
  memory: Memory;
}

function asksTheSame(a: Claim, b: Claim): boolean {
  const isAlike = a.width === b.width && a.height === b.height && a.leader === b.leader && a.priority === b.priority;
  return isAlike && a.x === b.x && a.y === b.y;
}

const scratch = new Matrix4();
const coordinate = field.number();

export const LabelBoard: Point<Board> = defineService('label board');

/** The node whose label was last drawn at a place on the canvas, given as for `pick`. */
export function labelAt(engine: CoreEngine, x: number, y: number): Node | null {
  const place = [coordinate.parse(x, 'x'), coordinate.parse(y, 'y')] as const;
  return (
    engine
      .extensions(LabelBoard)
      .at(-1)
      ?.at(...place) ?? null
  );
}
