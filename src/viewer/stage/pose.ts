import { Euler, MathUtils, Quaternion, Vector3 } from 'three';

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
