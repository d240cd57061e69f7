// The buttons of the workbench.
import type { Editor } from '../../edit/editor.ts';
import type { Engine } from '../../index.ts';
import { Exploded } from '../../present/components.ts';
import { Rewind, rewinderOf } from '../../replay/rewind.ts';
import { historyActions } from '../../widgets/actions.ts';
import type { IconName } from '../../widgets/icons.ts';
import { type MenuItem, openMenu } from '../../widgets/menu.ts';
import { addMissingPlugins } from '../stage/plugins.ts';
import { lengths } from '../ui/format.ts';
import type { Adding } from './adding.ts';
import type { Command } from './bars.ts';
import type { Picture, PictureTool } from './picture/picture.ts';
import { SECTIONS } from './things.ts';

type Commands = (() => Command)[];

const REWIND_SECONDS = 5;

export function historyCommands(editor: Editor): Commands {
  return [0, 1].map((index) => () => historyActions(editor)[index]);
}

export function runCommands(editor: Editor<Engine>): Commands {
  const { run, engine } = editor;
  const rewinder = () => engine.extensions(Rewind).at(-1);
  // What a reset goes back to must include the state of each plugin that is to run.
  const prepared = (go: () => void) => async (): Promise<void> => {
    await addMissingPlugins(engine);
    if (run.resettable) rewinderOf(engine);
    go();
  };
  // A rewind would otherwise take an edit back behind the undo list's back.
  editor.listen(({ type }) => (type === 'run' ? run.state === 'resting' : type !== 'selection') && rewinder()?.clear());
  return [
    () => ({
      label: 'Reset',
      icon: 'reset',
      key: 'Shift+ ',
      disabled: run.state === 'resting',
      hidden: !run.resettable,
      run: () => run.reset(),
    }),
    () => ({
      label: `Rewind ${REWIND_SECONDS} seconds`,
      icon: 'rewind',
      className: 'spare',
      disabled: !rewinder()?.reach,
      hidden: !run.resettable,
      run: () => rewinder()?.back(REWIND_SECONDS),
    }),
    () =>
      run.state === 'playing'
        ? { label: 'Pause', icon: 'pause', key: ' ', className: 'playing', run: () => run.pause() }
        : { label: 'Play', icon: 'play', key: ' ', run: prepared(() => run.play()) },
    () => ({ label: 'Step', icon: 'step', key: '.', run: prepared(() => run.step()) }),
  ];
}

const TOOLS: [PictureTool, IconName, string][] = [
  ['move', 'move', 'Move'],
  ['turn', 'turn', 'Turn'],
  ['scale', 'scale', 'Scale'],
  ['distance', 'ruler', 'Measure a distance'],
  ['angle', 'angle', 'Measure an angle'],
  ['label', 'label', 'Add a label'],
  ['note', 'note', 'Add a note'],
];

function snapItems({ gizmo }: Picture): MenuItem[] {
  const { snapping } = gizmo;
  const choice = (group: string, label: string, isOn: boolean, choose: object, snaps = true): MenuItem => ({
    group,
    label,
    note: isOn ? '✓' : '',
    run: () =>
      snaps ? Object.assign(gizmo, { snaps }) && Object.assign(snapping, choose) : Object.assign(gizmo, choose),
  });
  return [
    choice('Axes', "The world's", !gizmo.ownAxes, { ownAxes: false }, false),
    choice('Axes', "The thing's own", gizmo.ownAxes, { ownAxes: true }, false),
    ...[0.001, 0.01, 0.1, 0.25, 1, 10].map((metres) =>
      choice('Moves snap to', lengths(metres), snapping.metres === metres, { metres }),
    ),
    ...[1, 15, 45].map((degrees) => choice('Turns snap to', `${degrees}°`, snapping.degrees === degrees, { degrees })),
  ];
}

export function toolCommands(editor: Editor, picture: Picture, adding: Adding): Commands[] {
  const { gizmo } = picture;
  const tools = TOOLS.map(
    ([tool, icon, label], at) =>
      (): Command => ({
        label,
        icon,
        key: String(at + 1),
        pressed: picture.tool === tool,
        run: () => (picture.tool = tool),
      }),
  );
  const isApart = (): boolean => editor.world.query(Exploded).some((node) => node.get(Exploded)?.amount);
  const snapMenu = (source?: HTMLElement): void =>
    source && openMenu(source, () => snapItems(picture), { label: 'Snapping and axes' });
  return [
    tools.slice(0, 3),
    [
      () => ({
        label: 'Snap',
        icon: 'magnet',
        key: 'N',
        pressed: gizmo.snaps,
        run: () => (gizmo.snaps = !gizmo.snaps),
      }),
      () => ({ label: 'Snapping and axes', icon: 'down', className: 'narrow', run: snapMenu }),
    ],
    tools.slice(3),
    [
      () => ({ label: 'Cut a section', icon: 'section', key: '8', run: () => adding.thing(SECTIONS[0]) }),
      () => ({ label: 'Exploded view', icon: 'explode', key: '9', pressed: isApart(), run: () => adding.explode() }),
    ],
    [
      () => ({
        label: editor.selection.length > 0 ? 'Look at the selection' : 'Look at everything',
        icon: 'frame',
        key: 'F',
        run: () => picture.frame(editor.selection),
      }),
    ],
  ];
}
