import type { Matrix4 } from 'three';
import type { ComponentValues } from '../../core/component.ts';
import type { Vec2 } from '../../core/math.ts';
import type { Node } from '../../core/node.ts';
import { Character } from '../../physics/components/characters.ts';
import { answersPointers } from '../../picking/pointable.ts';
import { Pointer } from '../../picking/pointer.ts';
import type { Hit } from '../../picking/raycast.ts';
import { living, ownerOf, scaleOf } from '../../scene/placement.ts';
import { mayHold } from '../../scene/sharing.ts';
import type { ActionEvent } from '../period.ts';
import type { Input } from '../service.ts';
import { Grabbable, Hand, Rig, Usable } from './components.ts';
import { Grip } from './grip.ts';
import { rayOf, standsOn, type Target, targetAlong, targetNearby, targetTouched } from './reach.ts';
import { originalOf } from './stand-ins.ts';
import { cursorRay, type Watched } from './view.ts';

/** A shorter press keeps hold of what it picks up until the next. A longer one lets go when it ends. */
const CLICK_SECONDS = 0.35;
/** A cursor that goes farther than this was looking around, and not clicking. */
const CLICK_PIXELS = 8;
/** As the wheel is bound in the standard actions. */
const ZOOM_A_NOTCH = 0.18;

/** One `Hand` at work: it turns its actions into grabs, throws, uses and clicks. */
export class WorkingHand {
  readonly node: Node;
  readonly rig: Node;
  readonly #engine: Watched;
  readonly #input: Input;
  readonly #pointer: Pointer;
  #grip: Grip | null = null;
  #target: Target | null = null;
  /** Of the action `grab`, while it is down. */
  #press: { seconds: number; cursor: Vec2 | null; strayed: boolean; took: boolean } | null = null;

  constructor(engine: Watched, input: Input, node: Node, rig: Node) {
    this.node = node;
    this.rig = rig;
    this.#engine = engine;
    this.#input = input;
    this.#pointer = new Pointer(engine.world, { name: node.name || 'hand' });
  }

