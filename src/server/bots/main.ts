// The process that `serve --bots` starts. It is told of its bots by a message, so that no key shows in a list of processes.
import { once } from 'node:events';
import { setTimeout as wait } from 'node:timers/promises';
import { RATE } from '../../net/wire.ts';
import { Bot, type BotOptions } from './bot.ts';

const JOINING_AT_ONCE = 10;
const RETRY = 2000;

const bots = new Set<Bot>();
const told = new Set<string>();

/** Keeps a bot in its room. It resolves when the first try is over. */
async function keep(options: BotOptions): Promise<void> {
  const bot = new Bot(options);
  bots.add(bot);
  void bot.gone.then(async (farewell) => {
    bots.delete(bot);
    const problem = `a bot has gone: ${farewell?.message ?? 'its connection was lost'}`;
    if (!told.has(problem) && told.add(problem)) process.send?.(problem, undefined, undefined, () => {});
    if (!farewell?.final) await wait(RETRY).then(() => keep(options));
  });
  await Promise.race([bot.joined, bot.gone]);
}

/** Steps keep to a grid, which `setInterval` would drift from. */
function step(due: number): void {
  const now = performance.now();
  for (const bot of bots) bot.step(now);
  const next = Math.max(due + 1000 / RATE, now);
  setTimeout(step, next - performance.now(), next);
}

process.on('disconnect', () => process.exit(0));
const [all]: BotOptions[][] = await once(process, 'message');
step(performance.now());
for (let at = 0; at < all.length; at += JOINING_AT_ONCE)
  await Promise.all(all.slice(at, at + JOINING_AT_ONCE).map(keep));
