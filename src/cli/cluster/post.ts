import { Cue, type Drawn, type WallState } from '../../display/cluster/protocol.ts';
import { type Farewell, type Link, message, Op } from '../../net/wire.ts';

/** In milliseconds. A page that leaves the leader unanswered for so long is dropped. Building shaders may take longer. */
const [PATIENCE, LOADING_PATIENCE] = [20_000, 120_000];
/** Bytes that may wait for a page, besides the world that it was first sent. */
const MOST_WAITING = 64 * 2 ** 20;

/** The leader's end of one wall, or of a preview. */
export class Post {
  /** Null for a preview. */
  readonly window: string | null;
  /** Only one that is `in step` holds the barrier, which a preview never is. */
  state: WallState = 'loading';
  /** Whether it has been sent the world. */
  isWelcomed = false;
  /** Those that it hashes. Null until it is ready to draw. */
  components: readonly string[] | null = null;
  /** What it said of the last frame that it drew, and how many milliseconds that took from here. */
  last: (Drawn & { milliseconds: number }) | null = null;
  readonly #link: Link;
  #drawing: { number: number; since: number } | null = null;
  #heard = performance.now();
  #allowance = MOST_WAITING;

  constructor(link: Link, window: string | null) {
    this.#link = link;
    this.window = window;
  }

  get isDrawing(): boolean {
    return this.#drawing !== null;
  }

  get isUnresponsive(): boolean {
    const since = Math.min(this.#heard, this.#drawing?.since ?? Infinity);
    const patience = this.last === null ? LOADING_PATIENCE : PATIENCE;
    return performance.now() - since > patience || this.#link.buffered > this.#allowance;
  }

  send(bytes: Uint8Array): void {
    this.#link.send(bytes);
  }

  welcome(bytes: Uint8Array): void {
    this.isWelcomed = true;
    this.#allowance += bytes.length;
    this.send(bytes);
  }

  heard(): void {
    this.#heard = performance.now();
  }

  /** Every page gets every frame, but one that is still busy only keeps up with it. */
  cue(number: number, frame: { draw: Uint8Array; follow(): Uint8Array }): void {
    const draws = this.components !== null && !this.#drawing;
    if (draws) this.#drawing = { number, since: performance.now() };
    this.send(draws ? frame.draw : frame.follow());
  }

  /** Returns whether that is the frame that it was asked for. */
  drew(drawn: Drawn): boolean {
    if (drawn.number !== this.#drawing?.number) return false;
    this.last = { ...drawn, milliseconds: performance.now() - this.#drawing.since };
    this.#drawing = null;
    return true;
  }

  /** With `paces`, it is asked to tell of its screen's next refresh. */
  show(paces = false): void {
    this.send(message(Cue.Show, paces));
  }

  close(why?: Farewell): void {
    if (why) this.send(message(Op.Bye, why));
    this.#link.close();
  }
}
