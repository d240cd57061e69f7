import { MathUtils, Vector3 } from 'three';
import type { ComponentType, ComponentValues } from '../../core/component.ts';
import { Boat, Body } from '../components/index.ts';
import { Unfit } from '../faults.ts';
import { bounded } from '../solid.ts';
import { eased, type Floater } from '../water/floater.ts';
import { forceOnSails } from '../water/sails.ts';
import { type Actor, type Build, type Kind, STEP } from './actor.ts';
import { rigid } from './rigid.ts';

type Values = ComponentValues<typeof Boat>;

/** In newtons a kilogram. */
const [ENGINE, OARS] = [1, 0.2];
/** In its own lengths: the radius of its tightest turn, and the least depth of its keel. */
const [TURN, KEEL] = [1.2, 0.06];
/** The Froude number that it steers as if it made, when it is driven. So it can always be got out of irons. */
const STEERAGE = 0.12;
/** In its own beams: the height of the metacentre that ballast adds, and the longest lever that this comes to. */
const [BALLAST, LONGEST_LEVER] = [0.1, 0.6];
/** An anchor's chain, for each kilogram of boat: its spring in 1/s², its damping in 1/s, and its hardest pull in m/s². */
const CHAIN = { spring: 1, damping: 1.5, most: 5 };
/** The speed of the current that swings a boat at anchor as a wind of 1 m/s does. */
const VANE = 0.12;

/** A `Boat`, which steers its node's body. All its vectors are in that body's axes. */
class Helm implements Actor {
  readonly #build: Build;
  readonly #floater: Floater;
  readonly #size: Vector3;

  constructor(build: Build) {
    const { node, context } = build;
    const solid = context.actor(rigid, node)?.solid;
    if (solid?.motion !== 'dynamic') throw new Unfit('a boat needs a dynamic Body');
    build.relyOn(solid);
    const floater = context.floating.floaterOf(solid);
    if (floater.hull.volume === 0) throw new Unfit('a boat needs a collider or a mesh for its hull');
    floater.sleek = true;
    build.onDrop(() => Object.assign(floater, { sleek: false }));
    [this.#build, this.#floater] = [build, floater];
    this.#size = floater.hull.bounds.getSize(new Vector3());
    solid.wake();
  }

  edit(type: ComponentType): boolean {
    this.#floater.solid.wake();
    return type === Boat;
  }

  beforeStep(): void {
    const [{ context, node }, floater] = [this.#build, this.#floater];
    if (!context.floating.isWet(floater)) return;
    const values = node.get(Boat) as Values;
    const { solid, toLocal, mass } = floater;
    const [force, torque] = [new Vector3(), new Vector3()];
    const velocity = solid.velocity.sub(floater.flow).applyQuaternion(toLocal);
    const up = new Vector3(0, 1, 0).applyQuaternion(toLocal);
    if (values.throttle !== 0) solid.wake();
    force.z -= values.throttle * (values.thrust ?? mass * (values.sailArea > 0 ? OARS : ENGINE));
    this.#sail(values, force, torque, up);
    this.#grip(values, force, velocity);
    // A boat that heels must not lift itself by its sails, nor dive by its keel.
    force.projectOnPlane(up);
    this.#right(values, torque, up);
    this.#steer(values, torque, velocity, up);
    this.#moor(values, force, torque, up);
    floater.push(force, torque);
  }

  #sail({ sail, sailArea }: Values, force: Vector3, torque: Vector3, up: Vector3): void {
    const { air, solid, toLocal, mass } = this.#floater;
    if (sailArea === 0) return;
    const wind = air.clone().sub(solid.velocity).setY(0).applyQuaternion(toLocal).setY(0);
    // Heeling spills the wind.
    const push = forceOnSails(wind, sailArea * Math.max(up.y, 0) ** 2, sail);
    force.add(push.clampLength(0, mass * wind.length()));
    torque.z -= push.x * (0.6 * Math.sqrt(sailArea) + this.#size.y / 2);
  }

  /** A keel is a wing, so it holds better the faster it goes. */
  #grip({ keel }: Values, force: Vector3, velocity: Vector3): void {
    const { wet, density, mass } = this.#floater;
    const { y: draught, z: length } = wet.bounds.getSize(new Vector3());
    const area = (keel * length * Math.max(draught, KEEL * length)) / 2;
    force.x -= eased((density * area * (3 * Math.abs(velocity.z) + Math.abs(velocity.x))) / 2, mass) * velocity.x;
  }

  /** Ballast makes up for any top weight, and pulls ever harder, so that a boat comes up even from upside down. */
  #right({ keel }: Values, torque: Vector3, up: Vector3): void {
    const { mass, gravity, wet, inertia } = this.#floater;
    const [beam, tilt] = [this.#size.x, Math.acos(MathUtils.clamp(up.y, -1, 1))];
    const axis = new Vector3(up.z, 0, -up.x);
    // Upside down, it rolls over and does not somersault.
    if (up.y < 0) axis.set(0, 0, up.x > 0 ? -1 : 1);
    const ballast = Math.min(BALLAST * beam * tilt * (1 + (tilt / 0.6) ** 2), LONGEST_LEVER * beam);
    const lever = keel * ballast + Math.min(keel, 1) * Math.max(-wet.centre.y, 0) * Math.sin(tilt);
    const most = (Math.min(inertia.x, inertia.z) * tilt) / (2 * STEP) ** 2;
    torque.addScaledVector(axis.normalize(), Math.min(mass * gravity * lever, most));
  }

  #steer(values: Values, torque: Vector3, velocity: Vector3, up: Vector3): void {
    const { solid, air, flow, toLocal, inertia, gravity } = this.#floater;
    const { steer, throttle, sail, sailArea, anchor, keel } = values;
    const length = this.#size.z;
    const least = STEERAGE * Math.sqrt(gravity * length) * Math.max(Math.abs(throttle), sailArea > 0 ? sail : 0);
    const way = -velocity.z;
    const steerage = Math.abs(way) > least ? way : throttle < 0 ? -least : least;
    const stream = anchor ? flow.clone().addScaledVector(air, VANE).setY(0).applyQuaternion(toLocal) : new Vector3();
    const wanted = (stream.x - (steer * steerage) / TURN) / length;
    const hold = (0.3 * Math.min(keel, 1) + (4 * Math.abs(steerage)) / length) * inertia.y;
    torque.addScaledVector(up, eased(hold, inertia.y) * (wanted - solid.spin.y));
  }

  #moor({ anchor, scope }: Values, force: Vector3, torque: Vector3, up: Vector3): void {
    if (!anchor) return;
    const { solid, hull, rotation, toLocal, mass } = this.#floater;
    const bow = new Vector3(0, 0, hull.bounds.min.z);
    const reach = bow.clone().applyQuaternion(rotation);
    const chain = bounded(new Vector3(...anchor).sub(solid.centreOfMass).sub(reach)).setY(0);
    const stretch = chain.length() - (scope ?? this.#size.z);
    if (stretch <= 0) return;
    const closing = solid.spin.cross(reach).add(solid.velocity).dot(chain.normalize());
    const pull = MathUtils.clamp(
      CHAIN.spring * stretch - CHAIN.damping * closing * Math.min(stretch, 1),
      0,
      CHAIN.most,
    );
    force.add(chain.applyQuaternion(toLocal).multiplyScalar(mass * pull));
    torque.add(bow.cross(chain).projectOnVector(up));
  }
}

export const boat: Kind = {
  name: 'boat',
  components: [Boat],
  reads: [Boat, Body],
  wants: (node) => node.has(Boat) && !node.world.isRemote(node),
  build: (build) => new Helm(build),
};
