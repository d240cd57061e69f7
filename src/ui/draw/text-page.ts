import type { ComponentValues } from '../../core/component.ts';
import type { World } from '../../core/world.ts';
import { isLocked, listenUntil, placeOn } from '../../input/dom/listen.ts';
import { hasStrayed } from '../../render/pointer.ts';
import type { Board } from '../text/board.ts';
import { HudText, Label } from '../text/components.ts';
import { type Member, Roster } from '../text/roster.ts';

/** Gives screen readers the head-up display's text, as the canvas's own content, which is never shown. */
export class SpokenHud {
  readonly #roster: Roster<ComponentValues<typeof HudText>>;
  readonly #canvas: HTMLElement;
  readonly #paragraphs = new Map<Member<unknown>, HTMLElement>();

  constructor(world: World, canvas: HTMLElement) {
    this.#roster = new Roster(world, HudText);
    this.#canvas = canvas;
  }

  update(): void {
    if (!this.#roster.update()) return;
    const shown = new Set(this.#roster.members.filter((member) => member.shown));
    this.#keepOnly(shown);
    for (const member of shown) {
      const paragraph = this.#paragraphs.get(member) ?? this.#canvas.appendChild(document.createElement('p'));
      const { text, announce, direction } = member.values;
      this.#paragraphs.set(member, paragraph);
      const wanted = { dir: direction, role: announce ? 'status' : null, textContent: text };
      for (const key of ['dir', 'role', 'textContent'] as const)
        if (paragraph[key] !== wanted[key]) Object.assign(paragraph, { [key]: wanted[key] });
    }
  }

  #keepOnly(members: ReadonlySet<Member<unknown>>): void {
    for (const [member, paragraph] of this.#paragraphs) {
      if (members.has(member)) continue;
      paragraph.remove();
      this.#paragraphs.delete(member);
    }
  }

  dispose(): void {
    this.#keepOnly(new Set());
    this.#roster.close();
  }
}

/** Sends `Label`'s clicks. A press on a label is kept from what lies behind it, and from camera controls. */
export function hearLabelClicks(world: World, board: Board, canvas: HTMLElement, signal: AbortSignal): void {
  const labelUnder = (event: PointerEvent) => (isLocked(canvas) ? null : board.at(...placeOn(canvas, event)));
  let press: { event: PointerEvent; label: unknown } | null = null;
  const down = (event: PointerEvent): void => {
    const label = event.button === 0 && !event.defaultPrevented && labelUnder(event);
    press = label ? { event, label } : null;
    if (label) event.preventDefault();
  };
  canvas.addEventListener('pointerdown', down, { signal, capture: true });
  listenUntil(signal)(canvas, 'pointerup', (event) => {
    if (press?.event.pointerId !== event.pointerId) return;
    const label = labelUnder(event);
    if (label && label === press.label && !hasStrayed(press.event, event))
      world.events.emit(Label.events.click, event.pointerType, label);
    press = null;
  });
}
