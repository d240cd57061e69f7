// How a room's host records, replays and rewinds it, and what everyone is told of that.
import { defineEvent } from '../core/events.ts';
import { field } from '../core/fields.ts';
import { defineCommand } from '../net/commands.ts';

const HOSTS = { roles: ['host'] } as const;
export const speedField = field.number({ default: 1, min: -1024, max: 1024 });
const seconds = field.number({ min: 0, max: 1e12, unit: 's' });

/** For `net.command`, by a host. */
export const ReplayCommands = {
  /** True starts a new recording, and false ends it. */
  record: defineCommand('replay.record', field.boolean(), HOSTS),
  mark: defineCommand('replay.mark', field.string(), HOSTS),
  /** True shows everyone the room's latest recording, paused at its start. False goes back to the live world. */
  replay: defineCommand('replay.replay', field.boolean(), HOSTS),
  /** What is left out stays as it is. */
  transport: defineCommand(
    'replay.transport',
    field.record({
      time: field.optional(seconds),
      speed: field.optional(speedField),
      paused: field.optional(field.boolean()),
    }),
    HOSTS,
  ),
  rewind: defineCommand('replay.rewind', seconds, HOSTS),
};

/** A room sends these, and keeps the latest of each. Listen with `net.on`. */
export const ReplayEvents = {
  /** At each change, and once a second while a replay plays. */
  state: defineEvent(
    'replay.state',
    field.record({
      recording: field.boolean(),
      /** Whether there is a recording to replay. */
      recorded: field.boolean(),
      replaying: field.boolean(),
      /** False under `serve FILE.run`, where there is no live world to go back to. */
      live: field.boolean({ default: true }),
      time: seconds,
      duration: seconds,
      speed: speedField,
      paused: field.boolean(),
    }),
  ),
  /** When a replay starts. */
  marks: defineEvent(
    'replay.marks',
    field.list(field.record({ time: seconds, name: field.string(), label: field.string() })),
  ),
};

export type RoomReplayState = typeof ReplayEvents.state.payload.default;
