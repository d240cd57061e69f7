import { Vector3 } from 'three';
import { headingOf } from '../../cameras/controller.ts';
import { Pose } from '../../cameras/pose.ts';
import type { ComponentValues } from '../../core/component.ts';
import type { Node } from '../../core/node.ts';
import { forwardOf, type Watched } from '../../input/rig/view.ts';
import { Camera } from '../../scene/components.ts';
import { boundsOf } from '../../scene/measure.ts';
import { place, placementOf } from '../../scene/placement.ts';
import { hasUser } from '../../scene/sharing.ts';
import { SpaceMouseTarget } from '../local-components.ts';
import { Handling, rotationBy } from './handling.ts';
import type { CapMotion } from './service.ts';

/** Crossing the scene takes this many seconds at a full push. */
const CROSSING = 4;

/** Works each `SpaceMouseTarget`. */
export class Targets {
  readonly #engine: Watched;
  /** Both last from a push until the cap comes to rest. */
  readonly #handled = new Map<Node, Handling>();
  #sceneSize: number | undefined;

  constructor(engine: Watched) {
    this.#engine = engine;
  }

  get nodes(): Node[] {
    const { world, observer } = this.#engine;
    const answers = (node: Node): boolean => !node.has(Camera) || (node === observer.camera && hasUser(node));
    return world.query(SpaceMouseTarget).filter((node) => node.get(SpaceMouseTarget)?.enabled && answers(node));
  }

  steer(motion: CapMotion | null, dt: number): void {
    const nodes = motion ? this.nodes : [];
    const things = nodes.filter((node) => !node.has(Camera));
    for (const [node, handling] of this.#handled)
      if (!things.includes(node) && this.#handled.delete(node)) handling.end();
    if (!motion) {
      this.#sceneSize = undefined;
      return;
    }
    // A camera that flew along with a thing would show no movement.
    for (const node of things.length > 0 ? things : nodes) {
      const values = node.get(SpaceMouseTarget) ?? SpaceMouseTarget.schema.defaults;
      if (things.length === 0) this.#fly(node, values, motion, dt);
      else {
        if (!this.#handled.has(node)) this.#handled.set(node, new Handling(this.#engine, node));
        this.#handled.get(node)?.move(motion, values, dt);
      }
    }
  }

  step(dt: number): void {
    for (const handling of this.#handled.values()) handling.step(dt);
  }

  #fly(camera: Node, values: ComponentValues<typeof SpaceMouseTarget>, { push, turn }: CapMotion, dt: number): void {
    const here = placementOf(camera);
    const angles = new Vector3(...turn).multiplyScalar(values.turnSpeed * dt);
    const speed = values.speed ?? this.#measure() / CROSSING;
    here.position.addScaledVector(new Vector3(...push).applyQuaternion(here.rotation), speed * dt);
    if (values.level) {
      const pose = Object.assign(new Pose().face(forwardOf(here)), { yaw: headingOf(camera) });
      here.rotation.copy(pose.turn(-angles.y, angles.x).rotation);
    } else here.rotation.multiply(rotationBy(angles));
    place(camera, here);
  }

  #measure(): number {
    if (this.#sceneSize === undefined) {
      const bounds = boundsOf(this.#engine.world);
      this.#sceneSize = (bounds && new Vector3(...bounds.max).distanceTo(new Vector3(...bounds.min))) || CROSSING;
    }
    return this.#sceneSize;
  }
}
