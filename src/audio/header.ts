// Apart from `durations.ts`, so that a bundler leaves out the rest of the library.
import { BufferSource, FLAC, Input, MP3, OGG, WAVE } from 'mediabunny';

const hasMark = (bytes: Uint8Array, at: number, mark: string): boolean =>
  String.fromCharCode(...bytes.subarray(at, at + mark.length)) === mark;

/** Taggers put ID3 blocks, and padding that those do not count, before any kind of file. Browsers skip both. */
function withoutTags(bytes: Uint8Array): Uint8Array {
  let at = 0;
  while (hasMark(bytes, at, 'ID3'))
    at += 10 + bytes.subarray(at + 6, at + 10).reduce((size, byte) => size * 128 + byte, 0);
  while (bytes[at] === 0) at++;
  return bytes.subarray(at);
}

/** A file's length and its media type, with nothing decoded. */
export async function readHeader(bytes: Uint8Array): Promise<{ seconds: number; type: string }> {
  // Chromium would play it, as noise at full scale.
  if (hasMark(bytes, 0, 'RIFX')) throw new Error('it is big-endian');
  const input = new Input({ formats: [WAVE, OGG, FLAC, MP3], source: new BufferSource(withoutTags(bytes)) });
  const track = await input.getPrimaryAudioTrack();
  if (!track) throw new Error('it holds no audio');
  return { seconds: await track.computeDuration(), type: (await input.getFormat()).mimeType };
}
