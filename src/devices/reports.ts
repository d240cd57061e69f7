// What devices say. Reports are plain data, so the same ones cross a socket and fill a recording.
import type { Quat, Vec3 } from '../core/math.ts';

interface Stamped {
  /** VRPN's sender, such as `Tracker0`. DTrack's are `body`, `marker` and `flystick`. */
  readonly device: string;
  /** When this machine received it, in seconds since 1970. */
  readonly time: number;
}

/** In the room, in metres, once a device file has been applied. It never holds a NaN. */
export interface PoseReport extends Stamped {
  readonly kind: 'pose';
  readonly sensor: number;
  readonly position: Vec3;
  readonly rotation: Quat;
}

export interface ButtonReport extends Stamped {
  readonly kind: 'button';
  /** Which Flystick; 0 for VRPN. */
  readonly sensor: number;
  readonly button: number;
  readonly pressed: boolean;
}

export interface AnalogReport extends Stamped {
  readonly kind: 'analog';
  readonly sensor: number;
  readonly channels: readonly number[];
}

/** What a force device says that it exerts. */
export interface ForceReport extends Stamped {
  readonly kind: 'force';
  readonly force: Vec3;
}

/** `lost` is one sensor that is no longer seen, `silent` a link with no reports, and `offline` no link. */
export type DeviceState = 'connecting' | 'live' | 'lost' | 'silent' | 'offline';

/** Sent when a state changes. With a null `sensor`, `device` is the name of a whole source. */
export interface StatusReport extends Stamped {
  readonly kind: 'status';
  readonly sensor: number | null;
  readonly state: DeviceState;
  /** One line for a person, with the cause. */
  readonly message: string;
}

export type Report = PoseReport | ButtonReport | AnalogReport | ForceReport | StatusReport;
