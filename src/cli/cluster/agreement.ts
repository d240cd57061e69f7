import { Animator } from '../../animation/animator.ts';
import type { Drawn, Frame } from '../../display/cluster/protocol.ts';
import type { Engine } from '../../engine.ts';
import { Emitter, ParticleEffect } from '../../particles/components.ts';
import { Governor, type Trade } from '../../render/governor.ts';
import { adapt } from '../../scene/adaptation.ts';

/** One exposure and one quality level for all walls, from what each reports. */
export class Agreement {
  readonly #engine: Engine;
  readonly #governor = new Governor();
  #isStill = false;
  #vantage = '';

  constructor(engine: Engine, governs: boolean) {
    this.#engine = engine;
    this.#governor.enabled = governs;
  }

  get trade(): Trade {
    return this.#governor.trade;
  }

  /** A picture that stands still is drawn at full quality. Clips and particles move with no change to the world. */
  note({ patch, vantage }: Pick<Frame, 'patch' | 'vantage'>): void {
    const { nodes, gone, assets, overrides, moved, displaced } = patch;
    const before = this.#vantage;
    this.#vantage = JSON.stringify(vantage);
    const { components } = this.#engine.world.store;
    const isEmpty = [nodes, gone, assets, overrides, moved, displaced].every((list) => !list?.length);
    this.#isStill =
      isEmpty &&
      before === this.#vantage &&
      [Animator, Emitter, ParticleEffect].every((type) => !components.get(type)?.size);
  }

  /** Each wall's latest report, and its number of pixels. `seconds` have passed since the last call. */
  hear(walls: readonly { drawn: Drawn; pixels: number }[], seconds: number, now = performance.now()): void {
    const { observer } = this.#engine;
    let [sum, weight] = [0, 0];
    for (const { drawn, pixels } of walls) {
      if (!drawn.luminance) continue;
      sum += pixels * Math.log(drawn.luminance);
      weight += pixels;
    }
    const luminance = weight > 0 ? Math.exp(sum / weight) : null;
    observer.adaptation = adapt(observer.adaptation, luminance, seconds, observer.environment);
    const [slowest] = walls.map(({ drawn }) => drawn).sort((a, b) => b.busy + b.gpu - a.busy - a.gpu);
    if (this.#isStill) this.#governor.idled(now);
    else if (slowest) this.#governor.drew(now, { busy: slowest.busy, cpu: slowest.cpu, gpu: slowest.gpu });
    else this.#governor.interrupted();
  }
}
