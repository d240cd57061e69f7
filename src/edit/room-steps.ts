import { Commands } from '../net/commands.ts';
import type { NetService } from '../net/service.ts';
import type { Step, StepKeeper } from './steps.ts';

/** The steps of a host in a room. The server keeps the way back, since only it can bring back what was destroyed. */
export class RoomSteps implements StepKeeper {
  readonly #net: NetService;
  readonly #refused: (step: Step, error: unknown) => void;
  readonly #names = new WeakMap<Step, string>();
  /** One person may edit from several pages, one after another. */
  readonly #prefix = Date.now().toString(36);
  #count = 0;

  constructor(net: NetService, refused: (step: Step, error: unknown) => void) {
    this.#net = net;
    this.#refused = refused;
  }

  apply(step: Step, change: () => void): void {
    const name = this.#names.get(step) ?? `${this.#prefix}-${++this.#count}`;
    let failure: { error: unknown } | undefined;
    const watched = (): void => {
      try {
        change();
      } catch (error) {
        failure = { error };
        throw error;
      }
    };
    this.#net.backend.transaction(watched, name).catch((error) => failure ?? this.#refused(step, error));
    if (failure) throw failure.error;
    this.#names.set(step, name);
  }

  flip(step: Step): void {
    this.#net.command(Commands.revert, this.#names.get(step) ?? '').catch((error) => this.#refused(step, error));
  }
}
