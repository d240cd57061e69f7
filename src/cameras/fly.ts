import { MathUtils, Matrix3, Matrix4, Vector3 } from 'three';
import type { ComponentValues } from '../core/component.ts';
import { forwardOf } from '../input/rig/view.ts';
import type { Input } from '../input/service.ts';
import { throughPortals } from '../portals/paths.ts';
import { living, place, placementOf } from '../scene/placement.ts';
import type { FlyCamera } from './components.ts';
import { Controller, headingOf } from './controller.ts';
import { Pose } from './pose.ts';

const HURRY = 4;
const SPEEDS = [1e-4, 1e7] as const;

/** Its node is all its state, so a script may put that anywhere. */
export class Fly extends Controller<ComponentValues<typeof FlyCamera>> {
  readonly #velocity = new Vector3();
  /** What the user asked for in this frame. */
  #wish = { course: [0, 0, 0], turn: [0, 0] };
  #hurries = false;

  override steer(input: Input): void {
    const [[right, ahead], zoom] = [input.vector('move'), input.value('zoom')];
    if (zoom) this.write({ speed: MathUtils.clamp(this.values.speed * Math.exp(zoom), ...SPEEDS) });
    const turn = input.vector('look').map((angle) => angle * this.values.sensitivity);
    this.#wish = { course: [right, input.value('rise'), ahead], turn };
    this.#hurries = input.down('run');
  }

  update(dt: number): void {
    const [{ node }, { speed, lag }, { course, turn }] = [this, this.values, this.#wish];
    this.#wish = { course: [0, 0, 0], turn: [0, 0] };
    if (![...course, ...turn, this.#velocity.length()].some(Boolean)) return;
    const here = placementOf(node);
    const pose = Object.assign(new Pose().face(forwardOf(here)), { yaw: headingOf(node) }).turn(turn[0], turn[1]);
    const wanted = pose.course(course[0], course[1], course[2]).multiplyScalar(speed * (this.#hurries ? HURRY : 1));
    // The exact solution of v' = (wanted - v) / lag, so the path is the same at any frame rate.
    const [excess, kept] = [this.#velocity.clone().sub(wanted), lag > 0 ? Math.exp(-dt / lag) : 0];
    pose.position.copy(here.position).addScaledVector(wanted, dt);
    pose.position.addScaledVector(excess, lag * (1 - kept));
    this.#velocity.copy(wanted).addScaledVector(excess, kept);
    if (this.#velocity.length() < 1e-4 * speed) this.#velocity.set(0, 0, 0);

    const passage = throughPortals(node.world, here.position.toArray(), pose.position.toArray(), living(here.sector));
    if (passage.crossings.length > 0) {
      const warp = new Matrix4().fromArray(passage.warp);
      pose.carry(warp, passage.scale);
      this.#velocity.applyMatrix3(new Matrix3().setFromMatrix4(warp));
      this.write({ speed: speed * passage.scale });
    }
    place(node, { position: pose.position, rotation: pose.rotation, sector: passage.sector });
  }
}
