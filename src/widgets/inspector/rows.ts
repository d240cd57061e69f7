// Turns the fields of a schema into rows.
import type { Asset } from '../../core/asset.ts';
import { changedKeys } from '../../core/schema.ts';
import type { Editor } from '../../edit/editor.ts';
import { material } from '../../scene/material.ts';
import { button, element } from '../dom.ts';
import { icon } from '../icons.ts';
import { plainName, setText } from '../words.ts';
import { type Access, type AnyField, Binding, type Control, partOf } from './binding.ts';
import { numberControl, rotationControl, vectorControl } from './numbers.ts';
import {
  booleanControl,
  checkbox,
  choicesOf,
  colorControl,
  jsonControl,
  selectControl,
  stringControl,
  summaryControl,
  wordsControl,
} from './plain.ts';
import { assetControl, nodeControl } from './references.ts';

/** A long record shows its first few fields and those that are set, and folds the rest. */
const [FIRST_FIELDS, LONG_RECORD] = [6, 9];
const ITEMS_A_PAGE = 30;

const CONTROLS: Record<string, ((binding: Binding<never>, field: AnyField) => Control) | undefined> = {
  number: numberControl,
  integer: numberControl,
  instant: numberControl,
  vec2: vectorControl,
  vec3: vectorControl,
  quat: rotationControl,
  boolean: booleanControl,
  string: stringControl,
  choice: (binding: Binding, field: AnyField) => selectControl(binding, choicesOf(field)),
  color: colorControl,
  json: jsonControl,
  words: wordsControl,
  node: nodeControl,
  asset: (binding: Binding<Asset | null>, { choices = [] }: AnyField) => assetControl(binding, choices[0]),
  bytes: summaryControl,
  numbers: summaryControl,
  links: summaryControl,
} as never;

export function stack(className: string, parts: readonly Control[]): Control {
  const root = element('div', { class: className }, ...parts.map((part) => part.root));
  return { root, refresh: () => parts.map((part) => part.refresh()) };
}

/** It is made again whenever `key` gives another value. */
export function varying(key: () => unknown, make: () => Control | undefined): Control {
  const root = element('div', { class: 'varying' });
  let shown: { key: unknown; control: Control | undefined } | undefined;
  const refresh = (): void => {
    if (!shown || shown.key !== key()) {
      shown = { key: key(), control: make() };
      root.replaceChildren(shown.control?.root ?? '');
    }
    shown.control?.refresh();
  };
  return { root, refresh };
}

function row(binding: Binding, ...controls: Control[]): Control {
  const { root: parts, refresh } = stack('parts', controls);
  return {
    root: element(
      'div',
      { class: 'row' },
      element('span', { title: binding.label }, binding.label),
      parts,
      binding.problem,
    ),
    refresh,
  };
}

/** Its content is made when it is first opened. */
function folded(title: () => string, make: () => Control, open = false): Control {
  const summary = element('summary');
  const root = element('details', { class: 'fold' }, summary);
  let content: Control | undefined;
  const refresh = (): void => {
    setText(summary, title());
    if (!root.open) return;
    content ??= make();
    if (!content.root.parentNode) root.append(content.root);
    content.refresh();
  };
  root.open = open;
  root.addEventListener('toggle', refresh);
  return { root, refresh };
}

const still = (root: HTMLElement): Control => ({ root, refresh() {} });

export function recordRows(editor: Editor, fields: ReadonlyMap<string, AnyField>, access: Access): Control {
  const rowsOf = (keys: string[]): Control[] =>
    keys.map((key) => fieldRow(editor, plainName(key), fields.get(key) as AnyField, partOf(access, key)));
  const [keys, values] = [[...fields.keys()], access.read() as Record<string, unknown>];
  const isSet = (key: string): boolean => changedKeys([values[key]], [fields.get(key)?.default]).length > 0;
  const first = keys.filter((key, index) => keys.length <= LONG_RECORD || index < FIRST_FIELDS || isSet(key));
  const rest = keys.filter((key) => !first.includes(key));
  const more =
    rest.length > 0
      ? [
          folded(
            () => `${rest.length} more`,
            () => stack('rows', rowsOf(rest)),
          ),
        ]
      : [];
  for (const { root } of more) root.classList.add('more');
  return stack('rows', [...rowsOf(first), ...more]);
}

