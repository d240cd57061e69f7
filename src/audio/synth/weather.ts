import {
  copyIn,
  Filter,
  fadeOut,
  noiseLoop,
  type Patch,
  RATE,
  ring,
  type Synth,
  silence,
  waitFor,
  wander,
  white,
  withPeak,
} from './tools.ts';

/** Adds `rate` knocks a second to a loop. Each rings for about `cycles` near the patch's frequency, and most are faint. */
function patter(out: Float32Array, { random, seconds, frequency }: Patch, rate: number, cycles: number): void {
  const knocks = Array.from({ length: 60 }, () => {
    const note = frequency * 2 ** random.range(-1.3, 1.2);
    const knock = silence((8 * cycles) / note);
    for (const ratio of [1, random.range(1.3, 2.4)]) ring(knock, note * ratio, 1 / ratio, cycles / note / ratio);
    return knock;
  });
  for (let at = waitFor(random, rate); at < seconds; at += waitFor(random, rate))
    copyIn(out, at, random.pick(knocks), 0.05 + 0.7 * random.next() ** 6);
}

/** The wash of countless far drops, under the patter of near ones. */
export const rain: Synth = (patch) => {
  const { random, seconds, frequency } = patch;
  const [wash, body, surge] = [new Filter(frequency, 0.5), new Filter(frequency / 5, 0.5), wander(patch, 1.3)];
  const out = noiseLoop(
    seconds,
    (i) => (wash.run(white(random)).band + 0.8 * body.run(white(random)).band) * (0.6 + 0.15 * surge(i)),
  );
  patter(out, patch, 500, 0.9);
  return withPeak(out, 0.8);
};

/** Hard clicks, over a rattle. */
export const hail: Synth = (patch) => {
  const rattle = new Filter(patch.frequency / 2);
  const out = noiseLoop(patch.seconds, () => 0.2 * rattle.run(white(patch.random)).band);
  patter(out, patch, 350, 3);
  return withPeak(out, 0.9);
};

/** A tearing crack from the nearest part of the channel, and then peals from ever farther up it, each duller than the last. */
export const thunder: Synth = (patch) => {
  const { random, seconds, frequency } = patch;
  const out = silence(seconds);
  const [crack, rumble] = [new Filter(frequency), new Filter(frequency, 0.9)];
  const [roll, tear] = [wander(patch, 2.5), wander(patch, 30)];
  // Deep thunder is far thunder, whose crack the air has taken.
  const sharpness = 45 * Math.min(Math.max((frequency - 40) / 30, 0), 1);
  let [peal, level, depth] = [1, 0, 0];
  for (let i = 0; i < out.length; i++) {
    if (i % 32 === 0) {
      const age = i / out.length;
      peal = random.next() < (32 * 2.2) / RATE ? Math.max(peal, random.range(0.3, 0.9) * (1 - age)) : peal * 0.9965;
      crack.tune(frequency * (2.5 + sharpness * Math.exp(-28 * age) + 7 * peal * (1 - age)));
      level = peal * (0.5 + tear(i));
      depth = Math.exp(-2.2 * age) * (0.25 + roll(i));
    }
    const sum = 7 * level * crack.run(white(random)).low + 14 * depth * rumble.run(white(random)).band;
    out[i] = Math.tanh(sum) * Math.min(1, i / 24);
  }
  return withPeak(fadeOut(out), 0.95);
};
