// The lab devices of `view` and `serve`.
import { titleOf } from '../devices/file/addresses.ts';
import type { DeviceSource } from '../devices/source.ts';
import type { DisplayLayout } from '../display/layout/types.ts';
import type { DeviceFlags } from './devices/flags.ts';

export interface LabFlags extends Omit<DeviceFlags, 'devices'> {
  /** False leaves a display's own trackers alone. */
  devices?: string | false;
}

export interface OpenedLab extends DeviceSource {
  /** Tells each time that a link comes, goes or falls silent, with its address, which pages are never sent. */
  tellOfLinks(tell: (line: string) => void): void;
}

/** Null if nothing names a device, and then none of their code is loaded. */
export async function openLab(
  { devices, ...flags }: LabFlags,
  layout: DisplayLayout | null,
  onWarning: (message: string) => void,
): Promise<OpenedLab | null> {
  const [file, display] = devices === false ? [undefined, layout && { ...layout, trackers: null }] : [devices, layout];
  if (file === undefined && !(flags.vrpn || flags.dtrack || flags.dtrackFrom || display?.trackers)) return null;
  const { chooseDevices } = await import('./devices/choose.ts');
  const setup = await chooseDevices({ ...flags, devices: file }, display, onWarning);
  if (!setup) return null;
  const source = (await import('../devices/station/open.ts')).openDevices(setup, { onWarning });
  const tellOfLinks = (tell: (line: string) => void): void => {
    source.listen((report) => {
      if (report.kind !== 'status' || report.sensor !== null || report.state === 'connecting') return;
      const link = setup.sources.find(({ name }) => name === report.device);
      tell(link ? report.message.replace(link.name, () => titleOf(link)) : report.message);
    });
  };
  return Object.assign(source, { tellOfLinks });
}
