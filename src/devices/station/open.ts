// All of a lab's sources as one.
import { CycloramaError } from '../../core/errors.ts';
import { inNode } from '../../files/platform.ts';
import type { ForceDevice, LoopPort } from '../../haptics/port.ts';
import { startLoop } from '../../haptics/thread.ts';
import { openDtrack } from '../dtrack/link.ts';
import { titleOf } from '../file/addresses.ts';
import { describeDevices } from '../file/check.ts';
import type { DevicesDescription } from '../file/description.ts';
import type { DeviceSetup, ReplayAddress, SourceSetup } from '../file/setup.ts';
import type { DeviceSource } from '../source.ts';
import { idOf } from '../tracking/sensor.ts';
import { Stream } from '../tracking/stream.ts';
import { openVrpn } from '../vrpn/link.ts';
import { Intake, type Outlet, TICK } from './intake.ts';
import { Placer, treatmentFor } from './placer.ts';
import { replay } from './replay.ts';

const MOST_NAMES = 8192;

export interface OpenDevicesOptions {
  /** Is told, once each, of what was dropped and of a force device's errors. */
  onWarning?(message: string): void;
}

type Close = () => void | Promise<void>;

function openLink(source: SourceSetup, outlet: Outlet): Close {
  const { address } = source;
  if (address.type === 'replay') return openReplay(source, address, outlet);
  const intake = new Intake(source, outlet);
  const link = address.type === 'vrpn' ? openVrpn(address, intake) : openDtrack(address, intake);
  const timer = setInterval(() => intake.tick(link), TICK * 1000);
  return () => {
    clearInterval(timer);
    return link.close();
  };
}

/** The states of its sensors are those that were recorded. */
function openReplay(source: SourceSetup, { recording, loop, speed }: ReplayAddress, outlet: Outlet): Close {
  const player = replay(recording, { loop, speed, name: source.name });
  const placers = new Map<string, Placer>();
  player.listen((report) => {
    // The links that were recorded may have the names of live ones.
    if (report.kind === 'status' && report.sensor === null)
      return report.device === source.name && outlet.report(report);
    const device = outlet.nameOf(report.device);
    if (report.kind !== 'pose') return outlet.report({ ...report, device });
    const id = idOf(device, report.sensor);
    const placer = placers.get(id) ?? new Placer(treatmentFor(source, device, report.sensor));
    placers.set(id, placer);
    const pose = placer.place(report, report.time, report.time);
    if (pose) outlet.report({ ...report, device, ...pose });
  });
  return () => player.close();
}

function forceDeviceOf({ stylus, sources }: DeviceSetup): ForceDevice | null {
  if (!stylus) return null;
  const { source, ...limits } = stylus;
  const server = sources.find(({ name, address }) => address.type === 'vrpn' && (source ?? name) === name)?.address;
  return server?.type === 'vrpn' ? { ...limits, host: server.host, port: server.port } : null;
}

/** Opens one loop at a time, since two would fight over the device. */
function loopsOf(device: ForceDevice): { open(): LoopPort; close(): void } {
  let current: LoopPort | null = null;
  return {
    open() {
      if (current) {
        const remedy = 'Close the page or the engine that has it.';
        throw new CycloramaError('stylus-busy', `${device.device} is already driven by a haptic loop`, { remedy });
      }
      const loop = startLoop(device);
      const endings: ((reason: string) => void)[] = [];
      const release = (): void => {
        if (current === port) current = null;
      };
      const port: LoopPort = {
        isLocal: loop.isLocal,
        send: (message, transfer) => loop.send(message, transfer),
        listen: (listener) => loop.listen(listener),
        onEnd: (listener) => void endings.push(listener),
        close() {
          release();
          loop.close();
        },
      };
      loop.onEnd((reason) => {
        release();
        for (const listener of endings) listener(reason);
      });
      current = port;
      return port;
    },
    close: () => current?.close(),
  };
}

/** Connects to each source, and keeps trying those that are away. Sockets need Node; recordings play anywhere. */
export function openDevices(given: DeviceSetup | DevicesDescription, options: OpenDevicesOptions = {}): DeviceSource {
  const setup = 'treatments' in given ? given : describeDevices(given);
  const file = setup.file ?? undefined;
  if (setup.sources.length === 0) {
    const remedy = 'Add "sources", as in [{ "vrpn": "localhost:3883" }].';
    throw new CycloramaError('no-devices', 'it names no source of devices', { file, remedy });
  }
  if (!inNode && setup.sources.some(({ address }) => address.type !== 'replay')) {
    const remedy = 'Run `cyclorama view --devices FILE`, which bridges them from Node.';
    throw new CycloramaError('no-sockets', 'a page cannot open the sockets of VRPN or DTrack', { file, remedy });
  }
  const stream = new Stream();
  const owners = new Map<string, SourceSetup>();
  const closers = setup.sources.map((source, index) => {
    const warn = (message: string): void => options.onWarning?.(`${titleOf(source)}: ${message}`);
    function nameOf(device: string): string {
      const name = source.prefix + device;
      if (!owners.has(name) && owners.size < MOST_NAMES) owners.set(name, source);
      const owner = owners.get(name) ?? source;
      if (owner === source) return name;
      const other = `${name}#${index + 1}`;
      if (!owners.has(other))
        warn(`${owner.name} has a ${name} too, so this one is ${other}. Give one source a "prefix".`);
      owners.set(other, source);
      return other;
    }
    return openLink(source, { report: (report) => stream.take(report), warn, nameOf });
  });
  const forceDevice = forceDeviceOf(setup);
  const loops = forceDevice && loopsOf(forceDevice);
  return {
    roles: loops ? setup.roles : { ...setup.roles, stylus: null },
    listen: stream.listen,
    openLoop: loops?.open,
    async close() {
      loops?.close();
      await Promise.all(closers.splice(0).map((close) => close()));
    },
  };
}
