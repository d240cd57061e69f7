// A lab's devices as checked, complete data.
import type { Quat } from '../../core/math.ts';
import type { ForceDevice } from '../../haptics/port.ts';
import type { Pose, Roles } from '../roles.ts';
import type { Recording } from '../station/recording.ts';

/** What is done to a sensor's poses. */
export interface Treatment {
  /** From a position as it is sent to one in the room, in metres. Sixteen numbers, column by column. */
  readonly matrix: readonly number[];
  /** A rotation as it is sent is multiplied by these, on its left and on its right. */
  readonly before: Quat;
  readonly after: Quat;
  /** In the sensor's frame. Unlike a role's, it is part of the reports. */
  readonly offset: Pose;
  /** Seconds of lag at rest. */
  readonly smoothing: number;
  /** Hertz that the filter opens by for each metre a second. */
  readonly agility: number;
  /** Seconds ahead. */
  readonly prediction: number;
  /** Seconds with no pose. */
  readonly lostAfter: number;
}

export interface SensorSetup {
  readonly device: string;
  /** Null for each sensor of the device that has no entry of its own. */
  readonly sensor: number | null;
  readonly treatment: Treatment;
}

export interface VrpnAddress {
  readonly type: 'vrpn';
  readonly host: string;
  readonly port: number;
  /** The one device to take from the server, or null for all. */
  readonly device: string | null;
}

export interface DtrackAddress {
  readonly type: 'dtrack';
  /** The address of this machine to listen on. */
  readonly bind: string;
  readonly port: number;
  /** The one sender to accept, or null for any. */
  readonly from: string | null;
}

export interface ReplayAddress {
  readonly type: 'replay';
  readonly recording: Recording;
  readonly loop: boolean;
  readonly speed: number;
}

export interface SourceSetup {
  /** What its statuses call it. */
  readonly name: string;
  readonly address: VrpnAddress | DtrackAddress | ReplayAddress;
  /** Put before the name of each of its devices. */
  readonly prefix: string;
  /** Seconds with no report. */
  readonly silentAfter: number;
  readonly treatment: Treatment;
  readonly sensors: readonly SensorSetup[];
}

export interface DeviceSetup {
  /** The file that it came from, or null. */
  readonly file: string | null;
  readonly sources: readonly SourceSetup[];
  /** For a source that is added by a flag. */
  readonly treatments: { readonly vrpn: Treatment; readonly dtrack: Treatment };
  readonly roles: Roles;
  /** With its name as the server has it, and the name of that source, or null for the first VRPN server. */
  readonly stylus: (Omit<ForceDevice, 'host' | 'port'> & { readonly source: string | null }) | null;
}

export const NO_OFFSET: Pose = { position: [0, 0, 0], rotation: [0, 0, 0, 1] };
export const SILENT_AFTER = 2;

export const AS_SENT: Treatment = {
  matrix: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1],
  before: [0, 0, 0, 1],
  after: [0, 0, 0, 1],
  offset: NO_OFFSET,
  smoothing: 0,
  agility: 30,
  prediction: 0,
  lostAfter: 0.5,
};

const TITLES = { vrpn: 'VRPN', dtrack: 'DTrack', replay: 'Replay' };

/** A name with no address in it, since statuses reach pages. */
export function freeName(type: keyof typeof TITLES, others: readonly { name: string }[]): string {
  for (let count = 1; ; count++) {
    const name = count === 1 ? TITLES[type] : `${TITLES[type]} ${count}`;
    if (!others.some((other) => other.name === name)) return name;
  }
}

/** A source with nothing but the defaults. */
export function plainSource(
  address: SourceSetup['address'],
  others: readonly SourceSetup[],
  treatment = AS_SENT,
): SourceSetup {
  return {
    name: freeName(address.type, others),
    address,
    prefix: '',
    silentAfter: SILENT_AFTER,
    treatment,
    sensors: [],
  };
}
