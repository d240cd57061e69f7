import type { HeadPose } from '../vantage.ts';

/** Of WebXR's hand input module. It returns whether every joint was found. */
type HandFrame = XRFrame & { fillPoses(spaces: XRSpace[], base: XRSpace, matrices: Float32Array): boolean };

/** Of someone who stands, for a space that knows no floor. */
const EYE_HEIGHT = 1.6;

/** Gives a session's poses in the rig, whose floor is at y = 0. */
export class TrackingSpace {
  /** Metres from the rig's floor up to the reference space's origin. */
  lift = 0;
  /** Why the next pose is no movement. */
  #fresh: 'first' | 'reset' | null = 'first';
  readonly #reference: XRReferenceSpace;
  readonly #hasFloor: boolean;

  static async open(session: XRSession, kind: 'room' | 'seated'): Promise<TrackingSpace> {
    const floor = kind === 'room' ? await session.requestReferenceSpace('local-floor').catch(() => null) : null;
    return new TrackingSpace(floor ?? (await session.requestReferenceSpace('local')), floor !== null);
  }

  private constructor(reference: XRReferenceSpace, hasFloor: boolean) {
    this.#reference = reference;
    this.#hasFloor = hasFloor;
    reference.addEventListener('reset', () => {
      this.#fresh ??= 'reset';
    });
  }

  /** Null while the head is not tracked. `pose` is WebXR's own, without the lift. */
  read(frame: XRFrame): { pose: XRViewerPose; head: HeadPose; fresh: 'first' | 'reset' | null } | null {
    const [pose, fresh] = [frame.getViewerPose(this.#reference), this.#fresh];
    if (!pose) return null;
    const { position: p, orientation: q } = pose.transform;
    // An offset reference space would do the same, but iwer's gives no poses.
    if (fresh && !this.#hasFloor) this.lift = EYE_HEIGHT - p.y;
    this.#fresh = null;
    return { pose, head: { position: [p.x, p.y + this.lift, p.z], rotation: [q.x, q.y, q.z, q.w] }, fresh };
  }

  /** Null while it is not tracked. */
  matrixOf(frame: XRFrame, space: XRSpace): number[] | null {
    const pose = frame.getPose(space, this.#reference);
    return pose ? Array.from(pose.transform.matrix, (value, at) => (at === 13 ? value + this.lift : value)) : null;
  }

  /** Returns whether every joint was found. */
  fillJoints(frame: XRFrame, hand: XRHand, joints: Float32Array): boolean {
    if (!(frame as HandFrame).fillPoses([...hand.values()], this.#reference, joints)) return false;
    for (let at = 13; at < joints.length; at += 16) joints[at] += this.lift;
    return true;
  }
}
