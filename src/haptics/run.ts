// One stylus and its loop, from frame to frame.
import { Quaternion, Vector3 } from 'three';
import type { Node } from '../core/node.ts';
import { show } from '../input/rig/markers.ts';
import type { Watched } from '../input/rig/view.ts';
import { drawnMatrixOf, placementOf } from '../scene/placement.ts';
import { Stylus } from './components.ts';
import type { Dents } from './dents.ts';
import { holderFor, type StylusValues } from './devices.ts';
import { vibrate } from './effects.ts';
import { Figure } from './figure.ts';
import type { Aim, Holder } from './holder.ts';
import { Link } from './link.ts';
import type { LoopPort } from './port.ts';
import { State } from './protocol.ts';
import type { StylusDevice, StylusState } from './service.ts';
import { feelOf } from './surroundings.ts';

/** Far from anything, for a stylus that is put away. */
const NOWHERE = new Vector3(0, 1e6, 0);

export class Run {
  readonly device: StylusDevice;
  readonly link: Link;
  state: StylusState | null = null;
  readonly #engine: Watched;
  readonly #node: Node;
  readonly #holder: Holder | null;
  #figure: Figure | null = null;
  #aim: Aim | null = null;
  /** The loop's last word, and what has been announced of it. */
  #heard: readonly number[] | undefined;
  #touching: Node | null = null;
  #touches = 0;
  #jumps = 0;
  readonly #from = NOWHERE.clone();
  #orders = 0;
  /** The order with which it was last taken up. States from before that are of somewhere else. */
  #takenUp = 0;

  constructor(engine: Watched, node: Node, device: StylusDevice, port: LoopPort) {
    this.device = device;
    this.link = new Link(port);
    this.#engine = engine;
    this.#node = node;
    this.#holder = holderFor(engine, node, device);
  }

  #vector(at: number): Vector3 {
    return new Vector3().fromArray(this.#heard ?? [0, 0, 0], this.#heard ? at : 0);
  }

  /** At the start of a frame. */
  listen(): void {
    const [heard, { surroundings }] = [this.link.states.get(), this.link];
    const isHeld = this.#holder ? this.#aim !== null : heard?.[State.Linked] === 1;
    this.#heard = heard && isHeld && heard[State.Heard] >= this.#takenUp ? heard : undefined;
    if (!heard || !this.#heard) {
      this.state = null;
      this.#announce(null);
      return;
    }
    const [base, { rotation }] = [drawnMatrixOf(this.#node), placementOf(this.#node)];
    const touching = surroundings.node(heard[State.Touching]);
    this.state = {
      device: this.device,
      tip: this.#vector(State.Tip).applyMatrix4(base).toArray(),
      proxy: this.#vector(State.Proxy).applyMatrix4(base).toArray(),
      rotation: rotation.clone().multiply(this.#rotation).toArray(),
      force: this.#vector(State.Force).applyQuaternion(rotation).toArray(),
      touching,
      inside: surroundings.node(heard[State.Inside]),
      gain: heard[State.Gain],
      buttons: heard[State.Buttons],
      preparing: heard[State.Preparing] > 0,
    };
    if (heard[State.Touches] !== this.#touches) this.#announce(surroundings.node(heard[State.Touched]));
    this.#touches = heard[State.Touches];
    this.#announce(touching);
  }

  get #rotation(): Quaternion {
    return this.#aim?.rotation ?? new Quaternion().fromArray(this.#heard ?? [], State.Rotation).normalize();
  }

  #announce(node: Node | null): void {
    const [{ events }, before] = [this.#engine.world, this.#touching];
    if (node === before) return;
    this.#touching = node;
    if (before) events.emit(Stylus.events.released, { node: before }, this.#node);
    if (node) events.emit(Stylus.events.touched, { node, point: this.state?.proxy }, this.#node);
  }

  /** At the end of a frame. */
  speak(values: StylusValues, dt: number, dents: Dents): void {
    const before = this.#aim;
    const aim = this.#holder?.aim(dt, this.#heard ? this.#vector(State.Proxy) : (before?.goal ?? NOWHERE)) ?? null;
    this.#aim = aim;
    if (aim?.from || (before && !aim)) {
      this.#jumps++;
      this.#from.copy(aim?.from ?? NOWHERE);
    }
    this.#orders++;
    if (aim && !before) this.#takenUp = this.#orders;
    if (aim || !this.#holder) this.link.exchange(this.#node, aim?.goal ?? this.#vector(State.Tip), values.touches);
    this.link.orders.set([...(aim?.goal ?? NOWHERE), this.#jumps, ...this.#from, values.maxForce, values.radius]);

    const force = this.#vector(State.Force);
    const shaken = values.vibrates || (this.device.endsWith('Hand') ? this.device : '');
    if (shaken && this.#heard) vibrate(this.#engine, shaken, force.length(), this.#heard[State.Buzz], values.maxForce);
    const tip = this.#press(values, dents) ?? aim?.goal ?? this.#vector(State.Tip);
    this.#draw(values, this.#holder ? aim !== null : this.#heard !== undefined)?.update(
      tip,
      this.#rotation,
      force,
      values.maxForce,
    );
  }

  /** Dents what it presses as deep as the force says. Returns where the tip is to be drawn, if it touches anything. */
  #press({ radius }: StylusValues, dents: Dents): Vector3 | null {
    const [mesh, heard] = [this.state?.touching, this.#heard];
    if (!mesh?.alive || !heard) return null;
    const [normal, base] = [this.#vector(State.Normal), drawnMatrixOf(this.#node)];
    const point = this.#vector(State.Proxy).addScaledVector(normal, -radius);
    const { dent } = feelOf(mesh);
    if (dent === 0) return point;
    const tip = point.clone().addScaledVector(normal, -heard[State.Yield]);
    const middle = point.applyMatrix4(base);
    const width = Math.max(dent, 2 * heard[State.Yield]) * base.getMaxScaleOnAxis();
    dents.press(mesh, middle, tip.clone().applyMatrix4(base).sub(middle), width);
    return tip;
  }

  #draw(values: StylusValues, isHeld: boolean): Figure | null {
    const isShown = values.show && isHeld;
    if (isShown && !this.#figure?.root.alive)
      this.#figure = new Figure(this.#node, this.#engine.plugins.includes('ui'));
    if (this.#figure?.root.alive) show(this.#figure.root, isShown);
    return isShown ? this.#figure : null;
  }

  close(): void {
    this.link.close();
    this.#holder?.close();
    this.#announce(null);
    if (this.#figure?.root.alive) this.#figure.root.destroy();
  }
}
