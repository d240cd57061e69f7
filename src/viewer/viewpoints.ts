import { TourCamera } from '../cameras/components.ts';
import { Cameras } from '../cameras/service.ts';
import { standingCameras } from '../cameras/standing.ts';
import { Camera, type Engine, type Node, UNSAVED } from '../index.ts';
import { addPlugin } from './stage/plugins.ts';

const GLIDE_SECONDS = 0.8;

/** How long a change of view takes. */
export function glideSeconds(): number {
  return matchMedia('(prefers-reduced-motion: reduce)').matches ? 0 : GLIDE_SECONDS;
}

/** Glides to the scene's cameras, and tours them. */
export class Viewpoints {
  readonly #engine: Engine;
  #tour: Node | null = null;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  get canTour(): boolean {
    return standingCameras(this.#engine.world).length > 1;
  }

  get touring(): boolean {
    return this.#tour !== null;
  }

  /** Fetches what a glide needs. Until that has come, a change is a cut. */
  prepare(): Promise<void> {
    return addPlugin(this.#engine, 'cameras');
  }

  glideTo(camera: Node): void {
    const cameras = this.#engine.extensions(Cameras).at(-1);
    if (cameras) cameras.switchTo(camera, glideSeconds());
    else this.#engine.observer.camera = camera;
  }

  /** It starts from the viewpoint in use, if that is one of its stops. */
  startTour(): Node {
    const { world, observer } = this.#engine;
    const stops = standingCameras(world);
    const first = Math.max(stops.indexOf(observer.camera as Node), 0);
    const legs = glideSeconds() > 0 ? {} : { travel: 0.001, wait: 4 };
    const tour = TourCamera({ stops: [...stops.slice(first), ...stops.slice(0, first)], ...legs });
    this.#tour?.destroy();
    this.#tour = world.spawn({ name: 'tour', matrix: stops[first].worldMatrix, tags: [UNSAVED] }, Camera(), tour);
    return this.#tour;
  }

  /** At each frame. A tour ends when another camera takes over. */
  tick(): void {
    if (!this.#tour || this.#engine.observer.camera === this.#tour) return;
    if (this.#tour.alive) this.#tour.destroy();
    this.#tour = null;
  }
}
