const KEY = 'cyclorama:debug-history';
const MOST = 200;

/** The lines that have been run, kept by the browser for this site. */
export class History {
  #lines = stored();
  /** Where the arrow keys have got to, and what had been typed before they did. */
  #at = this.#lines.length;
  #draft = '';

  add(line: string): void {
    this.#lines = [...this.#lines.filter((other) => other !== line), line].slice(-MOST);
    this.#at = this.#lines.length;
    try {
      localStorage.setItem(KEY, this.#lines.join('\n'));
    } catch {
      // Storage is barred or full, and the history lasts as long as the page.
    }
  }

  /** The line before or after the one shown. */
  move(by: -1 | 1, shown: string): string {
    if (this.#at === this.#lines.length) this.#draft = shown;
    this.#at = Math.min(Math.max(this.#at + by, 0), this.#lines.length);
    return this.#lines[this.#at] ?? this.#draft;
  }
}

function stored(): string[] {
  try {
    return localStorage.getItem(KEY)?.split('\n').filter(Boolean) ?? [];
  } catch {
    return [];
  }
}
