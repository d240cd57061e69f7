import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { Room, RoomEvent } from './room.ts';

const SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1];
const TOTALS = {
  bytesIn: ['received_bytes', 'Payload bytes from clients'],
  bytesOut: ['sent_bytes', 'Payload bytes to clients, without blobs'],
  messagesIn: ['received_messages', 'Messages from clients'],
  transactions: ['requests', 'Transactions and commands that were answered'],
} as const;

/** What Prometheus is told of a server. */
export class Metrics {
  readonly #registry = new Registry();
  readonly #ticks = new Histogram({ ...this.#named('tick_seconds', 'How long a tick takes'), buckets: SECONDS });
  readonly #commits = new Histogram({ ...this.#named('commit_seconds', 'How long a commit takes'), buckets: SECONDS });
  readonly #failures = new Counter(this.#named('failed_commits_total', 'Commits that the store refused'));
  readonly #joins = new Counter(this.#named('joins_total', 'Clients that were let in'));
  readonly #drops = new Counter(this.#named('drops_total', 'Clients that were refused or dropped', 'code'));
  readonly #errors = new Counter(this.#named('errors_total', 'Distinct errors of scripts and plugins'));

  constructor(rooms: ReadonlyMap<string, Room>) {
    collectDefaultMetrics({ register: this.#registry, eventLoopMonitoringPrecision: 50 });
    new Gauge({
      ...this.#named('people', 'People who are connected'),
      collect() {
        for (const [room, { population }] of rooms) this.set({ room }, population);
      },
    });
    for (const [key, [name, help]] of Object.entries(TOTALS)) {
      new Counter({
        ...this.#named(`${name}_total`, help),
        collect() {
          this.reset();
          for (const [room, { counters }] of rooms) this.inc({ room }, counters[key as keyof typeof TOTALS]);
        },
      });
    }
  }

  #named(name: string, help: string, ...labels: string[]) {
    return { name: `cyclorama_${name}`, help, labelNames: ['room', ...labels], registers: [this.#registry] };
  }

  count(room: string, event: RoomEvent): void {
    if (event.type === 'tick') this.#ticks.observe({ room }, event.milliseconds / 1000);
    if (event.type === 'commit') this.#commits.observe({ room }, event.milliseconds / 1000);
    if (event.type === 'commit' && event.error) this.#failures.inc({ room });
    if (event.type === 'joined') this.#joins.inc({ room });
    if (event.type === 'dropped') this.#drops.inc({ room, code: event.code });
  }

  countError(room: string): void {
    this.#errors.inc({ room });
  }

  text(): Promise<string> {
    return this.#registry.metrics();
  }
}
