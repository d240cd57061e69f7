import type { Spot } from '../surface/face.ts';
import type { Surface } from '../surface/surface.ts';
import { focusedIn } from './dom.ts';
import type { Layer } from './layer.ts';
import { PanelWindow } from './window.ts';

/** The unseen HTML of a panel in the world. It gives the panel to screen readers, the keyboard and input methods. */
export class Twin {
  readonly #layer: Layer;
  readonly #surface: Surface;
  readonly #window: PanelWindow;
  /** Whether a pointer began the typing, in which case its end gives the keys back to the world. */
  #pointed = false;

  constructor(layer: Layer, surface: Surface) {
    const { face } = surface;
    this.#layer = layer;
    this.#surface = surface;
    this.#window = new PanelWindow(face.model, (right, down) => surface.nudge(right, down));
    const { element, body } = this.#window;
    element.className = 'twin';
    element.addEventListener('focusin', () => this.#followFocus());
    element.addEventListener('focusout', ({ relatedTarget }) => {
      // Some browsers move the focus to the canvas when a key in the world is clicked.
      if (face.typing && [...face.pointers.values()].some(({ down }) => down)) setTimeout(() => this.#followTyping());
      else if (!element.contains(relatedTarget as Element | null)) this.#showFocus(null);
    });
    element.addEventListener('keydown', ({ key, isComposing }) => {
      if (key === 'Enter' && !isComposing && this.#pointed && face.typing) surface.stopTyping();
    });
    body.addEventListener('scroll', () => {
      const { node } = face.model;
      const share = body.scrollTop / (body.scrollHeight - body.clientHeight || 1);
      if (focusedIn(body) === body) face.scrollTo(node, share * face.scroller(node).most);
    });
    layer.root.append(element);
    surface.onTyping = () => this.#followTyping();
    this.#window.update(face.model);
    if (face.typing) this.#followTyping();
  }

  get hasFocus(): boolean {
    return focusedIn(this.#window.element) !== null;
  }

  get #input(): HTMLInputElement | null {
    const { typing } = this.#surface.face;
    return (typing && this.#window.elementOf(typing.node)?.querySelector('input')) ?? null;
  }

  update(): void {
    const { face } = this.#surface;
    this.#window.update(face.model);
    const [input, { typing }] = [this.#input, face];
    if (!typing && this.#pointed) this.#followTyping();
    if (!input || !typing) return;
    const ends = [input.selectionStart ?? 0, input.selectionEnd ?? 0];
    const [anchor, caret] = input.selectionDirection === 'backward' ? ends.reverse() : ends;
    if (caret === typing.caret && anchor === typing.anchor) return;
    typing.place(caret, anchor);
    face.followCaret();
  }

  #followTyping(): void {
    const [input, { typing }] = [this.#input, this.#surface.face];
    if (!input || !typing) {
      if (this.hasFocus) this.#layer.giveBackFocus();
      this.#pointed = false;
      return;
    }
    if (input.value !== typing.text) input.value = typing.text;
    // A phone's own keyboard would come up beside the one in the world.
    input.inputMode = 'none';
    input.focus({ preventScroll: true });
    input.setSelectionRange(typing.caret, typing.caret);
    this.#pointed = true;
  }

  #followFocus(): void {
    const { element, grip, closer, model } = this.#window;
    const focused = focusedIn(element) ?? element;
    const node = this.#window.widgetAt(focused)?.node;
    const part = focused === grip ? 'bar' : focused === closer ? 'close' : 'nothing';
    this.#showFocus(node ? { part: 'control', node } : { part, node: model.node });
  }

  #showFocus(spot: Spot | null): void {
    const { face } = this.#surface;
    face.focus = spot;
    face.typeIn(spot && face.model.all.get(spot.node)?.kind === 'input' ? spot.node : null);
    if (spot) face.reveal(spot.node);
    face.versions.window++;
    this.#pointed = false;
  }

  dispose(): void {
    this.#surface.onTyping = null;
    this.#layer.remove(this.#window.element);
  }
}
