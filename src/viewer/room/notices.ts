import { messageOf } from '../../core/errors.ts';
import { element } from '../../widgets/dom.ts';

const [SHOWN_MS, MOST_SHOWN] = [7000, 4];

/** An error's message starts in lower case, and may have no full stop. */
export function sentence(message: string): string {
  return message
    .replace(/^[a-z]+\b(?![.:/\\])/, (word) => word[0].toUpperCase() + word.slice(1))
    .replace(/[^.?!]$/, '$&.');
}

/** Lines that show for a few seconds, at the edge of the picture. */
export class Notices {
  readonly root = element('div', { class: 'notices', role: 'status', 'aria-atomic': 'false' });

  say(...parts: (Node | string)[]): HTMLElement {
    const line = element('p', { class: 'surface' }, ...parts);
    this.root.append(line);
    if (this.root.childElementCount > MOST_SHOWN) this.root.firstElementChild?.remove();
    setTimeout(() => line.remove(), SHOWN_MS);
    return line;
  }

  warn(message: string): void {
    this.say(sentence(message)).classList.add('problem');
  }

  /** Tells the user if the room refuses. Resolves to whether it was done. */
  attempt(request: Promise<unknown>): Promise<boolean> {
    return request.then(
      () => true,
      (error) => {
        this.warn(messageOf(error));
        return false;
      },
    );
  }
}
