import { messageOf } from '../core/errors.ts';
import { isDeformable } from '../geometry/deform.ts';
import type { Geometry } from '../geometry/geometry.ts';
import { type Level, LevelBuilder } from './levels/builder.ts';
import type { ShapeLevel, Shapes } from './shapes.ts';

/** An impostor takes over from a mesh whose box has a diagonal of this many pixels. */
export const IMPOSTOR_PIXELS = 32;
/** It is worth its pictures where at least so many copies would each draw at least so many triangles. */
const IMPOSTOR_COPIES = 16;
const IMPOSTOR_TRIANGLES = 128;

export interface LevelListener {
  built(geometry: Geometry): void;
  warn(code: string, message: string): void;
}

/** Has levels built for the geometries that come into view, and puts them in the table of shapes. */
export class LevelRequests {
  readonly #shapes: Shapes;
  readonly #listener: LevelListener;
  readonly #builder = new LevelBuilder();
  readonly #pending = new Map<Promise<void>, Geometry>();

  constructor(shapes: Shapes, listener: LevelListener) {
    this.#shapes = shapes;
    this.#listener = listener;
  }

  get busy(): boolean {
    return this.#pending.size > 0;
  }

  async settled(): Promise<void> {
    await Promise.all(this.#pending.keys());
  }

  /** For those that may get impostors, in view or not. */
  askForCrowds(): void {
    for (const geometry of this.#shapes.takeUnseen(IMPOSTOR_COPIES)) this.ask(geometry);
  }

  ask(geometry: Geometry): void {
    const { version } = geometry;
    const shape = this.#shapes.get(geometry);
    const work: Promise<void> = this.#builder
      .build(geometry)
      .catch((error): Level[] => {
        this.#listener.warn('no-levels', `a mesh is drawn at full detail: ${messageOf(error)}`);
        return [];
      })
      .then((levels) => {
        const current =
          this.#pending.delete(work) && geometry.version === version && this.#shapes.get(geometry) === shape;
        if (!current || !shape) return;
        const offered = withImpostor(geometry, levels);
        const tooFew = offered !== levels && shape.slots.size < IMPOSTOR_COPIES;
        this.#shapes.setLevels(shape, tooFew ? levels : offered);
        if (tooFew) shape.rebuildsAt = IMPOSTOR_COPIES;
        this.#listener.built(geometry);
      });
    this.#pending.set(work, geometry);
  }

  dispose(): void {
    for (const geometry of this.#pending.values()) this.#shapes.reset(geometry);
    this.#pending.clear();
    this.#builder.dispose();
  }
}

/** Adds a level where an impostor may start. Its mesh serves until that is baked, and for materials that none can show. */
function withImpostor(source: Geometry, levels: readonly Level[]): readonly ShapeLevel[] {
  const { min, max } = source.bounds ?? { min: [0, 0, 0], max: [0, 0, 0] };
  const error = Math.hypot(...max.map((high, axis) => high - min[axis])) / IMPOSTOR_PIXELS;
  const geometry = levels.findLast((level) => level.error <= error)?.geometry ?? source;
  if (geometry.triangleCount < IMPOSTOR_TRIANGLES || isDeformable(source.values)) return levels;
  return [
    ...levels.filter((level) => level.error * 1.2 < error),
    { geometry, error, impostor: true },
    ...levels.filter((level) => level.error > error * 1.2),
  ];
}
