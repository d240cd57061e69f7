import { CycloramaError } from '../../core/errors.ts';
import { untilAborted } from '../abort.ts';
import type { ModelData } from '../model-data.ts';
import type { ReadContext } from '../reader.ts';
import { Turns } from '../turns.ts';
import type { Request } from './protocol.ts';
import { startThread, type Thread } from './thread.ts';

export interface WorkerProgram {
  code: string;
  decoders?: Record<string, () => Promise<Uint8Array>>;
}

const MOST_THREADS = 4;
/** Long enough for the next of a run of loads to find a thread warm. */
const IDLE_MILLISECONDS = 1000;
/** A thread that has read more is ended, which returns its memory at once. */
const MOST_BYTES_FOR_REUSE = 2 ** 24;

/** The threads of one engine. */
export class WorkerPool {
  readonly #turns = new Turns(MOST_THREADS);
  readonly #idle = new Map<Thread, { code: string; timer: ReturnType<typeof setTimeout> }>();

  read(program: WorkerProgram, context: ReadContext): Promise<ModelData> {
    return this.#turns.take(async () => {
      context.signal.throwIfAborted();
      const thread = this.#threadFor(program.code);
      try {
        const { model, bytesSent } = await converse(thread, program, context);
        if (bytesSent > MOST_BYTES_FOR_REUSE || context.signal.aborted) thread.stop();
        else this.#rest(thread, program.code);
        return model;
      } catch (error) {
        thread.stop();
        throw error;
      }
    });
  }

  dispose(): void {
    for (const thread of this.#idle.keys()) this.#wake(thread).stop();
  }

  #threadFor(code: string): Thread {
    for (const [thread, idle] of this.#idle) if (idle.code === code) return this.#wake(thread);
    return startThread(code);
  }

  #rest(thread: Thread, code: string): void {
    // The listeners would otherwise keep the last model alive.
    thread.listen(() => {});
    thread.onCrash(() => this.#wake(thread).stop());
    thread.hold(false);
    const timer = setTimeout(() => this.#wake(thread).stop(), IDLE_MILLISECONDS);
    timer.unref?.();
    this.#idle.set(thread, { code, timer });
  }

  #wake(thread: Thread): Thread {
    clearTimeout(this.#idle.get(thread)?.timer);
    this.#idle.delete(thread);
    thread.hold(true);
    return thread;
  }
}

function converse(thread: Thread, program: WorkerProgram, context: ReadContext) {
  let bytesSent = 0;
  let lastChunk: Promise<Uint8Array<ArrayBuffer> | undefined> = Promise.resolve(undefined);

  async function answer(request: Request): Promise<[value: unknown, moved?: Uint8Array]> {
    if (request.ask === 'decoder') return [await program.decoders?.[request.name]()];
    if (request.ask === 'sideFile') {
      const file = await context.sideFile(request.reference, request.from);
      return [file, file.found ? file.bytes : undefined];
    }
    if (request.ask === 'chunk') lastChunk = lastChunk.then(() => context.chunk(request.spare));
    const bytes = await (request.ask === 'chunk' ? lastChunk : context.bytes());
    return [bytes, bytes];
  }

  return untilAborted(
    context.signal,
    new Promise<{ model: ModelData; bytesSent: number }>((resolve, reject) => {
      thread.onCrash((reason) => {
        const remedy = 'The model may not fit in memory; a Content-Security-Policy must allow blob: workers.';
        reject(new CycloramaError('worker-failed', `the reader stopped (${reason})`, { file: context.name, remedy }));
      });
      thread.listen((message) => {
        if (message.type === 'done') resolve({ model: message.model, bytesSent });
        else if (message.type === 'failed') reject(new CycloramaError(message.code, message.problem, message));
        else {
          answer(message.request)
            .then(([value, moved]) => {
              bytesSent += moved?.length ?? 0;
              thread.send({ type: 'answer', id: message.id, value }, moved && [moved.buffer as ArrayBuffer]);
            })
            .catch(reject);
        }
      });
      thread.send({ type: 'start', name: context.name, options: context.options });
    }),
  );
}
