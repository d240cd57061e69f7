import { CycloramaError, messageOf } from '../../core/errors.ts';
import type { Roll } from '../../display/cluster/protocol.ts';
import { findBrowser } from '../browser.ts';
import { keepWindows } from '../cluster/keeper.ts';
import { ownNames } from '../cluster/machine.ts';
import { printNews } from '../output.ts';
import { USUAL_PORT } from '../server/http.ts';
import { hungUp, interrupted } from '../terminal.ts';

/** In milliseconds, for the leader to answer. */
const PATIENCE = 10_000;
const REMEDY = 'Give the address that `cyclorama view --display` printed, in full.';

interface Answer {
  status: number;
  type: string;
  text: string;
}

/** A bare name or address has the usual port. */
function addressOf(text: string): string {
  const isBare = !text.includes('://');
  const url = URL.parse(isBare ? `http://${text}` : text);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new CycloramaError('bad-address', `"${text}" is not a leader's address`, { remedy: REMEDY });
  if (isBare && !/^[^/]*:\d+(\/|$)/.test(text)) url.port = String(USUAL_PORT);
  return url.origin + url.pathname.replace(/\/?$/, '/');
}

/** Those for a machine that goes by `names`. It throws if there are none. */
function windowsIn({ status, type, text }: Answer, leader: string, names: readonly string[]): Roll['windows'] {
  if (status !== 200 || !type.startsWith('application/json')) {
    const problem = status === 403 ? 'it refuses this address' : 'it does not lead a display';
    throw new CycloramaError('no-leader', problem, { file: leader, remedy: REMEDY });
  }
  const { windows } = JSON.parse(text) as Roll;
  const own = windows.filter((window) => names.includes(window.machine.toLowerCase()));
  if (own.length > 0) return own;
  const machines = [...new Set(windows.map((window) => window.machine))].filter(Boolean);
  throw new CycloramaError('no-window', `the display has no window for the machine "${names[0]}"`, {
    remedy:
      machines.length > 0
        ? `Give --machine one of ${machines.join(', ')}.`
        : 'Give its windows a "machine" in the file.',
  });
}

/** Runs until interrupted. */
export async function wall(address: string, { machine }: { machine?: string }): Promise<void> {
  const leader = addressOf(address);
  const names = machine === undefined ? ownNames() : [machine.toLowerCase()];
  const ending = new AbortController();
  let [lastNews, hasShown] = ['', false];
  const tell = (line: string): void => {
    if (line !== lastNews) printNews(line);
    lastNews = line;
  };
  findBrowser();

  const look = async (): Promise<Roll['windows'] | null> => {
    let answer: Answer;
    try {
      const signal = AbortSignal.any([ending.signal, AbortSignal.timeout(PATIENCE)]);
      const response = await fetch(`${leader}windows.json`, { signal });
      answer = {
        status: response.status,
        type: response.headers.get('content-type') ?? '',
        text: await response.text(),
      };
    } catch (error) {
      const why = messageOf((error as Error).cause ?? error);
      if (!ending.signal.aborted) tell(`Waiting for the leader at ${new URL(leader).host} (${why})`);
      return null;
    }
    try {
      const own = windowsIn(answer, leader, names);
      if (!hasShown || lastNews.startsWith('Waiting')) tell(`Showing ${own.map(({ name }) => name).join(', ')}`);
      hasShown = true;
      return own;
    } catch (error) {
      // The address has been right, so something else runs there for now.
      if (!hasShown) throw error;
      tell(`Waiting for the leader (${messageOf(error)})`);
      return [];
    }
  };
  void Promise.race([interrupted(), hungUp()]).then(() => ending.abort());
  await keepWindows(leader, look, tell, ending.signal);
}
