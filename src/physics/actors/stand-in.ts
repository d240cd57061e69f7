import { Quaternion, Vector3 } from 'three';
import { Player } from '../../cameras/components.ts';
import type { ComponentType } from '../../core/component.ts';
import type { Node } from '../../core/node.ts';
import { Presence } from '../../net/components.ts';
import { living } from '../../scene/placement.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { sideOf } from '../../scene/sharing.ts';
import { Character, Collider } from '../components/index.ts';
import { Unfit } from '../faults.ts';
import { placementOf, scaleOf } from '../frames.ts';
import type { Solid } from '../solid.ts';
import type { Actor, Build, Kind } from './actor.ts';
import { isLimp } from './character.ts';
import { Pursuit } from './pursuit.ts';

const UPRIGHT = new Quaternion();
const SLICK = { ...Collider.schema.defaults, friction: 0 };
/**
 * A person's capsule is wider than the one that walks on their own machine, which shared bodies stop. What overlaps is the nudge. It
 * hovers, so that it does not press on what they stand on.
 */
const PERSON = { radius: 0.38, hover: 0.03, brow: 0.16, least: 0.55 };
/** A head that rises or sinks by more has changed stance. */
const CHANGE_OF_STANCE = 0.2;
const HEIGHTS = { stand: 'height', crouch: 'crouchHeight', crawl: 'crawlHeight' } as const;
const IMMATERIAL = ['move', 'jump', 'flying', 'pointing', 'name', 'muted', 'leading'];

function heightOf(node: Node): number {
  const character = node.get(Character);
  if (character) return Math.min(character[HEIGHTS[character.stance]], character.height);
  const eyes = living(node.get(Presence)?.head)?.position[1] ?? 0;
  return Math.min(Math.max(eyes + PERSON.brow, PERSON.least), 3);
}

/** The capsule of someone who walks on another machine: on a client a shared `Character`, and on a server a participant. */
export class StandIn implements Actor {
  readonly solid: Solid;
  /** In world metres. */
  readonly height: number;
  readonly #build: Build;
  readonly #scale: number;
  readonly #pursuit: Pursuit;

  constructor(build: Build) {
    const { node, context, key } = build;
    const { shapes } = context.space;
    const { position, stretch } = placementOf(node);
    const scale = scaleOf(stretch).y;
    if (!(scale > 1e-3 && scale < 1e4)) throw new Unfit(`a character cannot have a scale of ${scale}`);
    const values = node.get(Character) ?? { ...Character.schema.defaults, radius: PERSON.radius };
    const [height, hover] = [heightOf(node) * scale, node.has(Character) ? 0 : PERSON.hover * scale];
    const radius = Math.min(values.radius * scale, height / 2);
    const capsule = shapes.of({ shape: 'capsule', radius, topRadius: radius, height }, Collider.schema.defaults).shape;
    const middle = new Vector3(0, hover + height / 2, 0);
    const shape = shapes.compound([{ shape: capsule, position: middle, rotation: UPRIGHT }]);
    build.onDrop(() => shapes.doubt([shape, capsule]));
    const surface = { materials: [SLICK], reports: false, yieldsTo: Math.max(values.mass, 1e-6) };
    const sector = sectorOf(node);
    const plan = { key, node, motion: 'kinematic', sector, role: 'character', filter: values, surface } as const;
    this.solid = build.own(context.space.addRigid(plan, shape, { position, rotation: UPRIGHT }));
    [this.#build, this.#scale, this.height] = [build, scale, height];
    this.#pursuit = new Pursuit(context, this.solid);
  }

  edit(_type: ComponentType, keys: ReadonlySet<string>): boolean {
    return [...keys].every((key) => IMMATERIAL.includes(key));
  }

  moved(): boolean {
    this.#pursuit.start();
    return Math.abs(scaleOf(placementOf(this.#build.node).stretch).y - this.#scale) < 1e-6 * this.#scale;
  }

  beforeStep(): void {
    const { node, renew } = this.#build;
    if (Math.abs(heightOf(node) - this.height / this.#scale) > CHANGE_OF_STANCE) renew();
    if (this.#pursuit.isBehind) this.#pursuit.step({ position: placementOf(node).position, rotation: UPRIGHT });
    else this.#pursuit.rest();
  }
}

export const standIn: Kind<StandIn> = {
  name: 'stand-in',
  components: [Character, Presence],
  reads: [Character, Presence],
  wants(node) {
    if (node.has(Character)) return node.world.isRemote(node) && !node.has(Player) && !isLimp(node);
    const { walking, away, role } = node.get(Presence) ?? Presence.schema.defaults;
    return walking && !away && role !== 'spectator' && sideOf(node.world) === 'server';
  },
  build: (build) => new StandIn(build),
};
