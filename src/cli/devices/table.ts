// Devices' values as lines of text.
import { oneLine } from '../../core/errors.ts';
import type { LabDevice } from '../../devices/service.ts';

type Row = Pick<
  LabDevice,
  'device' | 'sensor' | 'state' | 'rate' | 'age' | 'kinds' | 'pose' | 'pressed' | 'channels' | 'force'
>;

const LONGEST_NAME = 28;
const MOST_CHANNELS = 24;
/** Seconds after which a marker that is gone leaves the table, since it comes back with another number. */
const MARKER_LIFE = 2;

function figures(values: readonly number[], digits: number): string {
  return values
    .map((value) =>
      value
        .toFixed(digits)
        .replace(/^-(?=[0.]+$)/, '')
        .padStart(digits + 3),
    )
    .join(' ');
}

function ageOf(seconds: number): string {
  if (seconds < 1) return `${Math.floor(seconds * 1000)} ms`;
  return seconds < 120 ? `${seconds.toFixed(seconds < 10 ? 1 : 0)} s` : `${Math.floor(seconds / 60)} min`;
}

function valuesOf({ kinds, pose, pressed, channels, force }: Row): string[] {
  const lines: string[] = [];
  if (pose) lines.push(`${figures(pose.position, 3)}  q ${figures(pose.rotation, 2)}`);
  if (kinds.includes('button')) lines.push(`pressed ${[...pressed].sort((a, b) => a - b).join(' ') || 'none'}`);
  for (let from = 0; from < Math.min(channels.length, MOST_CHANNELS); from += 6)
    lines.push(`ch ${String(from).padEnd(2)} ${figures(channels.slice(from, from + 6), 3)}`);
  if (channels.length > MOST_CHANNELS) lines.push(`and ${channels.length - MOST_CHANNELS} more channels`);
  if (force) lines.push(`force ${figures(force, 3)} N`);
  return lines;
}

/** Empty while there is no device. */
export function tableOf(devices: Iterable<Row>): string[] {
  const rows = [...devices]
    .filter(({ device, state, age }) => !(device.endsWith('marker') && state !== 'live' && age > MARKER_LIFE))
    .sort((a, b) => a.device.localeCompare(b.device, 'en') || a.sensor - b.sensor);
  if (rows.length === 0) return [];
  const names = rows.map(({ device, sensor }) => `${oneLine(device).slice(0, LONGEST_NAME)}/${sensor}`);
  const width = Math.max('DEVICE'.length, ...names.map((name) => name.length));
  const lead = (name: string, state: string, rate: string, age: string): string =>
    `${name.padEnd(width)} ${state.padEnd(7)} ${rate.padStart(4)} ${age.padStart(6)}  `;
  return [
    `${lead('DEVICE', 'STATE', 'HZ', 'AGE')}VALUES`,
    ...rows.flatMap((row, index) => {
      const first = lead(names[index], row.state, row.rate.toFixed(0), ageOf(row.age));
      const [values = '', ...more] = valuesOf(row);
      return [first + values, ...more.map((line) => ' '.repeat(first.length) + line)];
    }),
  ];
}

/** Redraws some lines in place on a terminal. */
export class LiveLines {
  readonly #terminal: NodeJS.WriteStream;
  #shown = 0;

  constructor(terminal: NodeJS.WriteStream) {
    this.#terminal = terminal;
  }

  /** Lines that wrapped or scrolled could not be gone back over, so they are cut to the terminal. */
  show(all: readonly string[]): void {
    const [columns, room] = [this.#terminal.columns || 80, Math.max((this.#terminal.rows || 24) - 1, 2)];
    const lines = all.length > room ? [...all.slice(0, room - 1), `and ${all.length - room + 1} more lines`] : all;
    const back = this.#shown > 0 ? `\x1b[${this.#shown}A` : '';
    // Wrapping is off meanwhile, since some letters are two columns wide.
    const body = lines.map((line) => `\x1b[K${line.slice(0, columns)}\n`).join('');
    this.#terminal.write(`\r${back}\x1b[?7l${body}\x1b[?7h\x1b[J`);
    this.#shown = lines.length;
  }
}
