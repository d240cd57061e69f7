// A lab's devices as people write them, in code or in a `*.devices.json` file. docs/device-files.md gives the defaults.
import type { Vec3 } from '../../core/math.ts';
import type { Turn } from '../../display/layout/description.ts';
import type { Recording } from '../station/recording.ts';

/** In metres. A bare point has no turn. */
export type PoseDescription = Vec3 | ({ position?: Vec3 } & Turn);
export type Axis = `${'' | '-'}${'x' | 'y' | 'z'}`;

/** Each of these may stand in the file, in a source or in one of its `sensors`, and the innermost wins. */
export interface TreatmentDescription {
  units?: 'm' | 'mm' | 'cm' | 'in' | 'ft';
  up?: 'y' | 'z';
  /** The tracker's axes that point right, up and back. */
  axes?: readonly [Axis, Axis, Axis];
  /** Where the tracker's origin is in the room. */
  room?: PoseDescription;
  smoothing?: number;
  agility?: number;
  prediction?: number;
  lostAfter?: number;
}

export type SourceDescription = TreatmentDescription & {
  name?: string;
  prefix?: string;
  silentAfter?: number;
  sensors?: readonly (TreatmentDescription & { device: string; sensor?: number; offset?: PoseDescription })[];
} & (
    | { vrpn: string }
    | { dtrack: number | string; from?: string }
    /** In a file, the path of a recording. */
    | { replay: Recording; loop?: boolean; speed?: number }
  );

/** A bare name is sensor 0 of that device. */
type Naming<Rest> = string | ({ device?: string; sensor?: number } & Rest) | null;

export interface HandDescription {
  device?: string;
  sensor?: number;
  offset?: PoseDescription;
  /** In place of the three above. */
  tracker?: Naming<{ offset?: PoseDescription }>;
  buttons?: Naming<{ controls?: readonly (string | null)[] }>;
  stick?: Naming<{ x?: number; y?: number; invertY?: boolean }>;
  glove?: Naming<{
    fingers?: readonly (number | readonly number[])[];
    open?: readonly number[] | null;
    closed?: readonly number[] | null;
  }>;
}

export interface DevicesDescription extends TreatmentDescription {
  /** A file must have it. */
  version?: 1;
  sources?: readonly SourceDescription[];
  head?: Naming<{ offset?: PoseDescription }>;
  wand?: string | HandDescription | null;
  leftHand?: string | HandDescription | null;
  stylus?: Naming<{ source?: string; maxForce?: number; maxStiffness?: number; surfaces?: 'planes' | 'fields' }>;
}
