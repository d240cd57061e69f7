// `render`, to a movie.
import { extname } from 'node:path';
import { CycloramaError } from '../../core/errors.ts';
import type { StereoOptions } from '../../display/layout/stereo.ts';
import { type MovieFormat, USUAL_FPS } from '../../movie/formats.ts';
import type { MovieResult, MovieShot } from '../../viewer/record/movie-shot.ts';
import { type CaptureFlags, onCapturePage, USUAL_SIZE } from '../capture.ts';
import { finish, printResult, printWarnings, progressBar } from '../output.ts';
import type { Scene } from '../scenes.ts';
import { interrupted } from '../terminal.ts';
import { openDraft } from './draft.ts';
import { pageFor } from './page-size.ts';
import { readPath } from './path-file.ts';

export interface MovieFlags extends CaptureFlags, Partial<Omit<MovieShot, 'format' | 'path' | 'scale'>> {
  output: string;
  path?: string;
  json?: boolean;
  stereo?: StereoOptions['stereo'];
}

/** The status of a process that Ctrl+C has ended. */
const INTERRUPTED = 130;

function checkFlags(flags: MovieFlags, format: MovieFormat): void {
  const given = (...names: (keyof MovieFlags)[]): string[] =>
    names.filter((name) => flags[name] !== undefined).map((name) => `--${name}`);
  const [width, height] = flags.size ?? USUAL_SIZE;
  const [shown] = given('display', 'stereo');
  const movers = [
    ...given('camera', 'path', 'tour', 'turntable'),
    ...(flags.path || flags.tour ? given('eye', 'target') : []),
  ];
  const clashes: [unknown, string, string][] = [
    [shown, `${shown} is only for pictures`, 'Leave it out, or end the name with .png.'],
    [movers.length > 1, `${movers[0]} and ${movers[1]} both place the camera`, 'Give one.'],
    [
      format === 'mp4' && (width % 2 || height % 2),
      `an MP4's sides must be even, and ${width}x${height} is not`,
      `Give --size ${width + (width % 2)}x${height + (height % 2)}, or end the name with .webm.`,
    ],
  ];
  const [, problem, remedy = ''] = clashes.find(([holds]) => holds) ?? [];
  if (problem) throw new CycloramaError('bad-flags', problem, { remedy });
}

/** Shows the count of frames, and from their pace so far, the time that is left. */
function frameProgress(): (done: number, total: number, camera: string) => void {
  const show = progressBar('Frames', true);
  let first: number | undefined;
  return (done, total, camera) => {
    first ??= performance.now();
    const left = (((performance.now() - first) / (done - 1)) * (total - done)) / 1000;
    const wait =
      done > 2 && done < total ? `, ${left < 90 ? `${Math.ceil(left)} s` : `${Math.round(left / 60)} min`} left` : '';
    show(done / total, `frame ${done} of ${total} (${camera}${wait})`);
  };
}

export async function film(name: string, scene: Scene, flags: MovieFlags): Promise<void> {
  const { output, eye, target, fov, camera, time, duration, tour, turntable, quality, sound, fps = USUAL_FPS } = flags;
  const format = extname(output).slice(1).toLowerCase() as MovieFormat;
  checkFlags(flags, format);
  const path = flags.path === undefined ? undefined : await readPath(flags.path);
  const [width, height] = flags.size ?? USUAL_SIZE;
  const { size, scale } = pageFor(width, height);
  const shot: MovieShot = {
    scale,
    eye,
    target,
    fov,
    camera,
    time,
    duration,
    fps,
    format,
    quality,
    sound,
    path,
    tour,
    turntable,
  };
  const draft = await openDraft(output);
  void interrupted().then(() => finish(INTERRUPTED, `${output}: was not written, since the command was stopped.`));
  let unwritten: unknown;
  const result = await onCapturePage({ name, scene }, { ...flags, size }, async (page): Promise<MovieResult> => {
    await page.exposeFunction('showFrames', frameProgress());
    await page.exposeFunction('writeMovie', (data: Uint8Array, position: number) =>
      draft.write(data, position).catch((error) => {
        unwritten = error;
        throw error;
      }),
    );
    return page.evaluate(`import('/page.js').then(({ film }) => film(${JSON.stringify(shot)}))`);
  });
  if (unwritten) throw unwritten;
  if ('failure' in result) throw new Error(result.failure);
  const bytes = await draft.keep();
  printWarnings(result.warnings);
  printResult(flags.json ? JSON.stringify({ ...result, fps, width, height, bytes, output }) : output);
}
