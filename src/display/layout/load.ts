import type { Bundle, BundleOptions } from '../../files/bundle.ts';
import type { LoadInput } from '../../files/sources/source.ts';
import type { StereoOptions } from './stereo.ts';
import type { DisplayLayout } from './types.ts';

export type LoadDisplayOptions = BundleOptions & StereoOptions;

/** What is needed of an engine. */
interface Files {
  readBundle<T>(input: LoadInput, options: BundleOptions, use: (bundle: Bundle) => Promise<T>): Promise<T>;
}

/**
 * Opens a display file of ours, of SGCT's or in MPCDI, with its meshes and masks. What is ignored in it is reported as
 * warnings. No address in it is contacted.
 */
export function loadDisplay(engine: Files, input: LoadInput, options: LoadDisplayOptions = {}): Promise<DisplayLayout> {
  const { stereo, swapEyes } = options;
  return engine.readBundle(input, options, async (bundle) =>
    (await import('./files/read.ts')).readDisplay(bundle, { stereo, swapEyes }),
  );
}
