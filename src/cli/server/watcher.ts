import { stat } from 'node:fs/promises';

/** Text that differs whenever the thing that it describes has changed. */
export type Probe = () => Promise<string>;

/** Milliseconds between looks. A change is told only once it has stood for as long. */
const PAUSE = 200;
/** Looking takes at most this share of the time, however many files there are. */
const BUDGET = 0.05;
const MOST_WATCHED = 250_000;

/** The inode and the time of change tell even a copy that kept its size and date. */
export function stampOf(path: string): Promise<string> {
  return stat(path).then(
    ({ ino, size, mtimeMs, ctimeMs }) => `${ino} ${size} ${mtimeMs} ${ctimeMs}`,
    () => 'missing',
  );
}

/**
 * Tells when files have changed and come to rest. It polls: the system's events follow an inode and not a name, so they are lost
 * with a renamed file or a replaced folder, and network drives send none.
 */
export class Watcher {
  readonly #watched = new Map<string, { probe: Probe; seen: Promise<string> }>();
  readonly #onChange: () => Promise<void>;
  #hasNews = false;
  #turn = Promise.resolve();
  #holds = 0;
  #isPolling = false;

  constructor(onChange: () => Promise<void>) {
    this.#onChange = onChange;
  }

  /** Wait for this before reading the file, so that no change falls between the two. */
  async add(key: string, probe: Probe = () => stampOf(key)): Promise<void> {
    if (!this.#watched.has(key) && this.#watched.size < MOST_WATCHED) this.#watched.set(key, { probe, seen: probe() });
    await this.#watched.get(key)?.seen;
  }

  /** Polls until the function returned is called. */
  hold(): () => void {
    this.#holds++;
    if (!this.#isPolling) void this.#poll();
    return () => this.#holds--;
  }

  /** Tells of any change now, at rest or not. */
  flush(): Promise<void> {
    return this.#look(true);
  }

  async #poll(): Promise<void> {
    this.#isPolling = true;
    while (this.#holds > 0) {
      const start = performance.now();
      const tells = this.#hasNews;
      await this.#look(false);
      const pause = tells ? PAUSE : Math.max(PAUSE, (performance.now() - start) / BUDGET);
      await new Promise((resolve) => setTimeout(resolve, pause).unref());
    }
    this.#isPolling = false;
  }

  #look(atOnce: boolean): Promise<void> {
    this.#turn = this.#turn.then(async () => {
      let isResting = true;
      for (const entry of this.#watched.values()) {
        const now = await entry.probe();
        if (now === (await entry.seen)) continue;
        entry.seen = Promise.resolve(now);
        this.#hasNews = true;
        isResting = false;
      }
      if (!this.#hasNews || !(isResting || atOnce)) return;
      this.#hasNews = false;
      await this.#onChange();
    });
    return this.#turn;
  }
}
