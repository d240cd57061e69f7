import { Matrix4 } from 'three';
import type { ComponentType } from '../core/component.ts';
import type { Node } from '../core/node.ts';
import { pitchIn } from '../input/locomotion/stroke.ts';
import type { Gaze, Watched } from '../input/rig/view.ts';
import type { Input } from '../input/service.ts';
import type { Crossing } from '../portals/components.ts';
import { controlledCameras } from '../portals/crossing.ts';
import { Camera } from '../scene/components.ts';
import { isWithin, placementOf, scaleOf } from '../scene/placement.ts';
import { overrideLook } from '../scene/private-look.ts';
import { hasUser } from '../scene/sharing.ts';
import { Chase } from './chase.ts';
import { ChaseCamera, FirstPersonCamera, FlyCamera, OrbitCamera, TourCamera, TrackingCamera } from './components.ts';
import { type Controller, headingOf } from './controller.ts';
import { FirstPerson } from './first-person.ts';
import { Fly } from './fly.ts';
import { Follower } from './follower.ts';
import { Orbit } from './orbit.ts';
import type { Outlook } from './players.ts';
import { Tour } from './tour.ts';
import { Tracking } from './tracking.ts';
import { Transitions } from './transitions.ts';

type Kind = readonly [ComponentType, new (engine: Watched, node: Node, type: never) => Controller];

/** In the order of their updates, since a tour may stop at any of the rest. Of several on one node, the first applies. */
const KINDS = [
  [FirstPersonCamera, FirstPerson],
  [ChaseCamera, Chase],
  [OrbitCamera, Orbit],
  [FlyCamera, Fly],
  [TrackingCamera, Tracking],
  [TourCamera, Tour],
] as unknown as readonly Kind[];

/** Of the glide between two views of one target. */
const VIEW_SECONDS = 0.3;
/** A camera nearer than this to its target's eyes is inside the head. */
const HEAD = 0.55;

/** Runs every camera's controller, and gives the user's actions to the active one. */
export class Director {
  readonly transitions: Transitions;
  readonly #engine: Watched;
  readonly #input: Input;
  #controllers = new Map<Node, { controller: Controller; target: Node | null }>();
  #hidden: { target: Node; restore: () => void } | null = null;
  #locks = false;

  constructor(engine: Watched, input: Input) {
    this.#engine = engine;
    this.#input = input;
    this.transitions = new Transitions(engine);
  }

  /** Brings the controllers into line with the components. One whose target has changed starts afresh. */
  #gather(kinds = KINDS): void {
    const known = this.#controllers;
    this.#controllers = new Map();
    for (const node of known.keys()) controlledCameras.delete(node);
    for (const [type, Kind] of kinds) {
      for (const node of this.#engine.world.query(type)) {
        if (this.#controllers.has(node) || this.#engine.world.isRemote(node)) continue;
        const old = known.get(node);
        const fits = old?.controller.type === type && old.controller.target === old.target;
        const controller = fits ? old.controller : new Kind(this.#engine, node, type as never);
        this.#controllers.set(node, { controller, target: controller.target });
        // A tracking camera stays where it is put, and passes portals as any other camera does.
        if (type !== TrackingCamera) controlledCameras.add(node);
      }
    }
  }

  #controllerOf(node: Node | null): Controller | undefined {
    const controller = node?.alive ? this.#controllers.get(node)?.controller : undefined;
    return controller && node?.has(controller.type) ? controller : undefined;
  }

  get #active(): Controller | undefined {
    const { camera } = this.#engine.observer;
    return camera && hasUser(camera) ? this.#controllerOf(camera) : undefined;
  }

  steer(): void {
    this.#gather();
    const active = this.#active;
    active?.steer(this.#input);
    this.#lock(active?.locksPointer ?? false);
    if (active instanceof Follower) this.#changeView(active);
  }

  /** Only at a change, so that a program may ask for the lock by itself. */
  #lock(locks: boolean): void {
    if (locks !== this.#locks) this.#input.pointerLock = locks;
    this.#locks = locks;
  }

  /** The action `view` goes round the cameras that follow one target. */
  #changeView(active: Follower): void {
    const views = [...this.#controllers].flatMap(([node, { controller, target }]) =>
      controller instanceof Follower && target === active.target && node.has(Camera) ? [{ node, controller }] : [],
    );
    if (views.length < 2 || !this.#input.pressed('view')) return;
    const next = views[(views.findIndex(({ controller }) => controller === active) + 1) % views.length];
    if (!active.mounted && !next.controller.mounted) next.controller.face({ yaw: active.pose.yaw });
    this.transitions.switchTo(next.node, VIEW_SECONDS);
  }

  carry(traveller: Node, { warp, scale }: Crossing): void {
    for (const node of this.#controllers.keys()) {
      const controller = this.#controllerOf(node);
      if (controller?.target && isWithin(controller.target, traveller))
        controller.carry(new Matrix4().fromArray(warp), scale);
    }
  }

  /** `Locomotion` has turned the user, whose camera may keep a heading of its own. */
  turn(angle: number): void {
    const active = this.#active;
    if (active instanceof Follower) active.swing(angle);
  }

  update(dt: number): void {
    this.transitions.lift();
    this.#gather();
    for (const { controller } of this.#controllers.values()) controller.update(dt);
    this.transitions.update(dt);
    this.#hide(this.#inTheWay());
  }

  #inTheWay(): Node | null {
    const [active, { camera }] = [this.#active, this.#engine.observer];
    if (!camera || !(active instanceof Follower) || !active.hidesTarget || !active.gaze) return null;
    const { target, eye, position } = active.gaze;
    const from = this.transitions.gliding ? placementOf(camera).position : position;
    return from.distanceTo(eye) < HEAD * scaleOf(target) ? target : null;
  }

  #hide(target: Node | null): void {
    if (target === (this.#hidden?.target ?? null)) return;
    this.#hidden?.restore();
    this.#hidden = target && { target, restore: overrideLook(target, 'opacity', 0) };
  }

  readonly gazeOf = (camera: Node): Gaze | undefined => {
    const gaze = this.#controllerOf(camera)?.gaze;
    return gaze?.target.alive ? gaze : undefined;
  };

  readonly outlookOn = (player: Node): Outlook => {
    const [active, { camera }] = [this.#active, this.#engine.observer];
    if (!(active instanceof Follower) || active.mounted) {
      // A camera that the player carries turns with it, so turning towards that would never end.
      const carried =
        camera !== null && (isWithin(camera, player) || (active instanceof Follower && active.target === player));
      const pitch = (carried && pitchIn(camera.worldMatrix)) || 0;
      return { heading: (camera && headingOf(camera)) || 0, pitch, faces: carried ? 'nothing' : 'course' };
    }
    const isOwn = active.target !== null && isWithin(active.target, player);
    // A camera behind a swimmer looks down on one who goes level.
    const pitch = active.pose.pitch - (active instanceof Chase ? ChaseCamera.schema.defaults.pitch : 0);
    return { heading: active.pose.yaw, pitch, faces: isOwn && active instanceof FirstPerson ? 'view' : 'course' };
  };

  /** Forgets all that smooths, and takes back all that it has laid over the world. */
  reset(): void {
    this.transitions.reset();
    this.#gather([]);
    this.#hide(null);
    this.#lock(false);
  }
}
