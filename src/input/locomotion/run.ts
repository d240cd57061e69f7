import type { Node } from '../../core/node.ts';
import type { PluginContext } from '../../core/plugin.ts';
import { Locomotion, Rig } from '../rig/components.ts';
import { isWorking, ownRigs } from '../rig/stand-ins.ts';
import type { Watched } from '../rig/view.ts';
import type { Input } from '../service.ts';
import { followHead, followThroughPortals } from './footsteps.ts';
import { Mover, type OnJump } from './mover.ts';
import { Person, settingsNodeOf } from './person.ts';

/** It acts between hands and cameras, steps after players, crosses before travellers, and draws once the hands are placed. */
const ORDER = { act: -1050, step: -450, cross: 900, draw: 1250 };

const movers = new WeakMap<Node, Mover>();

/** The part of a rig that is aiming a teleport. */
export function aimingPart(rig: Node): Node | null {
  return movers.get(rig)?.teleporter.hand ?? null;
}

/** Works each `Locomotion`, and has a body follow its tracked head. */
export function runLocomotion(context: PluginContext<Watched>, input: Input, onJump: OnJump): void {
  const { engine } = context;
  const { world } = engine;
  /** Each rig that is being moved, with its body. */
  const moved = new Map<Node, Node | null>();
  const people = (): Person[] =>
    world.store.components.get(Rig)?.size ? ownRigs(world).map((rig) => new Person(engine, rig)) : [];
  const moves = (rig: Node): boolean => isWorking(rig) && settingsNodeOf(rig).get(Locomotion)?.enabled === true;
  const keepOnly = (rigs: readonly Node[]): void => {
    for (const [rig, body] of moved) {
      if (rigs.includes(rig) || !moved.delete(rig)) continue;
      movers.get(rig)?.retire(body);
      movers.delete(rig);
    }
  };
  const act = ({ dt }: { dt: number }): void => {
    const moving = people().filter(({ rig }) => moves(rig));
    keepOnly(moving.map(({ rig }) => rig));
    for (const person of moving) {
      if (!movers.has(person.rig)) movers.set(person.rig, new Mover(person, input, onJump));
      moved.set(person.rig, person.body);
      movers.get(person.rig)?.act(dt);
    }
  };
  const each = (work: (person: Person, mover: Mover | undefined) => void) => (): void => {
    for (const person of people()) work(person, movers.get(person.rig));
  };
  const step = (person: Person, mover: Mover | undefined): void => {
    followHead(person);
    mover?.step();
  };
  const draw = (_person: Person, mover: Mover | undefined): void => mover?.teleporter.draw(engine.observer.camera);
  context.on('input', act, { order: ORDER.act });
  context.on('fixed', each(step), { order: ORDER.step });
  context.on('late', each(followThroughPortals), { order: ORDER.cross });
  context.on('late', each(draw), { order: ORDER.draw });
  context.onDispose(() => keepOnly([]));
}
