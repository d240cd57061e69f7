export { PoolBinding } from './components.ts';
export type { PoolReader, PoolWriter } from './keys.ts';
export { pool } from './plugin.ts';
export { createPool, openPool, type PoolOptions, type PoolTicket, type SavedPool, type ValuePool } from './pool.ts';
export type { Replica } from './replica/replica.ts';
export { openReplica, type ReplicaOptions, type ReplicaTicket, type Replication, replicate } from './replica/share.ts';
export { Pool } from './service.ts';
export type { PoolInput, PoolType, PoolValue, PoolValues } from './types.ts';
