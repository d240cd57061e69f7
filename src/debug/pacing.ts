import { FIXED_RATE } from '../core/clock.ts';
import { CycloramaError } from '../core/errors.ts';
import type { Editor } from '../edit/editor.ts';
import { sideOf } from '../scene/sharing.ts';

/** Holds and steps the clock. In a room that is the server's, which listens only to a host. */
export class Pacing {
  readonly #editor: Editor;

  constructor(editor: Editor) {
    this.#editor = editor;
  }

  get inRoom(): boolean {
    return sideOf(this.#editor.world) === 'client';
  }

  get paused(): boolean {
    return this.#editor.engine.clock.paused;
  }
  set paused(paused: boolean) {
    const { run, engine } = this.#editor;
    // A world that rests in the workbench must be played by its run, or there would be no reset.
    if (this.inRoom || engine.clock.resting) run[paused ? 'pause' : 'play']();
    else engine.clock.paused = paused;
  }

  /** Goes on by one fixed step, and stays paused. */
  step(draw = true): void {
    const { run, engine } = this.#editor;
    if (this.inRoom || engine.clock.resting) {
      run.step();
      return;
    }
    const { clock } = engine;
    const { scale } = clock;
    Object.assign(clock, { paused: false, scale: 1 });
    try {
      engine.step(1 / FIXED_RATE, { draw });
    } finally {
      Object.assign(clock, { paused: true, scale });
    }
  }

  set speed(scale: number) {
    if (this.inRoom)
      throw new CycloramaError('shared-clock', "a room runs at its server's speed", {
        remedy: 'Open the scene alone to change that.',
      });
    this.#editor.engine.clock.scale = scale;
  }
}
