// The kit, with an encoder for making videos.
import { BufferTarget, CanvasSource, Output, WebMOutputFormat } from 'mediabunny';
import * as kit from './kit.ts';

export const { openEngine } = kit;
export const freshKit = (engine) => ({
  ...kit.freshKit(engine),
  media: { BufferTarget, CanvasSource, Output, WebMOutputFormat },
});
