import { Vector3 } from 'three';
import { CycloramaError } from '../core/errors.ts';
import { field } from '../core/fields.ts';
import type { Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import { STEP } from './actors/actor.ts';
import { Walker, walker } from './actors/character.ts';
import { joint } from './actors/joint.ts';
import { ragdoll } from './actors/ragdoll.ts';
import { rigid } from './actors/rigid.ts';
import { type Soft, soft } from './actors/soft.ts';
import { standIn } from './actors/stand-in.ts';
import { Body, Character, Joint } from './components/index.ts';
import { label } from './faults.ts';
import { placementOf } from './frames.ts';
import { Queries } from './queries.ts';
import type {
  BoatState,
  CastHit,
  CastOptions,
  CastShape,
  CharacterState,
  PhysicsSnapshot,
  PhysicsStatistics,
  PhysicsWorld,
} from './service.ts';
import type { Simulation } from './simulation.ts';
import { hashOf } from './snapshot-format.ts';
import type { Snapshots } from './snapshots.ts';
import { bounded, Solid } from './solid.ts';
import { boatStateOf, depthOf } from './water/state.ts';
import { STANDS, UNDER } from './water/swimming.ts';

const vec3 = field.vec3();
const vectorOf = (given: Vec3, name: string): Vector3 => bounded(new Vector3(...vec3.parse(given, name)));

/** What a node stands for. A ragdoll's root stands for all its limbs. */
type Subject = { readonly node: Node; readonly parts: readonly (Solid | Walker | Soft)[] };

/** The `Physics` service. */
export class Handle implements PhysicsWorld {
  readonly #snapshots: Snapshots;
  readonly #simulation: Simulation;
  readonly #queries: Queries;
  readonly #host: { willChange(): void; readonly threads: number };

  /** `host.willChange` is called before anything that a transaction may have to take back. */
  constructor(simulation: Simulation, snapshots: Snapshots, host: { willChange(): void; readonly threads: number }) {
    this.#simulation = simulation;
    this.#host = host;
    this.#queries = new Queries(simulation.world, simulation.space, simulation.scenery.props);
    this.#snapshots = snapshots;
  }

  #find(given: Node): Subject | null {
    const simulation = this.#simulation;
    simulation.world.checkOwn(given, 'node');
    simulation.sync();
    const path: Node[] = [];
    for (let node: Node | null = given; node; node = node.parent) {
      path.push(node);
      const one =
        simulation.actor(walker, node) ??
        simulation.actor(soft, node) ??
        (simulation.actor(rigid, node) ?? simulation.actor(standIn, node))?.solid;
      if (one) return { node, parts: [one] };
      const doll =
        simulation.actor(ragdoll, node) ??
        (node.has(Character) ? simulation.actors(ragdoll).find(({ drives }) => drives === node) : undefined);
      const limbs = doll?.limbs.map(({ solid }) => solid) ?? [];
      const limb = limbs.findLast((solid) => path.includes(solid.node));
      if (limbs.length > 0) return limb ? { node: limb.node, parts: [limb] } : { node, parts: limbs };
    }
    return null;
  }

  #parts(node: Node, changing = false): Subject['parts'] {
    if (changing) this.#host.willChange();
    const subject = this.#find(node);
    if (subject) return subject.parts;
    throw new CycloramaError('no-body', `node ${label(node)} is in no body or character`, {
      remedy: 'Give it a Body, and see the warnings for why one was left out.',
    });
  }

  #massOf(part: Subject['parts'][number]): number {
    return part instanceof Walker ? Math.max(part.drives.get(Character)?.mass ?? 0, 1e-6) : part.mass;
  }

  #solidOf(part: Subject['parts'][number]): Solid {
    return part instanceof Solid ? part : part.solid;
  }

  velocity(node: Node, point?: Vec3): Vec3 {
    const parts = this.#parts(node);
    const [first] = parts;
    if (parts.length > 1) {
      const momentum = parts.reduce(
        (sum, part) => sum.addScaledVector(part.velocity, this.#massOf(part)),
        new Vector3(),
      );
      return momentum.divideScalar(this.mass(node)).toArray();
    }
    const turning =
      point && first instanceof Solid
        ? first.spin.cross(vectorOf(point, 'point').sub(first.centreOfMass))
        : new Vector3();
    return turning.add(first.velocity).toArray();
  }

  angularVelocity(node: Node): Vec3 {
    return this.#solidOf(this.#parts(node)[0]).spin.toArray();
  }

  setVelocity(node: Node, velocity: Vec3, angularVelocity?: Vec3): void {
    const [linear, angular] = [
      vectorOf(velocity, 'velocity'),
      angularVelocity && vectorOf(angularVelocity, 'angularVelocity'),
    ];
    for (const part of this.#parts(node, true)) {
      if (!(part instanceof Solid)) part.velocity = linear;
      else if (part.motion === 'dynamic') part.setVelocity(linear, angular ?? part.spin);
      else if (part.motion === 'kinematic' && part.node.has(Body) && !part.node.world.isRemote(part.node)) {
        const { parent } = part.node;
        const inParent = (vector: Vector3): Vec3 =>
          (parent ? vector.applyQuaternion(placementOf(parent).rotation.invert()) : vector).toArray();
        part.node.set(Body, { velocity: inParent(linear), angularVelocity: angular && inParent(angular) });
      }
    }
  }

  applyImpulse(node: Node, impulse: Vec3, point?: Vec3): void {
    this.#push(node, vectorOf(impulse, 'impulse'), point, false);
  }

  applyForce(node: Node, force: Vec3, point?: Vec3): void {
    this.#push(node, vectorOf(force, 'force'), point, true);
  }

  #push(node: Node, push: Vector3, point: Vec3 | undefined, lasts: boolean): void {
    const { space } = this.#simulation;
    const at = point && vectorOf(point, 'point');
    const distance = (part: Subject['parts'][number]): number =>
      at ? this.#solidOf(part).centreOfMass.distanceTo(at) : 0;
    const parts = this.#parts(node, true)
      .toSorted((a, b) => distance(a) - distance(b))
      .slice(0, at ? 1 : undefined);
    const mass = parts.reduce((sum, part) => sum + this.#massOf(part), 0);
    for (const part of Number.isFinite(mass) ? parts : []) {
      if (!(part instanceof Solid)) {
        part.velocity = part.velocity.addScaledVector(push, (lasts ? STEP : 1) / mass);
        continue;
      }
      const share = space.scratch.vector(
        push
          .clone()
          .multiplyScalar(part.mass / mass)
          .clampLength(0, part.mass * 1e7),
      );
      const where = space.pointOf(
        at ? at.clone().sub(part.centreOfMass).clampLength(0, 1e5).add(part.centreOfMass) : part.centreOfMass,
      );
      part.wake();
      if (at) part.body[lasts ? 'AddForce' : 'AddImpulse'](share, where);
      else part.body[lasts ? 'AddForce' : 'AddImpulse'](share);
    }
  }

  applyTorque(node: Node, torque: Vec3): void {
    const given = vectorOf(torque, 'torque');
    const [part] = this.#parts(node, true);
    if (!(part instanceof Solid) || part.motion !== 'dynamic') return;
    part.wake();
    part.body.AddTorque(this.#simulation.space.scratch.vector(given.clampLength(0, part.mass * 1e7)));
  }

  mass(node: Node): number {
    return this.#parts(node).reduce((sum, part) => sum + this.#massOf(part), 0);
  }

  isAwake(node: Node): boolean {
    return this.#parts(node).some((part) => part instanceof Walker || this.#solidOf(part).awake);
  }

  wake(node: Node): void {
    for (const part of this.#parts(node, true)) this.#solidOf(part).wake();
  }

  bodyOf(node: Node): Node | null {
    return this.#find(node)?.node ?? null;
  }

  touching(node: Node): Node[] {
    this.#simulation.world.checkOwn(node, 'node');
    return this.#simulation.touches.of(node);
  }

  jointPosition(node: Node): number {
    this.#find(node);
    const made = this.#simulation.actor(joint, node);
    if (made) return made.position;
    throw new CycloramaError(
      'no-joint',
      `node ${label(node)} has no joint${node.has(Joint) ? ' that is in use' : ''}`,
      {
        remedy: 'Give it an enabled Joint, and see the warnings for why one was left out.',
      },
    );
  }

  character(node: Node): CharacterState {
    const part = this.#find(node)?.parts[0];
    const values = node.get(Character);
    if (part instanceof Walker) return part.describe();
    const other = this.#simulation.actor(standIn, node);
    if (other) {
      const speed = other.solid.velocity.setY(0).length();
      const [stance, { height }] = [values?.stance ?? 'stand', other];
      const depth = values?.swims === false ? 0 : depthOf(this.#simulation, other.solid) / height;
      const [swimming, submerged] = [depth > STANDS, depth > UNDER];
      return { grounded: !swimming, ground: null, stance, height, speed, swimming, submerged };
    }
    // It is limp, or has been left out.
    const still = { grounded: false, ground: null, speed: 0, swimming: false, submerged: false };
    if (values) return { ...still, stance: 'crawl', height: values.crawlHeight };
    throw new CycloramaError('no-body', `node ${label(node)} is in no character`, { remedy: 'Give it a Character.' });
  }

  boat(node: Node): BoatState {
    const [part] = this.#parts(node);
    return boatStateOf(this.#simulation, this.#solidOf(part));
  }

  raycast(origin: Vec3, direction: Vec3, options: CastOptions = {}): CastHit | null {
    this.#simulation.sync();
    return this.#queries.raycast(origin, direction, options);
  }

  shapecast(shape: CastShape, origin: Vec3, direction: Vec3, options: CastOptions = {}): CastHit | null {
    this.#simulation.sync();
    return this.#queries.shapecast(shape, origin, direction, options);
  }

  overlap(shape: CastShape, position: Vec3, options: CastOptions = {}): Node[] {
    this.#simulation.sync();
    return this.#queries.overlap(shape, position, options);
  }

  snapshot(): PhysicsSnapshot {
    this.#simulation.sync();
    return { bytes: this.#snapshots.save() };
  }

  restore(snapshot: PhysicsSnapshot): void {
    this.#host.willChange();
    this.#simulation.replace(() => this.#snapshots.restore(snapshot?.bytes));
  }

  hash(): string {
    return hashOf(this.snapshot().bytes);
  }

  get statistics(): PhysicsStatistics {
    const { space, scenery } = this.#simulation;
    this.#simulation.sync();
    return {
      bodies: space.count - scenery.residents.size,
      awake: space.awake,
      joints: space.links.size,
      sceneryTriangles: scenery.triangles,
      memory: space.heap.used,
      threads: this.#host.threads,
    };
  }
}
