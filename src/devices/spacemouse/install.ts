import { field } from '../../core/fields.ts';
import type { PluginContext } from '../../core/plugin.ts';
import type { Watched } from '../../input/rig/view.ts';
import { Input, InputSources } from '../../input/service.ts';
import { type HidDevice, hidAvailability } from '../local/hid.ts';
import { type HidDriver, HidWatch } from '../local/hid-watch.ts';
import { BEFORE_ACTIONS, SPACEMOUSE } from '../local/names.ts';
import { Units } from '../local/units.ts';
import type { Devices } from '../service.ts';
import { buttonsIn, channelsAfter, SPACEMOUSE_FILTERS } from './protocol.ts';
import { type CapMotion, SpaceMouse } from './service.ts';
import { Targets } from './targets.ts';

const REST = [0, 0, 0, 0, 0, 0];
const share = field.number({ min: 0, max: 0.99 });
/** With the cameras' controllers, and before physics. */
const ORDER = { steer: -1000, step: -400 };

function drive(units: Units, { productName, vendorId, productId }: HidDevice): HidDriver {
  const unit = units.plug({ name: productName || 'SpaceMouse', vendor: vendorId, product: productId }, REST);
  let channels = REST;
  return {
    hear(reportId, data) {
      const next = channelsAfter(channels, reportId, data);
      if (next) unit.channels(next);
      channels = next ?? channels;
      for (const [button, pressed] of buttonsIn(reportId, data).entries()) unit.button(button, pressed);
    },
    close: unit.unplug,
  };
}

export function installSpaceMouse(context: PluginContext<Watched>, devices: Devices): void {
  const { engine } = context;
  let deadZone = 0.06;
  const shape = (value = 0): number =>
    (Math.sign(value) * Math.max(Math.abs(value) - deadZone, 0)) / (1 - deadZone) + 0;
  const controls = (channels: readonly number[]): Record<string, number> => {
    const [x, y, z, pitch, yaw, roll] = REST.map((_, axis) => shape(channels[axis]));
    return { slideX: x, slideY: 0 - z, lift: y, turnX: 0 - yaw, turnY: pitch, roll: 0 - roll };
  };
  const button = (number: number): string => ['left', 'right'][number] ?? `button${number}`;
  const units = new Units({ kind: SPACEMOUSE, name: 'SpaceMouse', button, controls }, devices, engine.get(Input));
  const watch = new HidWatch(context, SPACEMOUSE_FILTERS, (device) => drive(units, device));
  const targets = new Targets(engine);
  /** A system sets it, so it stays false on a cluster's pages, where targets do not run. */
  let hasTargets = false;
  const claims = new Set<object>();
  const service: SpaceMouse = {
    get availability() {
      return hidAvailability();
    },
    request: () => watch.request(),
    get connected() {
      return [...units.heard.values()].map(({ feed }) => feed.device);
    },
    get motion(): CapMotion | null {
      const all = [...units.heard.values()];
      const farthest = (a: number, b: number): number => (Math.abs(b) > Math.abs(a) ? b : a);
      const axes = REST.map((_, axis) => all.map(({ channels }) => shape(channels[axis])).reduce(farthest, 0));
      const [x, y, z, pitch, yaw, roll] = axes;
      return axes.some(Boolean) ? { push: [x, y, z], turn: [pitch, yaw, roll] } : null;
    },
    get deadZone() {
      return deadZone;
    },
    set deadZone(value) {
      deadZone = share.parse(value, 'deadZone');
    },
    claim() {
      const claim = {};
      claims.add(claim);
      return () => void claims.delete(claim);
    },
    get claimed() {
      return claims.size > 0 || hasTargets;
    },
  };
  context.provide(SpaceMouse, service);
  context.on('input', () => (hasTargets = targets.nodes.length > 0), { order: BEFORE_ACTIONS });
  context.add(InputSources, () => ({ poll: () => units.heard.size > 0 && units.feed(service.claimed), close() {} }));
  context.on(
    'input',
    ({ dt }) => targets.steer(units.heard.size > 0 && claims.size === 0 ? service.motion : null, dt),
    {
      order: ORDER.steer,
    },
  );
  context.on('fixed', ({ dt }) => targets.step(dt), { order: ORDER.step });
  context.onDispose(() => {
    targets.steer(null, 0);
    units.close();
  });
}
