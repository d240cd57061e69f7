import { MathUtils } from 'three';
import { shortest } from '../../cameras/pose.ts';
import { UNSAVED } from '../../core/facts.ts';
import type { Quat } from '../../core/math.ts';
import type { Node } from '../../core/node.ts';
import { Walkable } from '../../physics/components/bodies.ts';
import { living } from '../../scene/placement.ts';
import { Text } from '../../ui/text/components.ts';
import type { Participant } from '../participant.ts';

/** Empty nodes that are kept in place, for a maker to put meshes below. Each faces -Z. */
export interface AvatarParts {
  /** At the feet of someone who walks, and otherwise at the head. It does not turn. */
  readonly root: Node;
  /** Between the eyes. */
  readonly head: Node;
  /** Also between the eyes, but upright, and it turns after the head. */
  readonly torso: Node;
  /** Hidden while they are not tracked. */
  readonly leftHand: Node;
  readonly rightHand: Node;
}

export interface AvatarFrame {
  readonly dt: number;
  readonly time: number;
  /** Of their voice, from 0 to 1. */
  readonly level: number;
  /** Unlike the level, it holds between words. */
  readonly speaking: boolean;
  /** Whether they are among the nearest few, where small details are worth their cost. */
  readonly isNear: boolean;
}

/** Dresses one person. A function that it returns is called while they are shown: at each frame, if they are near. */
// biome-ignore lint/suspicious/noConfusingVoidType: a maker with no `return` must fit too
export type AvatarMaker = (parts: AvatarParts, person: Participant) => ((frame: AvatarFrame) => void) | void;

/** How far the head turns before the torso must follow, in radians, and how long the torso takes to catch up. */
const [NECK, TORSO_LAG] = [0.7, 0.5];
const ABOVE_EYES = 0.26;
const TAG = { pixelSize: 13, weight: 600, anchor: 'bottom', facing: 'eye', padding: 0.4, cornerRadius: 0.6 } as const;
const MARKS = {
  none: { background: '#1e2126', color: '#ffffff' },
  speaking: { background: '#5fe08e', color: '#0b2013' },
  leading: { background: '#f2c46d', color: '#2a1d03' },
  muted: { background: '#1e2126', color: '#ff9d92' },
};

const differ = (a: readonly number[], b: readonly number[]): boolean => a.some((value, index) => value !== b[index]);

/** Read off the line of the ears, which holds when the eyes look straight down. */
function yawOf([x, y, z, w]: Quat): number {
  return Math.atan2(2 * (w * y - x * z), 1 - 2 * (y * y + z * z));
}

function copyPose(part: Node, source: Node | null): void {
  const shown = source?.alive === true && source.visible;
  if (part.visible !== shown) part.visible = shown;
  if (!shown) return;
  const { position, rotation } = source;
  if (differ(position, part.position)) part.setPosition(...position);
  if (differ(rotation, part.rotation)) part.setRotation(...rotation);
}

/** This machine's picture of one other person. Its nodes lie below theirs, so they share their place, size and sector. */
export class Avatar {
  readonly person: Participant;
  readonly parts: AvatarParts;
  readonly #tag: Node;
  #animate: ReturnType<AvatarMaker> = undefined;
  #yaw: number | undefined;
  #tagged = '';
  /** They are here now, among the people of a replay. */
  isWatching = false;

  constructor(person: Participant) {
    const { world } = person.node;
    const root = world.spawn({ name: 'avatar', parent: person.node, tags: [UNSAVED] }, Walkable({ enabled: false }));
    const [head, torso, leftHand, rightHand] = ['head', 'torso', 'left hand', 'right hand'].map((name) =>
      world.spawn({ name, parent: root }),
    );
    this.person = person;
    this.parts = { root, head, torso, leftHand, rightHand };
    this.#tag = world.spawn({ name: 'name', parent: torso, position: [0, ABOVE_EYES, 0] });
  }

  dress(make: AvatarMaker): void {
    this.#animate = make(this.parts, this.person);
  }

  /** Null hides it. Its name waits for `hasText`. */
  update(frame: AvatarFrame | null, hasText: boolean): void {
    const [{ root, head, leftHand, rightHand }, { presence }] = [this.parts, this.person];
    if (root.visible !== (frame !== null)) root.visible = frame !== null;
    if (!frame) return;
    copyPose(head, living(presence.head));
    copyPose(leftHand, presence.leftHand);
    copyPose(rightHand, presence.rightHand);
    this.#placeTorso(frame.dt);
    if (hasText) this.#showName(frame);
    this.#animate?.(frame);
  }

  #placeTorso(dt: number): void {
    const { head, torso } = this.parts;
    const [{ position }, facing] = [head, yawOf(head.rotation)];
    if (differ(position, torso.position)) torso.setPosition(...position);
    const behind = shortest((this.#yaw ?? facing) - facing);
    if (this.#yaw !== undefined && Math.abs(behind) < 0.01) return;
    this.#yaw = facing + MathUtils.clamp(behind * Math.exp(-dt / TORSO_LAG), -NECK, NECK);
    torso.setRotation(0, Math.sin(this.#yaw / 2), 0, Math.cos(this.#yaw / 2));
  }

  #showName({ speaking, isNear }: AvatarFrame): void {
    const { name, muted, leading } = this.person.presence;
    const mark = muted ? 'muted' : speaking ? 'speaking' : leading ? 'leading' : 'none';
    const text = `${name}${leading ? ' · leading' : ''}${muted ? ' · muted' : ''}${this.isWatching ? ' · watching' : ''}`;
    const tagged = isNear || mark === 'speaking' || leading ? `${mark} ${text}` : '';
    if (tagged === this.#tagged) return;
    this.#tagged = tagged;
    if (tagged) this.#tag.set(Text, { ...TAG, ...MARKS[mark], text, backgroundOpacity: 0.88 });
    else this.#tag.remove(Text);
  }

  remove(): void {
    if (this.parts.root.alive) this.parts.root.destroy();
  }
}
