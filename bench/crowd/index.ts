import { type BoxesTarget, compareOnBoxes } from '../boxes/compare.ts';
import type { BenchOptions, BenchResult } from '../harness/types.ts';

const TARGETS: BoxesTarget[] = [
  {
    label: 'CPU, against the best of three.js, Babylon.js and PlayCanvas',
    figure: 'cpuMs',
    peers: ['three', 'babylon', 'playcanvas'],
    needed: 40,
  },
  { label: 'CPU, against Babylon Lite', figure: 'cpuMs', peers: ['lite'], needed: 10 },
  { label: 'CPU, against a BatchedMesh by hand', figure: 'cpuMs', peers: ['batched'], needed: 2 },
  { label: 'Heap, against three.js', figure: 'heapMb', peers: ['three'], needed: 2 },
];

export default function run(options: BenchOptions): Promise<BenchResult> {
  return compareOnBoxes('crowd', { groups: options.tiny ? 81 : 10_000, unique: false }, TARGETS, options);
}
