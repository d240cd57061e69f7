// From a description to a setup.
import { field, invalid, type Json } from '../../core/fields.ts';
import { custom, later, read } from '../../display/layout/fields.ts';
import { quote } from '../../files/faults.ts';
import { objectAt } from '../../saving/world/json.ts';
import { checkKeys, malformed, suggestion } from '../../saving/world/problems.ts';
import { MILLIMETRE } from '../dtrack/frames.ts';
import { NO_ROLES, type Roles } from '../roles.ts';
import { Recording } from '../station/recording.ts';
import { SPEED } from '../station/replay.ts';
import { DTRACK_FORMS, dtrackAddress, isIpv4, SENDER_FORMS, VRPN_FORMS, vrpnAddress } from './addresses.ts';
import type { DevicesDescription } from './description.ts';
import { label, listOf, POSE, SENSOR, VERSION } from './fields.ts';
import { dtrackRoles, ROLE_KEYS, rolesOf, stylusOf } from './roles.ts';
import { type DeviceSetup, freeName, type SensorSetup, SILENT_AFTER, type SourceSetup } from './setup.ts';
import { type Manner, mannerFields, mannerOf, PLAIN, treatmentOf } from './treatment.ts';

export const MOST_SOURCES = 32;
const MOST_SENSORS = 1024;
const KINDS = { vrpn: [], dtrack: ['from'], replay: ['loop', 'speed'] } as const;
type Kind = keyof typeof KINDS;

function addressOf(kind: Kind, given: Record<string, unknown>, path: string): SourceSetup['address'] {
  const [written, at] = [given[kind], `${path}.${kind}`];
  if (kind === 'replay') {
    if (!(written instanceof Recording))
      throw invalid(at, "a recording's path in a file, or a Recording in code", written);
    const playing = read(
      { loop: field.boolean({ default: true }), speed: SPEED },
      { loop: given.loop, speed: given.speed },
      path,
    );
    return { type: 'replay', recording: written, ...playing };
  }
  const from = given.from ?? null;
  if (from !== null && !(typeof from === 'string' && isIpv4(from))) throw invalid(`${path}.from`, SENDER_FORMS, from);
  const text = typeof written === 'string' || typeof written === 'number' ? String(written) : '';
  const address = kind === 'vrpn' ? vrpnAddress(text) : dtrackAddress(text, from);
  if (!address) throw invalid(at, kind === 'vrpn' ? VRPN_FORMS : DTRACK_FORMS, written);
  return address;
}

function sensorOf(input: unknown, path: string, outer: Manner, wireUnit: number): SensorSetup {
  const fields = { device: label(''), sensor: field.optional(SENSOR), offset: POSE, ...mannerFields(outer) };
  const given = read(fields, input, path);
  const { device, sensor, offset } = given;
  if (!device) throw malformed(path, '"device" is missing', 'Add the name that `cyclorama devices` shows for it.');
  return { device, sensor, treatment: treatmentOf(mannerOf(given, outer, path), wireUnit, offset) };
}

function sourceOf(input: unknown, path: string, file: Manner): SourceSetup {
  const written = objectAt(input as Json, path);
  const kinds = (Object.keys(KINDS) as Kind[]).filter((kind) => written[kind] !== undefined);
  const [kind] = kinds;
  // A recording has been through a device file already.
  const outer = kind === 'replay' ? PLAIN : file;
  const common = {
    name: label(''),
    prefix: label(''),
    silentAfter: field.number({ default: SILENT_AFTER, min: 0.1, max: 86_400 }),
    sensors: later,
    ...mannerFields(outer),
  };
  if (kinds.length !== 1) {
    checkKeys(written, [...Object.keys(common), ...Object.entries(KINDS).flat(2)], path);
    throw malformed(path, `a source has ${kinds.length} addresses`, 'Give it one of "vrpn", "dtrack" and "replay".');
  }
  const own = Object.fromEntries([kind, ...KINDS[kind]].map((key) => [key, later]));
  const given = read({ ...own, ...common }, written, path);
  const manner = mannerOf(given, outer, path);
  const wireUnit = kind === 'dtrack' ? MILLIMETRE : 1;
  const sensors = listOf(MOST_SENSORS, [], (each, at) => sensorOf(each, at, manner, wireUnit));
  return {
    name: given.name,
    address: addressOf(kind, given, path),
    prefix: given.prefix,
    silentAfter: given.silentAfter,
    treatment: treatmentOf(manner, wireUnit),
    sensors: sensors.parse((given.sensors ?? []) as never, `${path}.sensors`),
  };
}

function withNames(sources: readonly SourceSetup[]): SourceSetup[] {
  const named = [...sources];
  for (const [index, source] of sources.entries()) {
    if (!source.name) named[index] = { ...source, name: freeName(source.address.type, named) };
    else if (sources.findIndex(({ name }) => name === source.name) < index)
      throw invalid(`sources[${index}].name`, 'a name that no other source has', source.name);
  }
  return named;
}

function usualRoles(sources: readonly SourceSetup[]): Roles {
  for (const { address, prefix } of sources) {
    if (address.type === 'dtrack') return dtrackRoles(prefix);
    if (address.type === 'replay' && !prefix) return { ...address.recording.roles, stylus: null };
  }
  return NO_ROLES;
}

/** Force must never go to a machine by a guess. */
function placedStylus(stylus: DeviceSetup['stylus'], sources: readonly SourceSetup[]): DeviceSetup['stylus'] {
  const servers = sources.filter(({ address }) => address.type === 'vrpn');
  if (!stylus || (servers.length === 0 && stylus.source === null)) return stylus;
  const { device, source } = stylus;
  const fitting = servers.filter(({ name, prefix, address }) => {
    const only = address.type === 'vrpn' && address.device;
    return (source ?? name) === name && device.startsWith(prefix) && (!only || prefix + only === device);
  });
  if (fitting.length === 1)
    return { ...stylus, device: device.slice(fitting[0].prefix.length), source: fitting[0].name };
  const names = servers.map(({ name }) => name);
  const problem = `${fitting.length === 0 ? 'no' : 'more than one'} VRPN source could have ${quote(device)}`;
  const remedy = source !== null && !names.includes(source) && suggestion(source, names);
  throw malformed('stylus', problem, remedy || `Give its "source": ${names.map(quote).join(' or ')}.`);
}

/** Checks a description, and fills in its defaults. No address in it is contacted. */
export function describeDevices(description: DevicesDescription): DeviceSetup {
  const fields = {
    version: VERSION,
    sources: listOf(MOST_SOURCES, [], (source: unknown) => source),
    ...Object.fromEntries(ROLE_KEYS.map((key) => [key, later])),
    ...mannerFields(PLAIN),
    $schema: custom(null, () => null),
  };
  if (description.version !== undefined) VERSION.parse(description.version as never, 'version');
  const given = read(fields, description, '');
  const manner = mannerOf(given, PLAIN, '');
  const sources = withNames(given.sources.map((source, index) => sourceOf(source, `sources[${index}]`, manner)));
  return {
    file: null,
    sources,
    treatments: { vrpn: treatmentOf(manner), dtrack: treatmentOf(manner, MILLIMETRE) },
    roles: ROLE_KEYS.some((key) => description[key] !== undefined) ? rolesOf(description) : usualRoles(sources),
    stylus: placedStylus(stylusOf(description.stylus), sources),
  };
}
