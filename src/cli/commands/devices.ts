import { closeSync, mkdirSync, openSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { CycloramaError, messageOf } from '../../core/errors.ts';
import { titleOf } from '../../devices/file/addresses.ts';
import type { DeviceSetup } from '../../devices/file/setup.ts';
import type { StatusReport } from '../../devices/reports.ts';
import { openDevices } from '../../devices/station/open.ts';
import { Recorder } from '../../devices/station/recording.ts';
import { Stream } from '../../devices/tracking/stream.ts';
import { chooseDevices } from '../devices/choose.ts';
import type { DeviceFlags } from '../devices/flags.ts';
import { LiveLines, tableOf } from '../devices/table.ts';
import { printNews } from '../output.ts';
import { interrupted } from '../terminal.ts';

interface Flags extends DeviceFlags {
  json?: boolean;
  record?: string;
  replay?: string;
}

/** Milliseconds between tables. */
const [ON_TERMINAL, IN_PIPE] = [100, 1000];

async function setupOf(file: string | undefined, flags: Flags): Promise<DeviceSetup> {
  const files = [file, flags.devices, flags.replay].filter((each) => each !== undefined);
  if (files.length > 1) {
    const remedy = 'Give one of FILE, --devices and --replay. A device file may have a recording among its sources.';
    throw new CycloramaError('bad-argument', 'two files are given', { remedy });
  }
  const setup = await chooseDevices({ ...flags, devices: files[0] }, null, (text) => printNews(`warning: ${text}`));
  if (!setup) {
    const remedy = 'Give a device file, --vrpn HOST:PORT, --dtrack PORT or --replay FILE.';
    throw new CycloramaError('bad-argument', 'no device is named', { remedy });
  }
  if (flags.replay === undefined) return setup;
  const [first, ...others] = setup.sources;
  if (first?.address.type !== 'replay' || others.length > 0) {
    const remedy = 'Give it a recording, and no other source.';
    throw new CycloramaError('bad-argument', '--replay plays one recording', { file: flags.replay, remedy });
  }
  return { ...setup, sources: [{ ...first, address: { ...first.address, loop: false } }] };
}

function cannotWrite(file: string, cause: unknown): CycloramaError {
  const problem = `cannot be written (${messageOf(cause).split(',')[0]})`;
  return new CycloramaError('write-failed', problem, { file, remedy: 'Choose another place.', cause });
}

/** A take cannot be made again, so none is written over. */
function createRecording(file: string): number {
  try {
    mkdirSync(dirname(file), { recursive: true });
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size === 0) return openSync(file, 'w');
  } catch (cause) {
    throw cannotWrite(file, cause);
  }
  throw new CycloramaError('write-failed', 'exists already', { file, remedy: 'Choose another name, or remove it.' });
}

/** Null for what would only repeat the news of its source, and for markers, which come and go all the time. */
function newsOf({ device, sensor, state, message }: StatusReport, { sources }: DeviceSetup): string | null {
  if (sensor !== null) return (state === 'lost' || state === 'live') && !device.endsWith('marker') ? message : null;
  const source = sources.find(({ name }) => name === device);
  return source ? titleOf(source) + message.slice(device.length) : null;
}

/** Returns a function that tells news without breaking the table, and one that draws the last table. */
function showTables(known: Stream): { tell(line: string): void; stop(): void } {
  const { stdout } = process;
  const live = stdout.isTTY ? new LiveLines(stdout) : null;
  function draw(): void {
    const lines = tableOf(known.sensors.values());
    if (live) live.show(lines);
    else if (lines.length > 0) stdout.write(`${lines.join('\n')}\n\n`);
  }
  const timer = setInterval(draw, live ? ON_TERMINAL : IN_PIPE);
  return {
    tell(line) {
      live?.show([]);
      printNews(line);
    },
    stop() {
      clearInterval(timer);
      draw();
    },
  };
}

export async function devices(file: string | undefined, flags: Flags): Promise<void> {
  const setup = await setupOf(file, flags);
  const { record } = flags;
  const recording = record === undefined ? null : createRecording(record);
  const known = new Stream();
  const tables = flags.json ? null : showTables(known);
  const tell = tables?.tell ?? printNews;
  const source = openDevices(setup, { onWarning: (text) => tell(`warning: ${text}`) });
  const plays = setup.sources.every(({ address }) => address.type === 'replay');
  const playing = new Set(setup.sources.map(({ name }) => name));
  try {
    await new Promise<void>((end, fail) => {
      void interrupted().then(end);
      process.stdout.on('error', (error: NodeJS.ErrnoException) => (error.code === 'EPIPE' ? end() : fail(error)));
      process.stderr.on('error', () => {});
      if (record !== undefined && recording !== null) {
        const write = (line: string): void => {
          try {
            writeFileSync(recording, line);
          } catch (cause) {
            fail(cannotWrite(record, cause));
          }
        };
        new Recorder(source, {
          write,
          onFull: () => tell(`warning: ${record} is as long as a recording may be, so it ends here`),
        });
      }
      source.listen((report) => {
        if (tables) known.take(report);
        if (report.kind !== 'status') {
          if (flags.json) process.stdout.write(`${JSON.stringify(report)}\n`);
          return;
        }
        const news = newsOf(report, setup);
        if (news) tell(news);
        if (plays && report.sensor === null && report.state === 'offline') playing.delete(report.device);
        if (playing.size === 0) end();
      });
    });
  } finally {
    await source.close();
    tables?.stop();
    if (recording !== null) closeSync(recording);
  }
}
