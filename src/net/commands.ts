import { CycloramaError } from '../core/errors.ts';
import { defineEvent } from '../core/events.ts';
import { type Field, field, invalid } from '../core/fields.ts';
import { ROLES, type Role } from './components.ts';

/** Something that a participant asks of the authority. */
export interface Command<Value = unknown, Input = never, Result = unknown> {
  readonly name: string;
  readonly payload: Field<Value, Input>;
  readonly result: Field<Result, never> | null;
  readonly roles: readonly Role[];
}

export interface CommandOptions<Result> {
  /** The form of what its handler returns. */
  result?: Field<Result, never>;
  /** Who may send it: hosts and participants, unless given. */
  roles?: readonly Role[];
}

export function defineCommand<Value, Input, Result = void>(
  name: string,
  payload: Field<Value, Input>,
  { result, roles = ['host', 'participant'] }: CommandOptions<Result> = {},
): Command<Value, Input, Result> {
  if (typeof payload?.parse !== 'function')
    throw invalid('defineCommand', 'a field, such as field.record({})', payload);
  return { name, payload, result: result ?? null, roles: field.list(field.choice(...ROLES)).parse(roles, 'roles') };
}

/** Ends a handler: all that it has done is undone, and the sender is told why. */
export function refuse(problem: string, remedy = 'Nothing has changed.'): never {
  throw new CycloramaError('refused', problem, { remedy });
}

const node = field.node();
const nodes = field.list(node);
/** A participant's id. */
const person = field.string();
const HOSTS = { roles: ['host'] } as const;
const ALL = { roles: ROLES };

export const LONGEST_CHAT = 1000;

/** What every room understands. `Net` has a method for the first few. */
export const Commands = {
  take: defineCommand('net.take', field.record({ node })),
  /** The pose is local, and the velocities are in the world. */
  release: defineCommand(
    'net.release',
    field.record({ node, position: field.vec3(), rotation: field.quat(), velocity: field.vec3(), spin: field.vec3() }),
  ),
  claim: defineCommand('net.claim', field.record({ node })),
  /** To nobody, it gives up ownership. */
  give: defineCommand('net.give', field.record({ node, to: person })),
  /** Returns the offer's number. */
  offer: defineCommand('net.offer', field.record({ to: person, give: nodes, get: nodes }), { result: field.number() }),
  accept: defineCommand('net.accept', field.record({ offer: field.number() })),
  /** By either side. */
  decline: defineCommand('net.decline', field.record({ offer: field.number() })),
  chat: defineCommand('net.chat', field.string(), ALL),
  rename: defineCommand('net.rename', field.string(), ALL),
  mute: defineCommand('net.mute', field.record({ person, muted: field.boolean({ default: true }) }), HOSTS),
  remove: defineCommand('net.remove', field.record({ person }), HOSTS),
  setRole: defineCommand('net.setRole', field.record({ person, role: field.choice(...ROLES) }), HOSTS),
  /** Brings everyone to the sender. */
  gather: defineCommand('net.gather', field.record({}), HOSTS),
  lead: defineCommand('net.lead', field.boolean(), HOSTS),
  /** Undoes one of the sender's steps of editing, by its name, or redoes it. */
  revert: defineCommand('edit.revert', field.string(), HOSTS),
  run: defineCommand('edit.run', field.choice('play', 'pause', 'step'), HOSTS),
  /** Writes the room's world into the scene's folder. `NetEvents.saved` tells the outcome. */
  save: defineCommand('edit.save', field.record({ replace: field.boolean() }), HOSTS),
  /** Returns what to put after the room's address to invite someone in each role: `#key=...`. */
  links: defineCommand('net.links', field.record({}), {
    ...HOSTS,
    result: field.record({ host: field.string(), participant: field.string(), spectator: field.string() }),
  }),
};

const who = { id: person, name: field.string() };
const terms = { offer: field.number(), from: person, to: person, give: nodes, get: nodes };

/** World events that every room has. */
export const NetEvents = {
  joined: defineEvent('net.joined', field.record(who)),
  left: defineEvent('net.left', field.record(who)),
  chat: defineEvent('net.chat', field.record({ ...who, text: field.string() })),
  /** To the one whom it is made to. `give` is what `from` gives. */
  offered: defineEvent('net.offered', field.record(terms)),
  /** To both sides. */
  settled: defineEvent('net.settled', field.record({ ...terms, accepted: field.boolean() })),
  /** To the host who asked. `taken` says that a file which the room did not write has the name. */
  saved: defineEvent(
    'edit.saved',
    field.record({ file: field.string(), taken: field.boolean(), problem: field.string() }),
  ),
  /** On a client: the authority has put this participant somewhere else. `position` is the head's. */
  moved: defineEvent(
    'net.moved',
    field.record({ position: field.vec3(), rotation: field.optional(field.quat()), sector: node }),
  ),
};
