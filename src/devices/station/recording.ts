// Recordings are JSON lines: a header, and then one report a line, timed from the start.
import { CycloramaError } from '../../core/errors.ts';
import { invalid } from '../../core/fields.ts';
import { isObject } from '../../saving/world/json.ts';
import { inFile, malformed, placed } from '../../saving/world/problems.ts';
import { VERSION } from '../file/fields.ts';
import { rolesOf } from '../file/roles.ts';
import type { Report } from '../reports.ts';
import type { Roles } from '../roles.ts';
import type { DeviceSource } from '../source.ts';

const FORMAT = 'cyclorama-recording';
/** In bytes. */
export const LONGEST_RECORDING = 2 ** 28;
const LONGEST_LINE = 2 ** 16;

type Check = readonly [expected: string, accepts: (value: unknown) => boolean];

function numbers(least: number, most = least): Check {
  const fits = (value: unknown): boolean =>
    Array.isArray(value) && value.length >= least && value.length <= most && value.every(Number.isFinite);
  return [least === most ? `${least} numbers` : `at most ${most} numbers`, fits];
}

function text(most: number): Check {
  const fits = (value: unknown): boolean => typeof value === 'string' && value.length <= most && !/\p{Cc}/u.test(value);
  return [`plain text of at most ${most} characters`, fits];
}

function count(most: number): Check {
  return [
    `a whole number from 0 to ${most}`,
    (value) => Number.isInteger(value) && Number(value) >= 0 && Number(value) <= most,
  ];
}

const STATES = ['connecting', 'live', 'lost', 'silent', 'offline'];
const SENSOR = count(2 ** 31);
const STAMP: Record<string, Check> = {
  device: text(512),
  time: ['seconds from the start', (value) => Number.isFinite(value) && Number(value) >= 0],
};
const KINDS = new Map<unknown, Record<string, Check>>([
  ['pose', { ...STAMP, sensor: SENSOR, position: numbers(3), rotation: numbers(4) }],
  [
    'button',
    {
      ...STAMP,
      sensor: SENSOR,
      button: count(1023),
      pressed: ['true or false', (value) => typeof value === 'boolean'],
    },
  ],
  ['analog', { ...STAMP, sensor: SENSOR, channels: numbers(0, 1024) }],
  ['force', { ...STAMP, force: numbers(3) }],
  [
    'status',
    {
      ...STAMP,
      sensor: [`${SENSOR[0]}, or null`, (value) => value === null || SENSOR[1](value)],
      state: [`one of ${STATES.join(', ')}`, (value) => STATES.includes(value as string)],
      message: text(2000),
    },
  ],
]);

function reportOf(json: unknown, place: string): Report {
  const checks = isObject(json) && KINDS.get(json.kind);
  if (!checks)
    throw invalid(`${place}: kind`, `one of ${[...KINDS.keys()].join(', ')}`, isObject(json) ? json.kind : json);
  const report: Record<string, unknown> = { kind: json.kind };
  for (const key in checks) {
    if (!checks[key][1](json[key])) throw invalid(`${place}: ${key}`, checks[key][0], json[key]);
    report[key] = json[key];
  }
  return report as unknown as Report;
}

/** The value of each line that is not blank. A last line that was cut off is left out. */
function* linesOf(text: string): Generator<[unknown, string]> {
  const end = text.trimEnd().length;
  let number = 0;
  for (const { 0: whole, index } of text.matchAll(/[^\r\n]*(?:\r\n?|\n|$)/g)) {
    const [line, place] = [whole.trim(), `line ${++number}`];
    if (index + whole.length >= end && !line.includes('}')) return;
    if (line === '') continue;
    if (line.length > LONGEST_LINE)
      throw malformed(place, `it is longer than ${LONGEST_LINE} characters`, 'Remove it.');
    let json: unknown;
    try {
      json = JSON.parse(line);
    } catch {
      throw malformed(place, 'not valid JSON', 'Mend or remove the line. Each line is one object.');
    }
    yield [json, place];
  }
}

export function isRecording(text: string): boolean {
  return new RegExp(`"format"\\s*:\\s*"${FORMAT}"`).test(text.slice(0, LONGEST_LINE));
}

/** A recording that has been read and checked. */
export class Recording {
  readonly roles: Roles;
  /** In order. Their times are seconds from the start. */
  readonly reports: readonly Report[];

  /** `file` names it in errors. */
  constructor(text: string, file = 'the recording') {
    const lines = linesOf(text);
    this.roles = inFile(file, () => {
      const [header, place] = isRecording(text) ? (lines.next().value ?? []) : [];
      if (!isObject(header) || header.format !== FORMAT) {
        const remedy = 'Make one with `cyclorama devices --record FILE`, or with a Recorder.';
        throw new CycloramaError('file-unsupported', 'this is not a recording: its first line is no header', {
          remedy,
        });
      }
      VERSION.parse(header.version as never, `${place}: version`);
      return placed(place as string, '', () => rolesOf(isObject(header.roles) ? header.roles : {}));
    });
    const reports = inFile(file, () => Array.from(lines, ([json, place]) => reportOf(json, place)));
    this.reports = reports.sort((a, b) => a.time - b.time);
  }

  /** In seconds. */
  get duration(): number {
    return this.reports.at(-1)?.time ?? 0;
  }
}

export interface RecorderOptions {
  /** Takes each line as it comes, with its line break. The recorder then keeps none. */
  write?(line: string): void;
  /** Is called when the recording has reached the size that can be played, and has stopped. */
  onFull?(): void;
  /** The time of the start, by the clock of the reports. Now, unless given. */
  start?: number;
}

/** Records a source, or an engine's `Devices`, from how things stand now until `stop`. */
export class Recorder {
  readonly #lines: string[] = [];
  readonly #unlisten: () => void;

  constructor(source: Pick<DeviceSource, 'roles' | 'listen'>, options: RecorderOptions = {}) {
    const { write = (line) => this.#lines.push(line), onFull, start = Date.now() / 1000 } = options;
    const encoder = new TextEncoder();
    let [size, latest] = [0, 0];
    function put(value: object): void {
      if (size > LONGEST_RECORDING) return;
      const line = `${JSON.stringify(value)}\n`;
      size += encoder.encode(line).length;
      if (size <= LONGEST_RECORDING) write(line);
      else onFull?.();
    }
    put({ format: FORMAT, version: 1, started: start, roles: source.roles });
    this.#unlisten = source.listen((report) => {
      latest = Math.max(latest, Math.round((report.time - start) * 1e6) / 1e6);
      put({ ...report, time: latest });
    });
  }

  /** Returns the recording's text, which is empty if `write` took it. */
  stop(): string {
    this.#unlisten();
    return this.#lines.join('');
  }
}
