import { Cut, CutHandles } from '../../index.ts';
import { button, element } from '../../widgets/dom.ts';
import type { Session } from '../session.ts';
import type { SectionShape } from './section.ts';

const SHAPES: [SectionShape, string][] = [
  ['none', 'None'],
  ['plane', 'Plane'],
  ['box', 'Box'],
];

/** The content of the panel "Look inside", as the session stands now. */
export function insidePanel({ section, marks }: Session): Node[] {
  const refreshers: (() => void)[] = [];
  const refresh = (): void => {
    for (const each of refreshers) each();
  };
  const act = (change: () => void) => (): void => {
    change();
    refresh();
  };
  const choice = (type: string, label: string, read: () => boolean, write: (on: boolean) => void): HTMLElement => {
    const input = element('input', { type, name: type === 'radio' ? 'section' : label });
    input.addEventListener(
      'change',
      act(() => write(input.checked)),
    );
    refreshers.push(() => (input.checked = read()));
    return element('label', {}, input, label);
  };
  const ofCut = (label: string, key: 'invert' | 'caps'): HTMLElement =>
    choice(
      'checkbox',
      label,
      () => !!section.node?.get(Cut)?.[key],
      (on) => section.node?.set(Cut, { [key]: on }),
    );
  const ofAll = (label: string, mark: 'edges' | 'xray'): HTMLElement =>
    choice(
      'checkbox',
      label,
      () => marks.isOnAll(mark),
      (on) => marks.setOnAll(mark, on),
    );

  const shapes = SHAPES.map(([shape, label]) =>
    choice(
      'radio',
      label,
      () => section.shape === shape,
      () => (section.shape = shape),
    ),
  );
  const axes = element(
    'div',
    { class: 'marks' },
    ...['X', 'Y', 'Z'].map((name, axis) =>
      button(
        { class: 'text' },
        act(() => section.across(axis)),
        `Across ${name}`,
      ),
    ),
  );
  const settings = element(
    'div',
    {},
    axes,
    ofCut('Keep the other side', 'invert'),
    ofCut('Close the cut faces', 'caps'),
    choice(
      'checkbox',
      'Handles',
      () => !!section.node?.has(CutHandles),
      (on) => (on ? section.node?.add(CutHandles()) : section.node?.remove(CutHandles)),
    ),
  );
  const reset = button(
    { class: 'text' },
    act(() => marks.clearParts()),
    'Put all parts back',
  );
  refreshers.push(() => {
    settings.hidden = section.shape === 'none';
    axes.hidden = section.shape !== 'plane';
  });
  refresh();
  return [
    element('h3', {}, 'Section'),
    element('div', { role: 'radiogroup', 'aria-label': 'Section' }, ...shapes),
    settings,
    element('h3', {}, 'Whole scene'),
    ofAll('Edges', 'edges'),
    ofAll('X-ray', 'xray'),
    element('p', { class: 'remedy' }, 'Click a part to isolate or mark it.'),
    element('div', { class: 'marks' }, reset),
  ];
}
