// Frames and samples go in, and a file comes out.
import {
  AudioBufferSource,
  BufferTarget,
  getFirstEncodableAudioCodec,
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
  Quality,
  StreamTarget,
  VideoSample,
  VideoSampleSource,
  WebMOutputFormat,
} from 'mediabunny';
import { CycloramaError } from '../core/errors.ts';
import { CODECS, type MovieFormat, type MovieQuality } from './formats.ts';

/** Puts some bytes at a place in the file, which may be one that was written before. */
export type MovieWrite = (data: Uint8Array<ArrayBuffer>, position: number) => unknown;

interface Settings {
  canvas: HTMLCanvasElement | OffscreenCanvas;
  format: MovieFormat;
  quality: MovieQuality;
  fps: number;
  frames: number;
  /** With none, the movie has no sound. */
  sampleRate: number | undefined;
  write: MovieWrite | undefined;
}

const QUALITIES = { draft: 'medium', normal: 'high', high: 'very-high' } as const;
const SOUND = new Quality({ bitrate: 160_000 });
const CHUNK_BYTES = 1 << 20;
/** No audio codec here has shorter packets than this implies. */
const PACKETS_A_SECOND = 100;

async function chooseCodecs({ canvas: { width, height }, format, sampleRate }: Settings, quality: Quality) {
  if (typeof VideoEncoder !== 'function') {
    const remedy = 'Open the page over HTTPS or at localhost, in a current browser. recordLive works without.';
    throw new CycloramaError('no-encoder', 'this page has no WebCodecs', { remedy });
  }
  const choices = CODECS[format];
  const video = await getFirstEncodableVideoCodec([...choices.video], { width, height, quality });
  const audio = sampleRate && (await getFirstEncodableAudioCodec([...choices.audio], { sampleRate, quality: SOUND }));
  if (video && audio !== null) return { video, audio: audio || null };
  const what = video ? `sound at ${sampleRate} Hz` : `${width}x${height} pixels`;
  throw new CycloramaError('no-encoder', `this browser has no encoder for ${what} in ${format}`, {
    remedy: `Try ${video ? '48000 Hz' : 'a smaller size'}, or the other format.`,
  });
}

/** Chromium crops and stretches a canvas that has an odd side, but takes the same pixels from memory as they are. */
function sampleOf(canvas: Settings['canvas'], timing: { timestamp: number; duration: number }): VideoSample {
  const { width, height } = canvas;
  if (width % 2 === 0 && height % 2 === 0) return new VideoSample(canvas, timing);
  const pen = new OffscreenCanvas(width, height).getContext('2d', {
    willReadFrequently: true,
  }) as OffscreenCanvasRenderingContext2D;
  pen.drawImage(canvas, 0, 0);
  return new VideoSample(pen.getImageData(0, 0, width, height).data, {
    ...timing,
    format: 'RGBX',
    codedWidth: width,
    codedHeight: height,
  });
}

export interface Encoder {
  readonly codecs: { readonly video: string; readonly audio: string | null };
  /** Takes the canvas as it is before it returns, and resolves when there is room for more. */
  addFrame(index: number): Promise<void>;
  addSound(samples: AudioBuffer | null): Promise<void>;
  /** Returns the file, unless it went to `write`. */
  finish(): Promise<Blob | null>;
  cancel(): Promise<void>;
}

export async function openEncoder(settings: Settings): Promise<Encoder> {
  const { canvas, format, fps, frames, write } = settings;
  const quality = new Quality(QUALITIES[settings.quality]);
  const codecs = await chooseCodecs(settings, quality);
  const target = write
    ? new StreamTarget(
        new WritableStream({ write: async ({ data, position }) => void (await write(data, position)) }),
        {
          chunked: true,
          chunkSize: CHUNK_BYTES,
        },
      )
    : new BufferTarget();
  // With its index at the front, an MP4 plays while it downloads.
  const container = format === 'mp4' ? new Mp4OutputFormat({ fastStart: 'reserve' }) : new WebMOutputFormat();
  const output = new Output({ format: container, target });
  let encoded = 0;
  const picture = new VideoSampleSource({ codec: codecs.video, quality, onEncodedPacket: () => encoded++ });
  const sound = codecs.audio && new AudioBufferSource({ codec: codecs.audio, quality: SOUND });
  output.addVideoTrack(picture, { frameRate: fps, maximumPacketCount: frames });
  if (sound) output.addAudioTrack(sound, { maximumPacketCount: Math.ceil(frames / fps + 1) * PACKETS_A_SECOND });
  await output.start();
  return {
    codecs,
    async addFrame(index) {
      const sample = sampleOf(canvas, { timestamp: index / fps, duration: 1 / fps });
      await picture.add(sample).finally(() => sample.close());
    },
    addSound: async (samples) => void (samples && (await sound?.add(samples))),
    async finish() {
      await output.finalize();
      if (encoded !== frames) {
        const problem = `the browser's ${codecs.video} encoder gave ${encoded} frames for ${frames}`;
        throw new CycloramaError('frames-lost', problem, { remedy: 'Try the other format.' });
      }
      return target instanceof BufferTarget ? new Blob([target.buffer ?? ''], { type: container.mimeType }) : null;
    },
    cancel: async () => void (output.state === 'started' && (await output.cancel())),
  };
}
