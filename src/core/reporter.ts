import { CycloramaError, messageOf, oneLine } from './errors.ts';

export interface Report {
  readonly level: 'warning' | 'error';
  readonly code: string;
  readonly message: string;
  /** The plugin or part of the engine that made it. */
  readonly source: string;
  /** How often it has happened. Listeners hear only the first time. */
  count: number;
}

const MAX_REPORTS = 1000;

/** Where the engine and every plugin put what went wrong without stopping the program. */
export class Reporter {
  readonly #reports = new Map<string, Report>();
  readonly #listeners = new Set<(report: Report, thrown?: unknown) => void>();

  /** The latest 1,000 distinct reports, oldest first. */
  get reports(): Report[] {
    return [...this.#reports.values()];
  }

  warn(code: string, message: string, source = 'engine'): void {
    this.#add({ level: 'warning', code, message: oneLine(message), source, count: 1 });
  }

  error(error: unknown, source = 'engine'): void {
    const code = error instanceof CycloramaError ? error.code : 'exception';
    this.#add({ level: 'error', code, message: oneLine(messageOf(error)), source, count: 1 }, error);
  }

  /** While anything listens, the console is left alone. Returns a function that stops listening. */
  listen(listener: (report: Report, thrown?: unknown) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  clear(): void {
    this.#reports.clear();
  }

  #add(report: Report, error?: unknown): void {
    const key = `${report.source}\n${report.code}\n${report.message}`;
    const earlier = this.#reports.get(key);
    if (earlier) {
      earlier.count++;
      return;
    }
    this.#reports.set(key, report);
    if (this.#reports.size > MAX_REPORTS) this.#reports.delete(this.#reports.keys().next().value as string);
    for (const listener of this.#listeners) listener(report, error);
    if (this.#listeners.size > 0) return;
    if (report.level === 'error') console.error(`cyclorama (${report.source}):`, error);
    else console.warn(`cyclorama (${report.source}): ${report.message}`);
  }
}
