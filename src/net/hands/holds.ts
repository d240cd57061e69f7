import { CycloramaError } from '../../core/errors.ts';
import type { Vec3 } from '../../core/math.ts';
import type { Node } from '../../core/node.ts';
import { Hand, Rig } from '../../input/rig/components.ts';
import { Physics } from '../../physics/service.ts';
import { living, ownerOf } from '../../scene/placement.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { type Hold, hasUser } from '../../scene/sharing.ts';
import { Held } from '../components.ts';
import { holderOf } from '../ownership.ts';
import type { Observed } from '../plugin.ts';
import type { NetService } from '../service.ts';
import { carried } from './events.ts';

/** Refusals that the user sees for themselves, as the thing slips from their hand. */
const EXPECTED = /^(refused|left|no-answer)$/;

/** On a client: takes the shared nodes that hands and pointers move, and lets go of each with the last of them. */
export class Holds {
  readonly #engine: Observed;
  readonly #net: NetService;
  readonly #open = new Map<Node, Set<Hold>>();
  /** Who held each node at the last frame, and for this participant's, the sector that the server knows it in. */
  #seen = new Map<Node, { by: string; sector: Node | null }>();
  /** They wait for a free hand. */
  readonly #gifts = new Set<Node>();
  #me = '';

  constructor(engine: Observed, net: NetService) {
    this.#engine = engine;
    this.#net = net;
  }

  isFree(node: Node): boolean {
    const { me } = this.#net;
    return me !== null && me.role !== 'spectator' && ['', me.id].includes(holderOf(node));
  }

  readonly #report = (error: unknown): void => {
    if (!(error instanceof CycloramaError && EXPECTED.test(error.code))) this.#engine.reporter.error(error, 'net');
  };

  hold(node: Node): Hold {
    const net = this.#net;
    if (!this.isFree(node)) return { lost: true, end() {} };
    if (!net.holds(node)) net.take(node).catch(this.#report);
    const all = this.#open.get(node) ?? new Set<Hold>();
    const hold: Hold = {
      get lost() {
        return !net.holds(node);
      },
      end: (velocity) => {
        if (!all.delete(hold) || all.size > 0) return;
        this.#open.delete(node);
        if (!hold.lost) this.#release(node, velocity);
      },
    };
    this.#open.set(node, all.add(hold));
    this.#gifts.delete(node);
    return hold;
  }

  #release(node: Node, given: Vec3 | undefined): void {
    const physics = this.#engine.extensions(Physics).at(-1);
    const moving = physics?.bodyOf(node) === node ? physics : undefined;
    const [velocity, spin] = [given ?? moving?.velocity(node), moving?.angularVelocity(node)];
    this.#net.release(node, { velocity, spin }).catch(this.#report);
  }

  /** Once a frame, when what is held has been moved. */
  update(): void {
    const { world } = this.#engine;
    const [me, before] = [this.#net.me?.id ?? '', this.#seen];
    // What a page held before it was reloaded is handed back to it.
    const isNew = me !== this.#me;
    this.#me = me;
    if (before.size === 0 && !world.store.components.get(Held)?.size) return;
    this.#seen = new Map();
    for (const node of world.query(Held)) {
      const [by, sector, last] = [holderOf(node), sectorOf(node), before.get(node)];
      this.#seen.set(node, { by, sector });
      if (by !== me) continue;
      if ((last ? last.by !== me : isNew) && !this.#open.has(node)) this.#gifts.add(node);
      if (last?.sector !== sector && this.#open.has(node)) world.events.emit(carried, { sector }, node);
    }
    for (const gift of this.#gifts) this.#receive(gift);
  }

  #receive(gift: Node): void {
    const isFree = (hand: Node): boolean =>
      hasUser(hand) && !living(hand.get(Hand)?.held) && ownerOf(hand, Rig)?.get(Rig)?.enabled === true;
    const hand = this.#net.holds(gift) ? this.#engine.world.query(Hand).find(isFree) : null;
    hand?.set(Hand, { held: gift });
    if (hand !== undefined) this.#gifts.delete(gift);
  }
}
