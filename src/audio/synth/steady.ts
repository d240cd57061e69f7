import { centred, Filter, mixIn, RATE, type Synth, silence, TURN, white, withPeak } from './tools.ts';

/** A sine of amplitude 0.5, tuned to the nearest whole number of cycles so that it loops. */
export const tone: Synth = ({ seconds, frequency }) => {
  const out = silence(seconds);
  const cycles = Math.max(1, Math.round((frequency * out.length) / RATE));
  return out.map((_, i) => 0.5 * Math.sin((TURN * cycles * i) / out.length));
};

/** White. */
export const noise: Synth = ({ random, seconds }) => silence(seconds).map(() => 0.5 * white(random));

/** Four uneven cylinders, firing `frequency` times a second into an exhaust pipe. */
export const engine: Synth = ({ random, seconds, frequency }) => {
  const out = silence(seconds);
  const firings = 4 * Math.max(1, Math.round((seconds * frequency) / 4));
  const period = seconds / firings;
  const cylinders = [1, 0.7, 0.9, 0.6].map((level) => level * random.range(0.9, 1.1));
  for (let firing = 0; firing < firings; firing++) {
    const level = cylinders[firing % 4] * random.range(0.9, 1.1);
    const [rasp, valve] = [new Filter(700, 0.9), new Filter(3000, 2)];
    mixIn(out, (firing + random.range(0, 0.03)) * period, period * 4, (time) => {
      const age = time / period;
      const pipe =
        Math.sin(TURN * 1.9 * age) * Math.exp(-1.8 * age) +
        0.6 * Math.sin(TURN * 4.3 * age) * Math.exp(-2.6 * age) +
        0.35 * Math.sin(TURN * 9.1 * age) * Math.exp(-4 * age);
      const gas = rasp.run(white(random)).band * 1.3 * Math.exp(-3 * age);
      return level * (pipe + gas + valve.run(white(random)).band * 0.15 * Math.exp(-14 * age));
    });
  }
  return withPeak(centred(out), 0.7);
};
