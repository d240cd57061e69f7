// What a browser remembers of who its user is.
import type { JoinOptions, NetService, Session } from '../../net/index.ts';

interface Papers {
  key?: string;
  id?: string;
  token?: string;
  session?: string;
}

const NAME = 'cyclorama:name';
type Shelf = 'localStorage' | 'sessionStorage';

/** Storage may be forbidden or full. The visit then goes on, and is not remembered. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** A tab's own papers come first, so that two tabs can be two people, in two roles. */
export class Passport {
  readonly #entry = `cyclorama:room:${location.pathname}`;
  readonly #key: string;

  /** Takes the key out of the address bar, where it would be shown to anyone who sees the screen. */
  constructor() {
    const given = new URLSearchParams(location.hash.slice(1)).get('key');
    this.#key = given ?? this.#read('sessionStorage').key ?? this.#read('localStorage').key ?? '';
    if (given === null) return;
    this.#write('sessionStorage', { key: given });
    history.replaceState(null, '', location.pathname + location.search);
  }

  #read(shelf: Shelf): Papers {
    return attempt(() => JSON.parse(globalThis[shelf].getItem(this.#entry) ?? '')) ?? {};
  }

  #write(shelf: Shelf, papers: Papers): void {
    attempt(() => globalThis[shelf].setItem(this.#entry, JSON.stringify({ ...this.#read(shelf), ...papers })));
  }

  get name(): string {
    return attempt(() => localStorage.getItem(NAME)) ?? '';
  }

  set name(name: string) {
    attempt(() => localStorage.setItem(NAME, name));
  }

  get joinOptions(): JoinOptions {
    const { token = this.#read('localStorage').token, session } = this.#read('sessionStorage');
    return { key: this.#key, name: this.name, identity: token ? { token, session } : undefined };
  }

  /** Call it once the room has let the user in. */
  stamp({ identity }: Session, net: NetService): void {
    const [id, usual] = [net.me?.id, this.#read('localStorage').id];
    this.#write('sessionStorage', { ...identity, key: this.#key });
    const isSecondTab = usual !== undefined && usual !== id && net.person(usual) !== undefined;
    if (!isSecondTab) this.#write('localStorage', { id, token: identity.token, key: this.#key });
  }

  /** A key that no longer opens the room must not stand in the way of the next visit. */
  forgetKey(): void {
    for (const shelf of ['localStorage', 'sessionStorage'] as const)
      if (this.#read(shelf).key === this.#key) this.#write(shelf, { key: undefined });
  }
}
