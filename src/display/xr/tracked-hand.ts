import { Matrix4 } from 'three';
import type { Node } from '../../core/node.ts';
import type { DeviceFeed } from '../../input/devices.ts';
import { Hand } from '../../input/rig/components.ts';
import { show } from '../../input/rig/markers.ts';
import type { Input } from '../../input/service.ts';
import { living } from '../../scene/placement.ts';
import type { Room, Side } from '../immersion/room.ts';
import { bareHands } from './bare-hands.ts';
import { ControllerModel } from './controller-model.ts';
import { feedGestures, gesturesOf, NO_GESTURES } from './gestures.ts';
import { HandModel } from './hand-model.ts';
import { JOINT_COUNT, WRIST } from './joints.ts';
import { connect, controlsOf, hasButtons, sourceFor } from './source.ts';
import type { TrackingSpace } from './space.ts';

/** A hand that is lost for less than this, in milliseconds, stays where it was and keeps hold. */
const GRACE = 500;
/** Felt when a ray comes onto something that answers, and when a hand takes hold. */
const [TICK, THUD] = [
  { strong: 0.15, weak: 0, seconds: 0.012 },
  { strong: 0.5, weak: 0, seconds: 0.04 },
];

/** The left or the right: whichever controller or bare hand is there now, as a device, a part of the rig and a model. */
export class TrackedHand {
  readonly #side: Side;
  readonly #input: Input;
  readonly #hasModels: boolean;
  readonly #joints = new Float32Array(16 * JOINT_COUNT);
  #source: XRInputSource | null = null;
  #feed: DeviceFeed | null = null;
  #gestures = NO_GESTURES;
  #seen = -Infinity;
  /** Whether it is to rest for a frame, so that what the last source was doing is called off, and not finished. */
  #changed = false;
  /** From the wrist to the ray, since a bare hand last touched something that it could take. */
  #inPalm: Matrix4 | null = null;
  #felt = { keen: false, holds: false };
  #controller: ControllerModel | undefined;
  #glove: HandModel | undefined;

  constructor(side: Side, input: Input, hasModels: boolean) {
    this.#side = side;
    this.#input = input;
    this.#hasModels = hasModels;
  }

  choose(sources: Iterable<XRInputSource>): void {
    const source = sourceFor(this.#side, sources);
    if (source === this.#source) return;
    // A tap's source is gone as soon as it ends, and its click has yet to be heard.
    if (this.#source?.targetRayMode === 'tracked-pointer') [this.#seen, this.#changed] = [-Infinity, true];
    this.#feed?.disconnect();
    this.#source = source;
    this.#feed = source && connect(this.#input, this.#side, source);
    this.#gestures = NO_GESTURES;
  }

  hear(source: XRInputSource, control: string, value: number): void {
    if (source === this.#source && !source.hand && !hasButtons(source)) this.#feed?.set(control, value);
  }

  /** Lets go of all, as when the system's menu takes the controllers. */
  rest(): void {
    this.#feed?.release();
    this.#gestures = NO_GESTURES;
    [this.#seen, this.#changed] = [-Infinity, true];
  }

  track(frame: XRFrame, space: TrackingSpace, room: Room, now: number): void {
    const source = this.#changed ? null : this.#source;
    const part = room.hands[this.#side];
    this.#changed = false;
    const ray = source && space.matrixOf(frame, source.targetRaySpace);
    const hasJoints = !!source?.hand && space.fillJoints(frame, source.hand, this.#joints);
    const holds = living(room.handOf(this.#side).get(Hand)?.held) !== null;
    if (ray && (hasJoints || !source.hand)) {
      this.#seen = now;
      part.setMatrix(hasJoints ? this.#bareHandPose(ray, holds, room) : ray);
    }
    const isTracked = now - this.#seen < GRACE;
    show(part, isTracked);
    if (source?.hand) this.#readHand(hasJoints, isTracked, room.rig);
    else if (source) this.#readController(source, frame, space, room.rig);
    if (!source?.hand || !isTracked) bareHands.delete(part);
    else if (hasJoints) bareHands.set(part, { joints: this.#joints.slice(), gestures: this.#gestures });
    const shown =
      isTracked && this.#source ? (this.#source.hand ? this.#glove : source?.gripSpace && this.#controller) : null;
    for (const model of [this.#controller, this.#glove]) if (model?.root.alive) show(model.root, model === shown);
    this.#feel({ keen: room.beams[this.#side]?.keen ?? false, holds });
  }

  /** A bare hand's ray is steadied from the shoulder, so what is taken by reach turns with the wrist instead. */
  #bareHandPose(elements: number[], holds: boolean, room: Room): number[] {
    const [ray, wrist] = [new Matrix4().fromArray(elements), new Matrix4().fromArray(this.#joints, 16 * WRIST)];
    if (!holds) this.#inPalm = room.beams[this.#side]?.touches ? wrist.clone().invert().multiply(ray) : null;
    return (holds && this.#inPalm ? wrist.multiply(this.#inPalm) : ray).elements;
  }

  #readHand(hasJoints: boolean, isTracked: boolean, rig: Node): void {
    if (hasJoints) this.#gestures = gesturesOf(this.#joints, this.#gestures);
    else if (!isTracked) this.#gestures = NO_GESTURES;
    if (this.#feed) feedGestures(this.#feed, this.#gestures);
    if (!hasJoints || !this.#hasModels) return;
    if (!this.#glove?.root.alive) this.#glove = new HandModel(rig, `${this.#side} glove`);
    this.#glove.pose(this.#joints, this.#gestures);
  }

  #readController(source: XRInputSource, frame: XRFrame, space: TrackingSpace, rig: Node): void {
    const controls = hasButtons(source) ? controlsOf(source.gamepad as Gamepad) : {};
    for (const [name, value] of Object.entries(controls)) this.#feed?.set(name, value);
    const isHeld = this.#hasModels && source.targetRayMode === 'tracked-pointer';
    const grip = isHeld && source.gripSpace && space.matrixOf(frame, source.gripSpace);
    if (!grip) return;
    if (!this.#controller?.root.alive) this.#controller = new ControllerModel(rig, this.#side);
    this.#controller.root.setMatrix(grip);
    this.#controller.work(controls);
  }

  #feel(now: { keen: boolean; holds: boolean }): void {
    const [before, device] = [this.#felt, this.#feed?.device.id];
    this.#felt = now;
    const effect = now.holds && !before.holds ? THUD : now.keen && !before.keen && !before.holds ? TICK : null;
    if (effect && device) this.#input.rumble({ ...effect, device });
  }

  close(): void {
    this.choose([]);
  }
}
