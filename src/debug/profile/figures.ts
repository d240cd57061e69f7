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
    ['World (WebAssembly)', world],
    ['Physics (WebAssembly)', physics],
    ['GPU textures', textures],
    ['GPU geometry', geometry],
  ] as const;
  return [
    ['JavaScript heap', heap === null ? 'not told here' : bytes(heap)],
    ...others.flatMap(([label, value]): Figure[] => (value === null ? [] : [[label, bytes(value)]])),
  ];
}
