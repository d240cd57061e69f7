import type { Node } from '../../core/node.ts';
import { sphere } from '../../geometry/primitives.ts';
import { Camera, Look } from '../../scene/components.ts';
import { material } from '../../scene/material.ts';
import { living, place, placementOf } from '../../scene/placement.ts';
import { show, spawnMarker, spawnMarkers } from '../rig/markers.ts';
import { rayOf } from '../rig/reach.ts';
import type { Input } from '../service.ts';
import { type Arc, traceArc } from './arc.ts';
import { ArcMarker } from './arc-marker.ts';
import { comfortOf } from './comfort.ts';
import type { Person } from './person.ts';

export type Landing = NonNullable<Arc['end']>;

/** The veil's radius in near distances, which keeps it beyond the corners of a wide view. */
const VEIL = 8;

/** Aims while `teleport` is held, and goes when it is let go. */
export class Teleporter {
  /** The part that aims. */
  hand: Node | null = null;
  readonly #person: Person;
  readonly #land: (landing: Landing) => void;
  #arc: Arc | null = null;
  #going: { landing: Landing | null; seconds: number } | null = null;
  #marker: ArcMarker | undefined;
  #veil: Node | undefined;

  constructor(person: Person, land: (landing: Landing) => void) {
    this.#person = person;
    this.#land = land;
  }

  /** `mayBegin` is false while the stick that would aim is turning. */
  act(input: Input, dt: number, mayBegin: boolean): void {
    const { settings, parts } = this.#person;
    const isDown = settings.range > 0 && input.down('teleport');
    for (const { action, type, device } of input.events) {
      if (action !== 'teleport') continue;
      if (type === 'pressed' && isDown && mayBegin && !this.#going)
        this.hand = device.startsWith('leftHand') ? parts.leftHand : parts.wand;
      if (type !== 'released' || !living(this.hand)?.visible) continue;
      // It goes where the ring was last seen, since letting go jerks the hand. With no device, the input was turned off.
      const { end } = this.#arc ?? this.#trace();
      if (end?.allowed && device) this.#going = { landing: end, seconds: 0 };
      this.hand = this.#arc = null;
    }
    if (!isDown || !living(this.hand)?.visible) this.hand = this.#arc = null;
    if (this.hand) input.consume('zoom');
    this.#go(dt);
  }

  #trace(): Arc {
    const { parts } = this.#person;
    const ray = rayOf(this.hand as Node);
    // From the eye, the arc would be seen edge on.
    const start = parts.aim === 'tracked' ? null : living(parts.rightHand);
    return traceArc(this.#person, start ? { ...rayOf(start), direction: ray.direction } : ray);
  }

  #go(dt: number): void {
    const [going, { settings, rig, engine }] = [this.#going, this.#person];
    if (!going) return;
    const half = settings.fade / 2;
    going.seconds += engine.clock.paused ? Infinity : dt;
    if (going.landing && going.seconds >= half) {
      if (!going.landing.sector || going.landing.sector.alive) this.#land(going.landing);
      this.#going = { landing: null, seconds: half };
    } else if (going.seconds >= 2 * half) this.#going = null;
    comfortOf(rig).fade = this.#going && half > 0 ? 1 - Math.abs(this.#going.seconds / half - 1) : 0;
  }

  /** Once the rig's parts are placed. */
  draw(camera: Node | null): void {
    const { rig, scale } = this.#person;
    this.#arc = living(this.hand) ? this.#trace() : null;
    if (this.#arc && !this.#marker?.root.alive) this.#marker = new ArcMarker(rig.world);
    if (this.#marker?.root.alive) this.#marker.draw(this.#arc, scale);
    const { fade, worn } = comfortOf(rig);
    this.#darken(worn ? 0 : fade, camera);
  }

  #darken(opacity: number, camera: Node | null): void {
    if (!camera || opacity === 0) {
      if (this.#veil?.alive) show(this.#veil, false);
      return;
    }
    if (!this.#veil?.alive) {
      this.#veil = spawnMarkers(camera.world, 'teleport fade');
      const black = material({ unlit: true, color: 'black', doubleSided: true, alphaMode: 'blend' });
      spawnMarker(this.#veil, sphere(1, { segments: 12 }), black);
    }
    place(this.#veil, placementOf(camera));
    show(this.#veil.set(Look, { opacity }), true);
    this.#veil.setScale(VEIL * (camera.drawn(Camera)?.near || 0.05));
  }

  retire(): void {
    for (const node of [this.#marker?.root, this.#veil]) living(node)?.destroy();
    comfortOf(this.#person.rig).fade = 0;
  }
}
