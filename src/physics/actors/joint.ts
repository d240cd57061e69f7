import { type Matrix4, Vector3 } from 'three';
import type { ComponentType } from '../../core/component.ts';
import type { Node } from '../../core/node.ts';
import { isReplica } from '../../scene/sharing.ts';
import { Collider, Joint } from '../components/index.ts';
import { Unfit } from '../faults.ts';
import { bodyAbove } from '../fit.ts';
import { matrixBelow, matrixOf, worldMatrixOf } from '../frames.ts';
import type { Solid } from '../solid.ts';
import { type Actor, type Build, type Kind, STEP } from './actor.ts';
import { COUPLINGS, type Coupling, type End, type JointValues } from './constraints.ts';
import { customCouplings } from './custom-joint.ts';
import { framesOf, presentFrame } from './joint-frames.ts';
import { type Rigid, rigid } from './rigid.ts';

/** Changes to these need no new constraint, which would forget the load that it was carrying. */
const LIVE = ['motor', 'target', 'maxForce', 'friction', 'drives', 'breakForce'];

/** Where a joint is fixed: in a body, or with none in the world. */
interface Side {
  readonly holder: Rigid | undefined;
  /** From the space of the node that names it to the holder's rigid frame. */
  readonly matrix: Matrix4;
}

/** Makes a constraint part of a build. */
export function couple(
  build: Build,
  key: string,
  solids: readonly (Solid | undefined)[],
  make: () => Coupling,
): Coupling {
  const { space } = build.context;
  let coupling!: Coupling;
  const link = space.link(key, () => {
    coupling = make();
    return coupling.constraint;
  });
  build.onDrop(() => {
    for (const solid of solids) solid?.wake();
    space.unlink(link);
  });
  for (const solid of solids) solid?.wake();
  return coupling;
}

function colliderAbove(node: Node | null): Node | null {
  let at = node;
  while (at && at.get(Collider)?.role !== 'solid') at = at.parent;
  return at;
}

class Attachment implements Actor {
  readonly afterStep: (() => void) | undefined;
  readonly #build: Build;
  readonly #sides: readonly Side[];
  readonly #points: readonly Vector3[];
  readonly #couplings: readonly Coupling[];

  constructor(build: Build) {
    const { node, context, key } = build;
    const { space } = context;
    this.#build = build;
    const given = node.get(Joint) as JointValues;
    if (given.other && !(given.other.alive && given.other.world === node.world))
      throw new Unfit('the other end of its joint is gone');
    const own = this.#sideOf(node, true);
    const base = given.other ?? (own.holder?.solid.node ?? node).parent;
    const other = this.#sideOf(base, given.other !== null);
    this.#sides = [other, own];
    const solids = this.#sides.map(({ holder }) => holder?.solid);
    const [a, b] = solids;
    if (a && a === b) throw new Unfit('both ends of its joint are in one body');
    if (!solids.some((solid) => solid?.motion === 'dynamic')) {
      if (!a && !b) throw new Unfit('neither end of its joint is in a body');
      [this.#points, this.#couplings] = [[new Vector3(), new Vector3()], []];
      return;
    }
    if (a && b && a.layer.sector !== b.layer.sector) throw new Unfit('the ends of its joint are in different sectors');

    // It goes in the component, or a world saved in mid-swing would take that pose for the joint's zero.
    const values =
      given.otherFrame || given.type === 'distance'
        ? given
        : this.#settle(given, { otherFrame: presentFrame(node, base, given) });
    if (values.axis.every((part) => part === 0)) build.repaired("its joint's axis has no length, so Y is used");
    const frames = framesOf(values, [other.matrix, own.matrix]);
    this.#points = frames.map((frame) => frame.position);
    const isUnmeasured = values.type === 'distance' && values.min === null && values.max === null;
    const now = isUnmeasured ? this.#settle(values, { min: this.#gap(), max: this.#gap() }) : values;
    const ends = frames.map(({ position, rotation }, side): End => {
      const solid = solids[side];
      return {
        body: solid?.body ?? space.jolt.sGetFixedToWorldBody(),
        position: position.clone().sub(solid?.centre ?? space.origin),
        rotation,
      };
    });

    const { type } = now;
    const makers =
      type === 'custom' ? customCouplings(space, ends.toReversed(), now) : [() => COUPLINGS[type](space, ends, now)];
    if (a && b && !now.collide) build.onDrop(space.separations.add(a, b));
    this.#couplings = makers.map((make, i) => couple(build, `${key} ${i}`, solids, make));
    for (const coupling of this.#couplings) coupling.drive?.(now);
    for (const [solid, partner = null] of [solids, solids.toReversed()]) {
      solid?.partners.push(partner);
      build.onDrop(() => solid?.partners.splice(solid.partners.indexOf(partner), 1));
    }
    this.afterStep = () => {
      this.#keepRunning();
      this.#checkStrain();
    };
  }

  /** Fills fields in. Those of a shared joint are the server's to write. */
  #settle(values: JointValues, found: Parameters<typeof Joint>[0] & object): JointValues {
    const { node } = this.#build;
    if (isReplica(node)) return Joint.schema.merge(values, found);
    return node.set(Joint, found).get(Joint) as JointValues;
  }

  /** `named` says that a static body counts too, which keeps the two from colliding. */
  #sideOf(node: Node | null, named: boolean): Side {
    const { context, use, keep, watch, relyOn } = this.#build;
    for (let at = node; at; at = at.parent) keep(at);
    const top = bodyAbove(node) ?? colliderAbove(node);
    const found = top ? context.actor(rigid, top) : undefined;
    if (top && !found && bodyAbove(node)) throw new Unfit('a body of its joint is left out', 'physics-limit');
    const holder = named || found?.solid.motion !== 'static' ? found : undefined;
    if (holder && node) {
      relyOn(holder.solid);
      return { holder, matrix: matrixBelow(top, node, use).premultiply(holder.stretch) };
    }
    if (node) watch(node);
    return { holder, matrix: worldMatrixOf(node) };
  }

