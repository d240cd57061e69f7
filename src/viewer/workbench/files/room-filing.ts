import { CycloramaError } from '../../../core/errors.ts';
import { Commands, NetEvents } from '../../../net/commands.ts';
import type { NetService } from '../../../net/service.ts';
import { notify } from '../../../widgets/actions.ts';
import { ask } from '../dialog.ts';
import type { Filing } from './filing.ts';

type Outcome = typeof NetEvents.saved.payload.default;

/** A room stores each edit by itself. Saving has its server write a world file too. */
export class RoomFiling implements Filing {
  readonly title: string;
  readonly isDirty = false;
  isBusy = false;
  readonly #shell: HTMLElement;
  readonly #net: NetService;

  constructor(shell: HTMLElement, net: NetService, title: string) {
    this.title = title;
    this.#shell = shell;
    this.#net = net;
  }

  async save(replace = false): Promise<boolean> {
    const { file, taken, problem } = await this.#request(replace);
    if (taken) {
      const question = {
        title: `${file} is there already`,
        text: 'This room did not write what it now holds. Replacing it loses that.',
      };
      return (
        (await ask(this.#shell, { ...question, answers: ['Replace it', 'Cancel'] })) === 'Replace it' && this.save(true)
      );
    }
    if (problem)
      throw new CycloramaError('write-failed', problem, { file, remedy: 'The room itself has kept every edit.' });
    notify(this.#shell, `Saved ${file} beside the scene, on the server`);
    return true;
  }

  async #request(replace: boolean): Promise<Outcome> {
    let stop = (): void => {};
    this.isBusy = true;
    try {
      const told = new Promise<Outcome>(
        (resolve) => (stop = this.#net.on(NetEvents.saved, ({ value }) => resolve(value))),
      );
      await this.#net.command(Commands.save, { replace });
      return await told;
    } finally {
      stop();
      this.isBusy = false;
    }
  }

  dispose(): void {}
}
