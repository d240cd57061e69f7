import { Errands } from '../../errands.ts';
import type { Relief } from '../heights.ts';
import { newsOf } from '../news.ts';
import type { ChunkData, ChunkPlace } from './build.ts';
import type { ToWorker } from './protocol.ts';
import { code } from './worker.generated.ts';

/** One worker, which builds one terrain's chunks. */
export class ChunkBuilder {
  readonly #errands = new Errands<ToWorker, ChunkData>(code);
  #sent: Relief | undefined;

  /** Resolves to none once it is disposed. */
  build(relief: Relief, floor: number, places: readonly ChunkPlace[]): Promise<ChunkData[]> {
    const news = newsOf(this.#sent, relief);
    this.#sent = relief;
    return this.#errands.send({ ...news, floor, places });
  }

  dispose(): void {
    this.#errands.dispose();
  }
}
