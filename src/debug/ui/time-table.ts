import { element } from '../../widgets/dom.ts';
import { resize, setText } from './parts.ts';

export interface TimeRow {
  readonly cells: readonly string[];
  /** The length of its bar, from 0 to 1. */
  readonly share: number;
}

/** Rows of figures, each with a bar behind its name. */
export class TimeTable {
  readonly root: HTMLElement;
  readonly #body = element('tbody');
  readonly #columns: number;

  constructor(headings: readonly string[]) {
    this.#columns = headings.length;
    const head = element('tr', {}, ...headings.map((text) => element('th', { scope: 'col' }, text)));
    this.root = element('table', { class: 'times' }, element('thead', {}, head), this.#body);
  }

  show(rows: readonly TimeRow[]): void {
    const cells = (): HTMLElement[] => Array.from({ length: this.#columns }, () => element('td'));
    resize(this.#body, rows.length, () => element('tr', {}, ...cells()));
    this.root.hidden = rows.length === 0;
    for (const [index, { cells, share }] of rows.entries()) {
      const row = this.#body.rows[index];
      for (const [column, text] of cells.entries()) setText(row.cells[column], text);
      row.style.setProperty('--share', `${Math.round(100 * (share || 0))}%`);
    }
  }
}
