import { duplicate, Editor } from '../../src/edit/index.ts';
import { box, createEngine, Mesh } from '../../src/index.ts';
import { Shell } from '../../src/widgets/shell.ts';
import { NodeTree, TREE_CSS } from '../../src/widgets/tree/node-tree.ts';

export type Times = Record<string, { median: number; worst: number }>;

declare global {
  var timeTree: (count: number) => Promise<Times>;
}

const ROUNDS = 21;

globalThis.timeTree = async (count) => {
  const engine = await createEngine();
  const top = engine.world.spawn({ name: 'plant' });
  const mesh = Mesh({ geometry: box() });
  const parts = Array.from({ length: count }, (_, index) =>
    engine.world.spawn({ name: `part ${index}`, parent: top }, mesh),
  );
  const editor = new Editor(engine);
  const [shell, tree] = [new Shell('Tree', TREE_CSS), new NodeTree(editor)];
  tree.root.style.cssText = 'position: fixed; inset: 0 auto 0 0; width: 260px; background: var(--surface)';
  shell.root.append(tree.root);
  document.body.append(shell.host);
  const [list, search] = [
    tree.root.querySelector('[role=tree]') as HTMLElement,
    tree.root.querySelector('input') as HTMLInputElement,
  ];
  const find = (query: string): unknown => Object.assign(search, { value: query }).dispatchEvent(new Event('input'));
  const deeds: Record<string, (round: number) => unknown> = {
    'Jump to another place': (round) => (list.scrollTop = (((round * 0.37) % 1) * list.scrollHeight) | 0),
    'Arrow key, near the end': (round) =>
      round === 0
        ? editor.select([parts[count - 50]])
        : list.dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowDown' })),
    'Rename one': (round) => editor.edit('Rename', () => (parts[count - 40].name = `valve ${round}`)),
    'Duplicate one': () => editor.edit('Duplicate', () => editor.select(duplicate([parts[0]]))),
    Undo: () => editor.undo(),
    'A letter of a search': (round) => find(`part ${round}`),
  };
  const times: Times = {};
  tree.refresh();
  for (const [name, deed] of Object.entries(deeds)) {
    const samples: number[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      await new Promise(requestAnimationFrame);
      const start = performance.now();
      deed(round);
      tree.refresh();
      // Has the browser lay the rows out now.
      list.getBoundingClientRect();
      samples.push(performance.now() - start);
    }
    samples.sort((a, b) => a - b);
    times[name] = { median: samples[ROUNDS >> 1], worst: samples[ROUNDS - 1] };
  }
  return times;
};
