import type { Plane } from 'three';
import type { Vec3 } from '../core/math.ts';
import { COMBINE_RULES } from './components/bodies.ts';
import type { ColliderValues } from './fit.ts';
import * as At from './jolt/layout.ts';
import type { Jolt, JoltApi, Runtime } from './jolt/runtime.ts';
import type { Solid } from './solid.ts';

export type Material = Pick<ColliderValues, 'friction' | 'restitution' | 'frictionCombine' | 'restitutionCombine'>;

export const MOST_FRICTION = 1000;

/** What is special about a body's contacts. */
export interface Surface {
  /** One for each part. */
  readonly materials: readonly Material[];
  readonly reports: boolean;
  /** Bodies heavier than this are not stopped by it. */
  readonly yieldsTo?: number;
}

export interface LoggedContact {
  readonly first: number;
  readonly second: number;
  readonly speed: number;
  /** From the origin of physics. */
  readonly point: Vec3;
  /** From the first to the second. */
  readonly normal: Vec3;
}

/** Our side of `jolt/assembly/listener.ts`. Jolt calls it only while some body has a surface, or contacts are being counted. */
export class Listener {
  readonly #api: JoltApi;
  readonly #system: Jolt.PhysicsSystem;
  readonly #address: number;
  readonly #capacity: number;
  #surfaces = 0;
  #openings = 0;

  constructor(
    { api, listener }: Runtime,
    system: Jolt.PhysicsSystem,
    pairs: Jolt.ObjectLayerPairFilterTable,
    capacity: number,
  ) {
    this.#api = api;
    this.#system = system;
    this.#capacity = capacity;
    const methods = api._webidl_malloc(24);
    this.#address = api._webidl_malloc(At.LISTENER_LOG + capacity * At.RECORD_BYTES);
    // Two destructors come first, and are never called.
    api.HEAPU32.set([0, 0, listener.accept, listener.touch, listener.touch, listener.ignore], methods / 4);
    api.HEAPU32[this.#address / 4] = methods;
    api.HEAPU32[(this.#address + At.LISTENER_CAPACITY) / 4] = capacity;
    api.HEAPU32[(this.#address + At.LISTENER_PAIRS) / 4] = api.HEAPU32[(api.getPointer(pairs) + At.PAIRS_TABLE) / 4];
  }

  dress(solid: Solid, { materials, reports, yieldsTo }: Surface): void {
    const api = this.#api;
    const [first] = materials;
    const isPlain = ({ friction, restitution, frictionCombine, restitutionCombine }: Material): boolean =>
      friction === first.friction &&
      restitution === first.restitution &&
      frictionCombine === 'auto' &&
      restitutionCombine === 'auto';
    const isEven = materials.every(isPlain) && !solid.layer.mixed;
    if (!reports && yieldsTo === undefined && isEven) return;
    // Otherwise Jolt merges the contacts of different parts.
    if (!isEven && materials.length > 1) solid.body.SetUseManifoldReduction(false);
    const address = api._webidl_malloc(At.SURFACE_PARTS + (solid.partMask + 1) * At.PART_BYTES);
    const [words, floats] = [api.HEAPU32, api.HEAPF32];
    words[(address + At.SURFACE_REPORTS) / 4] = Number(reports);
    floats[(address + At.SURFACE_YIELDS) / 4] = yieldsTo === undefined ? 0 : 1 / yieldsTo;
    words[(address + At.SURFACE_PART_MASK) / 4] = solid.partMask;
    for (const [part, material] of materials.entries()) {
      const at = (address + At.SURFACE_PARTS + part * At.PART_BYTES) / 4;
      floats.set([Math.min(material.friction, MOST_FRICTION), material.restitution], at);
      words[at + At.PART_LAYER / 4] = (solid.partLayers[part] ?? solid.layer).number;
      words.set(
        [COMBINE_RULES.indexOf(material.frictionCombine), COMBINE_RULES.indexOf(material.restitutionCombine)],
        at + 2,
      );
    }
    solid.body.SetUserData(address);
    this.#surfaces++;
    solid.onRemove.add(() => {
      api._webidl_free(address);
      this.#surfaces--;
    });
  }

  /** For the next step, a wall in that plane does not stop the body. The plane is about the origin of physics. */
  open(solid: Solid, { normal, constant }: Plane): void {
    if (this.#openings === At.MOST_OPENINGS) return;
    const at = (this.#address + At.LISTENER_OPENINGS + 4 + this.#openings++ * At.OPENING_BYTES) / 4;
    this.#api.HEAPU32[at] = solid.address;
    this.#api.HEAPF32.set([...normal, constant], at + 1);
    this.#system.GetBodyInterfaceNoLock().InvalidateContactCache(solid.body.GetID());
  }

  beginStep(counting: boolean): void {
    const api = this.#api;
    api.HEAPU32.set([Number(counting), 0, 0], (this.#address + At.LISTENER_COUNTING) / 4);
    api.HEAPU32[(this.#address + At.LISTENER_OPENINGS) / 4] = this.#openings;
    const address = counting || this.#surfaces + this.#openings > 0 ? this.#address : 0;
    this.#openings = 0;
    this.#system.SetContactListener(api.wrapPointer(address, api.ContactListener));
  }

  /** All of the last step's, if they were counted. */
  get contactCount(): number {
    return this.#api.HEAPU32[(this.#address + At.LISTENER_CONTACTS) / 4];
  }

  /** Those of bodies that report, in an order that does not depend on threads. */
  read(): LoggedContact[] {
    const [words, floats] = [this.#api.HEAPU32, this.#api.HEAPF32];
    const length = Math.min(words[(this.#address + At.LISTENER_LOGGED) / 4], this.#capacity);
    const vectorAt = (at: number): Vec3 => [floats[at], floats[at + 1], floats[at + 2]];
    const contacts = Array.from({ length }, (_, place): LoggedContact => {
      const at = (this.#address + At.LISTENER_LOG + place * At.RECORD_BYTES) / 4;
      const [point, normal] = [vectorAt(at + At.RECORD_POINT / 4), vectorAt(at + At.RECORD_NORMAL / 4)];
      return { first: words[at], second: words[at + 1], speed: floats[at + At.RECORD_SPEED / 4], point, normal };
    });
    return contacts.sort(
      (a, b) =>
        a.first - b.first ||
        a.second - b.second ||
        b.speed - a.speed ||
        a.point[0] - b.point[0] ||
        a.point[1] - b.point[1] ||
        a.point[2] - b.point[2],
    );
  }
}
