import type { Jolt, JoltApi } from './runtime.ts';

/** Anything of Jolt's that has a state. */
export interface Stateful {
  SaveState(recorder: Jolt.StateRecorder): void;
  RestoreState(recorder: Jolt.StateRecorder): unknown;
}

/** Moves Jolt's states out of its heap, and back. */
export class Recorder {
  readonly #recorder: Jolt.StateRecorderJS;
  #buffer = new Uint8Array(4096);
  #source: Uint8Array = this.#buffer;
  #at = 0;

  constructor(api: JoltApi) {
    this.#recorder = Object.assign(new api.StateRecorderJS(), {
      WriteBytes: (address: number, length: number): void => {
        if (this.#at + length > this.#buffer.length) {
          const bigger = new Uint8Array((this.#at + length) * 2);
          bigger.set(this.#buffer);
          this.#buffer = bigger;
        }
        const [heap, buffer] = [api.HEAPU8, this.#buffer];
        for (let i = 0; i < length; i++) buffer[this.#at++] = heap[address + i];
      },
      // Past the end it reads zeros, which are empty lists.
      ReadBytes: (address: number, length: number): void => {
        const [heap, source] = [api.HEAPU8, this.#source];
        for (let i = 0; i < length; i++) heap[address + i] = source[this.#at++] ?? 0;
      },
      IsEOF: (): boolean => this.#at > this.#source.length,
      IsFailed: (): boolean => this.#at > this.#source.length,
    });
  }

  save(object: Stateful): Uint8Array {
    this.#at = 0;
    object.SaveState(this.#recorder);
    return this.#buffer.slice(0, this.#at);
  }

  restore(object: Stateful, bytes: Uint8Array): void {
    this.#source = bytes;
    this.#at = 0;
    object.RestoreState(this.#recorder);
  }
}
