import type { SynthName } from '../sound.ts';

/** The length and the frequency of each synth, unless a sound gives its own. */
export const USUAL: Readonly<Record<SynthName, readonly [seconds: number, frequency: number]>> = {
  tone: [1, 440],
  noise: [2, 0],
  fire: [9, 2400],
  wind: [14, 450],
  crickets: [7, 4400],
  stream: [6, 1000],
  engine: [2, 40],
  rain: [5, 3000],
  hail: [4, 2600],
  tune: [24, 196],
  chime: [4, 880],
  click: [0.05, 2200],
  thud: [0.35, 85],
  explosion: [3.5, 50],
  thunder: [8, 70],
  surf: [9, 700],
};
