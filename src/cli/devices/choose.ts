// Which lab devices a command's flags and display mean.
import { CycloramaError } from '../../core/errors.ts';
import { dtrackAddress, vrpnAddress } from '../../devices/file/addresses.ts';
import { describeDevices } from '../../devices/file/check.ts';
import { loadDevices } from '../../devices/file/load.ts';
import { dtrackRoles, rolesOf } from '../../devices/file/roles.ts';
import { type DeviceSetup, type DtrackAddress, plainSource, type VrpnAddress } from '../../devices/file/setup.ts';
import { devicesOfDisplay } from '../../devices/file/sgct.ts';
import { NO_ROLES, type Roles } from '../../devices/roles.ts';
import type { DisplayLayout } from '../../display/layout/types.ts';
import type { DeviceFlags } from './flags.ts';

type Warn = (message: string) => void;

/** Each address takes the place of the file's next one of its kind, and keeps what the file says of that. */
function withAddresses(setup: DeviceSetup, addresses: (VrpnAddress | DtrackAddress)[]): DeviceSetup {
  const sources = [...setup.sources];
  for (const address of addresses) {
    const at = sources.findIndex((each) => each.address.type === address.type && setup.sources.includes(each));
    if (at >= 0) sources[at] = { ...sources[at], address };
    else sources.push(plainSource(address, sources, setup.treatments[address.type]));
  }
  return { ...setup, sources };
}

/** For a file that gives none. Only a display is sure enough to want a head from VRPN's usual first tracker. */
function usualRoles({ sources }: DeviceSetup, hasDisplay: boolean): Roles {
  for (const { address, prefix } of sources) {
    if (address.type === 'dtrack') return dtrackRoles(prefix);
    if (address.type === 'vrpn' && hasDisplay) {
      const device = prefix + (address.device ?? 'Tracker0');
      return rolesOf({ head: device, wand: { device, sensor: 1 } });
    }
  }
  return NO_ROLES;
}

/** A device file wins over a display's own trackers. Null if nothing names a device. */
export async function chooseDevices(
  flags: DeviceFlags,
  layout: DisplayLayout | null | undefined,
  onWarning: Warn,
): Promise<DeviceSetup | null> {
  const { devices, vrpn = [], dtrack = [], dtrackFrom, root } = flags;
  if (dtrackFrom && dtrack.length === 0)
    throw new CycloramaError('bad-argument', '--dtrack-from needs a port', { remedy: 'Add --dtrack PORT.' });
  const addresses = [...vrpn.map(vrpnAddress), ...dtrack.map((text) => dtrackAddress(text, dtrackFrom))].filter(
    (address) => address !== null,
  );
  const given =
    devices === undefined
      ? layout && devicesOfDisplay(layout, onWarning)
      : await loadDevices(devices, { root, onWarning });
  if (!given && addresses.length === 0) return null;
  const setup = withAddresses(given ?? describeDevices({}), addresses);
  return setup.roles === NO_ROLES ? { ...setup, roles: usualRoles(setup, Boolean(layout)) } : setup;
}
