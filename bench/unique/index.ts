import { type BoxesTarget, compareOnBoxes } from '../boxes/compare.ts';
import type { BenchOptions, BenchResult } from '../harness/types.ts';

const TARGETS: BoxesTarget[] = [
  {
    label: 'CPU, against the best of three.js, Babylon.js and PlayCanvas',
    figure: 'cpuMs',
    peers: ['three', 'babylon', 'playcanvas'],
    needed: 12,
  },
  { label: 'CPU, against Babylon Lite', figure: 'cpuMs', peers: ['lite'], needed: 2 },
];

export default function run(options: BenchOptions): Promise<BenchResult> {
  return compareOnBoxes('unique', { groups: options.tiny ? 81 : 500, unique: true }, TARGETS, options);
}
