import type { ModelData } from '../model-data.ts';
import type { Reader } from '../reader.ts';
import type { Asked, Reading } from '../reading.ts';
import { baseName } from '../sources/paths.ts';
import type { Source, Stored } from '../sources/place.ts';
import { BUILD } from './build.generated.ts';
import { digestOf } from './digest.ts';
import type { Store } from './store.ts';

interface Content {
  digest: string | undefined;
  stamp: string | undefined;
}

/** What came of asking for a side file. `from` counts into the same list, where the holder always comes earlier. */
interface Answer extends Content {
  reference: string;
  from: number;
  outcome: string;
}

interface Prepared extends Content {
  size: number | undefined;
  answers: Answer[];
  data: ModelData;
}

/** A smaller file is hashed whatever its stamp says: that costs nothing, and file times can be coarse. */
const SMALLEST_STAMPED = 2 ** 20;

const stampOf = ({ stamp, size = 0 }: Stored): string | undefined => (size >= SMALLEST_STAMPED ? stamp : undefined);
const outcomeOf = ({ result }: Asked): string =>
  'code' in result ? `${result.code} ${result.problem} ${result.remedy}` : baseName(result.path);

/**
 * One file's entry in the cache. Its key holds only what is known from the first chunk, so a file that is new is hashed
 * while it is parsed, and is read once. The entry itself says what all the content and the side files must be.
 */
export class CacheEntry {
  readonly #store: Store;
  readonly #key: string;
  readonly #source: Source;

  private constructor(store: Store, key: string, source: Source) {
    this.#store = store;
    this.#key = key;
    this.#source = source;
  }

  static async of(store: Store, source: Source, reader: Reader, reading: Reading): Promise<CacheEntry> {
    const head = await reading.head();
    const facts = JSON.stringify([BUILD, reader.name, reader.version, reading.options, source.fileName]);
    return new CacheEntry(store, await digestOf(new TextEncoder().encode(facts), head), source);
  }

  /** `stale` if there is an entry that does not fit. Finding that out uses `reading` up. */
  async recall(reading: Reading): Promise<ModelData | 'stale' | undefined> {
    const prepared = (await this.#store.get(this.#key).catch(() => undefined)) as Prepared | undefined;
    if (!Array.isArray(prepared?.answers)) return undefined;
    if (prepared.size && reading.size && prepared.size !== reading.size) return undefined;
    const stamp = stampOf(this.#source);
    if (stamp && stamp === prepared.stamp) reading.skip();
    else if ((await reading.digest()) !== prepared.digest) return 'stale';
    const paths: Promise<string | false>[] = [];
    for (const answer of prepared.answers) paths.push(sameAgain(answer, paths[answer.from], reading));
    return (await Promise.all(paths)).includes(false) ? 'stale' : prepared.data;
  }

  /** A cache that cannot be written is no reason for a load to fail. */
  async keep(data: ModelData, reading: Reading): Promise<void> {
    const { asked } = reading;
    // What could not be read may be readable next time.
    if (asked.some(({ result }) => 'code' in result && result.code === 'side-file-unreadable')) return;
    const places = new Map<string, number>();
    const answers = asked.map((each, index): Answer => {
      const { reference, result, digest } = each;
      const from = places.get(each.from ?? '') ?? -1;
      if (!('code' in result)) places.set(result.path, index);
      return {
        reference,
        from,
        outcome: outcomeOf(each),
        digest,
        stamp: 'code' in result ? undefined : stampOf(result),
      };
    });
    try {
      const prepared: Prepared = {
        digest: await reading.digest(),
        stamp: stampOf(this.#source),
        size: reading.size,
        answers,
        data,
      };
      await this.#store.put(this.#key, prepared);
    } catch {}
  }
}

/** The side file's path, which is empty if it is still not to be had; or false if anything differs. */
async function sameAgain(answer: Answer, holder: Promise<string | false> | undefined, reading: Reading) {
  const from = await holder;
  if (from === false) return false;
  const isKnown = (file: Stored): boolean => answer.stamp !== undefined && file.stamp === answer.stamp;
  const asked = await reading.ask(answer.reference, from, isKnown);
  if (outcomeOf(asked) !== answer.outcome) return false;
  if ('code' in asked.result) return '';
  return (isKnown(asked.result) || asked.digest === answer.digest) && asked.result.path;
}
