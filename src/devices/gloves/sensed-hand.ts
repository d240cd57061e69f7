import { Matrix4, Quaternion, Vector3 } from 'three';
import { CycloramaError } from '../../core/errors.ts';
import type { Node } from '../../core/node.ts';
import type { Side } from '../../display/immersion/room.ts';
import { bareHands } from '../../display/xr/bare-hands.ts';
import { feedGestures, gesturesOf, NO_GESTURES } from '../../display/xr/gestures.ts';
import { JOINT_COUNT, WRIST } from '../../display/xr/joints.ts';
import type { DeviceFeed } from '../../input/devices.ts';
import type { Input } from '../../input/service.ts';
import { XR_HAND } from '../local/names.ts';
import type { Report } from '../reports.ts';
import type { GloveRole } from '../roles.ts';
import type { Devices } from '../service.ts';
import { bendsFrom, type Calibration, checkCalibration, fingersOf, SeenRange } from './calibration.ts';
import type { HandState } from './service.ts';
import { bendsOf, curlsOf, jointsOf } from './skeleton.ts';

const TEN = Array.from({ length: 10 }, () => 0);

/** A headset's hand says its bends as a glove of ten sensors would, and so is recorded and replayed as one. */
const bareRole = (side: Side): GloveRole => ({
  device: XR_HAND,
  sensor: side === 'right' ? 0 : 1,
  fingers: [0, 2, 4, 6, 8].map((near) => [near, near + 1]),
  open: TEN,
  closed: TEN.map(() => 1),
});

const isSame = (a: GloveRole | undefined, b: { device: string; sensor?: number | null } | undefined): boolean =>
  a?.device === b?.device && a?.sensor === b?.sensor;

/** The left or the right hand, from a headset while that sees it, and otherwise from a glove's reports. */
export class SensedHand {
  state: HandState | null = null;
  /** The user's own, which is laid over the device file's. */
  calibration: Calibration | undefined;
  readonly side: Side;
  readonly #devices: Devices;
  readonly #input: Input;
  readonly #bare: GloveRole;
  #reading: { role: GloveRole; channels: readonly number[] } | undefined;
  #range: { role: GloveRole; seen: SeenRange } | undefined;
  #taken: Partial<Calibration> & { role?: GloveRole } = {};
  #feed: DeviceFeed | undefined;
  #bends = '';

  constructor(side: Side, devices: Devices, input: Input) {
    this.side = side;
    this.#devices = devices;
    this.#input = input;
    this.#bare = bareRole(side);
  }

  get #glove(): GloveRole | undefined {
    const { roles, embodied } = this.#devices;
    return (embodied && (this.side === 'right' ? roles.wand : roles.leftHand)?.glove) || undefined;
  }

  /** Every report widens the range, though only a frame's last is shown. */
  hear(report: Report): void {
    if (report.kind !== 'analog') return;
    const [role, { channels }] = [this.#glove, report];
    // VRPN's 5DT driver starts by filling its channels one report at a time, and its zeros are far below a flat hand.
    const isPartial = channels[0] !== 0 && channels.at(-1) === 0;
    if (role && isSame(role, report) && !isPartial) this.#seenBy(role).widen(channels);
  }

  #seenBy(role: GloveRole): SeenRange {
    if (!this.#range || !isSame(this.#range.role, role)) this.#range = { role, seen: new SeenRange() };
    return this.#range.seen;
  }

  /** `part` is the rig's hand on this side. */
  update(part: Node | undefined): void {
    const seen = part && bareHands.get(part);
    if (seen) this.#publish(seen.joints);
    else if (this.state?.source === 'webxr') {
      const { device, sensor } = this.#bare;
      this.#devices.publish({ kind: 'status', device, sensor, state: 'offline', message: 'the hand is out of sight' });
    }
    const liveOf = (role: GloveRole | undefined) => {
      const sensor = role && this.#devices.get(role.device, role.sensor);
      const isCut = !sensor || (sensor.state !== 'live' && sensor.state !== 'lost') || sensor.channels.length === 0;
      return role && !isCut ? { role, channels: sensor.channels } : undefined;
    };
    this.#reading = (!seen && liveOf(this.#glove)) || liveOf(this.#bare);
    if (seen || !this.#reading) this.close();
    if (!this.#reading) return;

    const { role, channels } = this.#reading;
    const filed = role.open && role.closed ? { open: role.open, closed: role.closed } : undefined;
    const known = this.#ownFor(role, channels) ?? filed;
    if (!known) this.#seenBy(role).widen(channels);
    const bends = bendsFrom(
      channels,
      fingersOf(role, channels.length),
      known ?? this.#seenBy(role).calibrationFor(channels),
    );
    const common = { curls: curlsOf(bends), calibrated: known !== undefined };
    if (seen) {
      this.state = { ...common, source: 'webxr', joints: fromWrist(seen.joints), gestures: seen.gestures };
      return;
    }
    const last = this.state?.source === 'glove' ? this.state : null;
    const joints = last && String(bends) === this.#bends ? last.joints : jointsOf(bends, this.side);
    this.#bends = String(bends);
    this.state = { ...common, source: 'glove', joints, gestures: gesturesOf(joints, last?.gestures ?? NO_GESTURES) };
    this.#feed ??= this.#input.connect({ kind: `${this.side}Hand`, name: role.device });
    feedGestures(this.#feed, this.state.gestures);
  }

  /** One that was taken with other sensors would make nonsense of these. */
  #ownFor(role: GloveRole, channels: readonly number[]): Calibration | undefined {
    const fits = this.calibration?.open.length === channels.length && (role !== this.#bare || !this.#glove);
    return fits ? this.calibration : undefined;
  }

  #publish(joints: Float32Array): void {
    const { device, sensor } = this.#bare;
    const wrist = new Matrix4().fromArray(joints, 16 * WRIST);
    const position = new Vector3().setFromMatrixPosition(wrist).toArray();
    const rotation = new Quaternion().setFromRotationMatrix(wrist).normalize().toArray();
    this.#devices.publish({ kind: 'pose', device, sensor, position, rotation });
    this.#devices.publish({ kind: 'analog', device, sensor, channels: bendsOf(joints) });
  }

  /** Returns the fingers' channels, once both poses are taken. */
  calibrate(pose: keyof Calibration): GloveRole['fingers'] | null {
    if (!this.#reading)
      throw new CycloramaError('no-glove', `nothing senses the ${this.side} hand`, {
        remedy: 'Name a glove in the device file and start its server, or show the hand to the headset.',
      });
    const { role, channels } = this.#reading;
    if (!isSame(this.#taken.role, role)) this.#taken = { role };
    this.#taken = { ...this.#taken, [pose]: channels.map((value) => (Number.isFinite(value) ? value : 0)) };
    const { open, closed } = this.#taken;
    if (!open || !closed) return null;
    this.#taken = {};
    const fingers = fingersOf(role, channels.length);
    checkCalibration(fingers, { open, closed });
    this.calibration = { open, closed };
    return fingers;
  }

  close(): void {
    this.#feed?.disconnect();
    this.#feed = undefined;
    this.state = null;
  }
}

function fromWrist(joints: Float32Array): Float32Array {
  const [local, matrix] = [new Float32Array(joints.length), new Matrix4()];
  const toWrist = new Matrix4().fromArray(joints, 16 * WRIST).invert();
  for (let joint = 0; joint < JOINT_COUNT; joint++)
    matrix
      .fromArray(joints, 16 * joint)
      .premultiply(toWrist)
      .toArray(local, 16 * joint);
  return local;
}
