import { type Field, type FileForm, field, invalid } from '../../core/fields.ts';

const MAX_LABEL = 1000;
const MAX_ITEMS = 100_000;
const MAX_DEPTH = 32;

export function shortString(most: number = MAX_LABEL): Field<string> {
  const base = field.string();
  return {
    ...base,
    parse(input, path) {
      if (base.parse(input, path).length > most) throw invalid(path, `at most ${most} characters`, input);
      return input;
    },
  };
}

/** A row of a list or a tree. With no `id`, it goes by its label. */
export interface Item {
  readonly label: string;
  readonly id: string;
  /** In a tree, how many ancestors it has. Each item follows its parent. */
  readonly depth: number;
}

export type ItemInput = string | (Partial<Item> & { readonly children?: readonly ItemInput[] });

const item = field.record({
  label: shortString(),
  id: shortString(),
  depth: field.number({ min: 0, max: MAX_DEPTH, integer: true }),
});

/** A file may hold all that a program may give. What is saved is flat, with a bare label where that says it all. */
const file: FileForm<readonly Item[]> = {
  as: field.list(field.json()),
  write: (items) =>
    items.map(({ label, id, depth }) => (id || depth ? { label, ...(id && { id }), ...(depth && { depth }) } : label)),
  read: (saved) => saved,
};

/** Takes labels, records and, if `nested`, records with `children`. Holds a flat list. */
export function itemsField(nested: boolean): Field<readonly Item[], readonly ItemInput[]> {
  const parse = (input: readonly ItemInput[], path: string): readonly Item[] => {
    const items: Item[] = [];
    const ids = new Set<string>();
    const take = (list: readonly ItemInput[], place: string, depth: number): void => {
      if (!Array.isArray(list)) throw invalid(place, 'an array', list);
      if (items.length + list.length > MAX_ITEMS) throw invalid(path, `at most ${MAX_ITEMS} items`, input);
      if (depth > MAX_DEPTH && list.length > 0) throw invalid(path, `items nested at most ${MAX_DEPTH} deep`, input);
      for (const [index, entry] of (list as readonly ItemInput[]).entries()) {
        const at = `${place}[${index}]`;
        if (!entry && entry !== '') throw invalid(at, 'a label, or { label, id }', entry);
        const { children, ...own } = typeof entry === 'object' ? entry : { label: entry, children: undefined };
        const parsed = item.parse({ depth, ...own }, at);
        if (!nested && (children || parsed.depth > 0)) throw invalid(at, 'nested items to a PanelTree', entry);
        const deepest = (items.at(-1)?.depth ?? -1) + 1;
        if (parsed.depth > deepest) throw invalid(`${at}.depth`, `at most ${deepest}`, parsed.depth);
        if (ids.has(parsed.id)) throw invalid(`${at}.id`, 'an id that no other item has', parsed.id);
        if (parsed.id) ids.add(parsed.id);
        items.push(parsed);
        if (children) take(children, `${at}.children`, parsed.depth + 1);
      }
    };
    take(input, path, 0);
    if (items.length > MAX_ITEMS) throw invalid(path, `at most ${MAX_ITEMS} items`, input);
    return Object.freeze(items);
  };
  return { ...field.list(item), parse, file };
}
