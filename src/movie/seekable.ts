import {
  BlobSource,
  BufferTarget,
  Conversion,
  Input,
  MP4,
  Mp4OutputFormat,
  Output,
  WEBM,
  WebMOutputFormat,
} from 'mediabunny';

/** A recorder's file has neither a length nor an index. This copies its packets into one that has, which needs no codec. */
export async function seekable(recorded: Blob): Promise<Blob> {
  const input = new Input({ source: new BlobSource(recorded), formats: [WEBM, MP4] });
  const format = (await input.getFormat()) === MP4 ? new Mp4OutputFormat() : new WebMOutputFormat();
  const output = new Output({ format, target: new BufferTarget() });
  const conversion = await Conversion.init({ input, output, showWarnings: false });
  if (conversion.discardedTracks.length > 0) return recorded;
  await conversion.execute();
  return new Blob([output.target.buffer ?? ''], { type: format.mimeType });
}
