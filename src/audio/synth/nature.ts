import {
  copyIn,
  Filter,
  mixIn,
  noiseLoop,
  RATE,
  type Synth,
  silence,
  TURN,
  waitFor,
  wander,
  white,
  withPeak,
} from './tools.ts';

/** A fluttering roar and a hiss, under crackles that come in flurries, and the odd pop of a log. */
export const fire: Synth = (patch) => {
  const { random, seconds, frequency } = patch;
  const [flutter, draught, sizzle, flurry] = [11, 0.8, 17, 1.5].map((rate) => wander(patch, rate));
  const [roar, lick, hiss] = [new Filter(110, 0.9), new Filter(420), new Filter(frequency * 2)];
  const out = noiseLoop(seconds, (i) => {
    const flame = (0.45 + 0.55 * flutter(i)) * (0.6 + 0.4 * draught(i));
    const body = roar.run(white(random)).band * 0.9 + lick.run(white(random)).low * 0.22 * flame;
    return body * flame + hiss.run(white(random)).band * 0.035 * sizzle(i) ** 3;
  });
  const snap = (at: number, level: number, pitch: number, decay: number): void => {
    const wood = new Filter(pitch, random.range(0.8, 3));
    mixIn(out, at, decay * 8 + 0.004, (time) => {
      const burst = white(random) * Math.exp(-time / decay);
      return level * (wood.run(burst).band + 0.25 * burst);
    });
  };
  for (let at = 0; at < seconds; at += waitFor(random, 10 + 70 * flurry(at * RATE) ** 3))
    snap(at, 0.04 + 0.6 * random.next() ** 5, frequency * 2 ** random.range(-1, 1.5), random.range(0.0003, 0.0018));
  for (let pop = 0; pop < seconds * 0.9; pop++)
    snap(
      random.range(0, seconds),
      random.range(0.5, 1),
      frequency * random.range(0.3, 0.7),
      random.range(0.002, 0.006),
    );
  // The loudest pops would leave the rest faint.
  return withPeak(out, 2).map((value) => 0.9 * Math.tanh(value));
};

/** Gusts, which get higher as they get louder, and whistle and rustle at their height. */
export const wind: Synth = (patch) => {
  const { random, seconds, frequency } = patch;
  const [swell, flurry, edge] = [0.35, 1.7, 0.6].map((rate) => wander(patch, rate));
  const [rush, soften, whistle, rumble, leaves] = [frequency, 1800, frequency, 90, 3500].map((at) => new Filter(at));
  let gust = 0;
  const out = noiseLoop(seconds, (i) => {
    if (i % 32 === 0) {
      gust = 0.25 + 0.6 * swell(i) + 0.15 * flurry(i);
      rush.tune(frequency * (0.35 + 1.1 * gust), 1.2);
      whistle.tune(frequency * (1 + 1.2 * gust + 0.3 * edge(i)), 25);
    }
    const air = rush.run(white(random)).band + whistle.run(white(random)).band * 0.13 * gust * edge(i);
    const rest = rumble.run(white(random)).band * 0.9 + leaves.run(white(random)).band * 0.025 * gust * gust;
    return (soften.run(air).low + rest) * gust;
  });
  return withPeak(out, 0.7);
};

/** Field crickets, near and far. Each chirps three or four pulses of its own note, at its own pace. */
export const crickets: Synth = (patch) => {
  const { random, seconds, frequency } = patch;
  const [chorus, trill] = [new Filter(frequency * 0.93, 14), wander(patch, 24)];
  const narrow = new Filter(frequency * 0.93, 6);
  const out = noiseLoop(seconds, (i) => narrow.run(chorus.run(white(random)).band).band * 0.005 * (0.4 + trill(i)));
  for (const level of [1, 0.55, 0.3, 0.2, 0.12]) {
    const note = frequency * random.range(0.88, 1.12);
    const chirps = Math.max(1, Math.round(seconds * random.range(1.7, 2.9)));
    const [pulses, gap, phase] = [random.int(3, 4), random.range(0.03, 0.038), random.next()];
    for (let chirp = 0; chirp < chirps; chirp++) {
      if (chirp > 0 && random.next() < 0.1) continue;
      const at = ((chirp + phase + random.range(0, 0.08)) * seconds) / chirps;
      for (let pulse = 0; pulse < pulses; pulse++) {
        const [length, strength] = [gap * 0.6, level * (pulse === 0 ? 0.6 : random.range(0.85, 1))];
        mixIn(out, at + pulse * gap, length, (time) => {
          // The wing slows through each stroke.
          const angle = TURN * note * time * (1.02 - (0.025 * time) / length);
          return strength * Math.sin((Math.PI * time) / length) ** 2 * (Math.sin(angle) + 0.03 * Math.sin(2 * angle));
        });
      }
    }
  }
  return withPeak(out, 0.5);
};

/** Running water is bubbles: each rings at a note set by its size, and rises as it nears the surface. */
export const stream: Synth = (patch) => {
  const { random, seconds, frequency } = patch;
  const [surge, gurgle] = [wander(patch, 5), wander(patch, 7)];
  const [wash, spray] = [new Filter(frequency), new Filter(frequency * 4)];
  const out = noiseLoop(
    seconds,
    (i) => (wash.run(white(random)).band * 0.3 + spray.run(white(random)).band * 0.05) * (0.6 + 0.4 * surge(i)),
  );
  const bubbles = Array.from({ length: 300 }, () => {
    const note = Math.min(frequency * 2 ** (-1.5 + 4 * random.next() ** 0.8), 12000);
    const damping = Math.max(0.043 * note + 0.0014 * note ** 1.5, 24);
    const [level, rise] = [0.6 * Math.sqrt(frequency / note), random.range(0.03, 0.1) * damping];
    return silence(6 / damping).map((_, i) => {
      const time = i / RATE;
      const envelope = Math.min(1, time * 1500) * Math.exp(-damping * time);
      return level * envelope * Math.sin(TURN * note * time * (1 + rise * time));
    });
  });
  for (let at = 0; at < seconds; at += waitFor(random, 120 + 420 * gurgle(at * RATE) ** 2))
    copyIn(out, at, random.pick(bubbles), 0.06 + random.next() ** 5);
  return withPeak(out, 0.7);
};
