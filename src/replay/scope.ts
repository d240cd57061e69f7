// What of a world is recorded, and under which names.
import { Tweens } from '../animation/tween.ts';
import type { ComponentType } from '../core/component.ts';
import type { CoreEngine } from '../core/engine.ts';
import type { Node } from '../core/node.ts';
import { Components } from '../core/plugin.ts';
import { Held, Presence } from '../net/components.ts';
import { personId } from '../net/participant.ts';
import { UNSHARED } from '../net/patch.ts';
import { LOCAL_ID } from '../net/solo.ts';
import { LimpPose } from '../physics/components/characters.ts';
import { Script } from '../scripts/components.ts';
import { isUnsaved } from './image.ts';

/** What they write is recorded in their stead. */
const CAUSES: readonly ComponentType[] = [Tweens, Script, Held];
const PERSON = personId('');

/** Laid over a recorded `Presence`, so that a room does not take it for someone who is there. */
export const AS_REPLAYED = { replayed: true, leading: false, slot: -1 } as const;
/** Put before an id that another node has already. */
export const TWIN = '~';

/** A component that no plugin has added is a script's own business, and may hold anything. */
export function recordedTypes(engine: CoreEngine): ComponentType[] {
  return [...new Set([...engine.extensions(Components), LimpPose])].filter(
    (type) => !UNSHARED.has(type) && !CAUSES.includes(type),
  );
}

/** People are the only unsaved nodes that are. The one person of a world that is not shared stands nowhere. */
export function isRecordedItself(node: Node): boolean {
  return !isUnsaved(node) || (node.get(Presence)?.id ?? LOCAL_ID) !== LOCAL_ID;
}

export function isRecorded(node: Node): boolean {
  let at: Node | null = node;
  while (at?.alive && isRecordedItself(at)) at = at.parent;
  return at === null;
}

/** People get other ids, since they may watch their own replay. */
export function recordedId(id: string): string {
  const own = id.startsWith(TWIN) ? id.slice(TWIN.length) : id;
  return own.startsWith(PERSON) && own[PERSON.length] !== TWIN ? PERSON + TWIN + own.slice(PERSON.length) : own;
}

export const nameNode = (node: Node): string | null => (isRecorded(node) ? recordedId(node.id) : null);
