import { field } from '../../core/fields.ts';
import type { Node } from '../../core/node.ts';
import { changedKeys, Schema } from '../../core/schema.ts';
import type { Engine } from '../../engine.ts';
import type { View } from '../../scene/view.ts';
import { Slots } from '../../visibility/slots.ts';
import type { CanvasSize } from '../canvas.ts';
import { Passes } from '../extensions.ts';
import type { Stage } from '../stage.ts';
import { Overlay } from './overlay.ts';

/** Ways to see what culling does. All start off, and cost nothing then. */
export interface DebugOptions {
  /** Culls as the first view stood when this was set, and draws that frustum. */
  frozen: boolean;
  /** Shows the occlusion buffer in the bottom left corner. */
  occlusion: boolean;
  /** Draws the box of each mesh that the first view draws. */
  bounds: boolean;
  /** Colours each surface by its level of detail. */
  levels: boolean;
  /** Draws every mesh, in view or not. */
  unculled: boolean;
  /** Draws no shadows. It builds no shader. */
  shadowless: boolean;
  /** Meshes to draw a box around. Its edges show faintly through whatever covers them. */
  boxed: readonly Node[];
}

const schema = new Schema<DebugOptions, Partial<DebugOptions>>('debug', {
  frozen: field.boolean(),
  occlusion: field.boolean(),
  bounds: field.boolean(),
  levels: field.boolean(),
  unculled: field.boolean(),
  shadowless: field.boolean(),
  boxed: field.list(field.node()),
});

/** Puts the debug options into effect on whichever stage is drawing. */
export class DebugViews {
  /** The user writes to it, and each frame reads it. */
  readonly options: DebugOptions = Object.seal({ ...schema.defaults });
  readonly #engine: Engine;
  #applied: DebugOptions | null = null;
  #frozen: View | null = null;
  #overlay: Overlay | null = null;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** Call it after the stage's own update, which may have dropped the overlay's pass. */
  update(stage: Stage, size: CanvasSize): void {
    if (!this.#applied || changedKeys(this.#applied, this.options).length > 0) this.#apply(stage, size);
    const overlay = this.#overlay;
    const { frozen, occlusion, bounds, boxed } = this.options;
    const wanted = frozen || occlusion || bounds || boxed.length > 0;
    if (!overlay || wanted === stage.painter.passes.includes(overlay)) return;
    stage.painter.setPasses([...this.#engine.extensions(Passes), ...(wanted ? [overlay] : [])]);
  }

  #apply(stage: Stage, { width, height }: CanvasSize): void {
    const { world, observer } = this.#engine;
    const { frozen, occlusion, bounds, levels, unculled, boxed } = this.#check();
    this.#frozen = frozen ? (this.#frozen ?? observer.views(width / height)[0] ?? null) : null;
    stage.painter.frozen = this.#frozen;
    stage.showLevels = levels;
    stage.culling.off = unculled;
    stage.stale = true;
    if (frozen || occlusion || bounds || boxed.length > 0) this.#overlay ??= new Overlay(Slots.of(world));
    const overlay = this.#overlay;
    if (!overlay) return;
    overlay.frozen = this.#frozen;
    overlay.boxed = boxed;
    overlay.inset.visible = occlusion;
    overlay.showBounds(null);
    if (occlusion) overlay.inset.show(null);
    stage.culling.inspect = null;
    if (!occlusion && !bounds) return;
    stage.culling.inspect = (sight, picture) => {
      if (bounds) overlay.showBounds(sight);
      if (occlusion) overlay.inset.show(picture());
    };
  }

  /** A bad value is thrown once, and put back as it was. */
  #check(): DebugOptions {
    try {
      const checked = schema.merge(schema.defaults, this.options);
      for (const node of checked.boxed) if (node?.alive !== false) this.#engine.world.checkOwn(node, 'debug.boxed');
      this.#applied = checked;
      return checked;
    } catch (error) {
      Object.assign(this.options, this.#applied ?? schema.defaults);
      throw error;
    }
  }

  /** Frees what belongs to a stage that is going. */
  release(): void {
    this.#overlay?.dispose();
    this.#overlay = null;
    this.#applied = null;
  }
}
