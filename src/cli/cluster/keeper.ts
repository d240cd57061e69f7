import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../core/errors.ts';
import type { Vec2 } from '../../core/math.ts';
import type { Roll } from '../../display/cluster/protocol.ts';
import { findMonitors, Kiosk, kioskArguments } from './kiosk.ts';

type Wanted = Roll['windows'];

/** In milliseconds: between looks, and the longest wait before a window that keeps ending is opened again. */
const [LOOK, LONGEST_WAIT] = [1000, 30_000];
/** A window that the leader has missed for so many looks has crashed or hung. */
const MOST_MISSES = 45;

interface Kept {
  /** Its place and size, for when the leader comes back with another display. */
  readonly shape: string;
  kiosk: Kiosk | null;
  misses: number;
  /** When it may be opened, and the wait after that. */
  due: number;
  wait: number;
}

/**
 * Keeps this machine's windows open, until `signal` aborts. `look` gives them as the leader sees them, or null while it is
 * away: the windows then stay, and find it again by themselves.
 */
export async function keepWindows(
  leader: string,
  look: () => Promise<Wanted | null>,
  tell: (line: string) => void,
  signal: AbortSignal,
): Promise<void> {
  const kept = new Map<string, Kept>();
  let monitors: Vec2[] = [];

  const open = async (window: Wanted[number], one: Kept): Promise<void> => {
    one.misses = 0;
    one.due = performance.now() + one.wait;
    one.wait = Math.min(2 * one.wait, LONGEST_WAIT);
    // A projector may have been turned on since the last time.
    if (window.monitor !== null && window.monitor >= monitors.length) monitors = await findMonitors();
    const kiosk = new Kiosk(kioskArguments(leader, window, monitors));
    one.kiosk = kiosk;
    const gone = (why: unknown): void => {
      if (one.kiosk !== kiosk) return;
      one.kiosk = null;
      monitors = [];
      tell(`${window.name}: its browser has ended, and is opened again${why ? ` (${messageOf(why)})` : ''}`);
    };
    kiosk.ended.then(gone, gone);
  };
  const shut = async (one: Kept): Promise<void> => {
    const { kiosk } = one;
    one.kiosk = null;
    await kiosk?.close();
  };
  const tend = async (wanted: Wanted): Promise<void> => {
    const shapes = new Map(
      wanted.map(({ name, size, position, monitor, fullscreen }) => [
        name,
        JSON.stringify([size, position, monitor, fullscreen]),
      ]),
    );
    for (const [name, one] of kept) if (shapes.get(name) !== one.shape && kept.delete(name)) await shut(one);
    for (const window of wanted) {
      const one = kept.get(window.name) ?? {
        shape: shapes.get(window.name) ?? '',
        kiosk: null,
        misses: 0,
        due: 0,
        wait: LOOK,
      };
      kept.set(window.name, one);
      one.misses = window.state === 'absent' ? one.misses + 1 : 0;
      if (window.state === 'in step') one.wait = LOOK;
      if (one.kiosk && one.misses > MOST_MISSES) {
        tell(`${window.name}: the leader does not hear from it, so it is opened again`);
        await shut(one);
      }
      // One that someone has opened by hand is left to them.
      const isFree = window.state === 'absent' && !one.kiosk && performance.now() >= one.due;
      if (isFree && !signal.aborted) await open(window, one).catch((error) => tell(messageOf(error)));
    }
  };

  try {
    while (!signal.aborted) {
      const wanted = await look();
      if (wanted) await tend(wanted);
      await sleep(LOOK, undefined, { signal }).catch(() => {});
    }
  } finally {
    await Promise.all([...kept.values()].map(shut));
  }
}
