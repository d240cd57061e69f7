import { untilAborted } from './abort.ts';
import type { Progress } from './reading.ts';

export interface Watcher {
  signal: AbortSignal;
  onProgress?(progress: Progress): void;
}

/** Work that several callers wait for. It is aborted when the last of them leaves before its end. */
export class Job<Result> {
  readonly #controller = new AbortController();
  readonly #watchers = new Set<(progress: Progress) => void>();
  readonly #result: Promise<Result>;
  #progress: Progress | undefined;
  #state: 'running' | 'done' | 'failed' = 'running';

  constructor(work: (signal: AbortSignal, onProgress: (progress: Progress) => void) => Promise<Result>) {
    this.#result = work(this.#controller.signal, (progress) => {
      this.#progress = progress;
      for (const watcher of this.#watchers) watcher(progress);
    });
    this.#result.then(
      () => {
        if (this.#state === 'running') this.#state = 'done';
      },
      () => this.#abandon(),
    );
  }

  get failed(): boolean {
    return this.#state === 'failed';
  }

  get watched(): boolean {
    return this.#watchers.size > 0;
  }

  /** Calls `use` with the result while the caller still counts as watching. A listener that throws fails only its own call. */
  async watch<Used>({ signal, onProgress }: Watcher, use: (result: Result) => Used): Promise<Used> {
    let fail!: (error: unknown) => void;
    const outcome = new Promise<Result>((resolve, reject) => {
      fail = reject;
      this.#result.then(resolve, reject);
    });
    const watcher = (progress: Progress) => {
      try {
        onProgress?.({ ...progress });
      } catch (error) {
        fail(error);
      }
    };
    this.#watchers.add(watcher);
    try {
      if (this.#progress) watcher(this.#progress);
      const result = await untilAborted(signal, outcome);
      signal.throwIfAborted();
      return use(result);
    } finally {
      this.#watchers.delete(watcher);
      if (this.#state === 'running' && !this.watched) this.#abandon();
    }
  }

  #abandon(): void {
    this.#state = 'failed';
    this.#controller.abort();
  }
}
