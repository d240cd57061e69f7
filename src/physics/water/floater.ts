// What water does to one body. Forces are worked out in the body's own axes.
import { Quaternion, Vector3 } from 'three';
import type { Water } from '../../scene/water.ts';
import { type Context, STEP } from '../actors/actor.ts';
import { Body } from '../components/index.ts';
import { toQuaternion, toVector } from '../jolt/scratch.ts';
import { bounded, type Solid } from '../solid.ts';
import { Displacement, displace, type Hull } from './hull.ts';
import { airAt, deepen, type Surface, surfaceUnder } from './surface.ts';

/** In kg/m³. */
export const AIR = 1.2;
/** The share of critical damping that a floating body loses to the waves that it makes. */
const RADIATED = 0.25;
/** Drag grows with the square of speed, and would never bring anything to rest. So speeds count as this much more, in m/s and rad/s. */
const [CREEP, CREEP_SPIN] = [0.2, 0.3];
/** A hull's coefficient of drag ahead; the Froude number at which its own bow wave doubles that; and the most that this multiplies it by. */
const [SLEEK, HULL_SPEED, PLANING] = [0.1, 0.35, 4];
/** In metres, and metres a second. Less than this lets things sleep. */
const CALM = 0.002;

/** The resistance, for a unit of speed, that takes as much from a body in one step as `resistance` would if it eased as the body slowed. */
export function eased(resistance: number, inertia: number): number {
  return resistance / (1 + (resistance * STEP) / inertia);
}

export class Floater {
  readonly solid: Solid;
  readonly hull: Hull;
  readonly mass: number;
  /** About each of its own axes. */
  readonly inertia: Vector3;
  /** Whether it is shaped to go along its Z. */
  sleek = false;
  // These are as `immerse` last found them.
  readonly wet = new Displacement();
  readonly rotation = new Quaternion();
  readonly toLocal = new Quaternion();
  /** The water's and the air's velocities, in the world. */
  readonly flow = new Vector3();
  readonly air = new Vector3();
  density = 0;
  /** Whether it floats, and it or what it floats on still moves. */
  restless = false;
  readonly #up = new Vector3();
  readonly #context: Context;
  readonly #gravityScale: number;

  constructor(context: Context, solid: Solid, hull: Hull) {
    const motion = solid.body.GetMotionProperties();
    const inverse = toVector(motion.GetInverseInertiaDiagonal());
    const toPrincipal = toQuaternion(motion.GetInertiaRotation()).invert();
    this.#context = context;
    this.#gravityScale = motion.GetGravityFactor();
    this.solid = solid;
    this.hull = hull;
    this.mass = solid.mass;
    this.inertia = new Vector3(
      ...[0, 1, 2].map((axis) => {
        const way = new Vector3().setComponent(axis, 1).applyQuaternion(toPrincipal);
        // A locked axis takes no torque, so any number will do for it.
        return 1 / (way.multiply(way).dot(inverse) || 1 / this.mass);
      }),
    );
  }

