// What can be done to the selection, for keys and menus alike.
import type { Node } from '../core/node.ts';
import type { Editor } from '../edit/editor.ts';
import {
  dropToFloor,
  duplicate,
  group,
  isAuthored,
  isolate,
  isolated,
  reparent,
  siblingsOf,
  spreadOut,
  topmost,
} from '../edit/nodes.ts';
import { element } from './dom.ts';
import type { IconName } from './icons.ts';
import type { MenuItem } from './menu.ts';
import { problemOf, titleOfAll } from './words.ts';

export interface Action {
  readonly label: string;
  readonly icon?: IconName;
  /** As `keyOf` gives it. */
  readonly key?: string;
  readonly disabled?: boolean;
  run(): void;
}

const IS_APPLE = /Mac|iP/.test(globalThis.navigator?.platform ?? '');

/** Such as `Ctrl+Shift+Z`. Command counts as Ctrl, and Backspace as Delete. */
export function keyOf({ key, code, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent): string {
  // Other alphabets, and Alt on a Mac, give other letters for the same keys.
  const place = /^[a-z]$/i.test(key) ? undefined : /^(?:Key|Digit)(.)$/.exec(code)?.[1];
  const name =
    place ?? (key.length === 1 ? key.toUpperCase() : key.replace('Backspace', 'Delete').replace('Arrow', ''));
  return [(ctrlKey || metaKey) && 'Ctrl', altKey && 'Alt', shiftKey && 'Shift', name].filter(Boolean).join('+');
}

export function shownKey(given: string): string {
  const key = given.replace(/ $/, 'Space');
  return IS_APPLE ? key.replace('Ctrl+', '⌘').replace('Alt+', '⌥').replace('Shift+', '⇧') : key;
}

const NOTICE_MILLISECONDS = 5000;

/** A line that comes and goes at the foot of the window. */
export function notify(near: Element, text: string, kind: 'status' | 'alert' = 'status'): void {
  const shell = near.closest('.shell');
  const notice = element('p', { class: `notice surface ${kind}`, role: kind, popover: 'manual' }, text);
  shell?.querySelector('.notice')?.remove();
  shell?.append(notice);
  if (notice.isConnected) notice.showPopover();
  setTimeout(() => notice.remove(), NOTICE_MILLISECONDS + 40 * text.length);
}

/** Runs what the user asked for, and tells them if it cannot be done. */
export function attempt(near: Element, run: () => unknown): void {
  const fail = (error: unknown): void => notify(near, problemOf(error), 'alert');
  try {
    const result = run();
    if (result instanceof Promise) result.catch(fail);
  } catch (error) {
    fail(error);
  }
}

export function asMenu(near: Element, actions: readonly Action[]): MenuItem[] {
  return actions.map((action) => ({
    ...action,
    note: action.key && shownKey(action.key),
    run: () => attempt(near, action.run),
  }));
}

/** Runs the action that a key stands for, if there is one, and says so. */
export function runKey(event: KeyboardEvent, near: Element, actions: readonly Action[]): boolean {
  const action = actions.find(({ key }) => key === keyOf(event));
  if (!action) return false;
  event.preventDefault();
  event.stopPropagation();
  if (!action.disabled) attempt(near, action.run);
  return true;
}

export function historyActions(editor: Editor): Action[] {
  const { undoLabel, redoLabel } = editor;
  const redo: Action = {
    label: `Redo${redoLabel ? `: ${redoLabel}` : ''}`,
    icon: 'redo',
    disabled: !redoLabel,
    run: () => editor.redo(),
  };
  return [
    {
      label: `Undo${undoLabel ? `: ${undoLabel}` : ''}`,
      icon: 'undo',
      key: 'Ctrl+Z',
      disabled: !undoLabel,
      run: () => editor.undo(),
    },
    { ...redo, key: 'Ctrl+Shift+Z' },
    { ...redo, key: 'Ctrl+Y' },
  ];
}

/** One thing that holds several stands for those. */
function spreadable(nodes: readonly Node[]): readonly Node[] {
  return nodes.length === 1 ? spreadable(nodes[0].children.filter(isAuthored)) : nodes;
}

export function selectionActions(editor: Editor): Action[] {
  const { selection, world } = editor;
  const disabled = selection.length === 0;
  const verb = (label: string, change: () => void) => ({
    label,
    disabled,
    run: () => editor.edit(`${label} ${titleOfAll(selection)}`, change),
  });
  const isHidden = !disabled && selection.every((node) => !node.visible);
  const isolating = isolated(world);
  const unIsolates = isolating.length > 0 && selection.every((node) => isolating.includes(node));
  const hide = (): void => {
    for (const node of selection) node.visible = isHidden;
  };
  const each = (change: (node: Node) => void) => (): void => topmost(selection).forEach(change);
  return [
    { icon: 'copy', key: 'Ctrl+D', ...verb('Duplicate', () => editor.select(duplicate(selection))) },
    { icon: 'group', key: 'Ctrl+G', ...verb('Group', () => editor.select([group(selection)])) },
    { icon: isHidden ? 'views' : 'hidden', key: 'H', ...verb(isHidden ? 'Show' : 'Hide', hide) },
    unIsolates
      ? {
          icon: 'isolate',
          key: 'I',
          label: 'Stop isolating',
          run: () => editor.edit('Stop isolating', () => isolate(world, [])),
        }
      : { icon: 'isolate', key: 'I', ...verb('Isolate', () => isolate(world, selection)) },
    { icon: 'floor', key: 'G', ...verb('Drop', each(dropToFloor)), label: 'Drop to the floor' },
    {
      icon: 'explode',
      ...verb('Spread out', () => spreadOut(spreadable(selection))),
      label: 'Stand side by side',
      disabled: spreadable(selection).length === 0,
    },
    {
      icon: 'bin',
      key: 'Delete',
      ...verb(
        'Delete',
        each((node) => node.destroy()),
      ),
    },
  ];
}

/** Moves one node about the tree, with no pointer. */
export function orderActions(editor: Editor): Action[] {
  const node = editor.selection.at(-1);
  if (!node) return [];
  const siblings = siblingsOf(node).filter(isAuthored);
  const at = siblings.indexOf(node);
  const { parent } = node;
  const move = (to: Node | null, before?: Node) => () =>
    editor.edit(`Move ${titleOfAll([node])}`, () => reparent([node], to, before));
  return [
    { label: 'Move up', icon: 'up', key: 'Alt+Up', disabled: at < 1, run: move(parent, siblings[at - 1]) },
    {
      label: 'Move down',
      icon: 'down',
      key: 'Alt+Down',
      disabled: at === siblings.length - 1,
      run: move(parent, siblings[at + 2]),
    },
    {
      label: 'Move into the one above',
      icon: 'right',
      key: 'Alt+Right',
      disabled: at < 1,
      run: move(siblings[at - 1]),
    },
    {
      label: 'Move out of its group',
      icon: 'left',
      key: 'Alt+Left',
      disabled: !parent,
      run: move(parent?.parent ?? null),
    },
  ];
}
