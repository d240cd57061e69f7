import type { Node } from '../../../core/node.ts';
import { clamp } from '../edits.ts';
import { isRightToLeft, type PanelModel } from '../model.ts';
import type { Entry } from '../outline.ts';
import { FONTS, SIZES } from '../theme.ts';
import { KEYBOARD, Typing } from './keyboard.ts';
import { type Box, contains, controlOf, FIELD_INSET, type Layout, LIST_INSET, layOut, type Rect } from './layout.ts';
import { BAR_REACH, Scroller } from './scroller.ts';
import type { Words } from './words.ts';

/** What lies at a point. `node` is the widget's, or else the panel's. */
export interface Spot {
  readonly part: 'nothing' | 'bar' | 'close' | 'scrollbar' | 'control' | 'row' | 'twisty' | 'key';
  readonly node: Node;
  readonly entry?: Entry;
  readonly key?: string;
}

export function isSame(a: Spot | null, b: Spot | null): boolean {
  return a?.part === b?.part && a?.node === b?.node && a?.entry?.key === b?.entry?.key && a?.key === b?.key;
}

/** Where a row's twisty starts, from its list's edge. */
export function indentOf({ depth }: Entry, width: number): number {
  return LIST_INSET + 2 + Math.min(depth * SIZES.indent, width / 2);
}

/** A panel as a flat picture: its layout, and all that is local to this participant. */
export class Face {
  model: PanelModel;
  layout: Layout;
  typing: Typing | null = null;
  /** Where the physical keyboard is. */
  focus: Spot | null = null;
  /** What each pointer is over, and whether it has pressed that. */
  readonly pointers = new Map<object, { spot: Spot; down: boolean }>();
  /** Each rises when that picture is out of date. */
  readonly versions = { window: 0, keyboard: 0 };
  readonly words: Words;
  readonly #scrollers = new WeakMap<Node, Scroller>();
  readonly #revealed = new WeakMap<Node, string | null>();

  constructor(model: PanelModel, words: Words) {
    this.words = words;
    this.model = model;
    this.layout = layOut(model, words);
    this.#fitScrollers();
  }

  update(model: PanelModel): void {
    this.model = model;
    this.layout = layOut(model, this.words, this.layout);
    this.#fitScrollers();
    const field = this.typing && model.all.get(this.typing.node);
    if (field?.kind !== 'input' || !field.values.enabled) this.typing = null;
    this.followCaret();
  }

  #fitScrollers(): void {
    const { body, contentHeight, boxes } = this.layout;
    this.scroller(this.model.node).resize(body.height, contentHeight);
    for (const { widget } of boxes.values()) {
      if (!widget.outline) continue;
      const { node, values, outline } = widget;
      const scroller = this.scroller(node);
      scroller.resize(values.rows * SIZES.row, outline.rows.length * SIZES.row);
      if (outline.chosen >= 0 && this.#revealed.get(node) !== values.value)
        scroller.reveal(outline.chosen * SIZES.row, (outline.chosen + 1) * SIZES.row);
      this.#revealed.set(node, values.value);
    }
  }

  /** Of a list or, for the panel's own node, of the body. */
  scroller(node: Node): Scroller {
    const scroller = this.#scrollers.get(node) ?? new Scroller();
    this.#scrollers.set(node, scroller);
    return scroller;
  }

  /** Returns whether it moved. */
  scrollTo(node: Node, offset: number): boolean {
    const scroller = this.scroller(node);
    const before = scroller.offset;
    scroller.offset = offset;
    if (scroller.offset !== before) this.versions.window++;
    return scroller.offset !== before;
  }

  /** A widget's box, as scrolled. */
  boxOf(node: Node): Box | undefined {
    const box = this.layout.boxes.get(node);
    return box && { ...box, y: box.y - this.scroller(this.model.node).offset };
  }

  /** A widget's control or, for the panel's own node, the body. */
  areaOf(node: Node): Rect {
    const box = this.boxOf(node);
    return box ? controlOf(box) : this.layout.body;
  }

  reveal(node: Node): void {
    const { boxes, body } = this.layout;
    const box = boxes.get(node);
    if (box) this.scroller(this.model.node).reveal(box.y - body.y - SIZES.gap, box.y - body.y + box.height + SIZES.gap);
    this.versions.window++;
  }

