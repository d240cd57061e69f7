// A copy in the browser of each recording that is being made, which outlasts a page that crashes or is closed.
import { createStore, delMany, getMany, keys, set } from 'idb-keyval';

type Key = [began: number, name: string, piece: number];

export interface Kept {
  readonly name: string;
  readonly began: number;
}

const store = () => createStore('cyclorama runs', 'pieces');
const lockOf = ({ began, name }: Kept): string => `run ${began} ${name}`;

/** In the order of their pieces. */
async function keysOf({ began, name }: Kept): Promise<Key[]> {
  return (await keys<Key>(store())).filter((key) => key[0] === began && key[1] === name);
}

export async function discardKept(kept: Kept): Promise<void> {
  await delMany(await keysOf(kept), store());
}

/** `fail` is told of the first piece that cannot be stored. */
export function keepRun(name: string, fail: (error: unknown) => void): { add(piece: Blob): void; end(): void } {
  const [kept, pieces] = [{ name, began: Date.now() }, store()];
  let [count, stored, release] = [0, Promise.resolve<unknown>(null), (): void => {}];
  const ended = new Promise<void>((resolve) => (release = resolve));
  let isWhole = true;
  const failed = (error: unknown): void => {
    if (isWhole) fail(error);
    isWhole = false;
  };
  // It tells other pages that this one is still recording. Plain pages on a LAN have no locks.
  void navigator.locks?.request(lockOf(kept), () => ended);
  return {
    add(piece) {
      if (isWhole) stored = set([kept.began, name, count++], piece, pieces).catch(failed);
    },
    end: () => void stored.then(() => discardKept(kept)).then(release, release),
  };
}

/** The latest whose page has gone. */
export async function findCutOff(): Promise<Kept | undefined> {
  const firsts = (await keys<Key>(store())).flatMap(([began, name, piece]) => (piece === 0 ? { began, name } : []));
  const { held = [] } = (await navigator.locks?.query()) ?? {};
  return firsts.findLast((kept) => !held.some(({ name }) => name === lockOf(kept)));
}

export async function fileOf(kept: Kept): Promise<Blob> {
  const beforeAnyGap = (await keysOf(kept)).filter(([, , piece], index) => piece === index);
  const pieces = (await getMany(beforeAnyGap, store())) as Blob[];
  // Read through, since a stored piece may go with its key.
  return new Blob([await new Blob(pieces).arrayBuffer()]);
}
