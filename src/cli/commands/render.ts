import type { Page } from 'playwright-core';
import { CycloramaError } from '../../core/errors.ts';
import { encodeLayout } from '../../display/layout/transfer.ts';
import { checkHead } from '../../display/views.ts';
import { withFile } from '../../files/faults.ts';
import type { DisplayShot } from '../../viewer/capture-display.ts';
import type { Point, ShotResult } from '../../viewer/stage/manifest.ts';
import { onCapturePage } from '../capture.ts';
import type { OpenedDisplay } from '../display-file.ts';
import type { MovieFlags } from '../movie/film.ts';
import { printResult, printWarnings, writeAtomically } from '../output.ts';
import { checkDrawable, inRow } from '../row-picture.ts';
import { findScene } from '../scenes.ts';

interface RenderFlags extends MovieFlags, Omit<DisplayShot, 'layout'> {
  head?: Point;
}

const MOVIE_FLAGS = ['duration', 'fps', 'path', 'tour', 'turntable', 'quality'] as const;
const LAYOUT_ROUTE = '/display.cbor';

function checkFlags({ display, head, testPattern, stereo, swapEyes, camera, eye, target }: RenderFlags): void {
  const isShown = display !== undefined;
  const clashes: [unknown, string, string][] = [
    [
      isShown && camera !== undefined && (eye || target),
      '--camera and --eye or --target both place the room',
      'Give one.',
    ],
    [!isShown && (head || testPattern), `${head ? '--head' : '--test-pattern'} needs a display`, 'Add --display FILE.'],
    [!isShown && swapEyes && !stereo, '--swap-eyes needs two eyes', 'Add --stereo MODE or --display FILE.'],
  ];
  const [, problem, remedy = ''] = clashes.find(([holds]) => holds) ?? [];
  if (problem) throw new CycloramaError('bad-flags', problem, { remedy });
}

/** --head takes the place of the display's own, so that screens which follow no tracker are seen from it too. */
async function openDisplay(file: string, flags: RenderFlags): Promise<OpenedDisplay> {
  const opened = await (await import('../display-file.ts')).openDisplayFile(file, flags);
  const layout = { ...opened.layout, head: flags.head ?? opened.layout.head };
  checkDrawable(layout, file);
  try {
    checkHead(layout);
  } catch (error) {
    throw withFile(file, error);
  }
  const unused = [
    flags.size && '--size is not used with --display, whose windows have sizes of their own',
    flags.fov && '--fov is not used with --display, whose screens decide the view',
  ];
  return { layout, warnings: [...unused.flatMap((warning) => warning || []), ...opened.warnings] };
}

async function shoot(page: Page, flags: RenderFlags): Promise<ShotResult> {
  const { eye, target, camera, time, display, stereo, swapEyes, testPattern } = flags;
  const shown = display === undefined ? { fov: flags.fov, stereo, swapEyes } : { layout: LAYOUT_ROUTE, testPattern };
  const shot: DisplayShot = { eye, target, camera, time, ...shown };
  const result: ShotResult = await page.evaluate(
    `import('/page.js').then(({ capture }) => capture(${JSON.stringify(shot)}))`,
  );
  if ('failure' in result) return result;
  for (const picture of result.pictures) picture.png ??= (await page.screenshot({ timeout: 0 })).toString('base64');
  return result;
}

export async function render(name: string, flags: RenderFlags): Promise<void> {
  const { output } = flags;
  checkFlags(flags);
  const scene = findScene(name, flags);
  if (/\.(webm|mp4)$/i.test(output)) return (await import('../movie/film.ts')).film(name, scene, flags);
  const forMovies = MOVIE_FLAGS.find((flag) => flags[flag] !== undefined);
  if (forMovies || !/\.png$/i.test(output)) {
    const problem = forMovies
      ? `--${forMovies} makes a movie, which is written as WebM or MP4`
      : 'pictures are written as PNG';
    const remedy = forMovies
      ? 'End the name with .webm or .mp4.'
      : 'End the name with .png, or for a movie with .webm or .mp4.';
    throw new CycloramaError('bad-output', problem, { file: output, remedy });
  }
  const display = flags.display === undefined ? undefined : await openDisplay(flags.display, flags);
  const extras = new Map(display && [[LAYOUT_ROUTE, { body: encodeLayout(display.layout), extension: '.bin' }]]);
  const size = display ? undefined : flags.size;
  const result = await onCapturePage({ name, scene, extras }, { ...flags, size }, (page) => shoot(page, flags));
  if ('failure' in result) throw new Error(result.failure);
  const { pictures, ...counts } = result;
  const { png, width, height, windows } = inRow(
    pictures.map((each) => ({ ...each, png: Buffer.from(each.png ?? '', 'base64') })),
  );
  await writeAtomically(output, png);
  const warnings = [...(display?.warnings ?? []), ...result.warnings];
  printWarnings(warnings);
  const report = { ...counts, warnings, width, height, output, windows: display || flags.stereo ? windows : undefined };
  printResult(flags.json ? JSON.stringify(report) : output);
}
