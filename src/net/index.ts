export { type JoinOptions, join } from './client/join.ts';
export type { Identity, Session, SessionState } from './client/session.ts';
export type { Transport } from './client/transport.ts';
export { type Command, type CommandOptions, Commands, defineCommand, NetEvents, refuse } from './commands.ts';
export { Held, Ownable, Presence, type Role, RoomSettings, visibleTo } from './components.ts';
export { holderOf, ownerOf } from './ownership.ts';
export type { Participant } from './participant.ts';
export type { AvatarFrame, AvatarMaker, AvatarParts } from './people/avatar.ts';
export { Lead, type LeadService, type LeadState } from './people/lead.ts';
export { type NetOptions, net } from './plugin.ts';
export {
  type Intent,
  Intents,
  Net,
  type NetService,
  type Self,
  type SendOptions,
  type Whereabouts,
} from './service.ts';
export { Voice, type VoiceService, type VoiceState } from './voice/service.ts';
export type { Farewell, Link, Listener } from './wire.ts';
