import type { DebugDrawing } from '../../core/debugging.ts';
import type { Engine } from '../../engine.ts';
import { Passes } from '../../render/extensions.ts';
import { Graphics } from '../../render/graphics.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { lend } from './lend.ts';
import { Sketch } from './sketch.ts';
import { SketchPass } from './sketch-pass.ts';

/** Runs drawings before each frame is drawn. With none, the engine has no system or pass of it. */
export class Sketcher {
  readonly #engine: Engine;
  readonly #drawings = new Map<string, DebugDrawing>();
  #stop: (() => void) | null = null;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  has(name: string): boolean {
    return this.#drawings.has(name);
  }

  /** Null takes it away. */
  set(name: string, drawing: DebugDrawing | null): void {
    if (drawing) this.#drawings.set(name, drawing);
    else this.#drawings.delete(name);
    if (this.#drawings.size > 0) this.#stop ??= this.#start();
    else this.dispose();
  }

  #start(): () => void {
    const engine = this.#engine;
    const sketch = new Sketch();
    const pass = new SketchPass(sketch);
    const views = (): void => {
      const { camera, origin } = engine.observer;
      if (!camera) return;
      const [x, y, z] = camera.drawnMatrix.slice(12);
      sketch.begin([x, y, z], [...origin], sectorOf(camera));
      for (const [name, drawing] of this.#drawings) this.#draw(name, drawing, sketch);
      if (!sketch.edges.changed && !sketch.faces.changed) return;
      pass.update();
      engine.extensions(Graphics).at(-1)?.invalidate();
    };
    const ends = [lend(engine, 'views', Passes, pass), engine.on('render', views, { source: 'debug', order: -1 })];
    return () => {
      for (const end of ends) end();
      pass.dispose();
    };
  }

  #draw(name: string, drawing: DebugDrawing, sketch: Sketch): void {
    try {
      drawing(sketch);
    } catch (error) {
      this.#engine.reporter.error(error, `view "${name}"`);
      this.set(name, null);
    }
  }

  dispose(): void {
    this.#drawings.clear();
    this.#stop?.();
    this.#stop = null;
  }
}
