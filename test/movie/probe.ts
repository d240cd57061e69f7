// Reads movies with FFmpeg's programs.
import { execFileSync } from 'node:child_process';

const run = (program, ...args) => execFileSync(program, ['-v', 'error', ...args], { maxBuffer: 1 << 28 });

export function probe(file) {
  const { streams, format } = JSON.parse(
    run('ffprobe', '-count_frames', '-show_streams', '-show_format', '-of', 'json', file),
  );
  const [video, audio] = ['video', 'audio'].map((type) => streams.find(({ codec_type }) => codec_type === type));
  return { video, audio, frames: Number(video.nb_read_frames), duration: Number(format.duration) };
}

/** Each frame's RGB bytes. It reads a PNG too. */
export function framesOf(file) {
  const { width, height } = probe(file).video;
  const all = run('ffmpeg', '-i', file, '-vsync', 'passthrough', '-f', 'rawvideo', '-pix_fmt', 'rgb24', '-');
  const size = width * height * 3;
  return Array.from({ length: all.length / size }, (_, index) => {
    const bytes = all.subarray(index * size, (index + 1) * size);
    return { bytes, at: (x, y) => [...bytes.subarray((y * width + x) * 3, (y * width + x + 1) * 3)] };
  });
}

/** The left and the right samples, at 48 kHz. */
export function soundOf(file) {
  const bytes = run('ffmpeg', '-i', file, '-f', 'f32le', '-ar', '48000', '-ac', '2', '-');
  const both = new Float32Array(Uint8Array.from(bytes).buffer);
  return [0, 1].map((channel) => both.filter((_, index) => index % 2 === channel));
}

export const rms = (samples) => Math.sqrt(samples.reduce((sum, value) => sum + value * value, 0) / samples.length);

/** From the rising zero crossings. */
export const frequencyOf = (samples) =>
  (samples.filter((value, i) => samples[i - 1] < 0 && value >= 0).length * 48_000) / samples.length;
