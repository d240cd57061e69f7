import { Euler, MathUtils, type Matrix4, Quaternion, Vector3 } from 'three';

/** The same direction as `angle`, from -π to π. */
export function shortest(angle: number): number {
  return MathUtils.euclideanModulo(angle + Math.PI, 2 * Math.PI) - Math.PI;
}

/** A level perspective camera. Yaw 0 looks north (-Z), and a positive pitch looks up. */
export class Pose {
  readonly position = new Vector3();
  yaw = 0;
  pitch = 0;
  /** Vertical, in degrees. */
  fov = 30;
  /** How far ahead the subject is, in metres. It sets the scale of every move. */
  focus = 5;

  get rotation(): Quaternion {
    return new Quaternion().setFromEuler(new Euler(this.pitch, this.yaw, 0, 'YXZ'));
  }

  get forward(): Vector3 {
    return this.toWorld(0, 0, -1);
  }

  /** Half the view's height, one metre ahead. */
  get halfHeight(): number {
    return Math.tan(MathUtils.degToRad(this.fov) / 2);
  }

  /** A direction in the camera's axes, in the world's. */
  toWorld(x: number, y: number, z: number): Vector3 {
    return new Vector3(x, y, z).applyQuaternion(this.rotation);
  }

  /** Faces along `direction`. Straight up or down, north is at the top or bottom of the view. */
  face({ x, y, z }: Vector3): this {
    const level = Math.hypot(x, z);
    this.yaw = level > 1e-9 * Math.abs(y) ? Math.atan2(-x, -z) : 0;
    this.pitch = Math.atan2(y, level);
    return this;
  }

  /** To the right and up, in radians. It never goes over the top. */
  turn(right: number, up: number): this {
    this.yaw -= right;
    this.pitch = MathUtils.clamp(this.pitch + up, -Math.PI / 2, Math.PI / 2);
    return this;
  }

  /** The way of flying to the right, straight up, and along the line of sight. It is at most 1 long. */
  course(right: number, up: number, ahead: number): Vector3 {
    const direction = this.toWorld(right, 0, -ahead);
    return direction.setY(direction.y + up).clampLength(0, 1);
  }

  /** Goes through a portal, and stays upright. */
  carry(warp: Matrix4, scale: number): this {
    // Straight up or down, the line of sight alone would lose the heading.
    const side = this.toWorld(1, 0, 0).transformDirection(warp);
    this.position.applyMatrix4(warp);
    this.face(this.forward.transformDirection(warp)).focus *= scale;
    if (Math.cos(this.pitch) < 1e-6) this.yaw = Math.atan2(-side.z, side.x);
    return this;
  }

  copy({ position, yaw, pitch, fov, focus }: Pose): this {
    this.position.copy(position);
    return Object.assign(this, { yaw, pitch, fov, focus });
  }

  /** Whether both give the same picture. */
  equals({ position, yaw, pitch, fov }: Pose): boolean {
    return this.position.equals(position) && this.yaw === yaw && this.pitch === pitch && this.fov === fov;
  }

  clone(): Pose {
    return new Pose().copy(this);
  }
}
