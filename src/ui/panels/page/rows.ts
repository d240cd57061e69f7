import type { Widget } from '../model.ts';
import type { Entry } from '../outline.ts';
import { SIZES } from '../theme.ts';
import { arrange, element, icon, setAttributes, setText, words } from './dom.ts';

type Listed = Widget<'list' | 'tree'>;

/** Rows kept on either side of those in sight. */
const SPARE = 4;
/** Letters typed within this many milliseconds of each other make one search. */
const TYPING_PAUSE = 700;

/** A listbox or a tree. Only the rows in sight, and the chosen one, are elements. */
export class Rows {
  readonly element: HTMLElement;
  readonly #label = words('label');
  readonly #box: HTMLElement;
  readonly #entries = new WeakMap<Element, Entry>();
  #rows = new Map<string, HTMLElement>();
  #widget: Listed;
  #revealed: string | null = null;
  #made = 0;
  #sought = { letters: '', at: 0 };

  constructor(widget: Listed) {
    this.#widget = widget;
    this.#box = element('div', { class: 'rows', role: widget.kind === 'tree' ? 'tree' : 'listbox' });
    this.#label.ariaHidden = 'true';
    this.element = element('div', {}, this.#label, this.#box);
    this.#box.addEventListener('scroll', () => this.#fill());
    this.#box.addEventListener('click', (event) => this.#click(event));
    this.#box.addEventListener('keydown', (event) => this.#key(event));
  }

  update(widget: Listed): void {
    this.#widget = widget;
    const [box, { values, outline }] = [this.#box, widget];
    setText(this.#label, values.label);
    setAttributes(box, {
      'aria-label': values.label || widget.node.name || 'Items',
      'aria-disabled': values.enabled ? null : true,
      tabindex: values.enabled ? 0 : -1,
    });
    box.style.height = `${values.rows * SIZES.row}px`;
    box.style.setProperty('--length', `${outline.rows.length * SIZES.row}px`);
    if (outline.chosen >= 0 && values.value !== this.#revealed) {
      const top = outline.chosen * SIZES.row;
      box.scrollTop = Math.min(Math.max(box.scrollTop, top - (values.rows - 1) * SIZES.row), top);
    }
    this.#revealed = values.value;
    this.#fill();
  }

  #fill(): void {
    const { values, outline } = this.#widget;
    const top = Math.floor(this.#box.scrollTop / SIZES.row);
    const [first, end] = [Math.max(top - SPARE, 0), Math.min(top + values.rows + SPARE, outline.rows.length)];
    const shown = new Set(Array.from({ length: Math.max(end - first, 0) }, (_, index) => first + index));
    if (outline.chosen >= 0) shown.add(outline.chosen);
    this.#rows = new Map([...shown].sort((a, b) => a - b).map((row) => [outline.rows[row].key, this.#row(row)]));
    arrange(this.#box, [...this.#rows.values()]);
    const chosen = outline.chosen < 0 ? null : this.#rows.get(outline.rows[outline.chosen].key);
    setAttributes(this.#box, { 'aria-activedescendant': chosen?.id ?? null });
  }

  #row(index: number): HTMLElement {
    const { outline, node } = this.#widget;
    const entry = outline.rows[index];
    const row =
      this.#rows.get(entry.key) ??
      element(
        'div',
        { role: outline.isTree ? 'treeitem' : 'option', id: `${node.id}-${this.#made++}`.replace(/\s/g, '_') },
        ...(outline.isTree ? [element('span', { class: 'twisty' }, icon('shut'))] : []),
        words(),
      );
    this.#entries.set(row, entry);
    setText(row.lastElementChild as Element, entry.label);
    setAttributes(row, {
      'aria-selected': index === outline.chosen,
      'aria-posinset': entry.position,
      'aria-setsize': entry.parent?.children ?? outline.roots,
      'aria-level': outline.isTree ? entry.depth + 1 : null,
      'aria-expanded': entry.children > 0 ? outline.isOpen(entry) : null,
    });
    row.style.top = `${index * SIZES.row}px`;
    row.style.setProperty('--indent', `${entry.depth * SIZES.indent}px`);
    return row;
  }

  #click(event: MouseEvent): void {
    const target = event.target as Element;
    const entry = this.#entries.get(target.closest('[aria-selected]') ?? target);
    const { outline } = this.#widget;
    if (!entry) return;
    if (entry.children > 0 && (target.closest('.twisty') || event.detail === 2)) outline.toggle(entry);
    else outline.choose(entry);
  }

  #key(event: KeyboardEvent): void {
    const { key, timeStamp } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { outline } = this.#widget;
    const turned = this.#box.matches(':dir(rtl)') && { ArrowLeft: 'ArrowRight', ArrowRight: 'ArrowLeft' }[key];
    if (!outline.key(turned || key)) {
      if ([...key].length > 1) return;
      const before = timeStamp - this.#sought.at < TYPING_PAUSE ? this.#sought.letters : '';
      this.#sought = { letters: before === key ? key : before + key, at: timeStamp };
      if (this.#sought.letters !== ' ') outline.seek(this.#sought.letters);
      else if (outline.chosen < 0) outline.key('Enter');
    }
    event.preventDefault();
  }
}
