import { CycloramaError, messageOf } from '../../core/errors.ts';
import type { DrawOptions, Shot, ShotResult } from '../../viewer/stage/manifest.ts';
import { launchBrowser } from '../browser.ts';
import type { SceneFlags } from '../flags.ts';
import { printResult, printWarnings, showProgress, writeAtomically } from '../output.ts';
import { findScene } from '../scenes.ts';
import { listen } from '../server/http.ts';
import { sceneRoutes } from '../server/scene-server.ts';

interface RenderFlags extends SceneFlags, Shot, Required<Omit<DrawOptions, 'governor'>> {
  output: string;
  size: [number, number];
  json?: boolean;
}

type Taken = Extract<ShotResult, { failure: string }> | (ShotResult & { png: string; warnings: string[] });

async function shoot(url: string, name: string, backend: 'webgpu' | 'webgl2', flags: RenderFlags): Promise<Taken> {
  const { eye, target, fov, camera, time, size } = flags;
  showProgress('Starting the browser');
  const browser = await launchBrowser(backend);
  try {
    const page = await browser.newPage({ viewport: { width: size[0], height: size[1] } });
    await page.exposeFunction('showProgress', showProgress);
    await page.goto(url, { timeout: 0 });
    const shot: Shot = { eye, target, fov, camera, time };
    const result: ShotResult = await page.evaluate(
      `import('/page.js').then(({ capture }) => capture(${JSON.stringify(shot)}))`,
    );
    if ('failure' in result) return result;
    return { ...result, png: result.png ?? (await page.screenshot({ timeout: 0 })).toString('base64') };
  } catch (cause) {
    const problem = `the browser stopped while drawing it (${messageOf(cause).split('\n')[0]})`;
    const remedy = 'Try a smaller --size, or the other --backend.';
    throw new CycloramaError('browser-failed', problem, { file: name, remedy, cause });
  } finally {
    await browser.close();
  }
}

export async function render(name: string, flags: RenderFlags): Promise<void> {
  const { output, size, lod, occlusion } = flags;
  const scene = findScene(name, flags);
  if (!/\.png$/i.test(output)) {
    throw new CycloramaError('bad-output', 'pictures are written as PNG', {
      file: output,
      remedy: 'End the name with .png.',
    });
  }
  // WebGL2 is there on every machine, and much the faster in software.
  const backend = flags.backend === 'auto' ? 'webgl2' : flags.backend;
  // Slices of depth would make the order of blended meshes depend on which are culled.
  const features = { sortedDraws: Number.MAX_SAFE_INTEGER };
  // Nothing may depend on how fast this machine is.
  const draw: DrawOptions = { backend, lod, occlusion: occlusion && 'always', governor: false, features };
  const server = await listen(await sceneRoutes('capture', [scene], flags, draw), 0);
  const result = await shoot(server.url, name, backend, flags).finally(server.close);
  if ('failure' in result) throw new Error(result.failure);
  const { png, ...report } = result;
  await writeAtomically(output, Buffer.from(png, 'base64'));
  printWarnings(report.warnings);
  printResult(flags.json ? JSON.stringify({ ...report, width: size[0], height: size[1], output }) : output);
}
