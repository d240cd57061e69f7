import { hostname, networkInterfaces } from 'node:os';

/** What a display file may call this machine. Nothing is looked up. */
export function ownNames(): string[] {
  const own = hostname().toLowerCase();
  const [short] = own.split('.');
  const addresses = Object.values(networkInterfaces()).flatMap((list = []) => list.map(({ address }) => address));
  return [own, short, `${short}.local`, ...addresses.filter((address) => !isLeadersOwn(address))];
}

/** A file that names no machine, or loopback, means the leader's. */
export function isLeadersOwn(machine: string): boolean {
  return /^(|localhost|127(\.\d+){3}|::1)$/i.test(machine);
}
