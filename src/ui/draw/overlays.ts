import type { ComponentValues } from '../../core/component.ts';
import type { Vec2 } from '../../core/math.ts';
import type { Box } from '../cover.ts';
import type { LabelMember, Posted } from '../text/board.ts';
import type { HudText } from '../text/components.ts';
import { SHARES } from '../text/layout.ts';
import type { Member } from '../text/roster.ts';
import { type Block, paddingOf } from './blocks.ts';
import type { Lens } from './lens.ts';
import { type Desk, newSheet } from './world-texts.ts';

type HudMember = Member<ComponentValues<typeof HudText>>;

interface PlacedHud extends Box {
  readonly member: HudMember;
  readonly block: Block;
}

/** In CSS pixels: half the width of a leader, the radius of its dot, and the rim that sets both off from the scene. */
const [LINE, DOT, RIM] = [0.625, 2.5, 1];

/** Draws what is measured in CSS pixels: the head-up display and labels. */
export class Overlays {
  readonly #desk: Desk;
  readonly #sheet = newSheet();

  constructor(desk: Desk) {
    this.#desk = desk;
  }

  /** Puts the head-up display into the part of a view that is free. */
  placeHud(members: readonly HudMember[], free: Box): PlacedHud[] {
    return members.flatMap((member) => {
      const { text, size, width, margin, anchor, offset } = member.values;
      if (!member.shown || !text) return [];
      const [wide, high] = [free.right - free.left - 2 * margin, free.bottom - free.top - 2 * margin];
      const room = wide / size - 2 * paddingOf(member.values);
      const block = this.#desk.blocks.of(member, width > 0 ? width / size : Math.max(room, 1));
      const [across, down] = SHARES[anchor];
      const left = free.left + margin + across * (wide - block.width * size) + offset[0];
      const top = free.top + margin + down * (high - block.height * size) + offset[1];
      return { member, block, left, top, right: left + block.width * size, bottom: top + block.height * size };
    });
  }

  drawHud(placed: readonly PlacedHud[], lens: Lens): void {
    for (const { member, block, left, top } of placed) {
      const { size } = member.values;
      lens.screen(lens.snap(left), lens.snap(top), lens.middle, this.#sheet);
      this.#scale(size);
      this.#desk.pen.write(lens, this.#sheet, block, member.values, 1, size * lens.density);
    }
  }

  /** In CSS pixels. */
  readonly sizeOf = (member: LabelMember): Vec2 => {
    const { width, height } = this.#blockOf(member);
    return [width * member.values.size, height * member.values.size];
  };

  /** They were laid out for `first`, and lie in the world square to it, each as deep as its point. */
  drawLabels(posted: readonly Posted[], first: Lens, lens: Lens): void {
    for (const label of posted) this.#drawLeader(label, first, lens);
    for (const { member, x, y, offset, depth, opacity } of posted) {
      const { size } = member.values;
      if (!this.#place(first.snap(x + offset[0]), first.snap(y + offset[1]), depth, first, lens)) continue;
      this.#scale(size);
      this.#desk.pen.write(lens, this.#sheet, this.#blockOf(member), member.values, opacity, size * first.density);
    }
  }

  #drawLeader(
    { member: { values }, x, y, depth, offset, width, height, opacity }: Posted,
    first: Lens,
    lens: Lens,
  ): void {
    if (values.leader === 0 || !this.#place(x, y, depth, first, lens)) return;
    const { across, down } = this.#sheet;
    // It ends a little inside the box, so that it meets a rounded corner too.
    const inset = values.background ? Math.min(0.35 * values.cornerRadius * values.size, height / 4) : 0;
    const [dx, dy] = [width, height].map((side, axis) =>
      Math.min(Math.max(0, offset[axis] + inset), offset[axis] + side - inset),
    );
    const length = Math.hypot(dx, dy);
    if (length === 0) return;
    const along = across
      .clone()
      .multiplyScalar(dx / length)
      .addScaledVector(down, dy / length);
    down.multiplyScalar(dx / length).addScaledVector(across, -dy / length);
    across.copy(along);
    const { quads } = this.#desk;
    const bleed = 1 / lens.density;
    for (const rim of [RIM, 0]) {
      const color = rim > 0 ? (values.background ?? values.outlineColor) : values.color;
      quads.ink(this.#sheet, color, opacity * values.opacity * (rim > 0 ? 0.8 : 1));
      quads.box(DOT, -LINE - rim, Math.max(length, DOT), LINE + rim, 0, bleed);
      quads.box(-DOT - rim, -DOT - rim, DOT + rim, DOT + rim, DOT + rim, bleed);
    }
  }

  /** Sets the sheet to the CSS pixels of `first`, as `lens` sees them. Returns false if that is behind its eye. */
  #place(x: number, y: number, depth: number, first: Lens, lens: Lens): boolean {
    const { origin, across, down } = this.#sheet;
    first.screen(x, y, depth, this.#sheet);
    if (lens !== first) {
      const { pose } = first.view;
      lens.place(...origin.applyMatrix4(pose).toArray(), origin);
      for (const step of [across, down]) {
        const length = step.length();
        lens.turn(...step.transformDirection(pose).multiplyScalar(length).toArray(), step);
      }
    }
    if (origin.z >= 0) return false;
    lens.slide(this.#sheet, -origin.z, lens.depthOnTop(-origin.z));
    return true;
  }

  #scale(size: number): void {
    this.#sheet.across.multiplyScalar(size);
    this.#sheet.down.multiplyScalar(size);
  }

  #blockOf(member: LabelMember): Block {
    return this.#desk.blocks.of(member, member.values.width / member.values.size || Infinity);
  }
}
