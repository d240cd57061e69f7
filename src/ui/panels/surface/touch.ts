import type { Node } from '../../../core/node.ts';
import { PanelSlider, PanelToggle } from '../components.ts';
import { change, close, press, submit, valueAt } from '../edits.ts';
import { isRightToLeft } from '../model.ts';
import { SIZES } from '../theme.ts';
import { type Face, isSame, type Spot } from './face.ts';

/** A press that goes this far up or down scrolls. A hand shakes, so it is more than a mouse would need. */
const SCROLL_SLOP = 14;
const PIXELS_A_NOTCH = 2 * SIZES.row;
/** When a held key starts to repeat, and how often, in real milliseconds, since the world may be paused. */
const REPEAT = { after: 500, every: 60, keys: ['backspace', 'left', 'right'] };

interface Hold {
  readonly spot: Spot;
  /** Follows the pointer until it lets go. */
  drag(): void;
  /** Whether letting go over the spot is still a click. */
  clicks: boolean;
}

/** One pointer on one face. */
export class Touch {
  readonly #face: Face;
  readonly #typed: () => void;
  #x = 0;
  #y = 0;
  #spot: Spot;
  #hold: Hold | null = null;

  /** `typed` is told when it has changed the typing. */
  constructor(face: Face, typed: () => void) {
    this.#face = face;
    this.#typed = typed;
    this.#spot = { part: 'nothing', node: face.model.node };
  }

  get holdsBar(): boolean {
    return this.#hold?.spot.part === 'bar';
  }

  get cursor(): string {
    const { part, node } = this.#hold?.spot ?? this.#spot;
    if (part === 'bar') return this.#hold ? 'grabbing' : 'move';
    if (part === 'nothing' || part === 'scrollbar') return 'default';
    return this.#face.model.all.get(node)?.kind === 'input' ? 'text' : 'pointer';
  }

  /** From the left edge. Null is the back, or off the plane. */
  move(place: readonly [number, number] | null): void {
    const face = this.#face;
    if (place) [this.#x, this.#y] = [face.mirrored(place[0]), place[1]];
    if (place) this.#hold?.drag();
    this.#spot = place ? face.spotAt(...place) : { part: 'nothing', node: face.model.node };
    this.#show();
  }

  #show(gone = false): void {
    const [{ pointers, versions }, hold] = [this.#face, this.#hold];
    const spot = hold?.spot ?? this.#spot;
    const down = hold !== null && (!hold.clicks || isSame(spot, this.#spot));
    const [before, now] = [pointers.get(this), gone || spot.part === 'nothing' ? undefined : { spot, down }];
    if (isSame(before?.spot ?? null, now?.spot ?? null) && before?.down === now?.down) return;
    for (const one of [before, now]) if (one) versions[one.spot.part === 'key' ? 'keyboard' : 'window']++;
    if (now) pointers.set(this, now);
    else pointers.delete(this);
  }

  press(): void {
    const [face, spot] = [this.#face, this.#spot];
    const kind = spot.part === 'control' && face.model.all.get(spot.node)?.kind;
    if (spot.part === 'key') this.#hold = { spot, clicks: false, drag: this.#strike(spot.key ?? '') };
    else if (spot.part === 'scrollbar') this.#hold = { spot, clicks: false, drag: this.#takeThumb(spot.node) };
    else if (kind === 'slider') this.#hold = { spot, clicks: false, drag: () => this.#slide(spot.node) };
    else if (spot.part === 'bar' || spot.part === 'close')
      this.#hold = { spot, clicks: spot.part === 'close', drag() {} };
    else this.#hold = { spot, clicks: true, drag: this.#takeContent(spot.node) };
    if (face.typing && spot.part !== 'nothing' && kind !== 'input' && spot.node !== face.model.node) this.#stopTyping();
    this.#hold.drag();
    this.#show();
  }

  release(): void {
    const hold = this.#hold;
    this.#hold = null;
    if (hold?.clicks && isSame(hold.spot, this.#spot)) this.#click(this.#spot);
    this.#show();
  }

  /** A list takes the wheel until it is at its end, and then the window does. */
  scroll(notches: number): void {
    const face = this.#face;
    [this.#spot.node, face.model.node].some((node) =>
      face.scrollTo(node, face.scroller(node).offset + notches * PIXELS_A_NOTCH),
    );
  }

  leave(): void {
    this.#hold = null;
    this.#show(true);
  }

  #click({ part, node, entry }: Spot): void {
    const face = this.#face;
    const widget = face.model.all.get(node);
    if (part === 'close') close(node);
    else if (part === 'nothing' || !node.alive) return;
    else if (entry && part === 'twisty') widget?.outline?.toggle(entry);
    else if (entry) widget?.outline?.choose(entry);
    else if (widget?.kind === 'button') press(node);
    else if (widget?.kind === 'toggle') change(node, PanelToggle, !node.drawn(PanelToggle)?.value);
    else if (widget?.kind === 'input') {
      face.typeIn(node);
      face.placeCaret(this.#x);
      this.#typed();
    }
  }

  #slide(node: Node): void {
    const widget = this.#face.model.all.get(node);
    if (widget?.kind !== 'slider') return;
    const { x, width } = this.#face.areaOf(node);
    const share = (this.#x - x - SIZES.thumb / 2) / Math.max(width - SIZES.thumb, 1);
    change(node, PanelSlider, valueAt(widget.values, share));
  }

  /** A press beside the thumb brings its middle there. */
  #takeThumb(node: Node): () => void {
    const face = this.#face;
    const scroller = face.scroller(node);
    const { y, height, travel } = scroller.thumb(face.areaOf(node));
    const grip = this.#y >= y && this.#y <= y + height ? this.#y : y + height / 2;
    const { offset } = scroller;
    return () => face.scrollTo(node, offset + ((this.#y - grip) * scroller.most) / travel);
  }

  #takeContent(pressed: Node): () => void {
    const face = this.#face;
    const node = face.scroller(pressed).most > 0 ? pressed : face.model.node;
    const [{ offset, most }, start] = [face.scroller(node), this.#y];
    let scrolling = false;
    return () => {
      if (!scrolling && most > 0 && Math.abs(this.#y - start) > SCROLL_SLOP && this.#hold) {
        scrolling = true;
        this.#hold = { ...this.#hold, spot: { part: 'nothing', node }, clicks: false };
      }
      if (scrolling) face.scrollTo(node, offset + start - this.#y);
    };
  }

  /** Keys act as they go down, since pulling a trigger swings the ray. */
  #strike(key: string): () => void {
    const face = this.#face;
    let due = 0;
    return () => {
      const [{ typing }, now] = [face, performance.now()];
      if (!typing || now < due) return;
      if (!REPEAT.keys.includes(key)) due = Infinity;
      else due = due === 0 ? now + REPEAT.after : Math.max(due + REPEAT.every, now);
      if (key === 'enter') submit(typing.node);
      if (key === 'enter' || key === 'hide') return this.#stopTyping();
      const turned = isRightToLeft(typing.text) && ({ left: 'right', right: 'left' }[key as 'left' | 'right'] ?? key);
      typing.strike(turned || key);
      face.versions.keyboard++;
      face.followCaret();
      this.#typed();
    };
  }

  #stopTyping(): void {
    this.#face.typeIn(null);
    this.#typed();
  }
}
