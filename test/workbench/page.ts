import { Components, createEngine } from 'cyclorama';
import { Editor } from 'cyclorama/edit';
import { INSPECTOR_CSS, Inspector } from '../../src/widgets/inspector/inspector.ts';
import { Shell } from '../../src/widgets/shell.ts';

/** Shows each component in turn, with every fold open and an item in every list, and nudges each number. */
export async function inspectEach() {
  const engine = await createEngine();
  const editor = new Editor(engine);
  const [shell, inspector] = [new Shell('Test', INSPECTOR_CSS), new Inspector(editor)];
  shell.root.append(inspector.root);
  document.body.append(shell.host);
  const all = (selector) => [...inspector.root.querySelectorAll(`[role=group] ${selector}`)];
  const unfold = () => {
    inspector.refresh();
    for (let shut = all('details:not([open])'); shut.length > 0; shut = all('details:not([open])')) {
      for (const details of shut) details.open = true;
      inspector.refresh();
    }
  };
  return engine.extensions(Components).map((type) => {
    const node = engine.world.spawn({}, type());
    editor.select([node]);
    unfold();
    const isShown = inspector.root.querySelector('[role=group]') !== null;
    const titles = [...all('.row > span'), ...all('summary')].map(({ textContent }) =>
      textContent.toLowerCase().replace(/\(.*|\W/g, ''),
    );
    const missing = [...type.schema.fields.keys()].filter((key) => !titles.includes(key.toLowerCase()));
    for (const control of [...all('button[aria-label^="Add to"]'), ...all('[type=checkbox][aria-label^="Set "]')])
      control.click();
    unfold();
    for (const box of all('.number')) box.dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowUp' }));
    const problems = all('.problem:not([hidden])').map(({ textContent }) => textContent);
    const garbled = all('input, textarea')
      .filter(({ value }) => /NaN|undefined|\[object/.test(value))
      .map(({ ariaLabel }) => ariaLabel);
    while (editor.undoLabel) editor.undo();
    const isUndone = JSON.stringify(node.get(type)) === JSON.stringify(type.schema.defaults);
    return {
      name: type.schema.name,
      isShown,
      faults: isShown ? [...missing, ...problems, ...garbled, ...(isUndone ? [] : ['not undone'])] : [],
    };
  });
}
