// Videos and animated images, decoded by the browser and kept to the engine's clock.
import { Texture as ThreeTexture } from 'three/webgpu';
import { imageType } from '../../files/images.ts';
import type { TextureValues } from '../../scene/texture.ts';

export interface Player {
  readonly image: ThreeTexture;
  /** In seconds. */
  readonly duration: number;
  /** Goes to a moment, from which it may run on at `rate`. Returns any work that has to end before that shows. */
  show(moment: number, rate: number): Promise<void> | null;
  close(): void;
}

interface Events {
  readonly name: string;
  advanced(): void;
  warn(code: string, message: string): void;
}

/** In seconds: a running video is hurried or held back to close a gap, and jumps one that is wider than this. */
const MOST_DRIFT = 0.3;
/** Browsers show a frame with a shorter delay, in microseconds, for the second. */
const [LEAST_DELAY, USUAL_DELAY] = [20_000, 100_000];
const MOST_FRAMES = 10_000;

/** Frames pass through a canvas, which both backends take at any size and with mip levels. */
function screen(
  width: number,
  height: number,
  { advanced }: Events,
): [ThreeTexture, (frame: CanvasImageSource) => void] {
  const canvas = new OffscreenCanvas(width, height);
  const [image, context] = [new ThreeTexture(canvas), canvas.getContext('2d') as OffscreenCanvasRenderingContext2D];
  context.globalCompositeOperation = 'copy';
  const paint = (frame: CanvasImageSource): void => {
    context.drawImage(frame, 0, 0, width, height);
    image.needsUpdate = true;
    advanced();
  };
  return [image, paint];
}

async function openVideo(file: Blob, events: Events): Promise<Player> {
  const video = Object.assign(document.createElement('video'), {
    muted: true,
    playsInline: true,
    loop: true,
    preload: 'auto',
  });
  let settle: (fault?: Error) => void = () => {};
  const next = (name: string): Promise<void> =>
    new Promise((resolve, reject) => {
      settle = (fault) => (fault ? reject(fault) : resolve());
      video.addEventListener(name, () => resolve(), { once: true });
    });
  const close = (): void => {
    URL.revokeObjectURL(video.src);
    video.removeAttribute('src');
    video.load();
    settle();
  };
  video.onerror = () => settle(new Error(video.error?.message || 'this browser cannot play it'));
  video.src = URL.createObjectURL(file);
  try {
    await next('loadeddata');
    if (video.videoWidth === 0) throw new Error('it has no picture that this browser can play');
  } catch (error) {
    close();
    throw error;
  }
  const [image, paint] = screen(video.videoWidth, video.videoHeight, events);
  const follow = (): void => {
    if (!video.paused) paint(video);
    video.requestVideoFrameCallback(follow);
  };
  let [isSeeking, stoppedAt] = [false, Number.NaN];
  follow();
  return {
    image,
    get duration() {
      return video.duration;
    },
    close,
    show(moment, rate) {
      if (isSeeking || video.error) return null;
      const behind = moment - video.currentTime;
      const runs = rate >= 0.1;
      if (runs) video.playbackRate = Math.min(rate * (1 + (Math.abs(behind) > 0.03 ? Math.sign(behind) * 0.1 : 0)), 16);
      // A refusal leaves it paused, and it is then moved by jumps.
      if (runs && video.paused) video.play().catch(() => {});
      if (runs) stoppedAt = Number.NaN;
      else video.pause();
      if (runs ? Math.abs(behind) < MOST_DRIFT : moment === stoppedAt) return null;
      [isSeeking, stoppedAt] = [true, runs ? Number.NaN : moment];
      video.currentTime = Math.min(moment + 1e-4, video.duration - 1e-3);
      return next('seeked')
        .then(() => void (video.readyState >= video.HAVE_CURRENT_DATA && paint(video)))
        .catch(({ message }) => events.warn('bad-texture', `video "${events.name}" has stopped: ${message}`))
        .finally(() => {
          isSeeking = false;
        });
    },
  };
}

async function openAnimation(file: Blob, events: Events): Promise<Player | null> {
  const decoder = new ImageDecoder({ data: await file.arrayBuffer(), type: file.type, colorSpaceConversion: 'none' });
  await Promise.all([decoder.tracks.ready, decoder.completed]);
  const ends: number[] = [];
  let size = [1, 1];
  // Delays are told only with the frames.
  while (ends.length < Math.min(decoder.tracks.selectedTrack?.frameCount ?? 0, MOST_FRAMES)) {
    const { image } = await decoder.decode({ frameIndex: ends.length });
    const delay = image.duration ?? 0;
    ends.push((ends.at(-1) ?? 0) + (delay < LEAST_DELAY ? USUAL_DELAY : delay) / 1e6);
    size = [image.displayWidth, image.displayHeight];
    image.close();
  }
  if (ends.length < 2) {
    decoder.close();
    return null;
  }
  const [image, paint] = screen(size[0], size[1], events);
  let [shown, isBusy] = [-1, false];
  return {
    image,
    duration: ends[ends.length - 1],
    close: () => decoder.close(),
    show(moment) {
      const frameIndex = ends.findIndex((end, at) => moment + 1e-6 < end || at === ends.length - 1);
      if (isBusy || frameIndex === shown) return null;
      [shown, isBusy] = [frameIndex, true];
      // Every frame has been decoded once, so it fails only if it has been closed.
      return decoder.decode({ frameIndex }).then(
        (frame) => {
          paint(frame.image);
          frame.image.close();
          isBusy = false;
        },
        () => {},
      );
    },
  };
}

/** Null for an image that is to be shown still. */
export async function openFilm({ bytes }: TextureValues, events: Events): Promise<Player | null> {
  const data = new Uint8Array(bytes ?? []);
  const file = new Blob([data], { type: imageType(data) });
  if (file.type.startsWith('video/')) return openVideo(file, events);
  if (typeof ImageDecoder !== 'undefined') return openAnimation(file, events);
  events.warn(
    'still-texture',
    `texture "${events.name}" cannot be animated here: that needs HTTPS or localhost, and WebCodecs`,
  );
  return null;
}
