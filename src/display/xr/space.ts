import type { HeadPose } from '../vantage.ts';

/** Of someone who stands, for a space that knows no floor. */
const EYE_HEIGHT = 1.6;

export function poseOf({ position: p, orientation: q }: XRRigidTransform): HeadPose {
  return { position: [p.x, p.y, p.z], rotation: [q.x, q.y, q.z, q.w] };
}

/** The reference space whose floor is the rig's. */
export class TrackingSpace {
  /** In which to ask for poses. */
  reference: XRReferenceSpace;
  /** Why the next pose is no movement. */
  #fresh: 'first' | 'reset' | null = 'first';
  readonly #base: XRReferenceSpace;
  readonly #hasFloor: boolean;

  static async open(session: XRSession, kind: 'room' | 'seated'): Promise<TrackingSpace> {
    const floor = kind === 'room' ? await session.requestReferenceSpace('local-floor').catch(() => null) : null;
    return new TrackingSpace(floor ?? (await session.requestReferenceSpace('local')), floor !== null);
  }

  private constructor(base: XRReferenceSpace, hasFloor: boolean) {
    this.reference = this.#base = base;
    this.#hasFloor = hasFloor;
    base.addEventListener('reset', () => {
      this.#fresh ??= 'reset';
    });
  }

  /** Null while the head is not tracked. */
  read(frame: XRFrame): { pose: XRViewerPose; fresh: 'first' | 'reset' | null } | null {
    const fresh = this.#fresh;
    if (fresh && !this.#hasFloor) {
      const height = frame.getViewerPose(this.#base)?.transform.position.y;
      if (height === undefined) return null;
      this.reference = this.#base.getOffsetReferenceSpace(new XRRigidTransform({ x: 0, y: height - EYE_HEIGHT, z: 0 }));
    }
    const pose = frame.getViewerPose(this.reference);
    if (!pose) return null;
    this.#fresh = null;
    return { pose, fresh };
  }
}