  get closeButton(): Rect | null {
    const side = SIZES.bar;
    return this.model.values.closable ? { x: this.layout.width - side, y: 0, width: side, height: side } : null;
  }

  /** Below the window. */
  get keyboard(): Rect | null {
    const { width, height } = this.layout;
    return this.typing && { x: (width - KEYBOARD.width) / 2, y: height + SIZES.gap, ...KEYBOARD };
  }

  /** From the left edge to the edge where reading starts, and back. */
  mirrored(x: number): number {
    return this.model.rightToLeft ? this.layout.width - x : x;
  }

  covers(x: number, y: number): boolean {
    const { layout, keyboard } = this;
    return (x >= 0 && x < layout.width && y >= 0 && y < layout.height) || (!!keyboard && contains(keyboard, x, y));
  }

  /** `left` counts from the left edge. */
  spotAt(left: number, y: number): Spot {
    const { keyboard, closeButton, layout, model } = this;
    const [{ node }, x] = [model, this.mirrored(left)];
    const key = keyboard && this.typing?.keyAt(left - keyboard.x, y - keyboard.y);
    if (key) return { part: 'key', node, key: key.name };
    if (closeButton && contains(closeButton, x, y)) return { part: 'close', node };
    if (!contains(layout.body, x, y))
      return { part: model.values.movable && this.covers(x, y) && y < layout.body.y ? 'bar' : 'nothing', node };
    if (this.#isOnScrollbar(node, x)) return { part: 'scrollbar', node };
    const { offset } = this.scroller(node);
    for (const box of layout.boxes.values())
      if (contains(controlOf(box), x, y + offset)) return this.#spotIn(box, x, y + offset);
    return { part: 'nothing', node };
  }

  #isOnScrollbar(node: Node, x: number): boolean {
    const area = this.areaOf(node);
    return this.scroller(node).most > 0 && x >= area.x + area.width - BAR_REACH;
  }

  #spotIn(box: Box, x: number, y: number): Spot {
    const { node, values, outline } = box.widget;
    if (!('enabled' in values) || !values.enabled) return { part: 'nothing', node };
    if (!outline) return { part: 'control', node };
    if (this.#isOnScrollbar(node, x)) return { part: 'scrollbar', node };
    const down = y - controlOf(box).y - LIST_INSET + this.scroller(node).offset;
    const entry = outline.rows[Math.floor(down / SIZES.row)];
    if (!entry) return { part: 'nothing', node };
    const onTwisty = entry.children > 0 && x < box.x + indentOf(entry, box.width) + 22;
    return { part: onTwisty ? 'twisty' : 'row', node, entry };
  }

  stateOf(spot: Spot): 'idle' | 'hovered' | 'pressed' {
    const on = [...this.pointers.values()].filter((pointer) => isSame(pointer.spot, spot));
    return on.some(({ down }) => down) ? 'pressed' : on.length > 0 ? 'hovered' : 'idle';
  }

  /** Opens the keyboard for a field or, with null, shuts it. */
  typeIn(node: Node | null): void {
    if (node === (this.typing?.node ?? null)) return;
    this.typing = node && new Typing(node, this.words);
    this.typing?.place(this.typing.text.length);
    if (node) this.reveal(node);
    this.versions.keyboard++;
    this.followCaret();
  }

  /** Whether a field's text runs against the window's direction. */
  isContrary(text: string): boolean {
    return text !== '' && isRightToLeft(text) !== this.model.rightToLeft;
  }

  /** Puts the caret at the stop nearest to a place in its field. */
  placeCaret(x: number): void {
    const { typing, words } = this;
    if (!typing) return;
    const [{ text }, area] = [typing, this.areaOf(typing.node)];
    const along = (this.isContrary(text) ? area.x + area.width - x : x - area.x) - FIELD_INSET + typing.slid;
    typing.place(words.fit(text, FONTS.body, along + 4));
    this.followCaret();
  }

  followCaret(): void {
    const { typing, words } = this;
    this.versions.window++;
    if (!typing) return;
    const room = this.areaOf(typing.node).width - 2 * FIELD_INSET;
    const [caret, whole] = [typing.caret, Infinity].map((end) => words.width(typing.text.slice(0, end), FONTS.body));
    typing.slid = clamp(clamp(typing.slid, caret - room, caret), 0, Math.max(whole - room, 0));
  }
}
