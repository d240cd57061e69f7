import type { Report, Reporter } from '../../core/reporter.ts';
import { button, element } from '../../widgets/dom.ts';
import { count } from '../format.ts';
import { type Pane, scroller, setText } from './parts.ts';

/** The reporter's reports, newest first. It reads them, since a listener would silence the browser's console. */
export class LogPane implements Pane {
  readonly label = 'Log';
  readonly root: HTMLElement;
  readonly #reporter: Reporter;
  readonly #filter = element('input', { type: 'search', placeholder: 'Filter', 'aria-label': 'Filter the log' });
  readonly #levels = { error: this.#levelButton(), warning: this.#levelButton() };
  readonly #list = element('ul');
  readonly #empty = element('p', { class: 'empty' });
  readonly #rows = new WeakMap<Report, HTMLElement>();
  /** How often each had happened when the list was cleared. The reporter's own is left alone. */
  readonly #cleared = new WeakMap<Report, number>();

  constructor(reporter: Reporter) {
    this.#reporter = reporter;
    this.#filter.addEventListener('input', () => this.refresh());
    const clear = (): void => {
      for (const report of reporter.reports) this.#cleared.set(report, report.count);
      this.refresh();
    };
    const { error, warning } = this.#levels;
    this.root = element(
      'div',
      { class: 'stack' },
      element('div', { class: 'tools' }, this.#filter, error, warning, button({ class: 'text' }, clear, 'Clear')),
      scroller('Reports', 'log', this.#list, this.#empty),
    );
  }

  #levelButton(): HTMLButtonElement {
    const made = button({ class: 'text', 'aria-pressed': 'true' }, () => {
      made.ariaPressed = String(made.ariaPressed !== 'true');
      this.refresh();
    });
    return made;
  }

  /** Those that have happened since it was cleared. */
  get reports(): Report[] {
    return this.#reporter.reports.filter((report) => this.#cleared.get(report) !== report.count);
  }

  refresh(): void {
    const { reports } = this;
    const text = this.#filter.value.trim().toLowerCase();
    for (const [level, made] of Object.entries(this.#levels)) {
      const many = reports.filter((report) => report.level === level).length;
      setText(made, `${count(many)} ${level}${many === 1 ? '' : 's'}`);
    }
    const rows = reports
      .filter(({ level }) => this.#levels[level].ariaPressed === 'true')
      .filter(({ source, code, message }) => `${source} ${code} ${message}`.toLowerCase().includes(text))
      .reverse()
      .map((report) => this.#rowOf(report));
    const { children } = this.#list;
    if (rows.length !== children.length || rows.some((row, at) => row !== children[at]))
      this.#list.replaceChildren(...rows);
    this.#empty.hidden = rows.length > 0;
    setText(this.#empty, reports.length > 0 ? 'No report matches.' : 'Nothing has been reported.');
  }

  #rowOf(report: Report): HTMLElement {
    const { level, source, code, message } = report;
    const row =
      this.#rows.get(report) ??
      element(
        'li',
        { 'data-level': level },
        element('small', {}, element('b', {}, level), ` · ${source} · ${code}`),
        element('p', {}, message),
        element('small', { class: 'repeats' }),
      );
    this.#rows.set(report, row);
    setText(row.lastChild as Node, report.count > 1 ? `× ${count(report.count)}` : '');
    return row;
  }
}
