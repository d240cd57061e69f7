// Apart from `durations.ts`, so that a bundler leaves out the rest of the library.
import { BufferSource, FLAC, Input, MP3, OGG, WAVE } from 'mediabunny';

/** In seconds, with nothing decoded. */
export async function readDuration(bytes: Uint8Array): Promise<number> {
  const input = new Input({ formats: [WAVE, OGG, FLAC, MP3], source: new BufferSource(bytes) });
  const track = await input.getPrimaryAudioTrack();
  if (!track) throw new Error('it holds no audio');
  return track.computeDuration();
}
