// What the readers of other programs' files have in common.
import { CycloramaError } from '../../../core/errors.ts';
import { displayLayout } from '../check.ts';
import type {
  CorrectionDescription,
  DisplayDescription,
  ScreenDescription,
  WindowDescription,
} from '../description.ts';
import { LONGEST_NAME } from '../limits.ts';
import type { DisplayLayout, Projection } from '../types.ts';

/** `path` is where the file has it. */
export interface ForeignScreen extends ScreenDescription {
  path: string;
  projection: Projection;
  correction: CorrectionDescription;
}

export interface ForeignWindow extends Omit<WindowDescription, 'screens'> {
  path: string;
  name: string;
  screens: ForeignScreen[];
}

/** Gives a name that has been given before a number. */
export function namer(): (wanted: string) => string {
  const taken = new Set<string>();
  return (wanted) => {
    const stem = wanted.slice(0, LONGEST_NAME - 20);
    let name = stem;
    for (let count = 2; taken.has(name); count++) name = `${stem}-${count}`;
    taken.add(name);
    return name;
  };
}

/** Checks what a reader made. An error names the place in the file, and not in our description of it. */
export function foreignLayout(rest: Omit<DisplayDescription, 'windows'>, windows: ForeignWindow[]): DisplayLayout {
  const unique = namer();
  const described = windows.map(({ path: _, screens, ...window }) => ({
    ...window,
    screens: screens.map(({ path: _, name, ...screen }, index) => ({
      ...screen,
      name: unique(name ?? (screens.length > 1 ? `${window.name}-${index + 1}` : window.name)),
    })),
  }));
  try {
    return displayLayout({ ...rest, windows: described });
  } catch (error) {
    if (!(error instanceof CycloramaError)) throw error;
    const [, window, screen, key] = /^windows\[(\d+)\](?:\.screens\[(\d+)\])?\.?(.*)/.exec(error.place ?? '') ?? [];
    const at = screen ? windows[Number(window)].screens[Number(screen)] : windows[Number(window)];
    if (!at) throw error;
    const place = error.code === 'bad-screen' ? at.path : `${at.path}, its ${key}`;
    const remedy = error.code === 'bad-screen' ? 'Check its corners or angles.' : error.remedy;
    throw new CycloramaError(error.code, error.problem, { place, remedy });
  }
}
