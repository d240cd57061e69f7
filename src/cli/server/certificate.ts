import 'reflect-metadata';
import { KeyObject, webcrypto, X509Certificate } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { isIP } from 'node:net';
import { join } from 'node:path';
import * as x509 from '@peculiar/x509';
import { makeDataFolder, writeSecret } from '../../server/data-folder.ts';

const DAY = 86_400_000;
/** Apple's systems refuse a server's certificate that lasts longer than 825 days, even a trusted one. */
const [LIFE, RENEWAL] = [800 * DAY, 30 * DAY];
const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };

async function selfSigned(names: readonly string[]): Promise<string> {
  const keys = await webcrypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
  const certificate = await x509.X509CertificateGenerator.createSelfSigned({
    name: 'CN=Cyclorama',
    // A headset's clock may be behind.
    notBefore: new Date(Date.now() - DAY),
    notAfter: new Date(Date.now() + LIFE),
    signingAlgorithm: ALGORITHM,
    keys: keys as CryptoKeyPair,
    extensions: [
      new x509.BasicConstraintsExtension(false, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
      new x509.SubjectAlternativeNameExtension(
        names.map((value) => ({ type: isIP(value) ? ('ip' as const) : ('dns' as const), value })),
      ),
    ],
  });
  return `${certificate.toString('pem')}\n${KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' })}`;
}

function serves(pem: string, name: string): boolean {
  const certificate = new X509Certificate(pem);
  const isNamed = isIP(name) ? certificate.checkIP(name) : certificate.checkHost(name);
  return isNamed !== undefined && Date.parse(certificate.validTo) > Date.now() + RENEWAL;
}

/**
 * A self-signed certificate and its key, as one PEM text. It is kept, so that a browser is told to accept it only once, until
 * it is about to expire or no longer fits the first of `names`.
 */
export async function keptCertificate(folder: string, names: readonly string[]): Promise<string> {
  const file = join(folder, 'certificate.pem');
  const kept = await readFile(file, 'utf8')
    .then((pem) => (serves(pem, names[0]) ? pem : undefined))
    .catch(() => undefined);
  if (kept) return kept;
  const pem = await selfSigned([...new Set(names)]);
  await makeDataFolder(folder);
  await writeSecret(file, pem);
  return pem;
}
