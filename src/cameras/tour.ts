import type { ComponentValues } from '../core/component.ts';
import type { Node } from '../core/node.ts';
import { Camera } from '../scene/components.ts';
import { place } from '../scene/placement.ts';
import { TourCamera } from './components.ts';
import { Controller } from './controller.ts';
import { between, type Shot, shotOf } from './shots.ts';
import { standingCameras } from './standing.ts';

/** Sums of frame times fall just short of the instants that they stand for. */
const ROUNDING = 1e-9;

/** Its pose follows from `time` alone. */
export class Tour extends Controller<ComponentValues<typeof TourCamera>> {
  /** How many stops it had reached at the last frame. */
  #reached = -1;

  update(dt: number): void {
    const { node, engine } = this;
    const { travel, wait, loop, playing } = this.values;
    const listed = this.values.stops.length > 0 ? this.values.stops : standingCameras(engine.world);
    const stops = listed.filter((stop): stop is Node => !!stop?.alive && stop !== node);
    if (stops.length === 0) return;
    const leg = wait + travel;
    const end = loop ? Infinity : (stops.length - 1) * leg;
    const time = Math.min(this.values.time + (playing ? dt : 0), end);
    this.write({ time, playing: playing && time < end });

    const reached = Math.floor(time / leg + ROUNDING);
    const stopAt = (index: number): Node | undefined => stops[loop ? (index + stops.length) % stops.length : index];
    const shotAt = (index: number): Shot | undefined => {
      const stop = stopAt(index);
      return stop && shotOf(stop, node);
    };
    if (reached !== this.#reached) engine.world.events.emit(TourCamera.events.arrived, stopAt(reached) ?? null, node);
    this.#reached = reached;
    const from = shotAt(reached) as Shot;
    const [before, after] = wait === 0 ? [shotAt(reached - 1), shotAt(reached + 2)] : [];
    const shot = between(
      engine.world,
      from,
      shotAt(reached + 1) ?? from,
      (time - reached * leg - wait) / travel,
      before,
      after,
    );
    place(node, shot);
    if (node.has(Camera)) node.set(Camera, shot.lens);
  }
}
