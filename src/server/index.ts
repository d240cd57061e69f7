export { ROOM_PREFIX, Room, type RoomEvent, type RoomOptions } from './room.ts';
export type { Commit, Store } from './store.ts';
