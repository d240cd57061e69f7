import { startThread, type Thread } from '../files/worker/thread.ts';

/** A worker that answers each message in turn with a list. It starts with the first. */
export class Errands<Sent, Made> {
  readonly #code: string;
  readonly #answers: { resolve(made: Made[]): void; reject(error: Error): void }[] = [];
  #thread: Thread<Sent, Made[]> | undefined;

  constructor(code: string) {
    this.#code = code;
  }

  /** Resolves to none once it is disposed. */
  send(message: Sent): Promise<Made[]> {
    return new Promise((resolve, reject) => {
      this.#thread ??= this.#start();
      this.#answers.push({ resolve, reject });
      this.#thread.hold(true);
      this.#thread.send(message, []);
    });
  }

  #start(): Thread<Sent, Made[]> {
    const thread = startThread<Sent, Made[]>(this.#code);
    thread.listen((made) => {
      this.#answers.shift()?.resolve(made);
      thread.hold(this.#answers.length > 0);
    });
    thread.onCrash((reason) => {
      for (const { reject } of this.#answers.splice(0)) reject(new Error(reason));
    });
    return thread;
  }

  dispose(): void {
    this.#thread?.stop();
    for (const { resolve } of this.#answers.splice(0)) resolve([]);
  }
}
