import { Cue, type Drawn } from '../../display/cluster/protocol.ts';
import type { Post } from './post.ts';

/**
 * Has walls draw a frame out of sight, and show it once all have. One that misses the timeout is `late`: it shows what it
 * can by itself, and is waited for again once it has drawn a frame in time.
 */
export class Barrier {
  /** In milliseconds. */
  readonly timeout: number;
  #awaited = new Set<Post>();
  #release: (() => void) | null = null;

  constructor(timeout: number) {
    this.timeout = timeout;
  }

  /** Sends a frame, which starts with `Cue.Draw`. Resolves to the walls that have drawn it in time, and are yet to show it. */
  async draw(posts: readonly Post[], number: number, draw: Uint8Array): Promise<Post[]> {
    let copy: Uint8Array | undefined;
    const follow = (): Uint8Array => {
      copy ??= draw.with(0, Cue.Follow);
      return copy;
    };
    const held = posts.filter(({ state }) => state === 'in step');
    this.#awaited = new Set(held);
    for (const post of posts) post.cue(number, { draw, follow });
    if (held.length === 0) return [];
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      this.#release = resolve;
      // Answers that came while this process was itself held up are read first.
      timer = setTimeout(() => setImmediate(resolve), this.timeout);
    });
    clearTimeout(timer);
    for (const post of this.#awaited) post.state = 'late';
    this.#awaited = new Set();
    return held.filter(({ state }) => state === 'in step');
  }

  hear(post: Post, drawn: Drawn): void {
    if (!post.drew(drawn)) return;
    if (this.#awaited.has(post)) this.#pass(post);
    else {
      post.show();
      post.state = post.window !== null && (post.last?.milliseconds ?? Infinity) < this.timeout ? 'in step' : 'late';
    }
  }

  /** Nobody waits for one that has gone. */
  leave(post: Post): void {
    post.state = 'absent';
    this.#pass(post);
  }

  #pass(post: Post): void {
    if (this.#awaited.delete(post) && this.#awaited.size === 0) this.#release?.();
  }
}
