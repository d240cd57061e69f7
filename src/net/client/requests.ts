import { CycloramaError } from '../../core/errors.ts';
import type { Answer, Request } from '../messages.ts';
import { LARGEST_MESSAGE, MOST_REQUESTS, message, Op } from '../wire.ts';

/** Bytes that may be unanswered at once. */
const MOST_BYTES = LARGEST_MESSAGE;
/** Requests and bytes a second. They leave room for poses and voice within the server's limit of rate. */
const [REQUESTS, BYTES] = [250, 0.8 * LARGEST_MESSAGE];
/** So many milliseconds' worth may go at once. */
const BURST = 2000;

interface Pending {
  readonly bytes: Uint8Array;
  readonly settle: (answer: Answer) => void;
  sent: boolean;
}

/** A client's unanswered requests. They are sent again on each new link, and the server carries each out once. */
export class Requests {
  readonly #pending = new Map<number, Pending>();
  #send: ((bytes: Uint8Array) => void) | null = null;
  #count = 0;
  /** When all that has been sent would have gone, at the steady rate. */
  #spent = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** `settle` is told whether it was accepted, as the answer arrives and before any later message. */
  ask(request: Omit<Request, 'n' | 'done'>, settle?: (accepted: boolean) => void): Promise<Answer> {
    return new Promise((resolve, reject) => {
      const n = this.#count + 1;
      const [first = n] = this.#pending.keys();
      const bytes = message(Op.Request, { ...request, n, done: first - 1 });
      const end = (answer: Answer): void => {
        const { error } = answer;
        settle?.(!error);
        if (error) reject(new CycloramaError(error.code, error.problem, error));
        else resolve(answer);
      };
      if (bytes.length > LARGEST_MESSAGE) {
        const problem = `it takes ${bytes.length} bytes, and a request has at most ${LARGEST_MESSAGE}`;
        end({ n, error: { code: 'too-large', problem, remedy: 'Split it, or have the server load large assets.' } });
        return;
      }
      this.#count = n;
      this.#pending.set(n, { bytes, settle: end, sent: false });
      this.#flush();
    });
  }

  #flush(): void {
    let [count, size] = [0, 0];
    clearTimeout(this.#timer);
    for (const pending of this.#pending.values()) {
      size += pending.bytes.length;
      if (!this.#send || ++count > MOST_REQUESTS || size > MOST_BYTES) return;
      if (pending.sent) continue;
      const now = performance.now();
      if (this.#spent - now > BURST) {
        this.#timer = setTimeout(() => this.#flush(), this.#spent - now - BURST + 1);
        return;
      }
      this.#spent = Math.max(this.#spent, now) + 1000 * Math.max(1 / REQUESTS, pending.bytes.length / BYTES);
      this.#send(pending.bytes);
      pending.sent = true;
    }
  }

  /** With null, requests wait. */
  use(send: ((bytes: Uint8Array) => void) | null): void {
    this.#send = send;
    for (const pending of this.#pending.values()) pending.sent = false;
    this.#flush();
  }

  answer(answers: readonly Answer[]): void {
    for (const answer of answers) {
      const pending = this.#pending.get(answer.n);
      this.#pending.delete(answer.n);
      pending?.settle(answer);
    }
    this.#flush();
  }

  /** For when no answer can come. */
  abandon(): void {
    const remedy = 'It may or may not have been carried out.';
    const error = { code: 'no-answer', problem: 'the room was left before it answered', remedy };
    this.#send = null;
    this.answer([...this.#pending.keys()].map((n) => ({ n, error })));
  }
}
