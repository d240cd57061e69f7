// An editor of your own: a tower is built by steps, taken down again by undo, and built again by redo.
import { box, type Engine, Mesh, material } from 'cyclorama';
import { Editor } from 'cyclorama/edit';

export default async (engine: Engine): Promise<void> => {
  const editor = new Editor(engine);
  const brick = Mesh({ geometry: box(1, 0.3, 1), material: material({ color: 'peru' }) });
  for (let level = 0; level < 8; level++)
    editor.edit('Add a brick', () => engine.world.spawn({ position: [0, 0.3 * level, 0] }, brick).rotateY(0.2 * level));

  let isFalling = true;
  engine.clock.every(0.4, () => {
    if (isFalling) editor.undo();
    else editor.redo();
    isFalling = isFalling ? editor.undoLabel !== undefined : editor.redoLabel === undefined;
  });
};
