import { type BakeOptions, bake as bakeWorld } from '../../bake/index.ts';
import { CycloramaError } from '../../core/errors.ts';
import { PrefabInstance } from '../../index.ts';
import { Sky } from '../../nature/sky/components.ts';
import { extensionToWrite, save } from '../../saving/save.ts';
import { addMissingPlugins, addPlugin } from '../../viewer/stage/plugins.ts';
import type { SceneFlags } from '../flags.ts';
import { withScene } from '../headless.ts';
import { printResult, printWarnings, progressBar } from '../output.ts';
import { checkApart, inputsOf } from './convert.ts';

interface BakeFlags
  extends SceneFlags,
    Pick<BakeOptions, 'quality' | 'texel' | 'samples' | 'bounces' | 'denoise' | 'threads'> {
  output: string;
  json?: boolean;
}

export async function bake(input: string, flags: BakeFlags): Promise<void> {
  const { output, quality, texel, samples, bounces, denoise, threads } = flags;
  if (!/\.(world\.json|zip)$/i.test(output)) {
    const remedy = 'End its name with .world.json, or with .zip to pack its files too.';
    throw new CycloramaError('bad-output', 'only a world file holds a bake', { file: output, remedy });
  }
  const start = performance.now();
  const { warnings, ...figures } = await withScene(
    input,
    flags,
    progressBar(`Reading ${input}`),
    async (engine, format) => {
      // A world file may be baked in place, since all that it holds is written again.
      const replaces = format === 'world' && extensionToWrite(output) === '.world.json';
      const own = engine.world.roots[0]?.get(PrefabInstance)?.prefab?.origin?.address;
      const inputs = replaces ? inputsOf(engine).filter((address) => address !== own) : [input, ...inputsOf(engine)];
      await checkApart(inputs, [output], output);
      // As for `render`, a frame of no length lets a script place what it moves.
      if (format === 'script') {
        await addMissingPlugins(engine);
        engine.step(0);
      }
      if (engine.world.query(Sky).length > 0) await addPlugin(engine, 'nature');
      const stopping = new AbortController();
      const stop = (): void => stopping.abort(new Error(`${output}: stopped, and nothing was written.`));
      process.on('SIGINT', stop).on('SIGTERM', stop);
      const { signal } = stopping;
      const onProgress = progressBar(`Baking ${input}`, true);
      const { nodes, ...baked } = await bakeWorld(engine, {
        ...{ quality, texel, samples, bounces, denoise, threads, signal, onProgress },
      }).catch((error) => {
        throw error instanceof CycloramaError && !error.file
          ? new CycloramaError(error.code, error.problem, { ...error, file: input })
          : error;
      });
      const saved = await save(engine, output, {
        root: flags.root,
        signal,
        approve: (paths) => checkApart(inputs, paths, output),
      });
      const reports = [...engine.reporter.reports, ...baked.warnings, ...saved.warnings];
      return { ...baked, warnings: reports.map(({ message }) => message) };
    },
  );
  printWarnings(warnings);
  const seconds = (performance.now() - start) / 1000;
  printResult(flags.json ? JSON.stringify({ output, ...figures, seconds, warnings }) : output);
}
