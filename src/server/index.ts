export { type ServeDevicesOptions, type ServedDevices, serveDevices } from './devices/serve-devices.ts';
export { openStore } from './embedded-store.ts';
export { ROOM_PREFIX, Room, type RoomEvent, type RoomOptions } from './room.ts';
export { type ServedRoom, type Server, serve } from './serve.ts';
export type { ServeOptions } from './serve-options.ts';
export type { Commit, Store } from './store.ts';
export type { Tape } from './tapes.ts';
