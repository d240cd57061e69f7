import { existsSync } from 'node:fs';
import { CycloramaError } from '../core/errors.ts';
import { displayLayout } from '../display/layout/check.ts';
import type { PresetName } from '../display/layout/description.ts';
import { loadDisplay } from '../display/layout/load.ts';
import { PRESET_NAMES } from '../display/layout/shapes.ts';
import { checkShowable, type StereoOptions, withStereo } from '../display/layout/stereo.ts';
import type { DisplayLayout } from '../display/layout/types.ts';
import { withFile } from '../files/faults.ts';
import { withEngine } from './headless.ts';

export interface OpenedDisplay {
  layout: DisplayLayout;
  warnings: string[];
}

export interface DisplayFlags extends StereoOptions {
  /** A folder, besides the file's own, where its meshes and masks may be. */
  root?: string;
}

function open(name: string, { stereo, swapEyes, root }: DisplayFlags): OpenedDisplay | Promise<OpenedDisplay> {
  if (existsSync(name)) {
    return withEngine([], async (engine) => {
      const warnings: string[] = [];
      engine.reporter.listen(({ message }) => warnings.push(message));
      return { layout: await loadDisplay(engine, name, { stereo, swapEyes, root }), warnings };
    });
  }
  if (PRESET_NAMES.includes(name as PresetName))
    return { layout: withStereo(displayLayout(name as PresetName), { stereo, swapEyes }), warnings: [] };
  const remedy = `Check the path, or name a preset: ${PRESET_NAMES.join(', ')}.`;
  throw new CycloramaError('not-found', 'no such display file', { file: name, remedy });
}

/** What --display, --stereo and --swap-eyes stand for, ready to be shown. A file wins over a preset of the same name. */
export async function openDisplayFile(name: string, flags: DisplayFlags = {}): Promise<OpenedDisplay> {
  const opened = await open(name, flags);
  try {
    checkShowable(opened.layout.windows);
  } catch (error) {
    throw withFile(name, error);
  }
  return opened;
}
