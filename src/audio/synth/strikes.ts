// Sounds that happen once.
import { Filter, fadeOut, RATE, ring, type Synth, silence, TURN, wander, white, withPeak } from './tools.ts';

/** The bending modes of a free bar, as multiples of the first. */
const BAR_MODES = [1, 2.756, 5.404, 8.933];

/** A struck tube. None is quite round, so each mode is a pair that beats. */
export const chime: Synth = ({ random, seconds, frequency }) => {
  const out = silence(seconds);
  BAR_MODES.forEach((ratio, mode) => {
    const [level, decay] = [random.range(0.8, 1) * 0.5 ** mode, seconds / 4.5 / ratio ** 0.8];
    ring(out, frequency * ratio, level, decay);
    ring(out, frequency * ratio + random.range(1, 3) * (mode + 1), level * 0.35, decay);
  });
  return withPeak(fadeOut(out), 0.7);
};

export const click: Synth = ({ random, seconds, frequency }) => {
  const out = silence(seconds);
  for (const ratio of [0.4, 1, 1.7, 2.9])
    ring(out, frequency * ratio * random.range(0.95, 1.05), 1, seconds / 14 / ratio ** 0.5);
  for (let i = 0; i < out.length; i++) out[i] += white(random) * Math.exp(-i / (0.0004 * RATE));
  return withPeak(fadeOut(out), 0.7);
};

/** A knock on something heavy and hollow: a falling thump, a few modes, and the scuff of the contact. */
export const thud: Synth = ({ random, seconds, frequency }) => {
  const out = silence(seconds);
  const scuff = new Filter(frequency * 14);
  for (let i = 0, angle = 0; i < out.length; i++) {
    const time = i / RATE;
    angle += (TURN * frequency * (1 + 0.8 * Math.exp(-time / 0.015))) / RATE;
    out[i] =
      Math.sin(angle) * Math.exp((-7 * time) / seconds) + scuff.run(white(random)).low * 2 * Math.exp(-time / 0.012);
  }
  for (const ratio of [2.1, 3.3, 4.9, 7.2])
    ring(out, frequency * ratio * random.range(0.9, 1.1), 1.2 / ratio, seconds / 6 / ratio ** 0.7);
  return withPeak(fadeOut(out), 0.9);
};

/** A crack that darkens into a rolling rumble, over a falling boom, with debris coming down. */
export const explosion: Synth = (patch) => {
  const { random, seconds, frequency } = patch;
  const out = silence(seconds);
  const [blast, rumble, debris] = [new Filter(8000), new Filter(frequency * 1.6, 0.8), new Filter(2200, 1.5)];
  const roll = wander(patch, 9);
  for (let i = 0, angle = 0, grit = 0; i < out.length; i++) {
    const time = i / RATE;
    const age = time / seconds;
    if (i % 16 === 0) blast.tune(frequency * 4 + 7000 * Math.exp(-time / 0.06) + 1400 * Math.exp(-5 * age));
    angle += (TURN * frequency * (0.7 + 1.3 * Math.exp(-time / 0.08))) / RATE;
    grit = time > 0.2 && random.next() < 40 / RATE ? random.next() ** 2 : grit * 0.99;
    const sum =
      blast.run(white(random)).low * (3.5 * Math.exp(-time / 0.12) + 2 * Math.exp(-6 * age) * (0.5 + roll(i))) +
      rumble.run(white(random)).band * 12 * Math.exp(-4 * age) * (0.4 + roll(i)) +
      Math.sin(angle) * 1.2 * Math.exp(-time / 0.25) +
      debris.run(white(random) * grit).band * 0.3 * Math.exp(-4 * age);
    out[i] = Math.tanh(sum) * Math.min(1, time * 2000);
  }
  return withPeak(fadeOut(out), 0.95);
};
