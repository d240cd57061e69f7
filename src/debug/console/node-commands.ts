import type { DebugCommand } from '../../core/debugging.ts';
import type { Node } from '../../core/node.ts';
import { OwnFields } from '../../core/overrides.ts';
import { Components } from '../../core/plugin.ts';
import type { Editor } from '../../edit/editor.ts';
import { count, nameOf } from '../format.ts';
import { nodeNamed, nodeWords, pathOf } from './nodes.ts';
import { describe, innerOf, partsAt, placeAt } from './places.ts';
import { choicesFor, inputOf } from './values.ts';
import { table } from './words.ts';

const MOST_FOUND = 30;

/** `hidden` is given, for each node that `hide` or `show` has changed, the way back. */
export function nodeCommands(editor: Editor, hidden: Map<Node, () => void>): DebugCommand[] {
  const { world, engine } = editor;
  const componentNames = (): string[] => engine.extensions(Components).map(({ schema }) => schema.name);

  const fieldWords = ([word]: readonly string[], typed: string): string[] => {
    const above = typed.split('.').slice(0, -1);
    return Array.from(partsAt(nodeNamed(editor, word), above), ([key, { field }]) =>
      [...above, key, ...(field ? [] : [''])].join('.'),
    );
  };
  const valueWords = ([word, path]: readonly string[], typed: string): Iterable<string> => {
    const { field } = placeAt(nodeNamed(editor, word), path.split('.'));
    return !field ? [] : innerOf(field).kind === 'node' ? nodeWords(world, typed) : choicesFor(field);
  };
  const showing = (node: Node, visible: boolean): void => {
    const { overrides } = node.store;
    const before = overrides.get(node, OwnFields)?.visible;
    const restore = (): void => {
      const { visible: _ours, ...others } = overrides.get(node, OwnFields) ?? {};
      const kept = before === undefined ? others : { ...others, visible: before };
      overrides.put(node, OwnFields, Object.keys(kept).length > 0 ? Object.freeze(kept) : undefined);
    };
    if (!hidden.has(node)) hidden.set(node, () => node.alive && restore());
    node.override({ visible });
  };

  return [
    {
      name: 'find',
      usage: 'TEXT',
      about: 'Lists the nodes with that in their names, or with that tag or component.',
      takes: [(_, typed) => [...componentNames(), ...nodeWords(world, typed)]],
      run(words) {
        const text = words.join(' ');
        const types = [...world.store.components.keys()].filter(({ schema }) => schema.name === text);
        const found = world.store
          .subtree(0)
          .filter(
            (node) =>
              node.name.toLowerCase().includes(text.toLowerCase()) ||
              node.tags.includes(text) ||
              types.some((type) => node.has(type)),
          );
        const listed = table(found.slice(0, MOST_FOUND).map((node) => [`#${node.id}`, pathOf(node)]));
        const more = found.length > MOST_FOUND ? `\nAnd ${count(found.length - MOST_FOUND)} more.` : '';
        return found.length > 0 ? listed + more : 'No node matches.';
      },
    },
    {
      name: 'select',
      usage: '[NODE]',
      about: 'Selects a node, which "." then stands for. With none, it deselects.',
      takes: ['node'],
      run(words, node) {
        editor.select(words.map(node));
        return editor.selection.length > 0 ? `Selected ${editor.selection.map(nameOf).join(', ')}.` : 'Deselected.';
      },
    },
    {
      name: 'get',
      usage: 'NODE [FIELD]',
      about: 'Shows a node, a component or a field, as in: get lamp Light.intensity',
      takes: ['node', fieldWords],
      run([word, path = ''], node) {
        const keys = path.split('.').filter(Boolean);
        const place = keys.length > 0 ? placeAt(node(word), keys) : undefined;
        const parts = partsAt(node(word), keys);
        if (place && (parts.size === 0 || Array.isArray(place.value))) return describe(place.value);
        return table(Array.from(parts, ([key, { value, field }]) => [key, field ? describe(value) : '(component)']));
      },
    },
    {
      name: 'set',
      usage: 'NODE FIELD VALUE',
      about: 'Writes a field, as in: set crate position 0 1 0',
      takes: ['node', fieldWords, valueWords],
      run([word, path, ...words], node) {
        const [target, keys] = [node(word), path.split('.').filter(Boolean)];
        const { field, write } = placeAt(target, keys);
        const value = inputOf(words, field, node);
        const evenScale = path === 'scale' && typeof value === 'number';
        editor.edit(`Set ${path}`, () => write(evenScale ? [value, value, value] : value));
        return `${path} = ${describe(placeAt(target, keys).value)}`;
      },
    },
    ...(['undo', 'redo'] as const).map((name) => ({
      name,
      about: name === 'undo' ? 'Takes back the last edit made in the debugger.' : 'Makes that edit again.',
      run() {
        const label = editor[`${name}Label`];
        editor[name]();
        return label ? `${name === 'undo' ? 'Undone' : 'Redone'}: ${label}.` : `There is nothing to ${name}.`;
      },
    })),
    {
      name: 'hide',
      usage: 'NODE',
      about: 'Hides a node, for you alone.',
      takes: ['node'],
      run([word], node) {
        showing(node(word), false);
        return `Hidden: ${nameOf(node(word))}.`;
      },
    },
    {
      name: 'show',
      usage: '[NODE]',
      about: 'Shows a node, for you alone. With none, it takes back every "hide" and "show".',
      takes: ['node'],
      run([word], node) {
        const nodes = word === undefined ? [...hidden.keys()] : [node(word)];
        for (const each of nodes) {
          hidden.get(each)?.();
          hidden.delete(each);
        }
        if (word === undefined) return `Put back: ${count(nodes.length)}.`;
        if (!nodes[0].drawnVisible) showing(nodes[0], true);
        return `Shown: ${nameOf(nodes[0])}.${nodes[0].shown ? '' : ' A node above it is still hidden.'}`;
      },
    },
  ];
}
