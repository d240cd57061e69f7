// Takes one sensor's poses from the tracker's space to the room, smoothed and predicted.
import { Matrix4, Quaternion, Vector3 } from 'three';
import { AS_SENT, type SourceSetup, type Treatment } from '../file/setup.ts';
import type { Pose } from '../roles.ts';

/** Seconds over which speeds are averaged. */
const SPEED_LAG = 0.04;
/** After a longer gap, what came before says nothing of where the sensor is going. */
const LONGEST_GAP = 0.25;
/** Metres. A turn counts as fast as a point this far out moves. */
const ARM = 0.3;

/** Of the sensor's own entry, else of its device's, else of the source. */
export function treatmentFor({ sensors, treatment }: SourceSetup, device: string, sensor: number): Treatment {
  const of = (number: number | null) => sensors.find((each) => each.device === device && each.sensor === number);
  return (of(sensor) ?? of(null))?.treatment ?? treatment;
}

/** The axis, times the angle, of the short way from one rotation to another. */
function turnBetween(from: Quaternion, to: Quaternion): Vector3 {
  const { x, y, z, w } = to.clone().multiply(from.clone().invert());
  return new Vector3(x, y, z).setLength(2 * Math.atan2(Math.hypot(x, y, z), Math.abs(w)) * (w < 0 ? -1 : 1));
}

interface Motion {
  sent: number | null;
  received: number;
  position: Vector3;
  rotation: Quaternion;
  readonly velocity: Vector3;
  readonly spin: Vector3;
  readonly smoothPosition: Vector3;
  readonly smoothRotation: Quaternion;
}

export class Placer {
  readonly treatment: Treatment;
  readonly #isAsSent: boolean;
  #motion: Motion | null = null;

  constructor(treatment: Treatment) {
    this.treatment = treatment;
    const shape = (of: Treatment): string =>
      JSON.stringify([of.matrix, of.before, of.after, of.offset, of.smoothing, of.prediction]);
    this.#isAsSent = shape(treatment) === shape(AS_SENT);
  }

  /** Times are seconds, by the sender's clock and by ours. Null if the pose is too large to be a number. */
  place(sentPose: Pose, sent: number | null, received: number): Pose | null {
    // Trackers of position alone may leave the rotation all zeros.
    const given = sentPose.rotation.some(Boolean) ? sentPose.rotation : AS_SENT.before;
    if (this.#isAsSent) return { position: sentPose.position, rotation: given };
    const { matrix, before, after, offset } = this.treatment;
    const rotation = new Quaternion(...before)
      .multiply(new Quaternion(...given).normalize())
      .multiply(new Quaternion(...after));
    const position = new Vector3(...sentPose.position).applyMatrix4(new Matrix4().fromArray(matrix));
    position.add(new Vector3(...offset.position).applyQuaternion(rotation));
    rotation.multiply(new Quaternion(...offset.rotation));
    const pose = this.#filtered(position, rotation, sent, received);
    if (pose.position.every(Number.isFinite) && pose.rotation.every(Number.isFinite)) return pose;
    this.forget();
    return null;
  }

  /** The next pose starts afresh. */
  forget(): void {
    this.#motion = null;
  }

  /** The one-euro filter of Casiez, Roussel and Vogel: a low pass that opens as the sensor speeds up. */
  #filtered(position: Vector3, rotation: Quaternion, sent: number | null, received: number): Pose {
    const { smoothing, agility, prediction } = this.treatment;
    const last = this.#motion;
    // The sender's clock is the better one, since a network delivers in bunches.
    const bySender = sent !== null && last?.sent != null ? sent - last.sent : 0;
    const dt = bySender > 0 ? bySender : Math.max(received - (last?.received ?? 0), 1e-4);
    if (!last || dt > LONGEST_GAP || smoothing + prediction === 0) {
      const [velocity, spin, smoothPosition, smoothRotation] = [
        new Vector3(),
        new Vector3(),
        position.clone(),
        rotation.clone(),
      ];
      this.#motion = { sent, received, position, rotation, velocity, spin, smoothPosition, smoothRotation };
      return { position: position.toArray(), rotation: rotation.toArray() };
    }
    const { velocity, spin, smoothPosition, smoothRotation } = last;
    const share = (lag: number): number => dt / (dt + lag);
    const lagAt = (speed: number): number => smoothing / (1 + 2 * Math.PI * smoothing * agility * speed);
    velocity.lerp(position.clone().sub(last.position).divideScalar(dt), share(SPEED_LAG));
    spin.lerp(turnBetween(last.rotation, rotation).divideScalar(dt), share(SPEED_LAG));
    smoothPosition.lerp(position, share(lagAt(velocity.length())));
    smoothRotation.slerp(rotation, share(lagAt(spin.length() * ARM))).normalize();
    Object.assign(last, { sent, received, position, rotation });
    const ahead = new Quaternion().setFromAxisAngle(spin.clone().normalize(), spin.length() * prediction);
    return {
      position: smoothPosition.clone().addScaledVector(velocity, prediction).toArray(),
      rotation: ahead.multiply(smoothRotation).toArray(),
    };
  }
}
