// One step of the haptic loop. It keeps no time itself, so tests can step it.
import { Vector3 } from 'three';
import type { Channel } from '../../pool/channel.ts';
import type { PoolReader, PoolWriter } from '../../pool/keys.ts';
import type { ValuePool } from '../../pool/pool.ts';
import type { ListMessage } from '../../pool/replica/replica.ts';
import { Order, State } from '../protocol.ts';
import { Force } from './force.ts';
import { LOOK_AHEAD, type LocalModel, Modeller } from './local-model.ts';
import { ProxyBall } from './proxy.ts';
import { Gain } from './safety.ts';
import { Scenery } from './scenery.ts';
import { Glide, Tip } from './tip.ts';
import type { VrpnStylus } from './vrpn-stylus.ts';

/** In metres. A hand that has been forced this far through a surface has its proxy brought after it. */
const TETHER = 0.15;
/** In seconds: the bounds of a glide, and the time over which trembling is measured. */
const [SHORTEST_FRAME, LONGEST_FRAME, BUZZ] = [0.001, 0.05, 0.02];
/** Steps between two states, where each costs a message. */
const BY_MESSAGE = 4;

const [goal, output] = [new Vector3(), new Vector3()];

export class Loop {
  readonly #scenery: Scenery;
  readonly #stylus: VrpnStylus | null;
  readonly #modeller: Modeller;
  readonly #tip: Tip;
  readonly #glide = new Glide();
  readonly #proxy = new ProxyBall();
  readonly #force = new Force();
  readonly #gain = new Gain();
  readonly #orders: PoolReader<'numbers'>;
  readonly #states: PoolWriter<'numbers'>;
  readonly #period: number;
  readonly #state = new Float64Array(State.Length);
  readonly #meanForce = new Vector3();
  #order: readonly number[] | undefined;
  #orderTime = -Infinity;
  #frameSeconds = LONGEST_FRAME;
  #time: number | undefined;
  #isLinked = false;

  constructor(pool: ValuePool, lists: Channel<ListMessage>, stylus: VrpnStylus | null) {
    this.#scenery = new Scenery(lists);
    this.#stylus = stylus;
    this.#modeller = new Modeller(stylus?.device.surfaces ?? 'planes');
    this.#tip = stylus?.tip ?? new Tip();
    this.#orders = pool.reader('order', 'numbers');
    this.#states = pool.writer('state', 'numbers');
    this.#period = pool.shared ? 1 : BY_MESSAGE;
  }

  /** `now` is in seconds. Returns what a force device is to be told. */
  step(now: number): LocalModel | null {
    const [stylus, tip, proxy, force] = [this.#stylus, this.#tip, this.#proxy, this.#force];
    const before = this.#time ?? now;
    this.#time = now;
    this.#listen(before);
    const order = this.#order;
    if (!order) return null;
    const isLinked = stylus?.isLive(now) ?? true;
    if (!stylus) tip.move(this.#glide.at(now), now);
    else if (!this.#isLinked || tip.position.distanceTo(proxy.position) > TETHER) {
      proxy.put(tip.position);
      this.#gain.value = 0;
    }
    this.#isLinked = isLinked;
    proxy.radius = order[Order.Radius];
    proxy.follow(tip.position, this.#scenery.solids, before, now, stylus ? LOOK_AHEAD : 0);
    const maxStiffness = stylus?.device.maxStiffness ?? Infinity;
    const maxForce = Math.min(order[Order.MaxForce], stylus?.device.maxForce ?? Infinity);
    const gain = this.#gain.step(now, now - before, isLinked);
    force.compute(proxy, tip.position, tip.velocity, maxStiffness);
    if (!Number.isFinite(force.total.length())) throw new Error('a force was not a number');
    output.copy(force.total).clampLength(0, maxForce).multiplyScalar(gain);
    this.#report(Math.min(force.depth, maxForce / force.stiffness || 0), now - before);
    return stylus && this.#modeller.model({ tip, proxy, force, gain, maxForce, maxStiffness });
  }

  /** Between steps, when the force has gone out: takes in the frame's changes, and builds trees while `hasTime` says. */
  tidy(hasTime: () => boolean): void {
    this.#scenery.sync(this.#time ?? 0, this.#frameSeconds, this.#proxy.position);
    this.#scenery.work(hasTime);
  }

  #listen(now: number): void {
    const order = this.#orders.take();
    if (!order) return;
    // A page may be at the other end, and a limit below 0 would be no limit.
    if (!(order[Order.MaxForce] >= 0 && order[Order.Radius] > 0)) throw new Error('it was given bad limits');
    const jumped = order[Order.Jumps] !== this.#order?.[Order.Jumps];
    this.#frameSeconds = Math.min(Math.max(now - this.#orderTime, SHORTEST_FRAME), LONGEST_FRAME);
    [this.#order, this.#orderTime] = [order, now];
    this.#state[State.Heard] = this.#orders.taken;
    this.#gain.heardFrame(now);
    if (this.#stylus) return;
    if (jumped) {
      this.#tip.put(goal.fromArray(order, Order.From), now);
      this.#proxy.put(goal);
    }
    this.#glide.aim(this.#tip.position, goal.fromArray(order, Order.Goal), now, this.#frameSeconds);
  }

  #report(give: number, dt: number): void {
    const [state, tip, { position, normal, touching, inside }] = [this.#state, this.#tip, this.#proxy];
    const [id, share] = [touching?.id ?? 0, Math.min(dt / BUZZ, 1)];
    if (id !== 0 && id !== state[State.Touching]) {
      state[State.Touched] = id;
      state[State.Touches]++;
    }
    tip.position.toArray(state, State.Tip);
    position.toArray(state, State.Proxy);
    output.toArray(state, State.Force);
    normal.toArray(state, State.Normal);
    tip.rotation.toArray(state, State.Rotation);
    state[State.Touching] = id;
    state[State.Inside] = inside?.id ?? 0;
    state[State.Yield] = give;
    state[State.Buzz] += (this.#meanForce.lerp(output, share).distanceTo(output) - state[State.Buzz]) * share;
    state[State.Gain] = this.#gain.value;
    state[State.Linked] = Number(this.#isLinked);
    state[State.Buttons] = tip.buttons;
    state[State.Preparing] = this.#scenery.preparing;
    if (state[State.Steps]++ % this.#period === 0) this.#states.set(state);
  }
}
