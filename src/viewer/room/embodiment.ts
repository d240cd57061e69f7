import { Quaternion, Vector3 } from 'three';
import { ChaseCamera, FirstPersonCamera } from '../../cameras/components.ts';
import { Pose } from '../../cameras/pose.ts';
import { aim } from '../../core/math.ts';
import { type Node, type Quat, rayAt, raycast, teleport, UNSAVED, type Vec3 } from '../../index.ts';
import { Grabbable, Hand, Rig, Usable } from '../../input/rig/components.ts';
import { forwardOf, Gazes } from '../../input/rig/view.ts';
import { Lead, Net, NetEvents, type NetService } from '../../net/index.ts';
import { isScenery } from '../../net/people/scenery.ts';
import { isWithin, living, type Placement, place, placementOf, scaleOf } from '../../scene/placement.ts';
import type { Session } from '../session.ts';
import { CURSOR_RIG, followersOf } from '../walk/walker.ts';

/** From the eyes to the shoulder, and from there to the hand, in metres. */
const [SHOULDER, ARM] = [new Vector3(0.2, -0.25, 0), 0.42];
/** A pointer on nothing aims at a point this far off. */
const FAR = 100;
/** After cameras and rigs are placed, and before the session reads them. */
const ORDER = 1e9;

/** Makes the viewer's camera, walker and cursor into a head, a body and a hand for others to see. */
export class Embodiment {
  pointing = false;
  readonly #session: Session;
  readonly #net: NetService;
  readonly #head: Node;
  readonly #hand: Node;
  #rig: Node | undefined;
  /** Whether a tracked rig has taken the head's place. */
  #yielded = false;
  #cursor: [number, number] | undefined;

  constructor(session: Session) {
    const { engine, canvas } = session;
    const { world } = engine;
    this.#session = session;
    this.#net = engine.get(Net);
    this.#head = world.spawn({ name: 'own head', tags: [UNSAVED] });
    this.#hand = world.spawn({ name: 'own hand', tags: [UNSAVED] });
    this.#claimSelf();
    const track = ({ offsetX, offsetY }: PointerEvent): void => {
      this.#cursor = [offsetX, offsetY];
    };
    canvas.addEventListener('pointermove', track);
    canvas.addEventListener('pointerdown', track);
    world.events.on(NetEvents.moved, ({ value }) => this.#moveTo(value.position, value.rotation, value.sector));
    engine.on('late', () => this.#update(), { source: 'viewer', order: ORDER });
  }

  /** What one of this page's hands carries. */
  get held(): Node | null {
    const { world } = this.#session.engine;
    const hands = world.query(Hand).filter((hand) => !world.isRemote(hand));
    return hands.map((hand) => living(hand.get(Hand)?.held)).find(Boolean) ?? null;
  }

  /** A script's `local` may name a head of its own, or bring a tracked rig. All the rest is then its own too. */
  #claimSelf(): void {
    const [{ self }, { world }] = [this.#net, this.#session.engine];
    const isTracked = world.query(Rig).some((rig) => rig.get(Rig)?.aim === 'tracked' && !world.isRemote(rig));
    if (!isTracked && (this.#yielded || !self.head)) self.head = this.#head;
    this.#yielded = isTracked && (this.#yielded || self.head === this.#head);
    if (isTracked && self.head === this.#head)
      Object.assign(self, { head: null, body: null, rightHand: null, pointing: false });
  }

  #update(): void {
    const { engine, play } = this.#session;
    const [{ self }, { camera }, { body }] = [this.#net, engine.observer, play];
    this.#supplyRig();
    this.#claimSelf();
    if (self.head !== this.#head || !camera) return;
    const gaze = body ? engine.extensions(Gazes).at(-1)?.(camera) : undefined;
    const head = gaze ? { position: gaze.eye, rotation: gaze.rotation, sector: gaze.sector } : placementOf(camera);
    const { held } = this;
    const target = held ? placementOf(held).position : this.pointing ? this.#pointedAt(body) : null;
    place(this.#head, head);
    if (target) this.#reach(head, target, body ? scaleOf(body) : 1);
    Object.assign(self, { body: gaze ? body : null, rightHand: target && this.#hand, pointing: !!target && !held });
  }

  #pointedAt(body: Node | null): Vector3 | null {
    const { engine, canvas } = this.#session;
    const middle = [canvas.clientWidth / 2, canvas.clientHeight / 2];
    const [x, y] = (document.pointerLockElement ? null : this.#cursor) ?? middle;
    const ray = canvas.clientWidth > 0 && canvas.clientHeight > 0 && rayAt(engine, x, y);
    if (!ray) return null;
    const filter = (mesh: Node): boolean => isScenery(mesh) && !(body && isWithin(mesh, body));
    const hit = raycast(engine.world, ray.origin, ray.direction, { sector: ray.sector, filter, backFaces: false });
    return new Vector3(...ray.origin).addScaledVector(new Vector3(...ray.direction), hit?.distance ?? FAR);
  }

  #reach({ position, rotation, sector }: Placement, target: Vector3, scale: number): void {
    // Close to a small model, a whole arm would reach past it.
    const size = Math.min(scale, position.distanceTo(target));
    const shoulder = SHOULDER.clone().multiplyScalar(size).applyQuaternion(rotation).add(position);
    const turn = new Quaternion(...aim(shoulder, target, new Vector3(0, 1, 0)));
    const hand = shoulder.addScaledVector(forwardOf({ rotation: turn }), ARM * size);
    place(this.#hand, { position: hand, rotation: turn, sector });
  }

  /** Lets the cursor drag and use things, unless a walker's or a script's rig is at work. */
  #supplyRig(): void {
    const { engine, play } = this.#session;
    const { world } = engine;
    const isOthers = (rig: Node): boolean => rig !== this.#rig && !world.isRemote(rig) && !!rig.get(Rig)?.enabled;
    const wanted =
      [Grabbable, Usable].some((type) => world.store.components.get(type)?.size) &&
      this.#net.me?.role !== 'spectator' &&
      !play.walking &&
      !world.query(Rig).some(isOthers);
    if (wanted === (this.#rig !== undefined)) return;
    this.#rig?.destroy();
    const tags = [UNSAVED, CURSOR_RIG];
    this.#rig = wanted ? world.spawn({ name: 'cursor', tags }, Rig({ aim: 'cursor' })) : undefined;
  }

  /** The plugin has moved `net.self`, which is enough for a body, but not for the camera that the head only copies. */
  #moveTo(position: Vec3, rotation: Quat | null, sector: Node | null): void {
    const session = this.#session;
    const { engine, stage } = session;
    const { head, body } = this.#net.self;
    if (head !== this.#head || engine.get(Lead).state === 'following') return;
    const facing = rotation && new Pose().face(forwardOf({ rotation: new Quaternion(...rotation) }));
    if (body) {
      for (const camera of facing ? followersOf(body) : []) {
        if (camera.has(ChaseCamera)) camera.set(ChaseCamera, { yaw: facing?.yaw });
        else camera.set(FirstPersonCamera, { yaw: facing?.yaw, pitch: 0 });
      }
      return;
    }
    session.takeControl();
    stage.pose.position.fromArray(position);
    if (facing) Object.assign(stage.pose, { yaw: facing.yaw, pitch: facing.pitch });
    teleport(stage.camera, { sector });
    stage.apply();
  }
}
