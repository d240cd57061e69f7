import { sound } from 'cyclorama/audio';
import { expect, test } from 'vitest';
import { RATE, synthesise } from '../../src/audio/synth/synthesise.ts';

const LOOPS = ['tone', 'noise', 'fire', 'wind', 'crickets', 'stream', 'engine', 'rain', 'hail', 'tune'];
const STRIKES = ['chime', 'click', 'thud', 'explosion', 'thunder'];

const make = (synth, options = {}) => synthesise(synth, sound({ synth, ...options }).values);
const rms = (data) => Math.sqrt(data.reduce((sum, value) => sum + value * value, 0) / data.length);
const peak = (data) => data.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
const bends = (data) => data.subarray(2).map((value, i) => value - 2 * data[i + 1] + data[i]);

function strength(data, frequency: number) {
  let [x, y] = [0, 0];
  data.forEach((value, i) => {
    x += value * Math.cos((2 * Math.PI * frequency * i) / RATE);
    y += value * Math.sin((2 * Math.PI * frequency * i) / RATE);
  });
  return Math.hypot(x, y);
}

test.each(LOOPS)('%s loops with no step or gap at its seam', (name) => {
  for (const seed of [1, 2]) {
    const data = make(name, { seed, seconds: 1.537 });
    const half = RATE / 20;
    const seam = Float32Array.of(...data.subarray(-half), ...data.subarray(0, half));
    const bent = bends(seam);
    const around = Math.max(peak(bent.subarray(half - 402, half - 2)), peak(bent.subarray(half, half + 400)));
    expect(peak(bent.subarray(half - 2, half))).toBeLessThanOrEqual(around * 1.05);
    if (name !== 'crickets') expect(rms(seam.subarray(half - 600, half))).toBeGreaterThan(rms(data) / 6);
  }
});

test.each(STRIKES)('%s starts at once and dies away', (name) => {
  const data = make(name);
  expect(peak(data.subarray(0, RATE / 50))).toBeGreaterThan(0.5);
  expect(peak(data.subarray(-10))).toBeLessThan(1e-4);
});

test.each([...LOOPS, ...STRIKES, 'surf'])(
  '%s follows its seed and its length, and stays in range at the limits',
  (name) => {
    const [first, again, other] = [1, 1, 2].map((seed) => make(name, { seed, seconds: 0.1 }));
    expect(first).toHaveLength(RATE / 10);
    expect(again).toEqual(first);
    expect(other.some((value, i) => value !== first[i])).toBe(name !== 'tone');
    for (const frequency of [10, 10000]) expect(peak(make(name, { seconds: 0.01, frequency }))).toBeLessThan(1);
  },
);

test('the tune is in tune, and a chime has the overtone of a free bar', () => {
  const bestNear = (data, expected) =>
    Array.from({ length: 41 }, (_, i) => expected * (1 + (i - 20) / 1000))
      .map((frequency) => [frequency, strength(data, frequency)])
      .sort((a, b) => b[1] - a[1])[0][0] / expected;
  const bar = make('tune', { seconds: 3, frequency: 220 }).subarray(0, RATE / 2);
  for (const note of [110, 440]) expect(bestNear(bar, note)).toBeCloseTo(1, 2);
  // The first two roots of cos x cosh x = 1, squared.
  expect(bestNear(make('chime').subarray(0, RATE / 2), 880 * (7.8532 / 4.73) ** 2)).toBeCloseTo(1, 2);
});
