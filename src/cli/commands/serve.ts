import { Console } from 'node:console';
import { Writable } from 'node:stream';
import { stop as stopBundler } from 'esbuild';
import type { Logger } from 'pino';
import { ROLES } from '../../net/components.ts';
import { startBots } from '../../server/bots/start.ts';
import { type LogLevel, standardLogger } from '../../server/log.ts';
import { type Server, serve as start } from '../../server/serve.ts';
import type { ServeOptions } from '../../server/serve-options.ts';
import { printResult } from '../output.ts';
import { interrupted, qrCode } from '../terminal.ts';

interface ServeFlags extends Omit<ServeOptions, 'scene' | 'rooms' | 'log'> {
  room?: string[];
  bots?: number;
  log: LogLevel;
}

/** What a script prints becomes lines of the log, and never mixes with the links. */
function consoleInto(logger: Logger): Console {
  const stream = (level: 'info' | 'warn'): Writable =>
    new Writable({
      write(chunk, _encoding, done) {
        logger[level]({ source: 'console' }, String(chunk).trimEnd());
        done();
      },
    });
  return new Console(stream('info'), stream('warn'));
}

/** The first line is the server's address. */
function welcome({ url, rooms, guests, data, metricsKey }: Server, withCodes: boolean): string {
  const row = (label: string, value: string): string => `  ${label.padEnd(13)}${value}`;
  const lines = [url];
  for (const [name, { url: plain, links }] of rooms) {
    lines.push('', `Room ${name}`, ...ROLES.map((role) => row(role, links[role])));
    if (guests !== 'none') lines.push(row('no key', `${plain} (as a ${guests})`));
    if (withCodes) lines.push('', '  To join as a participant:', qrCode(links.participant));
  }
  lines.push('', `Stored in ${data}`);
  if (metricsKey) lines.push(`Bearer token for ${url}metrics: ${metricsKey}`);
  return lines.join('\n');
}

/** Serves until interrupted. */
export async function serve(scene: string, { room, bots, log, ...flags }: ServeFlags): Promise<void> {
  const logger = standardLogger(log);
  globalThis.console = consoleInto(logger);
  // A script's own frame may lie under many of the engine's.
  Error.stackTraceLimit = 40;
  const strays: unknown[] = [];
  let report = (error: unknown): unknown => strays.push(error);
  process.on('uncaughtException', (error) => report(error)).on('unhandledRejection', (error) => report(error));

  const server = await start({ ...flags, scene, rooms: room, log: logger });
  // The bundler's process keeps all the memory that it has used.
  await stopBundler();
  report = server.report;
  for (const error of strays) report(error);
  const stopped = interrupted();
  printResult(welcome(server, Boolean(flags.host || flags.bind)));
  if (process.stderr.isTTY) process.stderr.write('Press Ctrl+C to stop.\n');
  const stopBots = bots ? startBots(server, bots, (problem) => logger.warn({ source: 'bots' }, problem)) : undefined;
  await Promise.race([stopped, server.closed]).finally(stopBots);
  await server.close();
}
