import { Change, type Changes } from '../core/journal.ts';
import type { Node } from '../core/node.ts';
import { living } from '../scene/placement.ts';
import { isReplica, mayHold } from '../scene/sharing.ts';
import type { Context } from './actors/actor.ts';
import { rigid } from './actors/rigid.ts';
import { Boat, Body, Joint, Vehicle } from './components/index.ts';
import { bodyAbove } from './fit.ts';
import { placementOf } from './frames.ts';
import type { Roster } from './roster.ts';

/** In metres from a held body: one that comes within the first is simulated until it is beyond the second. */
const [NEAR, FAR] = [0.5, 1];
/** In metres: one that has strayed farther from its node is put back there, while it moves and once it rests. */
const [ASTRAY, ASTRAY_AT_REST] = [1, 0.01];
const STEPS_A_LOOK = 4;
const MOST_NEAR = 64;

const isDynamic = (node: Node | null): node is Node => node?.get(Body)?.type === 'dynamic';

/**
 * On a client, the remote bodies that are near one that it holds, or joined to it. Were they kinematic, a held crate could push
 * nothing, and a held link of a chain could not move. So they are simulated here too, unseen, while their nodes follow the server.
 */
export class Understudies {
  nodes: ReadonlySet<Node> = new Set();
  readonly #context: Context;
  readonly #roster: Roster;
  readonly #held = new Set<Node>();

  constructor(context: Context, roster: Roster) {
    this.#context = context;
    this.#roster = roster;
  }

  read(changes: Changes): void {
    if (!(changes.anyBits & Change.Control)) return;
    changes.forEachNode((node, bits) => bits & Change.Control && this.#held.add(node));
    this.#cast();
  }

  beforeStep(): void {
    if (this.#held.size + this.nodes.size === 0 || this.#context.steps % STEPS_A_LOOK !== 0) return;
    for (const node of this.nodes) {
      const solid = node.alive ? this.#context.actor(rigid, node)?.solid : undefined;
      const pose = solid && placementOf(node);
      if (pose && pose.position.distanceTo(solid.pose.position) > (solid.awake ? ASTRAY : ASTRAY_AT_REST))
        solid.place(pose);
    }
    this.#cast();
    this.#roster.settle();
  }

  #cast(): void {
    const [{ world }, held, before] = [this.#context, this.#held, this.nodes];
    for (const node of held)
      if (!node.alive || !isDynamic(node) || !isReplica(node) || world.isRemote(node)) held.delete(node);
    const fits = (node: Node): boolean => isDynamic(node) && !node.has(Vehicle) && !node.has(Boat) && mayHold(node);
    const cast = new Set([...held, ...[...held].flatMap((node) => this.#near(node).filter(fits).slice(0, MOST_NEAR))]);
    const partners = held.size > 0 ? this.#partners() : undefined;
    for (const node of cast) for (const partner of partners?.get(node) ?? []) if (fits(partner)) cast.add(partner);
    this.nodes = new Set([...cast].filter((node) => world.isRemote(node)));
    for (const node of [...before, ...this.nodes])
      if (node.alive && before.has(node) !== this.nodes.has(node)) this.#roster.renewAll(node);
  }

  #near(held: Node): Node[] {
    const own = this.#context.actor(rigid, held)?.solid;
    if (!own) return [];
    const near = own.bounds.expandByScalar(NEAR);
    return this.#context.space
      .solidsIn(own.bounds.expandByScalar(FAR), own.layer.sector)
      .filter(({ node, bounds }) => node.alive && (this.nodes.has(node) || bounds.intersectsBox(near)))
      .map(({ node }) => node);
  }

  #partners(): Map<Node, Node[]> {
    const partners = new Map<Node, Node[]>();
    for (const node of this.#context.world.query(Joint)) {
      const { enabled, other } = node.get(Joint) ?? Joint.schema.defaults;
      const own = bodyAbove(node);
      const far = bodyAbove(living(other) ?? (own ?? node).parent);
      if (enabled && own && far)
        partners.set(own, [...(partners.get(own) ?? []), far]).set(far, [...(partners.get(far) ?? []), own]);
    }
    return partners;
  }
}