  #gap(): number {
    const [a, b] = this.#sides.map(({ holder }, side) => {
      const point = this.#points[side].clone();
      return holder ? point.applyMatrix4(matrixOf(holder.solid.pose)) : point;
    });
    return a.distanceTo(b);
  }

  get position(): number {
    return this.#couplings[0]?.position?.() ?? this.#gap();
  }

  edit(_type: ComponentType, keys: ReadonlySet<string>): boolean {
    const values = this.#build.node.get(Joint);
    if (!values || [...keys].some((key) => !LIVE.includes(key))) return false;
    for (const coupling of this.#couplings) coupling.drive?.(values);
    this.#wake();
    return true;
  }

  #wake(): void {
    for (const { holder } of this.#sides) holder?.solid.wake();
  }

  /** Jolt takes what moves slower than 3 cm/s to be at rest, which would stop a slow motor. */
  #keepRunning(): void {
    const { type, motor, target, drives } = this.#build.node.get(Joint) as JointValues;
    const runs =
      type === 'custom' ? drives.some(({ velocity }) => velocity !== 0) : motor === 'velocity' && target !== 0;
    if (runs) this.#wake();
  }

  moved(): boolean {
    const { node } = this.#build;
    const { other } = node.get(Joint) as JointValues;
    const [far, own] = this.#sides;
    const base = other ?? (own.holder?.solid.node ?? node).parent;
    const stays = ({ holder, matrix }: Side, at: Node | null): boolean =>
      holder !== undefined || matrix.equals(worldMatrixOf(at));
    return stays(far, base) && stays(own, node);
  }

  #checkStrain(): void {
    const { node, context, renew } = this.#build;
    const { breakForce } = node.get(Joint) as JointValues;
    if (breakForce === null || isReplica(node)) return;
    const force = (Math.max(...this.#couplings.map((coupling) => coupling.strain())) * context.substeps) / STEP;
    if (!(force > breakForce && Number.isFinite(force))) return;
    node.set(Joint, { enabled: false });
    context.world.events.emit(Joint.events.broke, force, node);
    renew();
  }
}

export const joint: Kind<Attachment> = {
  name: 'joint',
  components: [Joint],
  reads: [Joint],
  wants: (node) => node.get(Joint)?.enabled === true,
  build: (build) => new Attachment(build),
};
