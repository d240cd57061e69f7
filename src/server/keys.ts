import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CycloramaError, messageOf } from '../core/errors.ts';
import { ROLES, type Role } from '../net/components.ts';
import { writeSecret } from './data-folder.ts';

const SHORTEST_SECRET = 32;

export function isSameKey(given: string, right: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(right)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/** The keys of a server's links. All follow from one secret, so none is stored, and they last from start to start. */
export class Keys {
  readonly #secret: string;

  private constructor(secret: string) {
    this.#secret = secret;
  }

  /** With `renew`, every earlier key stops working. */
  static async keptIn(folder: string, renew: boolean): Promise<Keys> {
    const file = join(folder, 'secret');
    const refuse = (problem: string): never => {
      throw new CycloramaError('bad-secret', problem, { file, remedy: 'Put back a copy, or give --new-links.' });
    };
    const absent = (error: NodeJS.ErrnoException): undefined =>
      error.code === 'ENOENT' ? undefined : refuse(`it cannot be read (${messageOf(error).split(',')[0]})`);
    const kept = renew ? undefined : await readFile(file, 'utf8').catch(absent);
    const secret = kept?.trim() ?? randomBytes(32).toString('base64url');
    if (secret.length < SHORTEST_SECRET) refuse(`it has under ${SHORTEST_SECRET} characters`);
    if (kept === undefined) await writeSecret(file, `${secret}\n`);
    return new Keys(secret);
  }

  #derive(...purpose: string[]): string {
    return createHmac('sha256', this.#secret).update(JSON.stringify(purpose)).digest().toString('base64url', 0, 18);
  }

  get metrics(): string {
    return this.#derive('metrics');
  }

  keyOf(room: string, role: Role): string {
    return this.#derive('link', room, role);
  }

  /** Each role's `#key=...`, after `address`. */
  linksOf(room: string, address = ''): Record<Role, string> {
    const link = (role: Role): string => `${address}#key=${this.keyOf(room, role)}`;
    return { host: link('host'), participant: link('participant'), spectator: link('spectator') };
  }

  roleOf(room: string, key: string): Role | null {
    return ROLES.find((role) => isSameKey(key, this.keyOf(room, role))) ?? null;
  }
}
