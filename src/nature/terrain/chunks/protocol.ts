import type { ReliefNews } from '../news.ts';
import type { ChunkData, ChunkPlace } from './build.ts';

/** Each is answered with the chunks for its `places`. */
export interface ToWorker extends ReliefNews {
  readonly floor: number;
  readonly places: readonly ChunkPlace[];
}

export type FromWorker = ChunkData[];
