import type { Node } from '../../core/node.ts';
import type { Editor } from '../../edit/editor.ts';
import { isAuthored } from '../../edit/nodes.ts';
import { ModelInstance } from '../../files/model.ts';
import {
  type Action,
  asMenu,
  attempt,
  historyActions,
  keyOf,
  orderActions,
  runKey,
  selectionActions,
} from '../actions.ts';
import { button, element } from '../dom.ts';
import { icon } from '../icons.ts';
import { openMenu } from '../menu.ts';
import { setText, titleOfAll } from '../words.ts';
import { dragRows } from './dragging.ts';
import { Outline } from './outline.ts';
import { Row } from './row.ts';

export { TREE_CSS } from './style.ts';

/** Browsers cut an element off at some height. A longer list scrolls by more than a row a row. */
const TALLEST = 8_000_000;

/** The world's nodes, to search, select and rearrange. Only the rows in sight are elements. */
export class NodeTree {
  readonly root: HTMLElement;
  readonly #editor: Editor;
  readonly #outline: Outline;
  readonly #more: () => Action[];
  readonly #find = element('input', {
    type: 'search',
    placeholder: 'Find',
    'aria-label': 'Find by name, tag or component',
  });
  readonly #count = element('p', { class: 'count', role: 'status' });
  readonly #window = element('div', { class: 'window', role: 'none' });
  readonly #length = element('div', { role: 'none' });
  readonly #list = element(
    'div',
    { role: 'tree', 'aria-label': 'Things in the world', 'aria-multiselectable': 'true', tabindex: '0' },
    this.#window,
    this.#length,
  );
  readonly #rows: Row[] = [];
  readonly #stop: () => void;
  #selected = new Set<Node>();
  /** The row that keys act from, and where a range starts. */
  #active: Node | undefined;
  #anchor: Node | undefined;
  #reveals = false;

  /** `more` adds to its menu. */
  constructor(editor: Editor, more: () => Action[] = () => []) {
    const roots = editor.world.roots.filter(isAuthored);
    this.#editor = editor;
    this.#more = more;
    this.#outline = new Outline(editor.world);
    for (const root of roots.length < 8 ? roots : []) this.#outline.setOpen(root, true);
    const menu = button(
      { 'aria-label': 'Actions', title: 'Actions', 'aria-haspopup': 'listbox' },
      () => this.#openMenu(menu),
      icon('more'),
    );
    this.root = element(
      'div',
      { class: 'tree' },
      element('div', { class: 'find' }, this.#find, menu),
      this.#count,
      this.#list,
    );
    this.#stop = editor.listen(({ type }) => {
      if (type === 'selection') this.#followSelection();
      else this.#outline.outdate();
    });
    this.#followSelection();
    this.#listen();
    dragRows(this.#list, editor, this.#rows);
  }

  #listen(): void {
    const list = this.#list;
    const nodeAt = ({ target }: Event): Node | undefined =>
      this.#rows.find(({ root }) => root.contains(target as Element))?.node;
    this.#find.addEventListener('input', () => {
      this.#outline.search(this.#find.value);
      list.scrollTop = 0;
      if (!this.#outline.isSearching) this.#followSelection();
      this.refresh();
    });
    this.#find.addEventListener('keydown', (event) => {
      if (!['ArrowDown', 'Enter'].includes(event.key)) return;
      event.preventDefault();
      list.focus();
      this.#goTo(0, false);
    });
    list.addEventListener('scroll', () => this.#draw());
    list.addEventListener('keydown', (event) => this.#key(event));
    list.addEventListener('click', (event) => this.#click(event, nodeAt(event)));
    list.addEventListener('dblclick', (event) => (event.target as Element).closest('.name') && this.rename());
    list.addEventListener('contextmenu', (event) => {
      const node = nodeAt(event);
      event.preventDefault();
      if (node && !this.#selected.has(node)) this.#editor.select([node]);
      this.#openMenu(list, event);
    });
  }

  #followSelection(): void {
    const { selection } = this.#editor;
    const last = selection.at(-1);
    this.#selected = new Set(selection);
    if (!last) return;
    if (!this.#anchor || !this.#selected.has(this.#anchor)) this.#anchor = last;
    this.#active = last;
    this.#outline.reveal(last);
    // A folder or a group that is new shows what is in it.
    if (!last.has(ModelInstance) && !this.#outline.rows.includes(last)) this.#outline.setOpen(last, true);
    this.#reveals = true;
  }

  #actions(): Action[] {
    const rename: Action = {
      label: 'Rename',
      icon: 'edit',
      key: 'F2',
      disabled: this.#editor.selection.length === 0,
      run: () => this.rename(),
    };
    return [rename, ...this.#more(), ...selectionActions(this.#editor), ...orderActions(this.#editor)];
  }

  #openMenu(opener: HTMLElement, at?: MouseEvent): void {
    openMenu(opener, () => asMenu(this.root, this.#actions()), { label: 'Actions', at });
  }

  #click({ target, shiftKey, ctrlKey, metaKey }: MouseEvent, node: Node | undefined): void {
    const editor = this.#editor;
    const isOn = (part: string): boolean => (target as Element).closest(part) !== null;
    if (!node?.alive) return;
    if (isOn('.twisty')) this.#outline.setOpen(node, !this.#outline.isOpen(node));
    else if (isOn('.eye'))
      attempt(this.root, () =>
        editor.edit(`${node.visible ? 'Hide' : 'Show'} ${titleOfAll([node])}`, () => (node.visible = !node.visible)),
      );
    // A tablet has no Ctrl, so there the icon does its work.
    else if (ctrlKey || metaKey || (isOn('.kind') && matchMedia('(pointer: coarse)').matches)) this.#toggle(node);
    else this.#goTo(this.#outline.rows.indexOf(node), shiftKey);
    this.refresh();
  }

  #toggle(node: Node): void {
    const others = this.#editor.selection.filter((other) => other !== node);
    this.#editor.select(this.#selected.has(node) ? others : [...others, node]);
    this.#active = node;
  }

  #goTo(index: number, extend: boolean): void {
    const { rows } = this.#outline;
    const to = Math.max(0, Math.min(index, rows.length - 1));
    const from = extend ? rows.indexOf(this.#anchor as Node) : -1;
    if (rows.length === 0) return;
    const range = from < 0 ? [rows[to]] : from <= to ? rows.slice(from, to + 1) : rows.slice(to, from + 1).reverse();
    this.#editor.select(range);
    this.#anchor = range[0];
    this.refresh();
  }

  #key(event: KeyboardEvent): void {
    const [outline, editor, key] = [this.#outline, this.#editor, keyOf(event)];
    const node = this.#active?.alive ? this.#active : undefined;
    const at = outline.rows.indexOf(node as Node);
    const page = Math.max(this.#rows.length - 3, 1);
    const to = { Up: at - 1, Down: at + 1, PageUp: at - page, PageDown: at + page, Home: 0, End: Infinity }[
      key.replace(/^(Shift|Ctrl)\+/, '')
    ];
    const isOpen = this.#rows.find((row) => row.node === node)?.root.ariaExpanded;
    if (to !== undefined && key.startsWith('Ctrl')) {
      this.#active = outline.rows[Math.max(0, Math.min(to, outline.rows.length - 1))];
      this.#reveals = true;
    } else if (to !== undefined) this.#goTo(to, event.shiftKey);
    else if (key === 'Right' && node) isOpen === 'true' ? this.#goTo(at + 1, false) : outline.setOpen(node, true);
    else if (key === 'Left' && node)
      isOpen === 'true' || !node.parent ? outline.setOpen(node, false) : editor.select([node.parent]);
    else if ((key === ' ' || key === 'Ctrl+ ') && node) this.#toggle(node);
    else if (key === 'Ctrl+A') editor.select(outline.rows);
    else if (key === 'Enter') this.rename();
    else if (key === 'ContextMenu' || key === 'Shift+F10')
      this.#openMenu(this.root.querySelector('button') as HTMLElement);
    else if (!runKey(event, this.root, [...this.#actions(), ...historyActions(editor)])) return;
    event.preventDefault();
    event.stopPropagation();
    this.refresh();
  }

  /** Lays a field over the name of the selected row. */
  rename(): void {
    this.#followSelection();
    this.refresh();
    const row = this.#rows.find(({ node }) => node && node === this.#editor.selection.at(-1));
    const node = row?.node;
    if (!row || !node) return;
    const field = element('input', { class: 'rename', 'aria-label': 'Name' });
    const { left } = row.name.getBoundingClientRect();
    const { top, right } = row.root.getBoundingClientRect();
    Object.assign(field.style, { left: `${left - 8}px`, top: `${top}px`, width: `${right - left + 8}px` });
    field.value = node.name;
    const finish = (): void => {
      const name = field.value;
      field.remove();
      if (node.alive && name !== node.name)
        attempt(this.root, () => this.#editor.edit(`Rename ${titleOfAll([node])}`, () => (node.name = name)));
      this.refresh();
    };
    field.addEventListener('blur', finish, { once: true });
    field.addEventListener('keydown', ({ key, isComposing }) => {
      if (key === 'Escape') field.value = node.facts.name;
      if (!isComposing && (key === 'Escape' || key === 'Enter')) this.#list.focus();
    });
    this.root.append(field);
    field.select();
    field.focus();
  }

  focusSearch(): void {
    this.#find.select();
    this.#find.focus();
  }

  refresh(): void {
    const outline = this.#outline;
    outline.update();
    const { length } = outline.rows;
    const found = length === 0 ? 'Nothing matches' : `${length.toLocaleString('en')} found`;
    setText(this.#count, outline.isSearching ? found : length === 0 ? 'The world is empty.' : '');
    this.#count.hidden = !this.#count.textContent;
    this.#list.hidden = length === 0;
    this.#draw();
  }

  #draw(): void {
    const [list, outline] = [this.#list, this.#outline];
    const { rows, depths } = outline;
    const [height, pitch] = [
      list.clientHeight,
      Number.parseFloat(getComputedStyle(list).getPropertyValue('--control')),
    ];
    if (!(height > 0 && pitch > 0)) return;
    const whole = rows.length * pitch;
    const stretch = whole > TALLEST ? (whole - height) / (TALLEST - height) : 1;
    this.#length.style.height = `${Math.min(whole, TALLEST)}px`;
    const wanted = this.#reveals ? rows.indexOf(this.#active as Node) : -1;
    if (wanted >= 0)
      list.scrollTop =
        Math.max(Math.min(list.scrollTop * stretch, wanted * pitch), (wanted + 1) * pitch - height) / stretch;
    this.#reveals = false;

    const top = list.scrollTop * stretch;
    const first = Math.floor(top / pitch);
    const count = Math.max(Math.min(Math.ceil((top + height) / pitch), rows.length) - first, 0);
    while (this.#rows.length > count) this.#rows.pop()?.root.remove();
    while (this.#rows.length < count)
      this.#window.append(this.#rows[this.#rows.push(new Row(`row-${this.#rows.length}`)) - 1].root);
    this.#window.style.translate = `0 ${first * pitch - top}px`;
    for (const [index, row] of this.#rows.entries()) {
      const node = rows[first + index];
      if (!node.alive) continue;
      row.show(node, {
        depth: depths[first + index],
        open: outline.isSearching ? undefined : outline.isOpen(node),
        selected: this.#selected.has(node),
      });
      row.root.classList.toggle('active', node === (this.#active?.alive ? this.#active : rows[0]));
    }
    const active = this.#rows.find(({ node }) => node === this.#active);
    if (active) list.setAttribute('aria-activedescendant', active.root.id);
    else list.removeAttribute('aria-activedescendant');
  }

  dispose(): void {
    this.#stop();
    this.#outline.dispose();
    this.root.remove();
  }
}
