import { join, relative, resolve } from 'node:path';
import type { Logger } from 'pino';
import type { DeviceFlags } from '../cli/devices/flags.ts';
import type { SceneFlags } from '../cli/flags.ts';
import { isInside, type Scene } from '../cli/scenes.ts';
import type { NetworkFlags } from '../cli/server/network.ts';
import { CycloramaError } from '../core/errors.ts';
import { field, invalid } from '../core/fields.ts';
import { unknownKey } from '../core/schema.ts';
import { DTRACK_FORMS, dtrackAddress, VRPN_FORMS, vrpnAddress } from '../devices/file/addresses.ts';
import type { DeviceSource } from '../devices/source.ts';
import { ROLES, type Role } from '../net/components.ts';
import { SLOTS } from '../net/poses.ts';
import { LOG_LEVELS, type LogLevel } from './log.ts';
import type { Store } from './store.ts';

/** Each is a flag of `cyclorama serve` too, unless it is an object. */
export interface ServeOptions extends Partial<SceneFlags>, NetworkFlags, Omit<DeviceFlags, 'devices'> {
  /** The path of a file, a folder, an archive or a script, or the name of a demo. */
  scene: string;
  /** 0 takes any free one. Unless given, 4360 if that is free. */
  port?: number;
  /** The folder for the store, the secret of the links and the certificate: `cyclorama-data/SCENE` unless given. */
  data?: string;
  /** In place of the one in `data`. Closing it is left to the caller. */
  store?: Store;
  /** The most bytes that the store in `data` may hold. */
  storeLimit?: number;
  /** `['main']` unless given. */
  rooms?: readonly string[];
  /** The role of a visitor with no key. Unless given, `participant` for this machine's own, and `none` once others can come. */
  guests?: Role | 'none';
  /** Ends every earlier link. */
  newLinks?: boolean;
  /** The most people in a room: 1,000 unless given. */
  capacity?: number;
  /** Records each room from its start: to this `.run` file, or into this folder. A host's recordings go there too. */
  record?: string;
  /** A device file, or a source. Closing that is left to the caller. */
  devices?: string | DeviceSource;
  /** A level for lines on stderr (`info` unless given), or a logger of your own. */
  log?: LogLevel | Logger;
}

export const MAIN_ROOM = 'main';
const MOST_ROOMS = 256;
const KEYS = [
  ...['scene', 'port', 'data', 'store', 'storeLimit', 'rooms', 'guests', 'newLinks', 'capacity', 'record', 'log'],
  ...[
    'root',
    'units',
    'up',
    'cache',
    'allowNetwork',
    'allowScripts',
    'host',
    'bind',
    'cert',
    'key',
    'tls',
    'publicUrl',
  ],
  ...['devices', 'vrpn', 'dtrack', 'dtrackFrom'],
];

export function checkOptions(options: ServeOptions): void {
  for (const key in options) if (!KEYS.includes(key)) throw unknownKey('serve options', key, KEYS);
  const { scene, port = 0, rooms = [MAIN_ROOM], guests = 'none', capacity = 1, storeLimit = 1, log } = options;
  if (typeof scene !== 'string') throw invalid('scene', 'a path or the name of a demo', scene);
  field.number({ min: 0, max: 65_535, integer: true }).parse(port, 'port');
  field.number({ default: 1, min: 1, max: SLOTS / 2, integer: true }).parse(capacity, 'capacity');
  field.number({ default: 1, min: 1 }).parse(storeLimit, 'storeLimit');
  field.choice(...ROLES, 'none').parse(guests, 'guests');
  for (const [name, parse, forms] of [
    ['vrpn', vrpnAddress, VRPN_FORMS],
    ['dtrack', dtrackAddress, DTRACK_FORMS],
  ] as const)
    for (const text of field.list(field.string()).parse(options[name] ?? [], name))
      if (!parse(text)) throw invalid(name, forms, text);
  field.string().parse(options.record ?? '', 'record');
  if (typeof log === 'string') field.choice(...LOG_LEVELS).parse(log, 'log');
  const refuse = (problem: string, remedy: string): never => {
    throw new CycloramaError('bad-room', problem, { remedy });
  };
  for (const [index, name] of field.list(field.string()).parse(rooms, 'rooms').entries()) {
    if (!/^[\w-]{1,64}$/.test(name))
      refuse(`a room cannot be named "${name}"`, 'Use up to 64 of A-Z, a-z, 0-9, - and _.');
    if (rooms.indexOf(name) < index) refuse(`the room "${name}" is named twice`, 'Name it once.');
  }
  if (rooms.length === 0 || rooms.length > MOST_ROOMS)
    refuse(`${rooms.length} rooms are named`, `Name 1 to ${MOST_ROOMS}.`);
}

/** A folder for each scene, so that one's changes are never laid over another. */
export function usualDataFolder({ path, title }: Scene, name: string): string {
  const isBelow = path === name && isInside(resolve('.'), resolve(path));
  return join('cyclorama-data', (isBelow && relative('.', path).replaceAll(/[\\/]/g, '-')) || title);
}
