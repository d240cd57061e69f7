import { element } from './dom.ts';
import { type IconName, icon } from './icons.ts';

export interface MenuItem {
  readonly label: string;
  readonly icon?: IconName;
  /** Shown quietly at the far end: a key, a place. */
  readonly note?: string;
  /** A heading goes above the first of each group. */
  readonly group?: string;
  readonly disabled?: boolean;
  run(): void;
}

export interface MenuOptions {
  label: string;
  /** Gives it a search field. `items` is asked again as the user types. */
  search?: boolean;
  /** In the window. Under the opener unless given. */
  at?: { x: number; y: number };
}

const MARGIN = 8;
const TALLEST = 440;

/** The items whose label or group holds each word of a query. */
export function matching(items: readonly MenuItem[], query: string): MenuItem[] {
  const words = query.toLowerCase().split(/\s+/);
  return items.filter(({ label, group = '', note = '' }) =>
    words.every((word) => `${label} ${group} ${note}`.toLowerCase().includes(word)),
  );
}

/** Opens a list to choose from, above all else. The focus goes back to `opener` when it closes. */
export function openMenu(
  opener: HTMLElement,
  items: (query: string) => readonly MenuItem[],
  options: MenuOptions,
): void {
  const { label, search = false } = options;
  const list = element('div', { role: 'listbox', id: 'menu-list', 'aria-label': label, tabindex: '0' });
  const field = element('input', {
    role: 'combobox',
    placeholder: 'Search',
    'aria-label': label,
    'aria-expanded': 'true',
    'aria-controls': list.id,
  });
  const menu = element('div', { class: 'menu surface', popover: 'auto' }, ...(search ? [field] : []), list);
  const keeper = search ? field : list;
  let rows: { item: MenuItem; row: HTMLElement }[] = [];
  let active = 0;

  const activate = (index: number): void => {
    active = index;
    for (const [at, { row }] of rows.entries()) row.ariaSelected = String(at === index);
    if (rows[index]) keeper.setAttribute('aria-activedescendant', rows[index].row.id);
    else keeper.removeAttribute('aria-activedescendant');
  };
  const close = (): void => {
    menu.remove();
    opener.focus({ preventScroll: true });
  };
  const choose = (item: MenuItem | undefined): void => {
    if (!item || item.disabled) return;
    close();
    item.run();
  };
  const fill = (): void => {
    rows = items(field.value.trim()).map((item, index) => {
      const row = element(
        'div',
        { role: 'option', id: `menu-item-${index}` },
        item.icon ? icon(item.icon) : '',
        element('span', {}, item.label),
      );
      if (item.note) row.append(element('small', {}, item.note));
      if (item.disabled) row.ariaDisabled = 'true';
      row.addEventListener('click', () => choose(item));
      row.addEventListener('pointermove', () => activate(index));
      return { item, row };
    });
    list.replaceChildren(
      ...rows.flatMap(({ item: { group }, row }, index) =>
        group && group !== rows[index - 1]?.item.group ? [element('h3', { 'aria-hidden': 'true' }, group), row] : [row],
      ),
    );
    if (rows.length === 0)
      list.append(element('p', { class: 'empty', role: 'option', 'aria-disabled': 'true' }, 'Nothing matches'));
    activate(
      Math.max(
        rows.findIndex(({ item }) => !item.disabled),
        0,
      ),
    );
  };

  field.addEventListener('input', fill);
  menu.addEventListener('keydown', (event) => {
    event.stopPropagation();
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      activate((active + step + rows.length) % rows.length);
      rows[active]?.row.scrollIntoView({ block: 'nearest' });
    } else if (event.key === 'Enter' || (event.key === ' ' && !search)) choose(rows[active]?.item);
    else if (event.key === 'Escape' || event.key === 'Tab') close();
    else return;
    event.preventDefault();
  });
  menu.addEventListener('toggle', ({ newState }) => newState === 'closed' && menu.remove());
  fill();
  opener.closest('.shell')?.append(menu);
  menu.showPopover();
  place(menu, opener, options.at);
  keeper.focus();
}

function place(menu: HTMLElement, opener: HTMLElement, at: MenuOptions['at']): void {
  const { left, top, bottom } = at ? new DOMRect(at.x, at.y, 0, 0) : opener.getBoundingClientRect();
  const [above, below] = [top - MARGIN, innerHeight - bottom - MARGIN];
  const goesDown = below >= Math.min(menu.offsetHeight, TALLEST) || below >= above;
  Object.assign(menu.style, {
    left: `${Math.max(MARGIN, Math.min(left, innerWidth - menu.offsetWidth - MARGIN))}px`,
    maxHeight: `${Math.min(goesDown ? below : above, TALLEST)}px`,
    ...(goesDown ? { top: `${bottom + 2}px` } : { bottom: `${innerHeight - top + 2}px` }),
  });
}
