// The flags that name lab devices, for `devices`, `view` and `serve`. Every command loads this, so it imports little.
import { type Command, InvalidArgumentError } from 'commander';
import {
  DTRACK_FORMS,
  dtrackAddress,
  isIpv4,
  SENDER_FORMS,
  VRPN_FORMS,
  vrpnAddress,
} from '../../devices/file/addresses.ts';

export interface DeviceFlags {
  devices?: string;
  vrpn?: string[];
  dtrack?: string[];
  dtrackFrom?: string;
  root?: string;
}

function checked(accepts: (text: string) => unknown, expected: string, text: string): string {
  if (!accepts(text)) throw new InvalidArgumentError(`Give ${expected}.`);
  return text;
}

function repeated(
  accepts: (text: string) => unknown,
  expected: string,
): (text: string, earlier?: string[]) => string[] {
  return (text, earlier = []) => [...earlier, checked(accepts, expected, text)];
}

export function withDeviceFlags(command: Command): Command {
  return command
    .option('--devices <file>', "a device file (ours or SGCT's), or a recording")
    .option('--vrpn <host:port>', 'a VRPN server; may be repeated', repeated(vrpnAddress, VRPN_FORMS))
    .option(
      '--dtrack <port>',
      'listen for DTrack from this machine, or with 0.0.0.0:PORT from the network; may be repeated',
      repeated(dtrackAddress, DTRACK_FORMS),
    )
    .option('--dtrack-from <address>', 'with --dtrack, listen on the network to this controller only', (text) =>
      checked(isIpv4, SENDER_FORMS, text),
    );
}
