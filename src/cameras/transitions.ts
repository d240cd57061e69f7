import type { Node } from '../core/node.ts';
import type { Watched } from '../input/rig/view.ts';
import { Camera, InSector } from '../scene/components.ts';
import { living, localFor } from '../scene/placement.ts';
import { CameraTransition } from './components.ts';
import { between, type Shot, shotOf } from './shots.ts';

interface Glide {
  /** The last camera, which may still be moving. Null once it is gone, or if the picture was not yet its own. */
  source: Node | null;
  from: Shot;
  to: Node;
  seconds: number;
  time: number;
}

/** Glides the picture from one camera to the next. It lays private overrides on the new one, so the world is not changed. */
export class Transitions {
  readonly #engine: Watched;
  #shown: { camera: Node; shot: Shot } | null = null;
  #asked: { camera: Node; seconds: number } | null = null;
  #glide: Glide | null = null;

  constructor(engine: Watched) {
    this.#engine = engine;
  }

  get gliding(): boolean {
    return this.#glide !== null || (this.#asked?.seconds ?? 0) > 0;
  }

  switchTo(camera: Node, seconds: number): void {
    const { observer } = this.#engine;
    const last = observer.camera;
    observer.camera = camera;
    // No frame may have run yet.
    this.#shown ??= last && { camera: last, shot: shotOf(last) };
    this.#asked = { camera, seconds };
  }

  /** Takes the overrides off, so that controllers find the camera where it really is. */
  lift(): void {
    living(this.#glide?.to)?.clearOverride().clearOverride(Camera).clearOverride(InSector);
  }

  reset(): void {
    this.lift();
    this.#glide = this.#shown = this.#asked = null;
  }

  update(dt: number): void {
    const { observer, world, clock } = this.#engine;
    const [{ camera }, shown, asked] = [observer, this.#shown, this.#asked];
    this.#asked = null;
    if (camera !== shown?.camera) {
      const seconds = (asked?.camera === camera ? asked : camera?.get(CameraTransition))?.seconds ?? 0;
      const source = this.#glide ? null : (shown?.camera ?? null);
      this.#glide = camera && shown && seconds > 0 ? { source, from: shown.shot, to: camera, seconds, time: 0 } : null;
    }
    const glide = this.#glide;
    if (glide) glide.time += clock.paused ? Infinity : dt;
    if (glide && glide.time < glide.seconds - 1e-9) {
      const { to } = glide;
      if (glide.source?.alive) glide.from = shotOf(glide.source);
      const shot = between(world, glide.from, shotOf(to), glide.time / glide.seconds);
      const local = localFor(to, shot);
      if (local) to.override({ position: local.position.toArray(), rotation: local.rotation.toArray() });
      to.override(Camera, shot.lens).override(InSector, { sector: shot.sector });
    } else this.#glide = null;
    this.#shown = camera && { camera, shot: shotOf(camera) };
  }
}
