import type { MovieFormat } from './formats.ts';

/** VP8 is for Firefox. It cannot say which colour matrix it uses, so Chromium's comes out a little wrong. */
const CHOICES: Readonly<Record<MovieFormat, readonly (readonly [video: string, audio: string])[]>> = {
  webm: [
    ['vp9', 'opus'],
    ['vp8', 'opus'],
  ],
  mp4: [
    ['avc1', 'mp4a.40.2'],
    ['avc1', 'opus'],
  ],
};

/** What to ask a `MediaRecorder` for. Undefined if this browser cannot record that format. */
export function recorderType(format: MovieFormat, withSound: boolean): string | undefined {
  return CHOICES[format]
    .map(([video, audio]) => `video/${format};codecs=${withSound ? `${video},${audio}` : video}`)
    .find((type) => globalThis.MediaRecorder?.isTypeSupported(type));
}
