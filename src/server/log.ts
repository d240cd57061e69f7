import { destination, type Logger, pino, stdTimeFunctions } from 'pino';
import { CycloramaError, messageOf } from '../core/errors.ts';
import type { RoomEvent } from './room.ts';

export const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

/** Troubles of one kind get so many lines in so many milliseconds, and then one line that counts the rest. */
const [LINES, WINDOW] = [5, 60_000];
const LONGEST_MESSAGE = 2000;

/** Lines of JSON on stderr. */
export function standardLogger(level: LogLevel): Logger {
  const formatters = { level: (label: string) => ({ level: label }) };
  return pino({ level, base: undefined, timestamp: stdTimeFunctions.isoTime, formatters }, destination(2));
}

/** A server's log. What a script or a stranger can cause at will is rationed. */
export class Log {
  readonly logger: Logger;
  readonly #kinds = new Map<string, { count: number; summarise(): void }>();
  readonly #timer = setInterval(() => this.#summarise(), WINDOW).unref();

  constructor(logger: Logger) {
    this.logger = logger;
  }

  /** Those with the same `fields` are of one kind. */
  trouble(level: 'warn' | 'error', fields: Record<string, unknown>, text: string, more: object = {}): void {
    const key = JSON.stringify(fields);
    const kind = this.#kinds.get(key) ?? {
      count: 0,
      summarise: (): void => this.logger[level]({ ...fields, leftOut: kind.count - LINES }, 'more of the same'),
    };
    this.#kinds.set(key, kind);
    if (++kind.count <= LINES) this.logger[level]({ ...fields, ...more }, text.slice(0, LONGEST_MESSAGE));
  }

  #summarise(): void {
    for (const { count, summarise } of this.#kinds.values()) if (count > LINES) summarise();
    this.#kinds.clear();
  }

  /** `place` is the line of a script that it came through. Without one, the stack is what there is to go by. */
  error(error: unknown, fields: { room?: string; source: string; place?: string }): void {
    const code = error instanceof CycloramaError ? error.code : 'exception';
    const { stack, cause } = error instanceof Error ? error : ({} as Partial<Error>);
    const more = {
      cause: cause ? messageOf(cause) : undefined,
      stack: fields.place || code !== 'exception' ? undefined : stack,
    };
    this.trouble('error', { ...fields, code }, [fields.place, messageOf(error)].filter(Boolean).join(': '), more);
  }

  event(room: string, event: RoomEvent): void {
    if (event.type === 'joined') {
      const { id, name, role } = event;
      this.logger.info({ room, person: id, name, role }, 'joined');
    } else if (event.type === 'dropped')
      this.trouble('warn', { room, code: event.code }, `dropped: ${event.message}`, { person: event.id });
    else if (event.type === 'commit' && event.error) this.error(event.error, { room, source: 'store' });
    else if (event.type === 'commit') this.logger.debug({ room, milliseconds: event.milliseconds }, 'stored');
  }

  close(): void {
    clearInterval(this.#timer);
    this.#summarise();
  }
}
