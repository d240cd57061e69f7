// Node, ports and folders. Ports are bound on loopback, and let go at once. Whoever else has one is never called.
import { createSocket } from 'node:dgram';
import { type EventEmitter, once } from 'node:events';
import { mkdir, mkdtemp, readFile, rm, statfs } from 'node:fs/promises';
import { type AddressInfo, connect, createServer } from 'node:net';
import { networkInterfaces } from 'node:os';
import { join, resolve } from 'node:path';
import { absent, type Finding, failed, firstLine, isAtLeast, ok, warning } from './finding.ts';

const LOOPBACK = '127.0.0.1';
/** Where DTrack's controllers send, unless they are set otherwise. */
const DTRACK_PORT = 5000;
const LEAST_FREE_BYTES = 5e8;

export async function checkNode(version = process.versions.node): Promise<Finding> {
  const { engines } = JSON.parse(await readFile(new URL('../../../package.json', import.meta.url), 'utf8'));
  const least = engines.node.replace('>=', '');
  if (isAtLeast(version, least)) return ok('node', `${version} on ${process.platform} ${process.arch}`);
  return failed('node', `${version} is older than ${least}`, 'Install a current Node from https://nodejs.org.');
}

/** The system's code for why it could not be bound, if it could not. */
async function refusalOf(socket: EventEmitter & { close(): unknown }): Promise<string | undefined> {
  const code = await once(socket, 'listening').then(
    () => undefined,
    (error: NodeJS.ErrnoException) => error.code ?? firstLine(error),
  );
  socket.close();
  return code;
}

const inWords = (code: string): string => (code === 'EADDRINUSE' ? 'is in use' : `cannot be opened (${code})`);

/** A port can be bound even while the interface is down, so this also calls its own. */
async function loopbackFault(): Promise<string | undefined> {
  const server = createServer((caller) => caller.destroy());
  try {
    await once(server.listen(0, LOOPBACK), 'listening');
    const caller = connect((server.address() as AddressInfo).port, LOOPBACK);
    await once(caller, 'connect', { signal: AbortSignal.timeout(10_000) }).finally(() => caller.destroy());
    return undefined;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code ?? firstLine(error);
  } finally {
    server.close();
  }
}

export async function checkPort(given: number | undefined): Promise<Finding> {
  const barred = await loopbackFault();
  if (barred) {
    const remedy =
      'Bring the loopback interface up, and let Node use it in any firewall or sandbox: view, serve and render all do.';
    return failed('port', `no port can be reached on ${LOOPBACK} (${barred})`, remedy);
  }
  const port = given ?? (await import('../server/http.ts')).USUAL_PORT;
  const code = await refusalOf(createServer().listen(port, LOOPBACK));
  if (!code) return ok('port', `${port} is free, for view, serve and a display's walls`);
  const meanwhile = given === undefined ? ' Meanwhile view and serve take any free one, so their links change.' : '';
  const first = code === 'EADDRINUSE' ? 'Stop what has it, which may be another cyclorama, or choose' : 'Choose';
  return warning('port', `${port} ${inWords(code)}`, `${first} another with --port.${meanwhile}`);
}

export async function checkTrackerPort(port = DTRACK_PORT): Promise<Finding> {
  const code = await refusalOf(createSocket('udp4').bind(port, LOOPBACK));
  if (!code) return ok('dtrack', `UDP ${port} is free, for devices --dtrack`);
  const remedy =
    'If you use DTrack, stop what has it, or have the controller send to another and give that to --dtrack.';
  return absent('dtrack', `UDP ${port} ${inWords(code)}`, remedy);
}

export function checkNetwork(): Finding {
  const addresses = Object.values(networkInterfaces()).flatMap((all = []) =>
    all.flatMap(({ internal, family, address }) => (internal || family !== 'IPv4' ? [] : address)),
  );
  if (addresses.length > 0) return ok('network', `with --host, others can try ${addresses.join(' or ')}`);
  return absent(
    'network',
    'this machine has no address but loopback',
    'Join a network, for headsets, walls and other people to reach it.',
  );
}

export async function checkCache(): Promise<Finding> {
  const chosen = process.env.CYCLORAMA_CACHE;
  if (chosen === 'off')
    return absent('cache', 'CYCLORAMA_CACHE is off', 'Unset it, and scenes open faster the second time.');
  const folder = resolve(chosen || (await import('../../files/cache/disk.ts')).usersFolder());
  const elsewhere = 'set CYCLORAMA_CACHE to another folder. Until then, every start is as slow as the first.';
  try {
    await mkdir(folder, { recursive: true });
    await rm(await mkdtemp(join(folder, 'doctor-')), { recursive: true });
  } catch (error) {
    return warning(
      'cache',
      `${folder} cannot be written (${firstLine(error).split(',')[0]})`,
      `Make it writable, or ${elsewhere}`,
    );
  }
  const { bavail, bsize } = await statfs(folder);
  const detail = `${folder}, with ${((bavail * bsize) / 1e9).toFixed(1)} GB free`;
  return bavail * bsize < LEAST_FREE_BYTES
    ? warning('cache', detail, `Make room there, or ${elsewhere}`)
    : ok('cache', detail);
}
