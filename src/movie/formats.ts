export const MOVIE_FORMATS = ['webm', 'mp4'] as const;
export const MOVIE_QUALITIES = ['normal', 'draft', 'high'] as const;

export type MovieFormat = (typeof MOVIE_FORMATS)[number];
export type MovieQuality = (typeof MOVIE_QUALITIES)[number];

/** Of each list, the first that the browser can encode is used. The most players know those at the front. */
export const CODECS = {
  webm: { video: ['vp9', 'vp8', 'av1'], audio: ['opus'] },
  mp4: { video: ['avc', 'vp9', 'av1'], audio: ['aac', 'opus'] },
} as const;

export const USUAL_FPS = 30;
export const FPS_RANGE = { min: 0.1, max: 240 };
/** In seconds. */
export const LONGEST_MOVIE = 3600;

export function frameCount(duration: number, fps: number): number {
  return Math.max(Math.round(duration * fps), 1);
}
