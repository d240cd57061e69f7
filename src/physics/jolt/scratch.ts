import { Quaternion, type QuaternionLike, Vector3, type Vector3Like } from 'three';
import type { Jolt, JoltApi } from './runtime.ts';

const RING = 8;

/** Jolt's vectors need destroying, so arguments are lent from rings. Each is good for the next seven of its kind. */
export class Scratch {
  readonly #vectors: Jolt.Vec3[];
  readonly #points: Jolt.RVec3[];
  readonly #quats: Jolt.Quat[];
  #vector = 0;
  #point = 0;
  #quat = 0;

  constructor(api: JoltApi) {
    this.#vectors = Array.from({ length: RING }, () => new api.Vec3());
    this.#points = Array.from({ length: RING }, () => new api.RVec3());
    this.#quats = Array.from({ length: RING }, () => new api.Quat());
  }

  xyz(x: number, y: number, z: number): Jolt.Vec3 {
    this.#vector = (this.#vector + 1) % RING;
    this.#vectors[this.#vector].Set(x, y, z);
    return this.#vectors[this.#vector];
  }

  vector({ x, y, z }: Vector3Like): Jolt.Vec3 {
    return this.xyz(x, y, z);
  }

  point({ x, y, z }: Vector3Like): Jolt.RVec3 {
    this.#point = (this.#point + 1) % RING;
    this.#points[this.#point].Set(x, y, z);
    return this.#points[this.#point];
  }

  quat({ x, y, z, w }: QuaternionLike): Jolt.Quat {
    this.#quat = (this.#quat + 1) % RING;
    this.#quats[this.#quat].Set(x, y, z, w);
    return this.#quats[this.#quat];
  }
}

/** What Jolt returns by value shares one temporary, so copy it at once. */
export function toVector(vector: Jolt.Vec3 | Jolt.RVec3): Vector3 {
  return new Vector3(vector.GetX(), vector.GetY(), vector.GetZ());
}

export function toQuaternion(quat: Jolt.Quat): Quaternion {
  return new Quaternion(quat.GetX(), quat.GetY(), quat.GetZ(), quat.GetW());
}