  get gravity(): number {
    return Math.max(-this.#context.gravity.y * this.#gravityScale, 0);
  }

  floatsIn({ density }: Water): boolean {
    return this.mass < density * this.hull.volume;
  }

  /** Finds how it lies in the water. Returns false if it is clear of that. */
  immerse(water: Water): boolean {
    const { solid, hull, wet } = this;
    if (hull.volume === 0) return false;
    const [centre, top] = [solid.centreOfMass, solid.bounds.max.y];
    this.toLocal.copy(this.rotation.copy(solid.pose.rotation)).invert();
    const surface = surfaceUnder(water, centre, this.rotation, hull.bounds);
    deepen(surface, water, centre, top, hull.bounds.max.distanceTo(hull.bounds.min));
    this.#up.copy(surface.normal).applyQuaternion(this.toLocal);
    displace(hull.corners, this.#up, (surface.height - centre.y) * surface.normal.y, wet);
    if (!(wet.volume > 1e-9 * hull.volume)) return false;
    this.#feel(water, surface, centre);
    return true;
  }

  #feel(water: Water, surface: Surface, centre: Vector3): void {
    this.density = water.density;
    this.flow.copy(surface.velocity);
    this.air.copy(airAt(this.#context, this.solid.layer.sector, centre));
    // Jolt would take the top of a slow bob for rest.
    const stir = Math.abs(this.solid.velocity.y) + this.solid.spin.setY(0).length();
    this.restless = this.floatsIn(water) && water.reach + this.flow.length() + this.air.length() + stir > CALM;
  }

  /** For the coming step. */
  push(force: Vector3, torque: Vector3): void {
    const { scratch } = this.#context.space;
    const inWorld = (vector: Vector3) =>
      scratch.vector(bounded(vector.applyQuaternion(this.rotation)).clampLength(0, this.mass * 1e7));
    this.solid.body.AddForce(inWorld(force));
    this.solid.body.AddTorque(inWorld(torque));
  }

  float(): void {
    const [force, torque] = [new Vector3(), new Vector3()];
    const velocity = this.solid.velocity.sub(this.flow).applyQuaternion(this.toLocal);
    const size = this.wet.bounds.getSize(new Vector3());
    // How hard the water pushes back for each metre that it sinks, and for each radian that it tilts about each axis.
    const heave = this.density * this.gravity * this.wet.waterplane;
    const tilt = this.#spread(size).multiplyScalar(heave);
    this.#buoy(force, torque, velocity, heave, tilt);
    this.#drag(force, velocity, size, heave);
    this.#dragSpin(torque, size, tilt);
    this.#blow(force);
    this.push(force, torque);
  }

  /** The mean square of the waterplane's distance from each axis. */
  #spread(size: Vector3): Vector3 {
    const [x, y, z] = [0, 1, 2].map((i) => (size.getComponent(i) ** 2 * (1 - this.#up.getComponent(i) ** 2)) / 12);
    const up = this.#up;
    return new Vector3((y + z) * (1 - up.x ** 2), (x + z) * (1 - up.y ** 2), (x + y) * (1 - up.z ** 2));
  }

  /** Pressure acts along the surface's normal, which is what makes things surge on a wave. */
  #buoy(force: Vector3, torque: Vector3, velocity: Vector3, heave: number, tilt: Vector3): void {
    const { mass, gravity, wet, inertia } = this;
    const [lift, weight] = [this.density * gravity * wet.volume, mass * gravity];
    // What is as light as a beach ball would be shot out in one step, or shake. So it is pushed no faster than a bubble rises.
    const headroom = Math.max(Math.sqrt(2 * gravity * Math.cbrt(this.hull.volume)) - velocity.dot(this.#up), 0);
    const net = Math.min((lift - weight) * Math.min(mass / (heave * STEP ** 2), 1), (mass * headroom) / STEP);
    force.copy(this.#up).multiplyScalar(weight + net);
    torque.crossVectors(wet.centre, force);
    const pendulum = (weight + net) * wet.centre.length();
    for (let i = 0; i < 3; i++) {
      const share = inertia.getComponent(i) / ((tilt.getComponent(i) + pendulum) * STEP ** 2);
      if (share < 1) torque.setComponent(i, torque.getComponent(i) * share);
    }
  }

  /** What a part of the hull shows along each axis, from its box and how much of that it fills. */
  #areas({ x, y, z }: Vector3, volume: number): Vector3 {
    return new Vector3(y * z, x * z, x * y).multiplyScalar(Math.min(volume / (x * y * z), 1) ** (2 / 3) || 0);
  }

  #drag(force: Vector3, velocity: Vector3, size: Vector3, heave: number): void {
    const { mass } = this;
    const areas = this.#areas(size, this.wet.volume);
    if (this.sleek) {
      const froude = Math.abs(velocity.z) / Math.sqrt(this.gravity * size.z);
      areas.z *= SLEEK * Math.min(1 + (froude / HULL_SPEED) ** 4 || 1, PLANING);
    }
    const speed = velocity.length() + CREEP;
    const left = velocity.clone();
    for (let i = 0; i < 3; i++) {
      const drag = eased((this.density * areas.getComponent(i) * speed) / 2, mass) * velocity.getComponent(i);
      force.setComponent(i, force.getComponent(i) - drag);
      left.setComponent(i, left.getComponent(i) - (drag * STEP) / mass);
    }
    const radiated = 2 * RADIATED * Math.sqrt(heave * Math.max(mass, this.density * this.wet.volume));
    force.addScaledVector(this.#up, -eased(radiated + heave * STEP, mass) * left.dot(this.#up));
  }

  #dragSpin(torque: Vector3, size: Vector3, tilt: Vector3): void {
    const spin = this.solid.spin.applyQuaternion(this.toLocal);
    const [areas, rate] = [this.#areas(size, this.wet.volume), spin.length() + CREEP_SPIN];
    for (let i = 0; i < 3; i++) {
      const [j, k, inertia, stiffness] = [(i + 1) % 3, (i + 2) % 3, this.inertia.getComponent(i), tilt.getComponent(i)];
      // That of two flat plates that turn about their middles.
      const swept =
        (areas.getComponent(j) * size.getComponent(k) ** 3 + areas.getComponent(k) * size.getComponent(j) ** 3) / 32;
      const radiated = 2 * RADIATED * Math.sqrt(stiffness * inertia) + stiffness * STEP;
      const resistance = eased((this.density * swept * rate) / 2 + radiated, inertia);
      torque.setComponent(i, torque.getComponent(i) - resistance * spin.getComponent(i));
    }
  }

  /** On what stands out of the water. A body with a `windShare` is blown already. */
  #blow(force: Vector3): void {
    const { solid, hull, wet } = this;
    if (this.air.lengthSq() === 0 || (solid.node.alive && solid.node.get(Body)?.windShare)) return;
    const wind = this.air.clone().sub(solid.velocity).setY(0).applyQuaternion(this.toLocal);
    const areas = this.#areas(hull.bounds.getSize(new Vector3()), hull.volume);
    const shown = wind.clone().multiply(areas).length() * Math.max(1 - wet.volume / hull.volume, 0);
    force.addScaledVector(wind, eased((AIR * shown) / 2, this.mass));
  }
}
