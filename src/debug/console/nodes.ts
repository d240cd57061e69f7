import { CycloramaError } from '../../core/errors.ts';
import type { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';
import type { Editor } from '../../edit/editor.ts';

/** Stands for the selected node. */
const SELECTED = '.';

/** A word is a name, `#` and an id, or a path of names. */
export function nodeNamed(editor: Editor, word: string): Node {
  const { world } = editor;
  const byId = word.startsWith('#') ? world.byId(word.slice(1)) : undefined;
  const node = word === SELECTED ? editor.selection.at(-1) : (byId ?? world.find(word) ?? atPath(world, word));
  if (node) return node;
  const problem = word === SELECTED ? 'nothing is selected' : `there is no node "${word.slice(0, 60)}"`;
  throw new CycloramaError('no-node', problem, { remedy: 'Look for one with "find", or press Tab.' });
}

function atPath(world: World, path: string): Node | undefined {
  const [first, ...rest] = path.split('/');
  return world.findPath(path) ?? (rest.length > 0 ? world.find(first)?.findPath(rest) : undefined);
}

export function* nodeWords(world: World, typed: string): Iterable<string> {
  for (const node of world.store.subtree(0)) {
    if (typed.startsWith('#')) yield `#${node.id}`;
    else if (node.name) yield node.name;
  }
}

export function pathOf(node: Node): string {
  const names: string[] = [];
  for (let at: Node | null = node; at; at = at.parent) names.unshift(at.name || '…');
  return names.join('/');
}
