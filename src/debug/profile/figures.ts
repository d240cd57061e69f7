import { bytes, count, time } from '../format.ts';
import type { Profile } from './profiler.ts';

type Figure = readonly [label: string, value: string];

/** What a profile comes to, in words that the panel and the console share. */
export function frameFigures({ rate, cpuMs, worstMs, picture, nodes }: Profile): Figure[] {
  const own: Figure[] = [
    ['Frames a second', rate.toFixed(rate < 10 ? 1 : 0)],
    ['Main thread', `${time(cpuMs)} ms`],
    ['Slowest frame', `${time(worstMs)} ms`],
  ];
  if (!picture) return [...own, ['Nodes', count(nodes)]];
  const { gpuMs, gpuTimed, draws, triangles, pixels } = picture;
  return [
    ...own,
    [gpuTimed || gpuMs === null ? 'GPU' : 'Wait for the GPU', gpuMs === null ? '–' : `${time(gpuMs)} ms`],
    ['Draws', count(draws)],
    ['Triangles', count(triangles)],
    ['Pixels', count(pixels)],
    ['Nodes', count(nodes)],
  ];
}

export function memoryFigures({ memory: { heap, world, physics, textures, geometry } }: Profile): Figure[] {
  const others = [
    ['World (Wasm)', world],
    ['Physics (Wasm)', physics],
    ['GPU textures', textures],
    ['GPU geometry', geometry],
  ] as const;
  return [
    ['JavaScript heap', heap === null ? 'unknown' : bytes(heap)],
    ...others.flatMap(([label, value]): Figure[] => (value === null ? [] : [[label, bytes(value)]])),
  ];
}

/** What has to be known to read the figures. */
export function caveats({ picture }: Profile): string {
  if (!picture) return '';
  const { detail, shadows, resolution } = picture.trade;
  const traded = [detail > 1 && 'detail', shadows < 1 && 'shadows', resolution < 1 && 'resolution'].filter(Boolean);
  return [
    picture.gpuMs !== null &&
      !picture.gpuTimed &&
      'This browser offers no GPU timer queries, so passes have no GPU times.',
    traded.length > 0 && `The governor has lowered ${traded.join(', ')}. Switch it off to time full quality.`,
  ]
    .filter(Boolean)
    .join(' ');
}
