import { count, labelOf, time } from '../format.ts';
import * as advice from './advice.ts';
import type { Picture, Profile } from './profiler.ts';

export interface Diagnosis {
  /** Where most of the time goes. `none` if there have been no frames. */
  readonly kind:
    | 'none'
    | 'system'
    | keyof typeof advice.FOR_PASSES
    | 'draws'
    | 'triangles'
    | 'pixels'
    | 'pass'
    | 'page';
  /** The system's plugin, or the pass. */
  readonly culprit: string;
  readonly ms: number;
  /** Whether frames take longer than their budget. */
  readonly slow: boolean;
  /** A sentence or two each. */
  readonly finding: string;
  readonly advice: string;
}

type Suspect = Omit<Diagnosis, 'slow'>;

/** With fewer, the main thread's time in a pass is spent waiting for the GPU. */
const MANY_DRAWS = 200;
/** A GPU shades squares of four pixels, so triangles that are smaller than that cost more than their pixels. */
const SMALL_TRIANGLE = 4;
/** Frames that come this much later than their budget have missed a refresh. */
const LATE = 1.5;

/** Names the likely bottleneck. */
export function diagnose(profile: Profile): Diagnosis {
  const { frames, budget, interval, cpuMs, picture } = profile;
  if (frames === 0)
    return {
      kind: 'none',
      culprit: '',
      ms: 0,
      slow: false,
      finding: 'No frame has run yet.',
      advice: 'Start or step the engine.',
    };
  const gpuMs = picture?.gpuMs ?? 0;
  // Frames that the renderer sat out would thin its share.
  const busy = picture?.held && picture.drawn ? Math.max(cpuMs, ...picture.passes.map(({ ms }) => ms)) : cpuMs;
  if (interval !== null && interval > LATE * budget && cpuMs + gpuMs < interval / 2 && !picture?.held) {
    const finding = `Frames come ${time(interval)} ms apart, but the engine works for only ${time(cpuMs)} ms of that.`;
    return { kind: 'page', culprit: '', ms: interval - cpuMs, slow: true, finding, advice: advice.FOR_THE_PAGE };
  }
  const [worst] = (picture && gpuMs > busy ? onGpu(picture) : onMainThread(profile)).sort((a, b) => b.ms - a.ms);
  return { ...worst, slow: Math.max(busy, gpuMs) > budget };
}

function onMainThread({ systems, picture }: Profile): Suspect[] {
  const passes = picture?.passes ?? [];
  const own = systems.filter(({ phase, source }) => passes.length === 0 || phase !== 'render' || source !== 'renderer');
  return [
    ...own.map(
      (system): Suspect => ({
        kind: 'system',
        culprit: system.source,
        ms: system.ms,
        finding: `"${labelOf(system)}" takes ${time(system.ms)} ms a frame, in the phase "${system.phase}".`,
        advice: advice.FOR_SYSTEMS.get(system.source) ?? advice.FOR_A_SYSTEM,
      }),
    ),
    ...passes.map(({ name, ms }) => ofPass(name, ms, picture as Picture, false)),
  ];
}

function onGpu(picture: Picture): Suspect[] {
  const suspects = picture.gpuTimed
    ? picture.passes.map(({ name, gpuMs }) => ofPass(name, gpuMs ?? 0, picture, true))
    : [ofPass('scene', picture.gpuMs ?? 0, picture, true)];
  if (!picture.software) return suspects;
  return suspects.map((suspect) => ({ ...suspect, advice: `${advice.IN_SOFTWARE} ${suspect.advice}` }));
}

function ofPass(name: string, ms: number, picture: Picture, isGpu: boolean): Suspect {
  const { draws, triangles, pixels, passes } = picture;
  const suspect = (kind: Suspect['kind'], work: string, remedy: string): Suspect => ({
    kind,
    culprit: name,
    ms,
    finding: `${work} takes ${time(ms)} ms a frame${isGpu ? ' on the GPU' : ''}.`,
    advice: remedy,
  });
  if (Object.hasOwn(advice.FOR_PASSES, name)) {
    const kind = name as keyof typeof advice.FOR_PASSES;
    const [work, remedy] = advice.FOR_PASSES[kind];
    return suspect(kind, work, remedy);
  }
  if (name !== 'scene' && name !== 'output') return suspect('pass', `The pass "${name}"`, advice.FOR_A_PASS);
  // A GPU's timer also runs while it waits to be given the next draw.
  const submitting = passes.find((pass) => pass.name === name)?.ms ?? 0;
  if (name === 'scene' && draws >= MANY_DRAWS && submitting > ms / 3)
    return suspect('draws', `Submitting ${count(draws)} draws`, advice.FOR_DRAWS);
  if (name === 'scene' && triangles * SMALL_TRIANGLE > pixels)
    return suspect('triangles', `Drawing ${count(triangles)} triangles`, advice.FOR_TRIANGLES);
  return suspect('pixels', `Shading ${count(pixels)} pixels`, advice.FOR_PIXELS);
}
