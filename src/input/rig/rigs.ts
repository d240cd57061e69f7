import { Vector3 } from 'three';
import type { ComponentValues } from '../../core/component.ts';
import type { Node } from '../../core/node.ts';
import type { PluginContext } from '../../core/plugin.ts';
import { AfterRestore } from '../../saving/points.ts';
import { living, ownerOf, place, placementOf, scaleOf } from '../../scene/placement.ts';
import { hasUser } from '../../scene/sharing.ts';
import { runLocomotion } from '../locomotion/run.ts';
import type { Input } from '../service.ts';
import { Hand, Rig } from './components.ts';
import { WorkingHand } from './hand.ts';
import { actingRig, isWorking } from './stand-ins.ts';
import { stanceOf, type Watched } from './view.ts';

const PARTS = { head: 'head', leftHand: 'left hand', rightHand: 'right hand', wand: 'wand' } as const;
type Part = keyof typeof PARTS;
/** Where the right hand rests, from the head. */
const RESTING_HAND = new Vector3(0.22, -0.3, -0.35);
/** Hands act before cameras read `look`, carry before physics steps, and are placed after cameras have been. */
const ORDER = { act: -1100, carry: -400, place: 1200 };

/** The rig that a hand works for, or null while it rests. A tracked hand is hidden while nothing tracks it. */
function rigOf(hand: Node): Node | null {
  const owner = ownerOf(hand, Rig);
  const rig = owner && actingRig(owner);
  if (!rig || !isWorking(rig)) return null;
  const { aim, wand } = rig.get(Rig) as ComponentValues<typeof Rig>;
  return aim === 'tracked' && living(rig === owner ? hand : wand)?.visible === false ? null : rig;
}

function partsOf(rig: Node): Record<Part, Node> {
  const entries = (Object.keys(PARTS) as Part[]).map((part) => {
    const given = living(rig.get(Rig)?.[part]);
    const node = given ?? rig.world.spawn({ name: PARTS[part], parent: rig }, ...(part === 'wand' ? [Hand()] : []));
    if (!given) rig.set(Rig, { [part]: node });
    return [part, node];
  });
  return Object.fromEntries(entries);
}

/** What a scene has put in its rig's hands goes along with the tracked ones. */
function followStandIn(rig: Node): void {
  const [own, tracked] = [partsOf(rig), partsOf(actingRig(rig))];
  for (const part of Object.keys(PARTS) as Part[]) place(own[part], placementOf(tracked[part]));
}

/** Places the parts of each `Rig`, and works each `Hand` and `Locomotion`. */
export function runRigs(context: PluginContext<Watched>, input: Input): void {
  const { engine } = context;
  const { world } = engine;
  const hands = new Map<Node, WorkingHand>();
  const seenFromOutside = new WeakSet<Node>();

  const pose = (rig: Node): void => {
    const { aim, enabled } = rig.get(Rig) as ComponentValues<typeof Rig>;
    const { head, leftHand, rightHand, wand } = partsOf(rig);
    const cursor = aim === 'cursor' ? input.cursor : null;
    const stance = enabled && aim !== 'tracked' ? stanceOf(engine, rig, cursor) : null;
    if (stance?.fromOutside && aim === 'view') seenFromOutside.add(rig);
    else seenFromOutside.delete(rig);
    if (!stance) return;
    place(head, stance.head);
    place(wand, stance.wand);
    for (const [hand, side] of [[leftHand, -1] as const, [rightHand, 1] as const]) {
      const offset = RESTING_HAND.clone()
        .setX(side * RESTING_HAND.x)
        .multiplyScalar(scaleOf(rig));
      place(hand, { ...stance.head, position: offset.applyQuaternion(stance.head.rotation).add(stance.head.position) });
    }
  };

  const act = ({ dt }: { dt: number }): void => {
    for (const rig of world.query(Rig)) if (actingRig(rig) !== rig) followStandIn(rig);
    for (const [node, hand] of hands) {
      if (node.alive && node.has(Hand) && rigOf(node) === hand.rig) continue;
      hands.delete(node);
      hand.retire();
    }
    for (const node of world.query(Hand)) {
      const rig = rigOf(node);
      if (!rig) continue;
      if (!hands.has(node)) hands.set(node, new WorkingHand(engine, input, node, rig));
      hands.get(node)?.act(dt, seenFromOutside.has(rig));
    }
  };
  const working = (): WorkingHand[] => [...hands.values()].filter(({ node }) => node.alive && node.has(Hand));
  const carry = ({ dt }: { dt: number }): void => {
    for (const hand of working()) hand.step(dt);
  };
  const draw = ({ dt }: { dt: number }): void => {
    for (const rig of world.query(Rig)) {
      if (actingRig(rig) !== rig) followStandIn(rig);
      else if (hasUser(rig)) pose(rig);
    }
    for (const hand of working()) hand.follow(dt);
  };
  context.on('input', act, { order: ORDER.act });
  context.on('fixed', carry, { order: ORDER.carry });
  context.on('late', draw, { order: ORDER.place });
  runLocomotion(context, input, (rig, warp, sector) => {
    for (const hand of working()) if (hand.rig === rig) hand.jump(warp, sector);
  });
  context.add(AfterRestore, () => hands.clear());
  context.onDispose(() => {
    for (const hand of hands.values()) hand.retire();
  });
}
