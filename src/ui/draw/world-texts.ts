import { MathUtils, Vector3 } from 'three/webgpu';
import type { ComponentValues } from '../../core/component.ts';
import type { Drawn } from '../../render/drawers/drawer.ts';
import type { View } from '../../scene/view.ts';
import type { Text } from '../text/components.ts';
import { SHARES } from '../text/layout.ts';
import type { Member } from '../text/roster.ts';
import { type Block, type Blocks, paddingOf } from './blocks.ts';
import { Lens } from './lens.ts';
import { FAINT, type Pen, UNSEEN } from './pen.ts';
import type { Quads, Sheet } from './quads.ts';

type TextMember = Member<ComponentValues<typeof Text>>;

export interface Desk {
  readonly quads: Quads;
  readonly blocks: Blocks;
  readonly pen: Pen;
}

interface Seen {
  member: TextMember;
  block: Block;
  depth: number;
  /** As `Drawn` has it. */
  distance: number;
  fade: number;
}

/** A view's texts are cut by depth into at most so many draws, each of which takes its turn among blended things. */
const MAX_DRAWS = 8;
/** Text is drawn nearer by this share of its distance, so that it shows on a wall that it lies in. */
const LIFT = 5e-4;
/** At a slant it is nearer also by the depth that so many pixels span, since the GPU rounds corners; but by this share at most. */
const [LIFT_PIXELS, MOST_LIFT] = [0.15, 0.03];
/** The most that a character is taken to span before its text is laid out, in ems. */
const WIDEST_CHARACTER = 1.5;

export const newSheet = (): Sheet => ({ origin: new Vector3(), across: new Vector3(), down: new Vector3() });

/** Draws the `Text` components. */
export class WorldTexts {
  readonly #desk: Desk;
  readonly #sheet = newSheet();
  /** For texts that face the eye, in the view's space. */
  readonly #up = new Vector3();
  readonly #normal = new Vector3();

  constructor(desk: Desk) {
    this.#desk = desk;
  }

  /** Those that solid things hide. `head` is the view whose tilt says which way is up. */
  draw(members: readonly TextMember[], lens: Lens, head: View): Drawn[] {
    const seen = this.#cull(members, lens, head);
    const share = Math.ceil(seen.length / MAX_DRAWS);
    const drawn: Drawn[] = [];
    for (let first = 0; first < seen.length; first += share) {
      const slice = seen.slice(first, first + share);
      for (const one of slice) this.#write(one, lens, lens, null);
      drawn.push(...this.#desk.quads.take(slice[slice.length - 1].distance * (1 - LIFT), false));
    }
    return drawn;
  }

  /** Those on top. `lens` is the nearest range of `whole`, and they are brought into it. */
  drawOnTop(members: readonly TextMember[], lens: Lens, whole: View, head: View): void {
    const pixels = [lens.width * lens.density, lens.height * lens.density] as const;
    const deep = new Lens({ view: whole, pixels, density: lens.density });
    for (const one of this.#cull(members, deep, head))
      this.#write(one, deep, lens, Math.min(one.depth, lens.view.far / 2));
  }

  /** Farthest first. */
  #cull(members: readonly TextMember[], lens: Lens, head: View): Seen[] {
    const { blocks, pen } = this.#desk;
    const { origin, across, down } = this.#sheet;
    const sector = lens.view.sector ?? null;
    // The world's up for a level head, so that all walls agree; the head's own as it tips towards the ground or the sky.
    const m = (head.head?.tilt ?? head.pose).elements;
    const tipped = m[9] ** 4;
    lens.turn(m[4] * tipped, m[5] * tipped + 1 - tipped, m[6] * tipped, this.#up);
    const from = lens.view.head && lens.place(...lens.view.head.position, new Vector3());
    const seen: Seen[] = [];
    for (const member of members) {
      const { values } = member;
      if (!member.shown || member.sector !== sector || values.opacity === 0 || !values.text) continue;
      this.#place(member, lens);
      const em = Math.sqrt(Math.max(across.lengthSq(), down.lengthSq()));
      const wrap = values.width / values.size || Infinity;
      let block = blocks.known(member, wrap);
      const span = block
        ? block.width + block.height
        : values.text.length * (WIDEST_CHARACTER + values.lineHeight) + 4 * paddingOf(values);
      const radius = em * (span + 2);
      const depth = -origin.z;
      const pixels = em * lens.pixelsPerMetre(depth - radius);
      if (!(pixels > UNSEEN) || !lens.sees(origin, radius) || (values.pixelSize > 0 && depth < lens.view.near))
        continue;
      block ??= pen.hasTime ? blocks.of(member, wrap) : blocks.last(member);
      if (!block) continue;
      const nearest = em * lens.pixelsPerMetre(depth - em * (block.width + block.height + 2));
      seen.push({
        member,
        block,
        depth,
        distance: from?.distanceTo(origin) ?? depth,
        fade: MathUtils.smoothstep(nearest, UNSEEN, FAINT),
      });
    }
    return seen.sort((a, b) => b.distance - a.distance);
  }

  /** Sets the sheet to a text's ems, with the origin at its node. */
  #place({ values, matrix: m }: TextMember, lens: Lens): void {
    const { origin, across, down } = this.#sheet;
    lens.place(m[12], m[13], m[14], origin);
    lens.turn(m[0], m[1], m[2], across);
    lens.turn(-m[4], -m[5], -m[6], down);
    const wide = across.length();
    const high = down.length();
    if (values.facing === 'eye') {
      const away = lens.view.orthographic ? down.set(0, 0, -1) : down.copy(origin);
      across.crossVectors(away, this.#up).setLength(wide);
      down.cross(across).setLength(high);
    }
    const scale =
      values.pixelSize > 0 ? (values.pixelSize * lens.density) / lens.pixelsPerMetre(-origin.z) / high : values.size;
    across.multiplyScalar(scale);
    down.multiplyScalar(scale);
  }

  #lift(lens: Lens, depth: number): number {
    const { origin, across, down } = this.#sheet;
    const { orthographic, top, bottom } = lens.view;
    const normal = this.#normal.crossVectors(across, down).normalize();
    const cosine = Math.abs(orthographic ? normal.z : normal.dot(origin) / depth);
    const reach = orthographic ? top - bottom : depth;
    return reach * Math.min(LIFT + LIFT_PIXELS / (lens.pixelsPerMetre(depth) * Math.abs(reach) * cosine), MOST_LIFT);
  }

  /** With no `drawnDepth`, it is only lifted. */
  #write({ member, block, depth, fade }: Seen, placing: Lens, lens: Lens, drawnDepth: number | null): void {
    const sheet = this.#sheet;
    const [x, y] = SHARES[member.values.anchor];
    this.#place(member, placing);
    sheet.origin.addScaledVector(sheet.across, -x * block.width).addScaledVector(sheet.down, -y * block.height);
    if (depth !== 0 || lens.view.orthographic) lens.slide(sheet, depth, drawnDepth ?? depth - this.#lift(lens, depth));
    if (fade > 0) this.#desk.pen.write(lens, sheet, block, member.values, fade);
  }
}
