import { defineEvent } from '../core/events.ts';
import { field } from '../core/fields.ts';
import { NetEvents } from '../net/commands.ts';
import type { RecordedEvent } from './frames.ts';

/** What `recording.mark` records, and a replay emits. */
export const Marked = defineEvent('replay.marked', field.string());

/** A moment to go to. */
export interface Mark {
  readonly time: number;
  /** Of the event's type. */
  readonly name: string;
  readonly label: string;
}

const LONGEST_LABEL = 120;

function labelOf({ name, value }: RecordedEvent): string | undefined {
  const { name: who, text } = Object(value);
  if (name === Marked.name) return String(value);
  if (name === NetEvents.chat.name) return `${who}: ${text}`;
  if (name === NetEvents.joined.name) return `${who} has come`;
  if (name === NetEvents.left.name) return `${who} has left`;
  // Components' own events, such as contacts and clicks, and the engine's, are too many to be landmarks.
  if (/^([A-Z]\w*|net|audio)\./.test(name)) return undefined;
  return ['string', 'number'].includes(typeof value) ? `${name}: ${value}` : name;
}

export function marksAmong(events: readonly RecordedEvent[]): Mark[] {
  return events.flatMap((event) => {
    const label = labelOf(event)?.slice(0, LONGEST_LABEL);
    return label === undefined ? [] : { time: event.time, name: event.name, label };
  });
}
