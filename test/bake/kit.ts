// Runs in the page: the renderer's kit, with the bake.
import * as baking from 'cyclorama/bake';
import { freshKit as plainKit } from '../render/kit.ts';

export { openEngine } from '../render/kit.ts';
export const freshKit = (engine) => ({ ...plainKit(engine), ...baking });