  get #values(): ComponentValues<typeof Hand> {
    return this.node.get(Hand) ?? Hand.schema.defaults;
  }

  get #aim(): ComponentValues<typeof Rig>['aim'] | undefined {
    return this.rig.get(Rig)?.aim;
  }

  get #by(): { hand: Node; rig: Node } {
    return { hand: this.node, rig: originalOf(this.rig) };
  }

  act(dt: number, fromOutside: boolean): void {
    const [input, { world }] = [this.#input, this.#engine];
    this.#obeyComponent();
    const hasAny = [Grabbable, Usable].some((type) => world.store.components.get(type)?.size);
    const seeks = hasAny && !this.#grip;
    const touched = seeks && this.#aim === 'tracked' ? this.#liftable(targetTouched(this.rig, this.node)) : null;
    this.#target = touched ?? (seeks ? this.#liftable(targetAlong(this.rig, rayOf(this.node))) : null);
    if (seeks && fromOutside) this.#target ??= this.#liftable(targetNearby(this.rig));
    this.#aimPointer(touched !== null);
    if (this.#pointer.onPanel) this.#target = null;

    // Asking for an action claims its keys and shows its button, so each is asked for only when it would do something.
    const { grab, use, throw: toss } = this.#values;
    const pressed = (action: string): boolean => action !== '' && input.pressed(action);
    if (hasAny || answersPointers(world)) pressed(grab);
    if (this.#press) this.#press.seconds += dt;
    for (const event of input.events) if (event.action === grab) this.#hear(event);
    this.#noteCursor(input.cursor);
    if (this.#pointer.onPanel) this.#workPanel(pressed);
    if (this.#grip && pressed(toss)) this.#letGo(true);
    const usable = this.#grip?.node.get(Usable)?.enabled ? this.#grip.node : this.#target?.usable;
    if (usable && pressed(use)) {
      this.#use(usable, this.#target?.hit);
      input.consume(use);
    }
    if (this.#grip && this.#aim !== 'tracked') {
      this.#grip.pull(input.value('zoom'));
      for (const action of this.#aim === 'cursor' ? ['zoom', 'look'] : ['zoom']) input.consume(action);
    }
    const over = this.#grip ? null : (this.#target?.usable ?? this.#target?.grabbable ?? null);
    this.node.set(Hand, { over });
  }

  #workPanel(pressed: (action: string) => boolean): void {
    const [input, pointer, { use }] = [this.#input, this.#pointer, this.#values];
    if (pressed(use)) {
      if (pointer.press()) pointer.release();
      input.consume(use);
    }
    const zoom = input.value('zoom');
    // The stick is in the other hand, and a left ray that happens to rest on a panel must not keep it from teleporting.
    if (zoom === 0 || (this.#aim === 'tracked' && this.node === this.rig.get(Rig)?.leftHand)) return;
    pointer.scroll(-zoom / ZOOM_A_NOTCH);
    // On a controller, both are the same stick.
    for (const action of ['zoom', 'teleport']) input.consume(action);
  }

  #liftable(target: Target | null): Target | null {
    if (!target?.grabbable || (mayHold(target.grabbable) && !standsOn(this.#engine, this.rig, target.grabbable)))
      return target;
    return target.usable && { ...target, grabbable: null };
  }

  /** A script, a restore or another hand may have changed what it holds. */
  #obeyComponent(): void {
    const [held, grip] = [living(this.#values.held), this.#grip];
    if (grip && (held !== grip.node || held.get(Grabbable)?.enabled === false || grip.isLost)) this.#letGo(false);
    if (held && held !== grip?.node) this.#take(held, null);
  }

  /** The renderer sends the events of a cursor that can be seen. */
  #aimPointer(touches: boolean): void {
    const points =
      answersPointers(this.#engine.world) &&
      !this.#grip &&
      (!touches || this.#pointer.captured) &&
      (this.#aim === 'tracked' || !this.#input.cursor);
    const body = this.#aim === 'tracked' ? null : ownerOf(this.rig, Character);
    const minDistance = body ? 1.5 * (body.get(Character)?.radius ?? 0) * scaleOf(body) : 0;
    this.#pointer.aim(points ? { ...rayOf(this.node), minDistance } : null);
  }

  #noteCursor(cursor: Vec2 | null): void {
    const press = this.#press;
    if (press?.cursor && cursor && Math.hypot(cursor[0] - press.cursor[0], cursor[1] - press.cursor[1]) > CLICK_PIXELS)
      press.strayed = true;
  }

  #hear({ type, device, cursor: pointed }: ActionEvent): void {
    const cursor = this.#aim === 'tracked' ? null : pointed;
    const waitsForClick = (start: Vec2 | null): boolean => start !== null && this.#aim === 'view';
    if (type === 'pressed') {
      const took = !waitsForClick(cursor) && this.#trigger(cursor);
      this.#press = { seconds: 0, cursor, strayed: false, took };
      return;
    }
    this.#noteCursor(cursor);
    const press = this.#press;
    this.#press = null;
    this.#pointer.release();
    if (!press) return;
    if (waitsForClick(press.cursor)) {
      if (!press.strayed && device) this.#trigger(press.cursor);
    } else if (press.took && (this.#aim !== 'view' || press.seconds > CLICK_SECONDS)) this.#letGo(false);
  }

  /** Does the one thing that suits. Returns whether that was to pick something up. */
  #trigger(cursor: Vec2 | null): boolean {
    if (this.#grip) {
      this.#letGo(false);
      return false;
    }
    const ray = cursorRay(this.#engine, cursor);
    const target = ray ? this.#liftable(targetAlong(this.rig, ray)) : this.#target;
    if (target?.grabbable) this.#take(target.grabbable, target.hit);
    else if (target?.usable) this.#use(target.usable, target.hit);
    else if (!cursor) this.#pointer.press();
    return this.#grip !== null;
  }

  #use(node: Node, hit: Hit | undefined): void {
    const point = hit?.point ?? node.worldPosition;
    this.#engine.world.events.emit(Usable.events.used, { ...this.#by, point }, node);
  }

  #take(node: Node, hit: Hit | null): void {
    const { world } = this.#engine;
    for (const other of world.query(Hand))
      if (other.get(Hand)?.held === node && !world.isRemote(other)) other.set(Hand, { held: null });
    this.#grip = new Grip(this.#engine, this.rig, this.node, node, hit);
    this.node.set(Hand, { held: node });
    world.events.emit(Grabbable.events.grabbed, this.#by, node);
  }

  #letGo(thrown: boolean): void {
    const grip = this.#grip;
    if (!grip) return;
    const { node } = grip;
    this.#grip = null;
    if (this.node.alive && this.#values.held === node) this.node.set(Hand, { held: null });
    const velocity = node.alive && this.node.alive ? grip.open(thrown) : undefined;
    grip.hold.end(velocity);
    const details = { ...this.#by, velocity, thrown };
    this.#engine.world.events.emit(Grabbable.events.released, details, node);
  }

  /** The grip, unless something has ended it since the frame began. */
  get #firmGrip(): Grip | null {
    return this.#grip && living(this.#values.held) === this.#grip.node ? this.#grip : null;
  }

  step(dt: number): void {
    this.#firmGrip?.step(dt);
  }

  follow(dt: number): void {
    this.#firmGrip?.follow(dt);
  }

  jump(warp: Matrix4, sector: Node | null): void {
    this.#firmGrip?.jump(warp, sector);
  }

  retire(): void {
    this.#letGo(false);
    this.#pointer.cancel();
    this.#pointer.aim(null);
    if (this.node.alive && this.#values.over) this.node.set(Hand, { over: null });
  }
}
