import { type Editor, editorOf } from '../edit/editor.ts';
import type { Engine } from '../engine.ts';
import { Interpreter } from './console/interpreter.ts';
import { Pacing } from './pacing.ts';
import { Sketcher } from './picture/sketcher.ts';
import { type Profile, Profiler } from './profile/profiler.ts';
import { Toggles } from './toggles.ts';

/** How long `stats` listens when nothing has been timing frames. */
const SAMPLE_MS = 1000;

/** All of the debugger that needs no page. */
export class Workshop {
  readonly engine: Engine;
  readonly editor: Editor<Engine>;
  readonly sketcher: Sketcher;
  readonly toggles: Toggles;
  readonly pacing: Pacing;
  readonly interpreter: Interpreter;
  /** The panel's, while that is open. */
  profiler: Profiler | null = null;

  constructor(engine: Engine) {
    this.engine = engine;
    this.editor = editorOf(engine);
    this.sketcher = new Sketcher(engine);
    this.toggles = new Toggles(engine, this.sketcher);
    this.pacing = new Pacing(this.editor);
    this.interpreter = new Interpreter(this.editor, { ...this, profile: () => this.#profile() });
  }

  async #profile(): Promise<Profile> {
    if (this.profiler) return this.profiler.report();
    const profiler = new Profiler(this.engine);
    await new Promise((resolve) => setTimeout(resolve, SAMPLE_MS));
    profiler.stop();
    return profiler.report();
  }

  dispose(): void {
    this.toggles.reset();
    for (const part of [this.interpreter, this.sketcher]) part.dispose();
  }
}
