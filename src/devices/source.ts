import { definePoint, type Point } from '../core/plugin.ts';
import type { LoopPort } from '../haptics/port.ts';
import type { Report } from './reports.ts';
import type { Roles } from './roles.ts';

/** Where reports come from: sockets in Node, a bridge to those from a page, a recording, or code of your own. */
export interface DeviceSource {
  readonly roles: Roles;
  /** A new listener is first told how things stand. Returns a function that ends the listening. */
  listen(listener: (report: Report) => void): () => void;
  /** @internal Starts a haptic loop beside the force device of `roles.stylus`. One runs at a time. */
  openLoop?(): LoopPort;
  close(): void | Promise<void>;
}

/** The sources that an engine listens to. */
export const DeviceSources: Point<DeviceSource> = definePoint('device sources');
