import { type Immersion, immerse, immersionOf } from '../../display/immersion.ts';
import type { DisplayLayout } from '../../display/layout/types.ts';
import { Display } from '../../display/service.ts';
import { Headset } from '../../display/xr/service.ts';
import type { Watched } from '../../input/rig/view.ts';
import type { Pose, Roles, TrackedRole } from '../roles.ts';
import type { Devices } from '../service.ts';
import { moveTo, offsetFrom } from './poses.ts';

/** Where a role's eyes or tip were last seen in the room. */
export function poseOfRole(devices: Pick<Devices, 'get'>, role: TrackedRole | null | undefined): Pose | null {
  const pose = role && devices.get(role.device, role.sensor)?.pose;
  return pose ? offsetFrom(pose, role.offset) : null;
}

/** @internal For a cluster's leader, which has a display but shows none. */
export const ledLayouts = new WeakMap<Watched, DisplayLayout>();

/** The screens that stand in the lab. Those that stand at the camera, as desktop stereo's do, are in no room. */
export function layoutOf(engine: Watched): DisplayLayout | null {
  const layout = ledLayouts.get(engine) ?? engine.extensions(Display).at(-1)?.layout;
  return layout && (ledLayouts.has(engine) || layout.name !== 'desktop') ? layout : null;
}

/** Gives the tracked head and hands to whoever is in the world, or else to the display. */
export class Person {
  readonly #engine: Watched;
  readonly #devices: Devices;
  /** The one that was begun here. */
  #own: Immersion | null = null;
  /** The one whose head has had its first pose. */
  #based: Immersion | null = null;
  #display: Display | undefined;

  constructor(engine: Watched, devices: Devices) {
    this.#engine = engine;
    this.#devices = devices;
  }

  get isOwn(): boolean {
    return this.#own !== null;
  }

  update(roles: Roles): void {
    const engine = this.#engine;
    const parts = [roles.head, roles.wand?.tracker, roles.leftHand?.tracker];
    const [head, right, left] = parts.map((role) => poseOfRole(this.#devices, role));
    const isWorn = (engine.extensions(Headset).at(-1)?.state ?? 'idle') !== 'idle';
    if (isWorn || !(head || right || left)) return void this.leave();
    const display = engine.extensions(Display).at(-1);
    const layout = layoutOf(engine);
    if (!immersionOf(engine) && layout?.follow !== 'camera' && !ledLayouts.has(engine)) {
      const hands = roles.leftHand ? 'both' : 'wand';
      this.#own = immerse(engine, { hands, head: head?.position ?? layout?.head });
      this.#own.wand.visible = roles.wand !== null;
    }
    const immersion = immersionOf(engine);
    if (!immersion) {
      this.#display = display;
      if (display && head) display.head = head;
      return;
    }
    // The walls stay where they are, whichever way the person first looks.
    if (head && this.#based !== immersion) immersion.rebase(head, { keepHeading: false });
    else if (head) moveTo(immersion.head, head);
    if (head) this.#based = immersion;
    if (right) moveTo(immersion.rightHand, right);
    if (left) moveTo(immersion.leftHand, left);
  }

  leave(): void {
    this.#own?.leave();
    if (this.#display) this.#display.head = null;
    [this.#own, this.#based, this.#display] = [null, null, undefined];
  }
}
