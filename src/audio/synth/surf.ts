import { Filter, fadeOut, RATE, type Synth, silence, wander, white, withPeak } from './tools.ts';

/** One breaker: it swells, falls with a low boom, rushes up the beach, and hisses back. */
export const surf: Synth = (patch) => {
  const { random, seconds, frequency } = patch;
  const [churn, fizz] = [5, 23].map((rate) => wander(patch, rate));
  const [boom, rush, hiss] = [frequency / 7, frequency, frequency * 6].map((at) => new Filter(at));
  const hump = (share: number, peak: number, rise: number, fall: number): number =>
    share < peak ? Math.exp(-(((peak - share) / rise) ** 2)) : Math.exp((peak - share) / fall);
  const out = silence(seconds).map((_, i) => {
    const share = i / (seconds * RATE);
    const [falling, rushing, draining] = [
      hump(share, 0.17, 0.06, 0.1),
      hump(share, 0.24, 0.11, 0.2),
      hump(share, 0.45, 0.2, 0.25),
    ];
    if (i % 32 === 0) rush.tune(frequency * (0.5 + 1.1 * rushing + 0.8 * share));
    const body =
      boom.run(white(random)).band * 2.2 * falling + rush.run(white(random)).low * rushing * (0.7 + 0.3 * churn(i));
    return (body + hiss.run(white(random)).band * 0.09 * draining * (0.5 + 0.5 * fizz(i))) * Math.min(1, share * 25);
  });
  return withPeak(fadeOut(out), 0.8);
};
