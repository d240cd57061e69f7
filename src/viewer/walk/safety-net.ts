import { boundsOf, type Engine, type Node, teleport } from '../../index.ts';
import { Character } from '../../physics/components/index.ts';
import { Physics } from '../../physics/service.ts';
import { living, scaleOf } from '../../scene/placement.ts';
import { sectorOf } from '../../scene/sectors.ts';

/** How far below everything a character of scale 1 falls before it is put back. */
const DEPTH = 12;
/** It goes back to where it stood one or two of these before it fell, which is clear of the edge. */
const SECONDS = 0.5;

/** Puts a character that has fallen out of the world back where it last stood. */
export class SafetyNet {
  readonly body: Node;
  readonly #engine: Engine;
  #bottom: number;
  #places: { matrix: number[]; sector: Node | null }[] = [];
  #due = 0;

  constructor(engine: Engine, body: Node) {
    this.body = body;
    this.#engine = engine;
    this.#bottom = boundsOf(engine.world)?.min[1] ?? Infinity;
    this.#note();
  }

  #note(): void {
    const { body } = this;
    this.#places = [...this.#places.slice(-1), { matrix: body.matrix, sector: sectorOf(body) }];
    this.#bottom = Math.min(this.#bottom, body.worldPosition[1]);
    this.#due = this.#engine.clock.time + SECONDS;
  }

  watch(): void {
    const [{ body }, physics] = [this, this.#engine.extensions(Physics).at(-1)];
    if (body.get(Character)?.flying !== false || physics?.bodyOf(body) !== body) return;
    const { grounded, swimming } = physics.character(body);
    if (grounded || swimming) {
      if (this.#engine.clock.time >= this.#due) this.#note();
    } else if (body.worldPosition[1] < this.#bottom - DEPTH * scaleOf(body)) {
      const [{ matrix, sector }] = this.#places;
      teleport(body.setMatrix(matrix), { sector: living(sector) });
      physics.setVelocity(body, [0, 0, 0]);
      this.#places.length = 1;
      this.#due = this.#engine.clock.time + SECONDS;
    }
  }
}
