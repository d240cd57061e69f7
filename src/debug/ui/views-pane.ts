import type { DebugSwitch } from '../../core/debugging.ts';
import { button, element } from '../../widgets/dom.ts';
import type { Toggles } from '../toggles.ts';
import { legendOf, type Pane, scroller } from './parts.ts';

interface Row {
  readonly root: HTMLElement;
  readonly box: HTMLInputElement;
  readonly legend: HTMLElement | undefined;
}

const titleOf = (name: string): string =>
  name === 'lod' ? 'Levels of detail' : name.charAt(0).toUpperCase() + name.slice(1);

export class ViewsPane implements Pane {
  readonly label = 'Views';
  readonly root: HTMLElement;
  readonly #toggles: Toggles;
  readonly #lists = { views: element('div'), switches: element('div') };
  readonly #rows = new WeakMap<DebugSwitch, Row>();

  constructor(toggles: Toggles) {
    this.#toggles = toggles;
    const reset = (): void => {
      toggles.reset();
      this.refresh();
    };
    this.root = scroller(
      'Views and switches',
      'columns',
      element('div', {}, element('h3', {}, 'Views'), this.#lists.views),
      element(
        'div',
        {},
        element('h3', {}, 'Switches'),
        this.#lists.switches,
        element(
          'div',
          { class: 'line' },
          element('p', { class: 'quiet' }, 'Only you see these.'),
          button({ class: 'text' }, reset, 'Put all back'),
        ),
      ),
    );
  }

  #rowOf(toggle: DebugSwitch): Row {
    const box = element('input', { type: 'checkbox' });
    box.addEventListener('change', () => {
      this.#toggles.set(toggle, box.checked);
      this.refresh();
    });
    const legend = toggle.legend && legendOf(toggle.legend);
    const label = element('label', {}, box, element('b', {}, titleOf(toggle.name)), element('small', {}, toggle.about));
    return { root: element('div', { class: 'toggle' }, label, legend ?? ''), box, legend };
  }

  refresh(): void {
    for (const group of ['views', 'switches'] as const) {
      const list = this.#lists[group];
      const roots = this.#toggles[group].map((toggle) => {
        const row = this.#rows.get(toggle) ?? this.#rowOf(toggle);
        this.#rows.set(toggle, row);
        row.box.checked = toggle.read();
        row.legend?.toggleAttribute('hidden', !row.box.checked);
        return row.root;
      });
      if (roots.length !== list.children.length || roots.some((root, at) => root !== list.children[at]))
        list.replaceChildren(...roots);
    }
  }
}
