// Who can reach a server, and by which names.
import { X509Certificate } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { isIP, isIPv6 } from 'node:net';
import { hostname, networkInterfaces } from 'node:os';
import { createSecureContext } from 'node:tls';
import { CycloramaError, messageOf } from '../../core/errors.ts';

export interface NetworkFlags {
  /** Opens it to the network, over HTTPS. */
  host?: boolean;
  /** As `host`, on this one address of the machine. */
  bind?: string;
  /** The paths of a certificate and its private key, in PEM. */
  cert?: string;
  key?: string;
  /** False leaves HTTPS to a proxy on another machine. */
  tls?: boolean;
  /** The address by which people reach it through a proxy. It may have a path. */
  publicUrl?: string;
}

export interface Network {
  /** The address to listen on. Undefined is all of them. */
  readonly bind: string | undefined;
  /** The name to give to others, as it is written in a URL, and the one for this machine itself. */
  readonly name: string;
  readonly localName: string;
  readonly tls?: { cert: string; key: string };
  readonly publicUrl?: URL;
  /** Whether other machines can reach it. */
  readonly isPublic: boolean;
  /** Whether a request's Host, without its port, is one of this server's. Any other means DNS rebinding. */
  answersTo(name: string): boolean;
}

const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];
const VIRTUAL = /^(docker|br-|veth|virbr|vmnet|vboxnet|vEthernet|tun|utun|tap|wg|tailscale|bridge)/i;

export const THIS_MACHINE: Network = {
  bind: '127.0.0.1',
  name: '127.0.0.1',
  localName: '127.0.0.1',
  isPublic: false,
  answersTo: (name) => LOOPBACK.includes(name),
};

const refuse = (problem: string, remedy: string, file?: string): never => {
  throw new CycloramaError('bad-network', problem, { remedy, file });
};

/** Those of real adapters first. */
function lanAddresses(): string[] {
  return Object.entries(networkInterfaces())
    .sort(([a], [b]) => Number(VIRTUAL.test(a)) - Number(VIRTUAL.test(b)))
    .flatMap(([, addresses = []]) => addresses)
    .filter(({ family, internal, address }) => family === 'IPv4' && !internal && !address.startsWith('169.254.'))
    .map(({ address }) => address);
}

function parsePublicUrl(text: string): URL {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== url.origin + url.pathname)
    return refuse(
      `"${text}" is not a plain http: or https: address`,
      'Give --public-url as in https://example.org/lab/.',
    );
  return new URL(url.href.replace(/\/?$/, '/'));
}

async function readCertificate(certFile: string, keyFile: string): Promise<{ cert: string; key: string }> {
  const read = (file: string): Promise<string> =>
    readFile(file, 'utf8').catch((error) => refuse(messageOf(error).split(',')[0], 'Check --cert and --key.', file));
  const pair = { cert: await read(certFile), key: await read(keyFile) };
  try {
    createSecureContext(pair);
    new X509Certificate(pair.cert);
  } catch (error) {
    const why = (error as { reason?: string }).reason ?? messageOf(error);
    refuse(
      `it is not a certificate for the key ${keyFile} (${why})`,
      'Give both in PEM, with no passphrase.',
      certFile,
    );
  }
  return pair;
}

/** A self-signed certificate is kept in `folder`. */
export async function networkFor(flags: NetworkFlags, folder: string): Promise<Network> {
  const { bind, cert, key, tls: isSecure = true } = flags;
  const isOpen = Boolean(flags.host) || bind !== undefined;
  const publicUrl = flags.publicUrl === undefined ? undefined : parsePublicUrl(flags.publicUrl);
  if (bind !== undefined && !isIP(bind)) refuse(`"${bind}" is not an IP address`, 'Check --bind.');
  if (!cert !== !key) refuse('a certificate needs its key', 'Give both --cert and --key.');
  if (cert && !isSecure) refuse('a certificate is of no use without TLS', 'Leave out --cert or --no-tls.');

  const only = !isOpen ? '127.0.0.1' : bind === '0.0.0.0' || bind === '::' ? undefined : bind;
  const addresses = only ? [only] : lanAddresses();
  const own = hostname().toLowerCase();
  const names = isOpen ? [own, `${own.split('.')[0]}.local`] : [];
  let tls = cert && key ? await readCertificate(cert, key) : undefined;
  const given = tls && new X509Certificate(tls.cert);
  if (!tls && isOpen && isSecure) {
    const { keptCertificate } = await import('./certificate.ts');
    const pem = await keptCertificate(folder, [...addresses, '127.0.0.1', '::1', 'localhost', ...names]);
    tls = { cert: pem, key: pem };
  }
  const inUrl = (address = '127.0.0.1'): string => (isIPv6(address) ? `[${address}]` : address);
  // A browser accepts a certificate only by a name that is in it.
  const certified = isOpen && !given?.checkIP(addresses[0] ?? '127.0.0.1') ? given?.subjectAltName : undefined;
  return {
    bind: isOpen ? bind : only,
    name: /(?:^|, )DNS:([\w.-]+)/.exec(certified ?? '')?.[1] ?? inUrl(addresses[0]),
    localName: inUrl(only),
    tls,
    publicUrl,
    isPublic: isOpen || publicUrl !== undefined,
    answersTo: (name) =>
      [...LOOPBACK, ...names, publicUrl?.hostname].includes(name) ||
      // An address cannot be rebound, and behind NAT it need not be one that this machine knows of.
      (isOpen && isIP(name.replace(/^\[(.*)\]$/, '$1')) !== 0) ||
      given?.checkHost(name) !== undefined,
  };
}
