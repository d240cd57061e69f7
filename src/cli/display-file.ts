import { existsSync } from 'node:fs';
import { CycloramaError } from '../core/errors.ts';
import { displayLayout } from '../display/layout/check.ts';
import type { PresetName } from '../display/layout/description.ts';
import { loadDisplay } from '../display/layout/load.ts';
import { PRESET_NAMES } from '../display/layout/shapes.ts';
import { checkShowable, type StereoOptions, withStereo } from '../display/layout/stereo.ts';
import type { DisplayLayout } from '../display/layout/types.ts';
import { withEngine } from './headless.ts';

export interface OpenedDisplay {
  layout: DisplayLayout;
  warnings: string[];
}

export interface DisplayFlags extends StereoOptions {
  /** A folder, besides the file's own, where its meshes and masks may be. */
  root?: string;
}

function open(name: string, root: string | undefined): OpenedDisplay | Promise<OpenedDisplay> {
  if (existsSync(name)) {
    return withEngine([], async (engine) => {
      const warnings: string[] = [];
      engine.reporter.listen(({ message }) => warnings.push(message));
      return { layout: await loadDisplay(engine, name, { root }), warnings };
    });
  }
  if (PRESET_NAMES.includes(name as PresetName)) return { layout: displayLayout(name as PresetName), warnings: [] };
  const remedy = `Check the path, or name a preset: ${PRESET_NAMES.join(', ')}.`;
  throw new CycloramaError('not-found', 'no such display file', { file: name, remedy });
}

/** Runs `check`, and names the display in its error. */
export function inDisplay<T>(file: string, check: () => T): T {
  try {
    return check();
  } catch (error) {
    throw error instanceof CycloramaError ? new CycloramaError(error.code, error.problem, { ...error, file }) : error;
  }
}

/** What --display, --stereo and --swap-eyes stand for, ready to be shown. A file wins over a preset of the same name. */
export async function openDisplayFile(
  name: string,
  { stereo, swapEyes, root }: DisplayFlags = {},
): Promise<OpenedDisplay> {
  const opened = await open(name, root);
  return inDisplay(name, () => {
    const layout = withStereo(opened.layout, { stereo, swapEyes });
    checkShowable(layout.windows);
    return { ...opened, layout };
  });
}
