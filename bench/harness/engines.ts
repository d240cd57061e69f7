import { type Backend, type BenchPage, withPage } from './browser.ts';
import type { Target } from './types.ts';

export const ENGINES = {
  cyclorama: { label: 'Cyclorama, WebGL2', module: 'cyclorama', backend: 'webgl2' },
  'cyclorama-webgpu': { label: 'Cyclorama, WebGPU', module: 'cyclorama', backend: 'webgpu' },
  three: { label: 'three.js', module: 'three', backend: 'webgl2' },
  babylon: { label: 'Babylon.js', module: 'babylon', backend: 'webgl2' },
  playcanvas: { label: 'PlayCanvas', module: 'playcanvas', backend: 'webgl2' },
  lite: { label: 'Babylon Lite, WebGPU', module: 'lite', backend: 'webgpu' },
  batched: { label: 'BatchedMesh by hand', module: 'batched', backend: 'webgl2' },
} satisfies Record<string, { label: string; module: string; backend: Backend }>;

export type EngineName = keyof typeof ENGINES;

/** Our WebGL2 figure must be `needed` times lower than the lowest of these peers'. */
export interface PeerTarget<Figure extends string> {
  label: string;
  figure: Figure;
  peers: EngineName[];
  needed: number;
}

export function chooseEngines(only: string[] | null, known: string[] = Object.keys(ENGINES)): EngineName[] {
  const unknown = only?.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new Error(`there is no engine "${unknown}"; choose from ${known.join(', ')}`);
  return (only ?? known) as EngineName[];
}

/** Builds a scene in the engine's module of a folder, in a browser of its own. A failure names the engine. */
export function withEngine<T>(
  folder: string,
  engine: EngineName,
  [width, height, settings]: [width: number, height: number, settings: object],
  use: (bench: BenchPage) => Promise<T>,
): Promise<T> {
  const { label, module, backend } = ENGINES[engine];
  return withPage(`${folder}/${module}.ts`, backend, async (bench) => {
    await bench.page.evaluate((build) => driver.build(...build), [width, height, { ...settings, backend }] as const);
    return use(bench);
  }).catch((error: Error) => {
    throw new Error(`${label}: ${error.message}`, { cause: error });
  });
}

export function judge<Figure extends string>(
  results: Map<EngineName, Record<NoInfer<Figure>, number>>,
  { label, figure, peers, needed }: PeerTarget<Figure>,
): Target {
  const of = (name: EngineName) => results.get(name)?.[figure] ?? Number.NaN;
  const ratio = Math.min(...peers.map(of)) / of('cyclorama');
  return { label, ratio: Number.isFinite(ratio) ? ratio : null, needed };
}