function optionalRow(binding: Binding, of: AnyField): Control {
  const { editor, label, access } = binding;
  if (of.kind === 'boolean' || of.kind === 'choice')
    return row(binding, selectControl(binding, [[null, 'Automatic'], ...choicesOf(of)]));
  const start =
    typeof of.default === 'number'
      ? Math.min(Math.max(of.default || 1, of.min ?? -Infinity), of.max ?? Infinity)
      : of.default;
  const isSet = (): boolean => binding.value !== null;
  const box = checkbox(`Set ${label.toLowerCase()}`, isSet, (on, source) =>
    binding.commit(source, () => (on ? start : null)),
  );
  // Among several nodes, some may not have it set.
  const inner: Access = {
    read: () => access.read() ?? start,
    write: (update) => access.write((old) => update(old ?? start)),
  };
  const make = CONTROLS[of.kind];
  if (!make)
    return stack('rows', [
      row(binding, box),
      varying(isSet, () => (isSet() ? fieldRow(editor, label, of, inner) : undefined)),
    ]);
  const innerBinding = new Binding(editor, label, inner);
  const automatic = (): Control => still(element('span', { class: 'quiet' }, 'Automatic'));
  return row(
    innerBinding,
    box,
    varying(isSet, () => (isSet() ? make(innerBinding as Binding<never>, of) : automatic())),
  );
}

function listRows(binding: Binding<readonly unknown[]>, of: AnyField): Control {
  const { editor, label, access } = binding;
  let page = ITEMS_A_PAGE;
  const item = (index: number): Control => {
    const remove = button(
      { 'aria-label': `Remove item ${index + 1} of ${label.toLowerCase()}`, title: 'Remove' },
      () => {
        add.focus();
        binding.commit(add, (old) => old.toSpliced(index, 1));
      },
      icon('close'),
    );
    return stack('item', [fieldRow(editor, String(index + 1), of, partOf(access as Access, index)), still(remove)]);
  };
  const add = button(
    { class: 'text', 'aria-label': `Add to ${label.toLowerCase()}` },
    () => binding.commit(add, (old) => [...old, of.default]),
    'Add',
  );
  const more = button({ class: 'text' }, () => (page *= 4), 'Show more');
  const count = (): number => Math.min(binding.value.length, page);
  const items = varying(count, () =>
    stack(
      'rows',
      Array.from({ length: count() }, (_, index) => item(index)),
    ),
  );
  const foot: Control = {
    root: element('div', { class: 'parts' }, add, more),
    refresh: () => (more.hidden = binding.value.length <= page),
  };
  return folded(
    () => `${label} (${binding.value.length.toLocaleString('en')})`,
    () => stack('rows', [items, foot, still(binding.problem)]),
  );
}

/** A material's own fields lie under its row. They change it for all that share it. */
function materialRows(binding: Binding<Asset | null>, field: AnyField): Control {
  const { editor, access } = binding;
  const ofAsset: Access<object> = {
    read: () => binding.value?.values ?? material().values,
    write(update) {
      const edited = new Set<Asset>();
      access.write((old) => {
        const asset = old ?? material();
        const next = update(asset.values) as Record<string, unknown>;
        const changes = Object.fromEntries(changedKeys(asset.values, next).map((key) => [key, next[key]]));
        if (!edited.has(asset)) asset.set(changes as never);
        edited.add(asset);
        return asset;
      });
    },
  };
  const fields = new Map([...material().schema.fields].filter(([key]) => key !== 'name'));
  const own = varying(
    () => binding.value !== null,
    () => (binding.value ? stack('nested', [recordRows(editor, fields, ofAsset as Access)]) : undefined),
  );
  return stack('rows', [row(binding as Binding, assetControl(binding, field.choices?.[0] ?? '')), own]);
}

export function fieldRow(editor: Editor, label: string, field: AnyField, given: Access): Control {
  // A row may outlive its item, or its node, by a moment.
  const read = (): unknown => (given.read() === undefined ? field.default : given.read());
  const access: Access = { read, write: given.write };
  const binding = new Binding(editor, label, access);
  const { kind, of, fields, file } = field;
  const viewed = (
    as: AnyField,
    write: (value: never) => unknown,
    read: (shown: never, old: never) => unknown,
  ): Control =>
    fieldRow(editor, label, as, {
      read: () => write(access.read() as never),
      write: (update) =>
        access.write((old) => read(as.parse(update(write(old as never)) as never, label) as never, old as never)),
    });
  if (file && !of && !fields && !CONTROLS[kind]) return viewed(file.as, file.write, file.read);
  if (kind === 'map') {
    const texture = { kind: 'asset', choices: ['texture'], default: null, parse: (input: unknown) => input };
    return viewed(
      texture,
      (use: { texture: Asset } | null) => use?.texture ?? null,
      (next: Asset | null, use: object | null) => next && { ...use, texture: next },
    );
  }
  if (kind === 'asset' && field.choices?.[0] === 'material') return materialRows(binding as Binding<never>, field);
  if (kind === 'optional' && of) return optionalRow(binding, of);
  if (kind === 'list' && of) return listRows(binding as Binding<never>, of);
  if (fields)
    return folded(
      () => label,
      () => recordRows(editor, fields, access),
    );
  // A kind of the user's own that has no file form holds JSON.
  const made = row(binding, (CONTROLS[kind] ?? jsonControl)(binding as Binding<never>, field));
  made.root.classList.add(kind === 'vec3' || kind === 'quat' ? 'three' : 'one');
  return made;
}
