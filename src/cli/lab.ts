// The lab devices of `view` and `serve`.
import type { DeviceSource } from '../devices/source.ts';
import type { DisplayLayout } from '../display/layout/types.ts';
import type { DeviceFlags } from './devices/flags.ts';

export interface LabFlags extends Omit<DeviceFlags, 'devices'> {
  /** False leaves a display's own trackers alone. */
  devices?: string | false;
}

/** Null if nothing names a device, and then none of their code is loaded. */
export async function openLab(
  { devices, ...flags }: LabFlags,
  layout: DisplayLayout | null,
  onWarning: (message: string) => void,
): Promise<DeviceSource | null> {
  const display = devices === false && layout ? { ...layout, trackers: null } : layout;
  if (typeof devices !== 'string' && !(flags.vrpn || flags.dtrack || flags.dtrackFrom || display?.trackers))
    return null;
  const { openChosenDevices } = await import('./devices/choose.ts');
  return openChosenDevices({ ...flags, devices: devices === false ? undefined : devices }, display, onWarning);
}

/** Tells each time that a link comes, goes or falls silent. */
export function tellOfLinks(source: DeviceSource | null, tell: (line: string) => void): void {
  source?.listen((report) => {
    if (report.kind === 'status' && report.sensor === null && report.state !== 'connecting') tell(report.message);
  });
}
