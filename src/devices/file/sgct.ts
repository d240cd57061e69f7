// SGCT's trackers, by the conventions of its source: a pose in its room is tracker × sensor × device.
import { Matrix4, Quaternion, Vector3 } from 'three';
import { invalid, type Json } from '../../core/fields.ts';
import { decompose, type Quat, type Vec3 } from '../../core/math.ts';
import { Part } from '../../display/layout/files/part.ts';
import { orientationOf } from '../../display/layout/files/sgct/projections.ts';
import type { DisplayLayout } from '../../display/layout/types.ts';
import { quote } from '../../files/faults.ts';
import { malformed } from '../../saving/world/problems.ts';
import { type HandRole, NO_ROLES, type SensorName } from '../roles.ts';
import { vrpnAddress } from './addresses.ts';
import { MOST_SOURCES } from './check.ts';
import { SENSOR } from './fields.ts';
import { USUAL_CONTROLS } from './roles.ts';
import {
  AS_SENT,
  type DeviceSetup,
  NO_OFFSET,
  plainSource,
  type SensorSetup,
  type SourceSetup,
  type Treatment,
  type VrpnAddress,
} from './setup.ts';

type Warn = (message: string) => void;

interface Device {
  tracker: string | undefined;
  name: string;
  sensor: SensorName | null;
  buttons: SensorName | null;
  axes: SensorName | null;
}

const XML_CELLS = [0, 1, 2, 3].flatMap((row) => [...'xyzw'].map((letter) => letter + row));

/** JSON has 16 numbers by columns. XML names them, by rows unless it says otherwise. */
function matrixOf(parts: Part[]): Matrix4 {
  const last = parts[parts.length - 1];
  const isNamed = last.children.length > 0;
  const cells = isNamed ? last.numbers(...XML_CELLS) : parts.map((part) => part.asNumber);
  const path = last.path.replace(/\[\d+\]$/, '');
  if (cells.length !== 16) throw invalid(path, '16 numbers', cells);
  const matrix = new Matrix4().fromArray(cells);
  if (isNamed && (last.flag('transpose') ?? true)) matrix.transpose();
  if (!(Math.abs(matrix.determinant()) > 0)) throw invalid(path, 'a matrix that does not flatten the room', cells);
  return matrix;
}

/** In XML, an offset and an orientation combine, a tracker's orientation is inverted, and the last word wins. */
function xmlTransform(part: Part, isTracker: boolean): Matrix4 {
  const last = part.one('offset', 'orientation', 'quaternion', 'matrix');
  if (last?.key === 'matrix') return matrixOf([last]);
  const turn = orientationOf(part.one('orientation', 'quaternion'));
  const offset = part.one('offset')?.asPoint ?? [0, 0, 0];
  return new Matrix4().makeRotationFromQuaternion(isTracker ? turn.invert() : turn).setPosition(...offset);
}

/** In JSON, only one of them counts. */
function jsonTransform(part: Part, isTracker: boolean, warn: Warn): Matrix4 {
  const [orientation, cells, offset] = [
    part.one('orientation'),
    part.all('matrix', 'transformation'),
    part.one('offset'),
  ];
  const taken = (isTracker ? orientation : undefined) ?? cells[0] ?? offset;
  for (const other of [orientation, cells[0], offset]) {
    if (!other || other === taken) continue;
    warn(
      `${part.path}.${other.key} is ignored, as SGCT ignores it there. Give one "matrix" that does all that is meant.`,
    );
  }
  if (!taken) return new Matrix4();
  if (taken === orientation) return new Matrix4().makeRotationFromQuaternion(orientationOf(taken));
  return taken === offset ? new Matrix4().setPosition(...taken.asPoint) : matrixOf(cells);
}

function treatmentOf(tracker: Matrix4, scale: number, device: Matrix4): Treatment {
  const [outer, inner] = [tracker, device].map(({ elements }) => decompose(elements));
  // `decompose` puts a mirror on X. To mirror a rotation so is to turn it half way about X.
  const mirror = Math.sign(outer[7]);
  const flip = mirror < 0 ? new Quaternion(1, 0, 0, 0) : new Quaternion();
  const unflip = flip.clone().invert();
  const size = Math.cbrt(Math.abs(tracker.determinant()));
  const position: Vec3 = [inner[0] * size * mirror, inner[1] * size, inner[2] * size];
  const rotation: Quat = new Quaternion().fromArray(inner, 3).premultiply(flip).multiply(unflip).toArray();
  return {
    ...AS_SENT,
    matrix: tracker.clone().scale(new Vector3().setScalar(scale)).elements,
    before: new Quaternion().fromArray(outer, 3).multiply(flip).toArray(),
    after: unflip.toArray(),
    offset: { position, rotation },
  };
}

function addressIn(part: Part): VrpnAddress & { device: string } {
  const written = part.need('vrpnaddress');
  const address = vrpnAddress(written.asText);
  if (!address?.device) throw invalid(written.path, 'DEVICE@HOST or DEVICE@HOST:PORT', written.asText);
  return { ...address, device: address.device };
}

