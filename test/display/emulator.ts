import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { Page } from 'playwright-core';

export const IWER = join(dirname(createRequire(import.meta.url).resolve('iwer')), '../build/iwer.min.js');

/** Runs in the page, after iwer. It leaves the globals `device` and `xr`. */
export function wearQuest(changes = {}) {
  const { XRDevice, metaQuest3 } = IWER;
  window.device = new XRDevice({ ...metaQuest3, ...changes }, { stereoEnabled: true });
  device.installRuntime({ forceInstall: true });
  window.xr = {
    engine: null,
    /** Counts the engine's frames, whatever paces them. */
    frames(count = 3) {
      return this.until(() => --count <= 0);
    },
    until(isSo) {
      return new Promise((resolve) => {
        const stop = this.engine.on('render', () => isSo() && resolve(stop()), { order: Number.MAX_VALUE });
      });
    },
    /** A point of the world, in the room. */
    inRoom(point) {
      const m = this.engine.observer.camera.parent.drawnMatrix;
      const way = point.map((value, axis) => value - m[12 + axis]);
      const dot = (at, [x, y, z]) => m[at] * x + m[at + 1] * y + m[at + 2] * z;
      return [0, 4, 8].map((at) => dot(at, way) / dot(at, m.slice(at, at + 3)));
    },
    turn(thing, yaw, pitch = 0) {
      const [sy, cy, sp, cp] = [yaw, pitch].flatMap((angle) => [Math.sin(angle / 2), Math.cos(angle / 2)]);
      thing.quaternion.set(cy * sp, sy * cp, -sy * sp, cy * cp);
    },
    aim(thing, point) {
      const [x, y, z] = this.inRoom(point).map((value, axis) => value - thing.position['xyz'[axis]]);
      this.turn(thing, Math.atan2(-x, -z), Math.atan2(y, Math.hypot(x, z)));
      return this.frames();
    },
    press(controller, button, value) {
      controller.updateButtonValue(button, value);
      return this.frames();
    },
  };
}

export async function emulate(page: Page, changes = {}): Promise<void> {
  await page.addScriptTag({ path: IWER });
  await page.evaluate(wearQuest, changes);
}
