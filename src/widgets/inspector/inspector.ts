import type { ComponentType } from '../../core/component.ts';
import { CycloramaError } from '../../core/errors.ts';
import { factSchema, type NodeFacts } from '../../core/facts.ts';
import { field } from '../../core/fields.ts';
import type { Node } from '../../core/node.ts';
import { changedKeys } from '../../core/schema.ts';
import type { Editor } from '../../edit/editor.ts';
import { reparent } from '../../edit/nodes.ts';
import { attempt } from '../actions.ts';
import { button, element } from '../dom.ts';
import { icon } from '../icons.ts';
import { matching, openMenu } from '../menu.ts';
import { plainName, titleOfAll } from '../words.ts';
import type { Access, AnyField, Control } from './binding.ts';
import { additionsFor, isEnginesOwn } from './catalogue.ts';
import { fieldRow, recordRows, stack } from './rows.ts';

export { INSPECTOR_CSS } from './style.ts';

type Numbers = [number, number, number, number];

/** The selected nodes' own fields and components, as rows made from their schemas. An edit goes to each that has the field. */
export class Inspector {
  readonly root = element('div', { class: 'inspector' });
  readonly #editor: Editor;
  readonly #add = button(
    { class: 'text', 'aria-haspopup': 'listbox' },
    () => this.#offer(),
    icon('add'),
    'Add a component',
  );
  readonly #foot = element('div', { class: 'foot' }, this.#add);
  /** The names of the folds that are not as they start. */
  readonly #flipped = new Set<string>();
  readonly #sections = new Map<ComponentType, Control>();
  #nodes: readonly Node[] | undefined;
  #own: Control | undefined;

  constructor(editor: Editor) {
    this.#editor = editor;
  }

  refresh(): void {
    const { selection, world } = this.#editor;
    const nodes = this.#nodes;
    if (selection !== nodes && (selection.length !== nodes?.length || selection.some((node, at) => node !== nodes[at])))
      this.#show(selection);
    const shown = selection.at(-1);
    if (!shown) return;
    for (const [type, section] of this.#sections) {
      if (shown.has(type)) continue;
      if (section.root.matches(':focus-within')) this.#add.focus();
      section.root.remove();
      this.#sections.delete(type);
    }
    for (const [type, byNode] of world.store.components) {
      if (!byNode.has(shown) || this.#sections.has(type) || isEnginesOwn(type)) continue;
      this.#sections.set(type, this.#section(type, selection));
      this.#foot.before((this.#sections.get(type) as Control).root);
    }
    this.#own?.refresh();
    for (const section of this.#sections.values()) section.refresh();
  }

  /** Puts the cursor in the field with that label, such as `Text`. */
  focusField(label: string): void {
    this.refresh();
    const found = [...this.root.querySelectorAll<HTMLInputElement>('input, textarea')].find(
      ({ ariaLabel }) => ariaLabel === label,
    );
    found?.focus();
    found?.select();
  }

  #show(nodes: readonly Node[]): void {
    // What is half typed belongs to the nodes that were shown.
    this.root.querySelector<HTMLElement>(':focus:is(input, textarea)')?.blur();
    this.#nodes = nodes;
    this.#sections.clear();
    this.#own = nodes.length > 0 ? this.#ownRows(nodes) : undefined;
    const several =
      nodes.length > 1 ? element('p', { class: 'several' }, `Changes go to all ${titleOfAll(nodes)}.`) : '';
    if (this.#own) this.root.replaceChildren(several, this.#own.root, this.#foot);
    else
      this.root.replaceChildren(
        element('p', { class: 'empty' }, 'Select something, in the picture or the list, to change it here.'),
      );
  }

  #ownRows(nodes: readonly Node[]): Control {
    const shown = nodes.at(-1) as Node;
    const row = <T>(
      label: string,
      form: AnyField,
      get: (node: Node) => T,
      set: (node: Node, value: T) => unknown,
    ): Control =>
      fieldRow(this.#editor, label, form, {
        read: () => (shown.alive ? get(shown) : undefined),
        write(update) {
          for (const node of nodes) set(node, update(get(node)) as T);
        },
      });
    const fact = (key: keyof NodeFacts, kind?: string): Control => {
      const form = factSchema.fields.get(key) as AnyField;
      return row(
        plainName(key),
        { ...form, kind: kind ?? form.kind },
        (node) => node[key],
        (node, value) => Object.assign(node, { [key]: value }),
      );
    };
    const setScale = (node: Node, [x, y, z]: readonly number[]): unknown => {
      if (x * y * z !== 0) return node.setScale(x, y, z);
      throw new CycloramaError('invalid-value', 'a scale of 0 would leave nothing', {
        remedy: 'Give a small one, or hide it.',
      });
    };
    const rest = [
      fact('visible'),
      row(
        'Parent',
        field.node(),
        ({ parent }) => parent,
        (node, parent) => reparent([node], parent),
      ),
      fact('tags', 'words'),
      fact('properties'),
    ];
    const more = stack('rows', rest);
    return stack('section own rows', [
      fact('name'),
      row(
        'Position',
        field.vec3(),
        ({ position }) => position,
        (node, value) => node.setPosition(...value),
      ),
      row(
        'Rotation',
        field.quat(),
        ({ rotation }) => rotation,
        (node, value) => node.setRotation(...(value as Numbers)),
      ),
      row('Scale', field.vec3(), ({ scale }) => scale, setScale),
      { ...more, root: this.#details('own', 'fold more', 'Parent, tags and data', more.root, true) },
    ]);
  }

  #details(
    name: string,
    className: string,
    title: string,
    content: HTMLElement,
    startsFolded = false,
  ): HTMLDetailsElement {
    const details = element('details', { class: className }, element('summary', {}, title), content);
    details.open = this.#flipped.has(name) === startsFolded;
    details.addEventListener('toggle', () => this.#flipped[details.open === startsFolded ? 'add' : 'delete'](name));
    return details;
  }

  #section(type: ComponentType, nodes: readonly Node[]): Control {
    const [editor, { name, fields, defaults }] = [this.#editor, type.schema];
    const access: Access<object> = {
      read: () => (nodes.at(-1)?.alive && nodes.at(-1)?.get(type)) || defaults,
      write(update) {
        for (const node of nodes) {
          const old = node.get(type);
          const next = old && (update(old) as Record<string, unknown>);
          if (next) node.set(type, Object.fromEntries(changedKeys(old, next).map((key) => [key, next[key]])) as never);
        }
      },
    };
    const rows = recordRows(editor, fields, access as Access);
    const label = `Remove ${plainName(name).toLowerCase()}`;
    const remove = (): void =>
      attempt(this.root, () => editor.edit(label, () => nodes.map((node) => node.remove(type))));
    const root = element(
      'div',
      { class: 'section', role: 'group', 'aria-label': plainName(name) },
      this.#details(name, '', plainName(name), rows.root),
      button({ 'aria-label': label, title: label }, remove, icon('close')),
    );
    return { root, refresh: rows.refresh };
  }

  #offer(): void {
    const editor = this.#editor;
    const { selection } = editor;
    const items = additionsFor(editor.engine, selection).map(({ add, ...item }) => ({
      ...item,
      run: () =>
        attempt(this.root, () => {
          editor.edit(`Add “${item.label}”`, () => selection.map((node) => add(node)));
          this.refresh();
          this.#foot.previousElementSibling?.scrollIntoView({ block: 'nearest' });
        }),
    }));
    openMenu(this.#add, (query) => matching(items, query), { label: 'Add a component', search: true });
  }

  dispose(): void {
    this.root.remove();
  }
}
