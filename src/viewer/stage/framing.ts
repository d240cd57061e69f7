import { Box3, MathUtils, Vector3 } from 'three';
import { Pose } from '../../cameras/pose.ts';

/** What framing needs to know about a scene. */
export interface Outline {
  /** World points, three numbers each, whose hull holds everything shown. */
  points: Float64Array;
  /** The mean of the surface's normals by area: zero for a closed shape, and a unit vector for a one-sided plane. */
  facing: Vector3;
}

/** The shape of the picture. */
export interface Screen {
  /** Width over height. */
  aspect: number;
  /** The share of its height, about the middle, that no toolbar covers. All of it unless given. */
  clear?: number;
  /** Its vertical field of view in degrees, where a display decides that. */
  fov?: number;
}

const THREE_QUARTER = { yaw: MathUtils.degToRad(35), pitch: MathUtils.degToRad(-22) };
const FROM_HIGHER = MathUtils.degToRad(-30);
/** The share of the picture's width or height that the scene spans. */
const FILL = 0.86;

export function boxOf({ points }: Outline): Box3 {
  return new Box3().setFromArray(points);
}

/** Three-quarter on; but face-on to a flat model, and from the open side of a room or a relief. */
function chooseAngle(pose: Pose, size: Vector3, facing: Vector3): void {
  const longest = Math.max(size.x, size.y, size.z);
  const side = (towards: number): number => (towards < -0.1 ? 1 : -1);
  if (facing.length() > 0.995 && Math.abs(facing.y) < 0.9) pose.face(facing.clone().negate());
  else if (size.z <= 0.03 * longest && size.z <= size.y) pose.face(new Vector3(0, 0, side(facing.z)));
  else if (size.x <= 0.03 * longest && size.x <= size.y) pose.face(new Vector3(side(facing.x), 0, 0));
  else if (size.y <= 0.001 * longest) pose.face(new Vector3(0, side(facing.y), 0));
  else {
    const level = Math.hypot(facing.x, facing.z);
    const open = level > 0.13 && level > 0.5 * Math.abs(facing.y);
    pose.yaw = open ? Math.atan2(facing.x, facing.z) + THREE_QUARTER.yaw / 2 : THREE_QUARTER.yaw;
    pose.pitch = size.y < 0.3 * longest ? FROM_HIGHER : THREE_QUARTER.pitch;
    if (open) pose.pitch /= 2;
    if (facing.y < -0.5) pose.pitch *= -1;
  }
}

/** Moves `pose`, without turning it, until the outline just fills the view and is centred in it. */
function fillView(pose: Pose, outline: Outline, { aspect, clear = 1 }: Screen): Pose {
  const { points } = outline;
  const box = boxOf(outline);
  const centre = box.getCenter(new Vector3());
  const radius = box.getSize(new Vector3()).length() / 2 || 1;
  const toView = pose.rotation.invert();
  const local = new Float64Array(points.length);
  const point = new Vector3();
  for (let i = 0; i < points.length; i += 3)
    point.fromArray(points, i).sub(centre).applyQuaternion(toView).toArray(local, i);

  /** Pushes two opposite sides of the frustum in until they touch; they meet at the eye. */
  const touch = (axis: number, slope: number): { across: number; back: number } => {
    let high = Number.NEGATIVE_INFINITY;
    let low = Number.NEGATIVE_INFINITY;
    for (let i = 0; i < local.length; i += 3) {
      const depth = slope * (local[i + 2] as number);
      high = Math.max(high, depth + (local[i + axis] as number));
      low = Math.max(low, depth - (local[i + axis] as number));
    }
    return { across: (high - low) / 2, back: (high + low) / (2 * slope) };
  };
  const x = touch(0, pose.halfHeight * aspect * FILL);
  const y = touch(1, pose.halfHeight * Math.min(FILL, clear));
  // A single point, or a line seen end-on, has no width to fit.
  let nearest = 0;
  for (let i = 2; i < local.length; i += 3) nearest = Math.max(nearest, local[i] as number);
  const back = Math.max(x.back, y.back, nearest + 0.2 * radius);
  pose.position.copy(centre).add(pose.toWorld(x.across, y.across, back));
  pose.focus = back;
  return pose;
}

/** The first view of a scene. */
export function frame(outline: Outline, screen: Screen, fov?: number): Pose {
  const pose = new Pose();
  pose.fov = fov ?? screen.fov ?? pose.fov;
  if (outline.points.length === 0) {
    Object.assign(pose, THREE_QUARTER).position.copy(pose.toWorld(0, 0, pose.focus));
    return pose;
  }
  chooseAngle(pose, boxOf(outline).getSize(new Vector3()), outline.facing);
  return fillView(pose, outline, screen);
}

/** Near and far that hold all of `box`, with slack for parts that move, and are close enough to keep depth precise. */
export function clipRange(eye: Vector3, focus: number, box: Box3): { near: number; far: number } {
  if (box.isEmpty()) return { near: focus / 100, far: focus * 1000 };
  const diagonal = box.getSize(new Vector3()).length() || focus;
  const gap = box.distanceToPoint(eye);
  const far = 1.5 * (gap + diagonal);
  // In the corner of a wide view, depth is a small part of distance.
  const near = Math.max(gap / 5, Math.min(focus / 100, diagonal / 2000, 0.1), far / 1e7);
  return { near, far };
}
