import { realpath, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { CycloramaError } from '../../core/errors.ts';
import { type Engine, originOf, PrefabInstance } from '../../index.ts';
import { extensionToWrite, save } from '../../saving/save.ts';
import { restore } from '../../saving/snapshot.ts';
import { documents } from '../../saving/world/document.ts';
import { addMissingPlugins } from '../../viewer/stage/plugins.ts';
import type { SceneFlags } from '../flags.ts';
import { advance, nodeNamed, withScene } from '../headless.ts';
import { printResult, printWarnings, progressBar } from '../output.ts';

interface ConvertFlags extends SceneFlags {
  time?: number;
  node?: string;
}

/** The addresses of all the files that a world was made from. */
export function inputsOf({ world }: Engine): string[] {
  const prefabs = world.query(PrefabInstance).flatMap((root) => root.get(PrefabInstance)?.prefab ?? []);
  const origins = [
    ...[...world.assets].map(originOf),
    ...prefabs.flatMap(({ origin, needs = [] }) => [origin, ...needs]),
  ];
  const files = [...new Set(origins)].flatMap((origin) =>
    origin ? [origin, ...origin.sideFiles.map(({ file }) => file)] : [],
  );
  return files.flatMap(({ address }) => address ?? []);
}

/** Whether the world file that was loaded is of a running world. */
function hasState({ world }: Engine): boolean {
  const origin = world.roots[0].get(PrefabInstance)?.prefab?.origin;
  return origin !== undefined && documents.get(origin)?.json.state !== undefined;
}

/** The same for two names of one file, whether they differ by a link or in letter case. */
async function identityOf(path: string): Promise<string | undefined> {
  const stats = await stat(path, { bigint: true }).catch(() => undefined);
  return stats && (stats.ino === 0n ? realpath(path) : `${stats.dev} ${stats.ino}`);
}

export async function checkApart(inputs: readonly string[], outputs: readonly string[], output: string): Promise<void> {
  const read = new Set(await Promise.all(inputs.map(identityOf)));
  for (const path of outputs) {
    const identity = await identityOf(path);
    if (identity === undefined || !read.has(identity)) continue;
    const problem = `writing it would replace ${basename(path)}, which is part of the input`;
    throw new CycloramaError('bad-output', problem, { file: output, remedy: 'Choose another name or folder.' });
  }
}

export async function convert(input: string, output: string, flags: ConvertFlags): Promise<void> {
  const keepsState = ['.world.json', '.zip'].includes(extensionToWrite(output));
  await checkApart([input], [output], output);
  const warnings = await withScene(input, flags, progressBar(`Reading ${input}`), async (engine, format) => {
    const isAsItWas = flags.units === undefined && flags.up === undefined && flags.node === undefined;
    const resumes = keepsState && isAsItWas && format === 'world' && hasState(engine);
    const inputs = [input, ...inputsOf(engine)];
    if (resumes) await addMissingPlugins(engine);
    if (resumes)
      await restore(engine, input, { root: flags.root, cache: flags.cache, allowNetwork: flags.allowNetwork });
    await advance(engine, format, flags.time);
    // As for `render`, a frame of no length lets a script place what it moves.
    if (format === 'script' && !flags.time) {
      await addMissingPlugins(engine);
      engine.step(0);
    }
    const stopping = new AbortController();
    const saved = await save(engine, output, {
      node: flags.node === undefined ? undefined : nodeNamed(engine, flags.node, input),
      root: flags.root,
      state: resumes || flags.time !== undefined,
      signal: stopping.signal,
      onProgress: progressBar(`Writing ${output}`, true),
      async approve(paths) {
        await checkApart([...inputs, ...inputsOf(engine)], paths, output);
        // From here on there are drafts to clear away.
        const stop = (): void => stopping.abort(new Error(`${output}: stopped, and nothing was written.`));
        process.once('SIGINT', stop).once('SIGTERM', stop);
      },
    });
    return [...engine.reporter.reports, ...saved.warnings];
  });
  printWarnings(warnings.map(({ message }) => message));
  printResult(output);
}
