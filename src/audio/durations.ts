import { messageOf } from '../core/errors.ts';
import { quote } from '../files/faults.ts';
import type { Sound } from './sound.ts';
import { USUAL } from './synth/usual.ts';

export const BAD_SOUND = 'bad-sound';

const ofFiles = new WeakMap<Uint8Array, { seconds: number; type?: string; problem?: string }>();

/** The file that a sound plays, unless samples or a synth take its place. */
export function fileOf({ values }: Sound): Uint8Array | null {
  return values.synth || values.samples ? null : values.bytes;
}

/** Undefined until a file has been measured, and 0 for one that cannot be read. */
export function durationOf({ values }: Sound): number | undefined {
  const { synth, samples, bytes } = values;
  if (synth) return values.seconds ?? USUAL[synth][0];
  if (samples) return Math.floor(samples.length / values.channels) / values.sampleRate;
  return bytes ? ofFiles.get(bytes)?.seconds : 0;
}

/** The media type of a file that has been measured. */
export function typeOf(bytes: Uint8Array): string | undefined {
  return ofFiles.get(bytes)?.type;
}

export function undecodable({ values }: Sound, problem: string): string {
  const subject = values.name ? `Sound ${quote(values.name)}` : 'A sound with no name';
  return `${subject} cannot be decoded, and is silent (${problem.replace(/\.$/, '')}). Save it as 16-bit WAV, Ogg Vorbis or MP3.`;
}

/** Finds a file's duration. Returns a warning if it has none. */
export async function measure(sound: Sound): Promise<string | undefined> {
  const bytes = fileOf(sound);
  if (!bytes) return undefined;
  if (!ofFiles.has(bytes)) {
    const { readHeader } = await import('./header.ts');
    const found = await readHeader(bytes).then(
      (header) =>
        header.seconds > 0 && header.seconds < Infinity ? header : { seconds: 0, problem: 'it has no length' },
      (error) => ({ seconds: 0, problem: messageOf(error) }),
    );
    ofFiles.set(bytes, found);
  }
  const problem = ofFiles.get(bytes)?.problem;
  return problem && undecodable(sound, problem);
}
