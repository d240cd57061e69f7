import type { ComponentValues } from '../core/component.ts';
import { UNSAVED } from '../core/facts.ts';
import { Change } from '../core/journal.ts';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { POSITION } from '../kernels/layout.ts';
import { writeLocal } from './apply.ts';
import { Presence, type Role } from './components.ts';
import { MOTION } from './patch.ts';
import { FLAGS, Flag, HEAD, HEIGHT, LEFT, POSE, RIGHT } from './poses.ts';

type Values = ComponentValues<typeof Presence>;

/** Marks what is written from streams of poses, which is never sent again as a change. */
export const SELF_STATE = 'self-state';
export const LONGEST_NAME = 40;

/** Someone in a room. Its values are live, and stay as they last were once they have left. */
export class Participant {
  /** Lasts from visit to visit. */
  readonly id: string;
  /** Has their `Presence`. */
  readonly node: Node;
  #last: Values;

  /** @internal */
  constructor(node: Node) {
    this.node = node;
    this.#last = node.get(Presence) ?? Presence.schema.defaults;
    this.id = this.#last.id;
  }

  get presence(): Values {
    this.#last = (this.node.alive && this.node.get(Presence)) || this.#last;
    return this.#last;
  }

  get name(): string {
    return this.presence.name;
  }

  get role(): Role {
    return this.presence.role;
  }
}

const known = new WeakMap<Node, Participant>();

export function participantAt(node: Node): Participant {
  if (!known.has(node)) known.set(node, new Participant(node));
  return known.get(node) as Participant;
}

export const personId = (id: string): string => `person:${id}`;

/** One line, with no control characters and none that turn the direction of the text around it. */
export function cleanName(name: string): string {
  const line = name.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069\s]+/gu, ' ').trim();
  return [...line].slice(0, LONGEST_NAME).join('');
}

export function spawnPerson(
  world: World,
  values: Pick<Values, 'id' | 'name' | 'role' | 'slot' | 'muted'>,
): Participant {
  const id = personId(values.id);
  const parent = world.spawn({ id, name: 'person', tags: [UNSAVED] });
  const [head, leftHand, rightHand] = ['head', 'left hand', 'right hand'].map((name) =>
    world.spawn({ id: `${id}/${name}`, name, parent, visible: name === 'head' }),
  );
  // Steps of the golden angle keep the hues of the first few far apart.
  const color = `hsl(${(205 + values.slot * 137.5) % 360} 70% 58%)`;
  return participantAt(parent.add(Presence({ ...values, color, head, leftHand, rightHand })));
}

const pose = new Float64Array(POSE);

function placePart(part: Node | null, person: Float64Array, at: number, shown: boolean): void {
  if (!part?.alive) return;
  part.store.setFact(part, 'visible', shown);
  if (!shown) return;
  for (let i = 0; i < POSE; i++) pose[i] = at === HEAD && i < 3 ? 0 : person[at + i];
  pose[1] += person[HEIGHT];
  writeLocal(part, MOTION, POSITION, pose);
}

/** Puts a person's nodes where a streamed pose has them. */
export function placePerson(node: Node, person: Float64Array): void {
  const values = node.get(Presence);
  if (!values) return;
  const flags = person[FLAGS];
  writeLocal(node, Change.Position, POSITION, [person[0], person[1] - person[HEIGHT] * node.scale[1], person[2]]);
  placePart(values.head, person, HEAD, true);
  placePart(values.leftHand, person, LEFT, (flags & Flag.Left) !== 0);
  placePart(values.rightHand, person, RIGHT, (flags & Flag.Right) !== 0);
  const [pointing, walking] = [(flags & Flag.Pointing) !== 0, (flags & Flag.Walking) !== 0];
  if (pointing !== values.pointing || walking !== values.walking) node.set(Presence, { pointing, walking });
}
