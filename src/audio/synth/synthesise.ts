import { Random } from '../../core/random.ts';
import type { SoundValues, SynthName } from '../sound.ts';
import { crickets, fire, stream, wind } from './nature.ts';
import { engine, noise, tone } from './steady.ts';
import { chime, click, explosion, thud } from './strikes.ts';
import { surf } from './surf.ts';
import type { Synth } from './tools.ts';
import { tune } from './tune.ts';
import { USUAL } from './usual.ts';
import { hail, rain, thunder } from './weather.ts';

export { RATE } from './tools.ts';

const LOOPS = { tone, noise, fire, wind, crickets, stream, engine, rain, hail, tune };
const SYNTHS: Record<SynthName, Synth> = { ...LOOPS, chime, click, thud, explosion, thunder, surf };

/** One channel, at `RATE`. */
export function synthesise(name: SynthName, { seed, seconds, frequency }: SoundValues): Float32Array {
  const usual = USUAL[name];
  const random = new Random(`${name}/${seed}`);
  return SYNTHS[name]({ random, seconds: seconds ?? usual[0], frequency: frequency ?? usual[1] });
}
