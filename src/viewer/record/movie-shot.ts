// What `render` and its page say to each other about a movie.
import type { Engine } from '../../index.ts';
import type { MovieFormat, MovieQuality } from '../../movie/formats.ts';
import type { PathPoint } from '../../movie/paths.ts';
import type { Movie } from '../../movie/render.ts';
import type { Counts, Shot } from '../stage/manifest.ts';

export interface GivenPath {
  /** Absent where the flag itself named the nodes. */
  file?: string;
  points: readonly (Omit<PathPoint, 'node'> & { node?: string | null })[];
}

export interface MovieShot extends Shot {
  duration?: number;
  fps: number;
  /** The movie's pixels for each of the page's. */
  scale: number;
  format: MovieFormat;
  quality?: MovieQuality;
  sound?: boolean;
  path?: GivenPath;
  tour?: boolean;
  turntable?: boolean;
}

export type CameraKind = 'camera' | 'path' | 'slides' | 'viewpoints' | 'turntable';

/** The counts are the last frame's. */
export type MovieResult =
  | { failure: string }
  | (Omit<Movie, 'file'> &
      Pick<Counts, 'trianglesDrawn' | 'drawCalls'> & { camera: CameraKind; backend: string; warnings: string[] });

/** A scene that has been run up to the shot's time. */
export interface Opened {
  engine: Engine;
  canvas: HTMLCanvasElement;
  /** A script built it. */
  authored: boolean;
}