/** One source for each server, by host and port. One that has a name which an earlier one has is given a prefix. */
function serversOf(parts: Part[]): Map<string, SourceSetup & { sensors: SensorSetup[] }> {
  const servers = new Map<string, SourceSetup & { sensors: SensorSetup[] }>();
  const owners = new Map<string, string>();
  for (const part of parts) {
    const { device, host, port } = addressIn(part);
    const key = `${host} ${port}`;
    const server = servers.get(key) ?? {
      ...plainSource({ type: 'vrpn', host, port, device: null }, [...servers.values()]),
      sensors: [],
    };
    if (!owners.has(device)) owners.set(device, key);
    servers.set(key, owners.get(device) === key ? server : { ...server, prefix: `${server.name}.` });
    if (servers.size > MOST_SOURCES) throw malformed(part.path, `it names over ${MOST_SOURCES} servers`, 'Name fewer.');
  }
  return servers;
}

/** SGCT has no wand. It is taken to be a device other than the head that has buttons or axes, or is named as one. */
function wandOf(devices: Device[]): HandRole | null {
  const hasControls = ({ buttons, axes }: Device): boolean => Boolean(buttons ?? axes);
  const held =
    devices.find((device) => device.sensor && hasControls(device)) ??
    devices.find(({ sensor, name }) => sensor && /wand|flystick|controller|right.?hand/i.test(name));
  const controls = held && hasControls(held) ? held : devices.find(hasControls);
  if (!held && !controls) return null;
  return {
    tracker: held?.sensor ? { ...held.sensor, offset: NO_OFFSET } : null,
    buttons: controls?.buttons ? { ...controls.buttons, controls: USUAL_CONTROLS } : null,
    stick: controls?.axes ? { ...controls.axes, x: 0, y: 1, invertY: false } : null,
    glove: null,
  };
}

/** From what `DisplayLayout.trackers` holds. Null if that names no server. */
export function devicesOfTrackers(json: Json, warn: Warn = () => {}): DeviceSetup | null {
  const root = Part.ofJson(json);
  const trackers = root.all('trackers');
  const all = trackers.flatMap((tracker) => tracker.all('devices'));
  const servers = serversOf(all.flatMap((device) => device.all('sensors', 'buttons', 'axes')));
  if (servers.size === 0) return null;
  const serverOf = (part: Part) => {
    const { host, port, device } = addressIn(part);
    const server = servers.get(`${host} ${port}`) as SourceSetup & { sensors: SensorSetup[] };
    return { sensors: server.sensors, device: server.prefix + device };
  };
  const transformOf = root.flag('xml') ? xmlTransform : jsonTransform;
  const toWorld = root.one('toworld') ? matrixOf(root.all('toworld')) : new Matrix4();
  const devices = trackers.flatMap((tracker) => {
    const placed = transformOf(tracker, true, warn).premultiply(toWorld);
    const scale = Math.max(tracker.number('scale') ?? 1, 0) || 1;
    return tracker.all('devices').map((part): Device => {
      const [buttons, axes] = ['buttons', 'axes'].map((key) => {
        const [first] = part.all(key);
        return first ? { device: serverOf(first).device, sensor: 0 } : null;
      });
      const named = { tracker: tracker.text('name'), name: part.text('name') ?? '', buttons, axes };
      const last = part.one('sensors');
      if (!last) return { ...named, sensor: null };
      const { sensors, device } = serverOf(last);
      const sensor = SENSOR.parse(last.need('id').asNumber, `${last.path}.id`);
      sensors.push(
        { device, sensor, treatment: treatmentOf(placed, scale, transformOf(part, false, warn)) },
        { device, sensor: null, treatment: treatmentOf(placed, scale, new Matrix4()) },
      );
      return { ...named, sensor: { device, sensor } };
    });
  });
  const tracking = root.one('tracking');
  const [wantedTracker, wanted = ''] = [tracking?.text('tracker'), tracking?.text('device')];
  const head = devices.find(
    ({ tracker, name, sensor }) => tracking && sensor && tracker === wantedTracker && name === wanted,
  );
  if (tracking && !head)
    warn(
      `the user's tracking names ${quote(wanted)} of ${quote(wantedTracker ?? '')}, which has no sensor, so the head stays still`,
    );
  const roles = {
    ...NO_ROLES,
    head: head?.sensor ? { ...head.sensor, offset: NO_OFFSET } : null,
    wand: wandOf(devices.filter((device) => device !== head)),
  };
  return {
    file: null,
    sources: [...servers.values()],
    treatments: { vrpn: AS_SENT, dtrack: AS_SENT },
    roles,
    stylus: null,
  };
}

/** The trackers of a display that came from an SGCT file, or null if it has none. */
export function devicesOfDisplay(layout: DisplayLayout, onWarning?: Warn): DeviceSetup | null {
  return devicesOfTrackers(layout.trackers, onWarning);
}
