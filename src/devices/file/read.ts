import { CycloramaError } from '../../core/errors.ts';
import { Part } from '../../display/layout/files/part.ts';
import { trackersOf } from '../../display/layout/files/sgct/trackers.ts';
import { Faults, quote, withFile } from '../../files/faults.ts';
import type { Source } from '../../files/sources/place.ts';
import { resolveReference } from '../../files/sources/references.ts';
import { type LoadInput, named, sourceOf } from '../../files/sources/source.ts';
import { readAll, unreadable } from '../../files/sources/stream.ts';
import { Xml } from '../../files/xml.ts';
import { decodeText, isObject, type JsonObject } from '../../saving/world/json.ts';
import { inFile, malformed } from '../../saving/world/problems.ts';
import { isRecording, LONGEST_RECORDING, Recording } from '../station/recording.ts';
import { describeDevices, MOST_SOURCES } from './check.ts';
import type { DevicesDescription } from './description.ts';
import { parseLooseJson } from './json.ts';
import type { LoadDevicesOptions } from './load.ts';
import type { DeviceSetup } from './setup.ts';
import { devicesOfTrackers } from './sgct.ts';

const LONGEST_FILE = 2 ** 22;

function checkSize(file: string, size: number, most: number, what: string): void {
  const problem = `past the limit of ${most.toLocaleString('en-US')} bytes in ${what}`;
  if (size > most) throw new CycloramaError('file-limit', problem, { file, remedy: 'Make it smaller.' });
}

async function bytesOf(file: Source, signal: AbortSignal): Promise<Uint8Array> {
  checkSize(file.name, file.size ?? 0, LONGEST_RECORDING, 'a recording');
  const stream = await file.open(signal).catch((cause) => {
    throw cause instanceof CycloramaError ? cause : unreadable(file.name, cause);
  });
  try {
    return await readAll(stream, file.name);
  } finally {
    await stream.close();
  }
}

/** Puts each recording in the place of its path. */
async function withRecordings(json: JsonObject, file: Source, signal: AbortSignal): Promise<unknown> {
  if (!Array.isArray(json.sources) || json.sources.length > MOST_SOURCES) return json;
  const sources: unknown[] = [...json.sources];
  let spent = 0;
  for (const [index, source] of sources.entries()) {
    if (!isObject(source) || typeof source.replay !== 'string') continue;
    const found = await resolveReference(file, source.replay, { signal, folders: false });
    if ('code' in found) {
      const problem = `${quote(source.replay)} ${found.problem.replace("the model's", "the device file's")}`;
      const remedy = `Put it beside the device file${found.code === 'side-file-outside' ? ', or allow its folder with --root' : ''}.`;
      throw new CycloramaError(found.code, problem, { file: file.name, place: `sources[${index}].replay`, remedy });
    }
    spent += found.size ?? 0;
    checkSize(file.name, spent, LONGEST_RECORDING, 'its recordings');
    const text = decodeText(await bytesOf(named(found, source.replay, file.place), signal), new Faults(source.replay));
    sources[index] = { ...source, replay: new Recording(text, source.replay) };
  }
  return { ...json, sources };
}

function readSgct(root: Part, warn: (message: string) => void): DeviceSetup {
  const setup = devicesOfTrackers(trackersOf(root), warn);
  if (setup) return setup;
  throw malformed(undefined, 'this SGCT configuration has no tracker with an address', 'Give a device file.');
}

async function readAny(file: Source, signal: AbortSignal, warn: (message: string) => void): Promise<DeviceSetup> {
  const faults = new Faults(file.name);
  const bytes = await bytesOf(file, signal);
  const text = decodeText(bytes, faults);
  if (isRecording(text)) return describeDevices({ sources: [{ replay: new Recording(text, file.name) }] });
  checkSize(file.name, bytes.length, LONGEST_FILE, 'a device file');
  if (/^\s*</.test(text))
    return readSgct(Part.ofXml(new Xml(bytes, faults, { name: 'an SGCT file', root: 'Cluster' }).root), warn);
  const json = /^\s*[{/]/.test(text) && parseLooseJson(text, faults);
  if (!isObject(json)) {
    const remedy = "Give a device file's JSON, an SGCT configuration in JSON or XML, or a recording.";
    throw faults.unsupported(undefined, 'this is not a device file', remedy);
  }
  if (Object.keys(json).some((key) => /^(masteraddress|nodes|trackers)$/i.test(key)))
    return readSgct(Part.ofJson(json), warn);
  if (json.version === undefined) throw malformed(undefined, 'it states no version', 'Add "version": 1.');
  const description = await withRecordings(json, file, signal);
  return inFile(file.name, () => describeDevices(description as DevicesDescription));
}

export async function readDevices(input: LoadInput, options: LoadDevicesOptions): Promise<DeviceSetup> {
  const { signal = new AbortController().signal, onWarning } = options;
  const file = await sourceOf(input, options, signal);
  try {
    return { ...(await readAny(file, signal, (message) => onWarning?.(`${file.name}: ${message}`))), file: file.name };
  } catch (error) {
    throw withFile(file.name, error);
  }
}
