import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import type { Role } from '../net/components.ts';
import type { Answer } from '../net/messages.ts';
import type { Ledger } from './ledger.ts';
import { MEMBER, SESSION } from './rows.ts';

/** What a host has decided about someone. It outlasts their visit. */
export interface Standing {
  muted?: boolean;
  removed?: boolean;
  role?: Role;
}

/** One client's run of requests, which may span links and restarts of the server. */
export interface Account {
  /** The number of the last request that was carried out, and the count in the id of the last node that it spawned. */
  last: number;
  spawned: number;
  /** Those that the client may not have had. */
  answers: Answer[];
  /** When it was last used, by `Date.now`. */
  used: number;
}

/** In milliseconds. A client that comes back later than this is a new session. */
const ACCOUNT_LIFE = 7 * 24 * 3600 * 1000;

/** Who has been in a room. A token is an id and the room's signature of it, so a visit that changes nothing stores nothing. */
export class Members {
  readonly #ledger: Ledger;
  readonly #standings = new Map<string, Standing>();
  readonly #accounts = new Map<string, Account>();

  constructor(ledger: Ledger) {
    this.#ledger = ledger;
    for (const [key, row] of ledger.others) {
      if (key.startsWith(MEMBER)) this.#standings.set(key.slice(MEMBER.length), row as Standing);
      if (key.startsWith(SESSION)) this.#accounts.set(key.slice(SESSION.length), row as Account);
    }
    this.expire();
  }

  expire(): void {
    for (const [prefix, { used }] of this.#accounts)
      if (used < Date.now() - ACCOUNT_LIFE && this.#accounts.delete(prefix)) this.#ledger.put(SESSION + prefix, null);
  }

  newId(): string {
    return randomBytes(6).toString('hex');
  }

  tokenOf(id: string): string {
    return `${id}.${createHmac('sha256', this.#ledger.secret).update(id).digest('base64url').slice(0, 24)}`;
  }

  /** Undefined unless this room gave the token. */
  idIn(token: string): string | undefined {
    const [id] = token.split('.');
    const [given, right] = [token, this.tokenOf(id)].map((text) => Buffer.from(text));
    return given.length === right.length && timingSafeEqual(given, right) ? id : undefined;
  }

  standingOf(id: string): Standing {
    return this.#standings.get(id) ?? {};
  }

  setStanding(id: string, standing: Standing): void {
    this.#standings.set(id, standing);
    this.#ledger.put(MEMBER + id, standing);
  }

  accountOf(prefix: string): Account {
    return this.#accounts.get(prefix) ?? { last: 0, spawned: 0, answers: [], used: 0 };
  }

  setAccount(prefix: string, account: Omit<Account, 'used'>): void {
    const row = { ...account, used: Date.now() };
    this.#accounts.set(prefix, row);
    this.#ledger.put(SESSION + prefix, row);
  }
}
