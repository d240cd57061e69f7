import type { Node } from '../../../core/node.ts';
import { close } from '../edits.ts';
import type { PanelModel, Widget } from '../model.ts';
import { arrange, element, focusedIn, icon, setAttributes, setText, words } from './dom.ts';
import { PARTS, type Part } from './parts.ts';

const ARROWS: Record<string, readonly [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
/** Pixels for each arrow key, and with Shift. */
const STEPS = { small: 16, large: 64 };

/** One panel as HTML, which is changed in place. */
export class PanelWindow {
  readonly element = element('section');
  readonly bar = element('div', { class: 'bar' });
  readonly body = element('div', { class: 'content' });
  readonly grip = element('button', { type: 'button', 'aria-label': 'Move with the arrow keys' }, icon('grip'));
  readonly closer = element('button', { type: 'button', 'aria-label': 'Close' }, icon('close'));
  /** The style sheet shows it only on a small screen. */
  readonly folder = element(
    'button',
    { type: 'button', class: 'folder', 'aria-label': 'Contents', 'aria-expanded': 'true' },
    icon('open'),
  );
  model: PanelModel;
  readonly #title = words();
  readonly #heading = element('h2', {}, this.#title);
  #parts = new Map<Node, { part: Part; widget: Widget }>();
  #shown: PanelModel | null = null;
  /** An element may be ahead of the world, which may have refused what was typed. */
  #edited = false;

  /** `nudge` moves it by pixels right and down. */
  constructor(model: PanelModel, nudge: (right: number, down: number) => void) {
    this.model = model;
    this.closer.addEventListener('click', () => close(model.node));
    this.folder.addEventListener('click', () =>
      setAttributes(this.folder, { 'aria-expanded': this.folder.ariaExpanded === 'false' }),
    );
    this.body.addEventListener('input', () => {
      this.#edited = true;
    });
    this.grip.addEventListener('keydown', (event) => {
      const [way, step] = [ARROWS[event.key], event.shiftKey ? STEPS.large : STEPS.small];
      if (!way) return;
      event.preventDefault();
      nudge(way[0] * step, way[1] * step);
    });
  }

  elementOf(node: Node): HTMLElement | undefined {
    return this.#parts.get(node)?.part.element;
  }

  /** The innermost widget that holds an element. */
  widgetAt(target: Element): Widget | undefined {
    return [...this.#parts.values()].find(
      ({ part, widget }) => widget.kind !== 'group' && part.element.contains(target),
    )?.widget;
  }

  /** Call it once the element is in the page, since lists scroll to their values. */
  update(model: PanelModel): void {
    if (model === this.#shown && !this.#edited) return;
    const focused = focusedIn(this.element);
    this.model = model;
    this.#updateFrame(model);
    this.#updateParts(model);
    [this.#shown, this.#edited] = [model, false];
    if (!focused || (focusedIn(this.element) && !focused.matches(':disabled'))) return;
    // If what had the focus is gone, the window takes it, so that keys do not suddenly go to the world.
    const heir = this.element.contains(focused) && !focused.matches(':disabled') ? focused : this.body;
    heir.focus({ preventScroll: true });
  }

  #updateFrame({ node, values, rightToLeft, hasBar, all }: PanelModel): void {
    setAttributes(this.element, {
      role: 'dialog',
      'aria-label': values.title || node.name || 'Panel',
      dir: rightToLeft ? 'rtl' : 'ltr',
    });
    this.element.style.setProperty('--width', `${values.width}px`);
    this.element.style.setProperty('--height', `${values.maxHeight}px`);
    this.bar.classList.toggle('movable', values.movable);
    setText(this.#title, values.title);
    const inBar = [
      values.title && this.#heading,
      this.folder,
      values.movable && this.grip,
      values.closable && this.closer,
    ];
    arrange(this.bar, inBar.filter((one) => !!one) as Element[]);
    arrange(this.element, hasBar ? [this.bar, this.body] : [this.body]);
    // With nothing else to stand on, the keyboard needs the body to scroll it.
    this.body.tabIndex = [...all.values()].some((widget) => 'enabled' in widget.values && widget.values.enabled)
      ? -1
      : 0;
  }

  #updateParts({ widgets, all }: PanelModel): void {
    const before = this.#parts;
    this.#parts = new Map();
    for (const [node, widget] of all) {
      const old = before.get(node);
      const part =
        old?.widget.kind === widget.kind ? old.part : (PARTS[widget.kind] as (widget: Widget) => Part)(widget);
      this.#parts.set(node, { part, widget });
    }
    const fill = (parent: Element, some: readonly Widget[]): void => {
      const elements = some.map(({ node }) => this.elementOf(node) as HTMLElement);
      arrange(parent, elements);
      for (const [index, { kind, children }] of some.entries()) if (kind === 'group') fill(elements[index], children);
    };
    fill(this.body, widgets);
    for (const [node, { part, widget }] of this.#parts)
      if (this.#edited || before.get(node)?.widget.values !== widget.values) part.update(widget);
  }
}
