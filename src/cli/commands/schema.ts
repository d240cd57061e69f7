import type { Plugin } from '../../index.ts';
import { worldSchema } from '../../saving/world/schema.ts';
import { withEngine, withScript } from '../headless.ts';
import { printResult } from '../output.ts';
import { findScene } from '../scenes.ts';

export async function schema(script: string | undefined): Promise<void> {
  const generate = ({ plugins }: { plugins?: Plugin[] }) => withEngine(plugins, worldSchema);
  const json = await (script === undefined ? generate({}) : withScript(findScene(script, {}).path, generate));
  printResult(JSON.stringify(json, null, 2));
}
