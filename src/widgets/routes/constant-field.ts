import { CycloramaError, messageOf } from '../../core/errors.ts';
import type { Json } from '../../core/fields.ts';
import { element } from '../dom.ts';
import { hexOf } from './readings.ts';
import type { Socket } from './sockets.ts';
import { kindOf } from './wiring.ts';

const WORDS: Readonly<Record<string, boolean>> = { on: true, true: true, off: false, false: false };
const REMEDIES: Readonly<Record<string, string>> = {
  boolean: 'Give on or off.',
  color: 'Give a colour, as in tomato or #ff6347.',
};

function toText(value: Json, kind: string): string {
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  if (Array.isArray(value)) return kind === 'color' ? hexOf(value) : value.join(', ');
  return String(value);
}

/** What was typed, as the kind of value that a port takes. Whatever makes no sense stays text, for the port to refuse. */
function fromText(text: string, kind: string): Json {
  const numbers = text
    .trim()
    .split(/[\s,]+/)
    .map(Number);
  if (kind === 'boolean') return WORDS[text.trim().toLowerCase()] ?? text;
  if (['string', 'choice', 'color'].includes(kind) || text.trim() === '' || numbers.some(Number.isNaN)) return text;
  return numbers.length > 1 ? numbers : numbers[0];
}

/** For the value that a route sends in place of its output's. */
export function constantField(input: Socket, value: Json, change: (value: Json) => void): HTMLElement {
  const kind = kindOf(input);
  const field = element('input', { value: toText(value, kind), spellcheck: 'false' });
  const problem = element('span', { class: 'problem', role: 'alert' });
  field.addEventListener('change', () => {
    try {
      const typed = fromText(field.value, kind);
      input.port?.field.parse(typed as never, input.label);
      change(typed);
    } catch (error) {
      field.ariaInvalid = 'true';
      problem.textContent = REMEDIES[kind] ?? (error instanceof CycloramaError ? error.remedy : messageOf(error));
    }
  });
  return element('span', { class: 'constant' }, element('label', {}, 'Sets it to', field), problem);
}
