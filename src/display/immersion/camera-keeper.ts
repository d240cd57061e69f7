import { CONTROLLERS } from '../../cameras/components.ts';
import { UNSAVED } from '../../core/facts.ts';
import type { Node } from '../../core/node.ts';
import { deskCameras } from '../../input/rig/stand-ins.ts';
import type { Watched } from '../../input/rig/view.ts';
import { Camera } from '../../scene/components.ts';
import { living } from '../../scene/placement.ts';
import type { Room } from './room.ts';

/** Before the plugin `cameras` can begin a glide. */
export const BEFORE_GLIDES = 1050;

const isCamera = (node: Node | null): boolean => living(node)?.drawn(Camera) !== undefined;

/** Keeps the head as the observer's camera, while the scene goes on choosing cameras as it would on a desk. */
export class CameraKeeper {
  readonly #engine: Watched;
  /** What a desk would show now, and what it showed at first. Null leaves the choice to the observer. */
  #desktop: Node | null = null;
  #first: Node | null = null;
  /** Set while the scene has sent the person on a ride. It may have noted the head as the camera to come back to, which stood for this. */
  #beforeRide: { camera: Node | null } | null = null;
  #version = 0;

  constructor(engine: Watched) {
    this.#engine = engine;
  }

  take(room: Room): void {
    this.#first = this.#desktop = this.#engine.observer.chosen;
    this.#beforeRide = null;
    this.#hold(room.head);
  }

  #hold(head: Node): void {
    deskCameras.set(head, this.#desktop);
    this.#choose(head);
  }

  #choose(camera: Node | null): void {
    const { observer } = this.#engine;
    observer.camera = camera;
    this.#version = observer.version;
  }

  notice(room: Room): void {
    const [{ chosen, version }, { head }] = [this.#engine.observer, room];
    for (const type of CONTROLLERS) if (head.has(type)) head.remove(type);
    if (chosen === head && version === this.#version) return;
    if (chosen !== head) {
      if (chosen) room.lookFrom(chosen);
      this.#beforeRide = room.rides ? (this.#beforeRide ?? { camera: this.#desktop }) : null;
      this.#desktop = chosen;
    } else if (this.#beforeRide && room.rides) {
      room.alight();
      [this.#desktop, this.#beforeRide] = [this.#beforeRide.camera, null];
    }
    this.#hold(head);
  }

  giveBack({ head, rides }: Room): void {
    const { chosen } = this.#engine.observer;
    if (!chosen || chosen === head) this.#choose([this.#desktop, this.#first].find(isCamera) ?? null);
    if (rides && this.#beforeRide && head.alive) this.#forward(head, this.#beforeRide.camera);
  }

  /** The head stays until the scene comes back to it, and then hands on to the camera that it stood for. */
  #forward(head: Node, camera: Node | null): void {
    const engine = this.#engine;
    head.setParent(null, { keepWorldPose: true }).addTag(UNSAVED).set(Camera, { viewpoint: true });
    const watch = (): void => {
      if (head.alive && engine.observer.chosen !== head) return;
      stop();
      if (!head.alive) return;
      engine.observer.camera = isCamera(camera) ? camera : null;
      head.destroy();
    };
    const stop = engine.on('late', watch, { order: BEFORE_GLIDES - 1, source: 'immersion' });
  }
}
