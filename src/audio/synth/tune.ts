import type { Random } from '../../core/random.ts';
import { centred, copyIn, Filter, RATE, type Synth, silence, white, withPeak } from './tools.ts';

/** In semitones from the key note: I, vi, IV, V, I, IV, V, I. */
const CHORDS = [
  [0, 4, 7],
  [-3, 0, 4],
  [-7, -3, 0],
  [-5, -1, 2],
  [0, 4, 7],
  [-7, -3, 0],
  [-5, -1, 2],
  [0, 4, 7],
];
const PENTATONIC = [7, 9, 12, 14, 16, 19, 21];
/** The eighths of a bar on which the melody has a note. */
const RHYTHMS = [
  [0, 3, 4],
  [0, 2, 4, 6],
  [0, 4, 6],
  [0, 3, 4, 7],
];
const BAR_SECONDS = 3;
const RING_SECONDS = 2.6;

/** A Karplus-Strong string: a soft pluck that goes round a delay line, and loses treble on each trip. */
function pluck(random: Random, frequency: number): Float32Array {
  // Averaging delays by half a sample, and an all-pass filter supplies the fraction that keeps the string in tune.
  const delay = Math.max(RATE / frequency - 0.5, 2.5);
  const length = Math.floor(delay - 0.1);
  const tuning = (1 - (delay - length)) / (1 + (delay - length));
  const finger = new Filter(2200);
  const line = Float32Array.from({ length }, (_, i) => {
    const along = (i + 0.5) / length;
    return Math.min(along / 0.18, (1 - along) / 0.82) + 0.5 * finger.run(white(random)).low;
  });
  const loss = 0.001 ** (1 / (frequency * RING_SECONDS * 1.4));
  const out = silence(RING_SECONDS);
  centred(line);
  for (let i = 0, last = 0, before = 0, passed = 0; i < out.length; i++) {
    const value = line[i % length];
    const averaged = (loss * (value + last)) / 2;
    passed = tuning * (averaged - passed) + before;
    before = averaged;
    last = value;
    line[i % length] = passed;
    out[i] = value * Math.min(1, (i / RATE) * 500, (RING_SECONDS - i / RATE) * 4);
  }
  return out;
}

/** A fingerpicked guitar, in the major key of `frequency`, under a melody that the seed chooses. */
export const tune: Synth = ({ random, seconds, frequency }) => {
  const out = silence(seconds);
  const bars = Math.max(1, Math.round(seconds / BAR_SECONDS));
  const strings = new Map<number, Float32Array>();
  const play = (bar: number, eighth: number, semitones: number, level: number): void => {
    const at = ((bar + eighth / 8) * seconds) / bars + random.range(0, 0.012);
    const string = strings.get(semitones) ?? pluck(random, frequency * 2 ** (semitones / 12));
    strings.set(semitones, string);
    copyIn(out, at, string, level * random.range(0.85, 1));
  };
  const rhythms = [random.pick(RHYTHMS), random.pick(RHYTHMS)];
  let note = 12;
  for (let bar = 0; bar < bars; bar++) {
    const chord = CHORDS[bar % CHORDS.length];
    const [root, third, fifth] = chord;
    const bass = root < -5 ? root : root - 12;
    [bass, fifth, root, third, bass + 7, fifth, third, root].forEach((picked, eighth) => {
      play(bar, eighth, picked, eighth % 4 === 0 ? 0.6 : 0.33);
    });
    const isLast = bar === bars - 1;
    for (const eighth of isLast ? [0] : rhythms[bar % 2]) {
      const fits = (next: number): boolean => eighth % 4 !== 0 || chord.some((own) => (next - own) % 12 === 0);
      const near = PENTATONIC.filter((next) => next !== note && fits(next)).sort(
        (a, b) => Math.abs(a - note) - Math.abs(b - note),
      );
      note = isLast ? 12 : random.pick(near.slice(0, 2));
      play(bar, eighth, note, 0.85);
    }
  }
  return withPeak(out, 0.7);
};
