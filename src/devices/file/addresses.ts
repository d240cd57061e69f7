// Addresses as people type them. The command's flags use this too, so it imports little.
import type { DtrackAddress, SourceSetup, VrpnAddress } from './setup.ts';

const VRPN_PORT = 3883;
const VRPN =
  /^(?:([^@\p{Cc}]{1,200})@)?(?:(?:tcp|x-vrpn):(?:\/\/)?)?(?:\[([\da-f:.]{2,45})\]|([\w.-]{1,253}))(?::(\d+))?\/?$/iu;

export const VRPN_FORMS = 'HOST, HOST:PORT or DEVICE@HOST:PORT';
export const DTRACK_FORMS = 'a port from 1 to 65535, or an address of this machine with one, as in 0.0.0.0:5000';
export const SENDER_FORMS = "the sender's IPv4 address, as in 192.168.0.1";

function isPort(port: number): boolean {
  return port >= 1 && port <= 65_535;
}

export function isIpv4(text: string): boolean {
  const parts = text.split('.');
  return parts.length === 4 && parts.every((part) => /^(0|[1-9]\d{0,2})$/.test(part) && Number(part) < 256);
}

export function isLoopback(address: string): boolean {
  return address.startsWith('127.');
}

/** As VRPN's own clients take it, or null. */
export function vrpnAddress(text: string): VrpnAddress | null {
  const [, device = null, bracketed, named, port = VRPN_PORT] = VRPN.exec(text.trim()) ?? [];
  const host = bracketed ?? named;
  // A bare number is a port that has lost its host, and would be looked up as an address.
  if (!host || /^\d+$/.test(host) || !isPort(Number(port))) return null;
  return { type: 'vrpn', host: host.toLowerCase(), port: Number(port), device };
}

/** It listens on loopback, unless it is given an address, or a sender on another machine. */
export function dtrackAddress(text: string, from: string | null = null): DtrackAddress | null {
  const [, given, port] = /^(?:(.+):)?(\d+)$/.exec(text.trim().replace(/^localhost:/i, '127.0.0.1:')) ?? [];
  const bind = given ?? (from === null || isLoopback(from) ? '127.0.0.1' : '0.0.0.0');
  return isIpv4(bind) && isPort(Number(port)) ? { type: 'dtrack', bind, port: Number(port), from } : null;
}

/** A source's name and address, for this machine's own terminal. */
export function titleOf({ name, address }: SourceSetup): string {
  if (address.type === 'replay') return name;
  const host = address.type === 'dtrack' ? address.bind : address.host;
  return `${name} (${host.includes(':') ? `[${host}]` : host}:${address.port})`;
}
