import { Vector3 } from 'three';
import { Handling } from '../../devices/spacemouse/handling.ts';
import type { CapMotion, SpaceMouse } from '../../devices/spacemouse/service.ts';
import { Grabbable } from '../../input/rig/components.ts';
import { Body } from '../../physics/components/bodies.ts';
import { ownerOf } from '../../scene/placement.ts';
import type { Session } from '../session.ts';

export const CAP_MODES = { camera: 'Fly the camera', model: 'Turn the whole scene', part: 'Move the selected part' };
export type CapMode = keyof typeof CAP_MODES;

/** At a full push: times the speed of the keys; radians a second; and the logarithm of how many times nearer, a second. */
const [HURRY, TURN, ZOOM] = [3, 1.5, 1.5];
const MOST_SECONDS = 0.25;

/** A SpaceMouse at work in the viewer. The viewer's camera is always level, so it does not roll. */
export class CapSteering {
  readonly #session: Session;
  readonly #mouse: SpaceMouse;
  #last = performance.now();
  #handling: Handling | undefined;
  #unclaim: (() => void) | undefined;

  constructor(session: Session, mouse: SpaceMouse) {
    this.#session = session;
    this.#mouse = mouse;
    session.engine.on('fixed', ({ dt }) => this.#handling?.step(dt), { source: 'viewer', order: -400 });
  }

  /** At each frame. It keeps the wall's time, as the keys do. */
  tick(mode: CapMode): void {
    const [{ play, selection }, mouse, now] = [this.#session, this.#mouse, performance.now()];
    const seconds = Math.min((now - this.#last) / 1000, MOST_SECONDS);
    this.#last = now;
    const picked = mode === 'part' && !play.active ? selection.hit?.node : undefined;
    const part = picked && (ownerOf(picked, Body) ?? ownerOf(picked, Grabbable) ?? picked);
    if (part) this.#unclaim ??= mouse.claim();
    else this.#unclaim = void this.#unclaim?.();
    const { motion } = mouse;
    if (this.#handling && (!motion || this.#handling.node !== part)) this.#handling = void this.#handling.end();
    if (!motion) return;
    if (part) {
      this.#handling ??= new Handling(this.#session.engine, part);
      this.#handling.move(motion, { speed: null, turnSpeed: TURN }, seconds);
    } else if (this.isFree) this.#moveCamera(motion, mode === 'model', seconds);
  }

  /** False while a walker or the scene itself answers the cap. */
  get isFree(): boolean {
    const { play } = this.#session;
    const isScenes = this.#mouse.claimed && !this.#unclaim;
    return !play.active && !isScenes && !play.input?.answered.some(({ name }) => name === 'move');
  }

  #moveCamera({ push, turn: [pitch, yaw] }: CapMotion, holdsScene: boolean, seconds: number): void {
    const { stage, navigator } = this.#session;
    const { pose } = stage;
    this.#session.room?.explore();
    this.#session.takeControl();
    if (holdsScene) {
      navigator.grabCentre();
      navigator.zoom(Math.exp(-ZOOM * push[2] * seconds));
      pose.position.sub(pose.toWorld(push[0], push[1], 0).multiplyScalar(2 * pose.focus * pose.halfHeight * seconds));
      navigator.grabCentre();
      pose.turn(TURN * yaw * seconds, -TURN * pitch * seconds);
      pose.position.copy(navigator.anchor).addScaledVector(pose.forward, -pose.focus);
    } else {
      const way = new Vector3(...push).multiplyScalar(HURRY * navigator.speed * seconds);
      pose.position.add(pose.toWorld(way.x, way.y, way.z));
      // The next orbit is then still about the subject, if that is still ahead.
      pose.focus = Math.max(pose.focus + way.z, Math.min(pose.focus, navigator.speed));
      pose.turn(-TURN * yaw * seconds, TURN * pitch * seconds);
    }
    stage.apply();
  }
}
