// Turns actions into the fields of characters, vehicles and boats.

import { MathUtils, Matrix4, Quaternion, Vector3 } from 'three';
import type { ComponentValues } from '../core/component.ts';
import type { CoreEngine } from '../core/engine.ts';
import type { Node } from '../core/node.ts';
import { strokeOf } from '../input/locomotion/stroke.ts';
import { characterState } from '../input/rig/view.ts';
import type { Input } from '../input/service.ts';
import { Boat } from '../physics/components/boats.ts';
import { Character } from '../physics/components/characters.ts';
import { Vehicle } from '../physics/components/vehicles.ts';
import { hasUser, isReplica } from '../scene/sharing.ts';
import { Driver, Player } from './components.ts';
import { headingIn } from './controller.ts';
import { shortest } from './pose.ts';

type Stance = ComponentValues<typeof Character>['stance'];

/** What the user asks of a character. `move` has -Z ahead. */
interface Wish {
  move: Vector3;
  jump: boolean;
  stance: Stance;
}

/** How the user sees a player. */
export interface Outlook {
  /** The yaw of "ahead". */
  heading: number;
  /** How far up "ahead" is, for a swimmer. */
  pitch: number;
  /** Through its own eyes it faces where it looks; otherwise, where it goes. */
  faces: 'view' | 'course' | 'nothing';
}

/** A shorter press of `crouch` or `crawl` stays down until the next. A longer one gets up when it ends. */
const TAP_SECONDS = 0.3;
/** A jump that is asked for this long before landing still counts. */
const EARLY_SECONDS = 0.15;
/** In radians a second. */
const TURN_SPEED = 10;
/** The time that it takes to set all sail, or to furl it. */
const HOIST_SECONDS = 2;
/** The share of its `swimSpeed` that a player makes without `run`. */
const EASY_STROKE = 0.75;
const UP = new Vector3(0, 1, 0);

export class Players {
  readonly #engine: CoreEngine;
  readonly #input: Input;
  /** For each that is being walked, how long its stance's key has been down. */
  readonly #walked = new Map<Node, number>();
  /** How much longer each one's jump waits for the ground. */
  readonly #jumps = new WeakMap<Node, number>();
  readonly #driven = new Set<Node>();
  /** In a room, what is written to a boat that one has taken is soon undone. */
  readonly #sails = new WeakMap<Node, number>();

  constructor(engine: CoreEngine, input: Input) {
    this.#engine = engine;
    this.#input = input;
  }

  step(dt: number, outlookOn: (player: Node) => Outlook): void {
    const { world } = this.#engine;
    const players = world.query(Player, Character).filter((node) => node.get(Player)?.enabled && hasUser(node));
    const drivers = world.query(Driver).filter((node) => node.get(Driver)?.enabled && hasUser(node));
    this.release([...players, ...drivers]);
    for (const node of players) this.#walk(node, dt, outlookOn(node));
    for (const node of drivers) {
      if (node.has(Vehicle)) this.#drive(node, dt);
      if (node.has(Boat)) this.#sail(node, dt);
    }
  }

  /** What is let go of must not run on with its last keys. */
  release(kept: readonly Node[] = []): void {
    for (const node of this.#walked.keys()) {
      if (kept.includes(node) || !this.#walked.delete(node)) continue;
      if (node.alive && node.has(Character) && hasUser(node)) node.set(Character, { move: [0, 0, 0] });
    }
    for (const node of this.#driven) {
      if (kept.includes(node) || !this.#driven.delete(node)) continue;
      if (node.alive && node.has(Vehicle) && hasUser(node)) node.set(Vehicle, { throttle: 0, steer: 0, handbrake: 1 });
      this.#sails.delete(node);
      if (node.alive && node.has(Boat) && hasUser(node)) node.set(Boat, { throttle: 0, steer: 0, sail: 0 });
    }
  }

  #stance(node: Node, present: Stance, dt: number): Stance {
    const input = this.#input;
    let [stance, held] = [present, (this.#walked.get(node) ?? 0) + dt];
    for (const low of ['crouch', 'crawl'] as const) {
      if (input.pressed(low)) [stance, held] = [stance === low ? 'stand' : low, 0];
      else if (input.released(low) && stance === low && held > TAP_SECONDS) stance = 'stand';
    }
    this.#walked.set(node, held);
    return input.pressed('jump') || input.pressed('run') ? 'stand' : stance;
  }

  #jumpsNow(node: Node, asked: boolean, dt: number): boolean {
    const left = asked ? EARLY_SECONDS : (this.#jumps.get(node) ?? 0) - dt;
    const jumps = left > 0 && characterState(this.#engine, node)?.grounded !== false;
    this.#jumps.set(node, jumps ? 0 : left);
    return jumps;
  }

  #walk(node: Node, dt: number, outlook: Outlook): void {
    const state = characterState(this.#engine, node);
    const wish = state?.swimming ? this.#stroke(node, outlook, state.submerged) : this.#stride(node, dt);
    const move = wish.move.applyAxisAngle(UP, outlook.heading).addScalar(0);
    node.set(Character, { ...wish, move: move.toArray() });
    this.#face(node, move, dt, outlook);
  }

  #stroke(node: Node, { pitch }: Outlook, submerged: boolean): Wish {
    const input = this.#input;
    const { swimSpeed } = node.get(Character) ?? Character.schema.defaults;
    const move = strokeOf(input, pitch, submerged).multiplyScalar(swimSpeed * (input.down('run') ? 1 : EASY_STROKE));
    this.#walked.set(node, 0);
    return { move, jump: input.down('jump'), stance: 'stand' };
  }

  #stride(node: Node, dt: number): Wish {
    const input = this.#input;
    const character = node.get(Character) ?? Character.schema.defaults;
    const { walkSpeed, runSpeed, crouchSpeed, crawlSpeed } = node.get(Player) ?? Player.schema.defaults;
    const [right, ahead] = input.vector('move');
    const jump = this.#jumpsNow(node, input.pressed('jump') && character.stance === 'stand', dt) || character.jump;
    const stance = this.#stance(node, character.stance, dt);
    const speed = { stand: input.down('run') ? runSpeed : walkSpeed, crouch: crouchSpeed, crawl: crawlSpeed }[stance];
    const move = new Vector3(right, character.flying ? input.value('rise') : 0, -ahead);
    return { move: move.multiplyScalar(speed), jump, stance };
  }

  #face(node: Node, move: Vector3, dt: number, { heading, faces }: Outlook): void {
    const firstPerson = faces === 'view';
    if (node.get(Character)?.turnSpeed || faces === 'nothing' || !(firstPerson || move.x || move.z)) return;
    const facing = headingIn(new Matrix4().fromArray(node.worldMatrix));
    const turn = shortest((firstPerson ? heading : Math.atan2(-move.x, -move.z)) - facing);
    const most = firstPerson ? Math.PI : TURN_SPEED * dt;
    if (!(Math.abs(turn) > 1e-9)) return;
    const by = new Quaternion().setFromAxisAngle(UP, MathUtils.clamp(turn, -most, most));
    // The world's Y as the parent knows it.
    const parent = new Quaternion(...(node.parent?.worldRotation ?? [0, 0, 0, 1]));
    const turned = parent.clone().invert().multiply(by).multiply(parent);
    node.setRotation(
      ...turned
        .multiply(new Quaternion(...node.rotation))
        .normalize()
        .toArray(),
    );
  }

  #within(action: string): number {
    return MathUtils.clamp(this.#input.value(action), -1, 1);
  }

  #controls(node: Node, steer: number, dt: number): { throttle: number; steer: number } {
    const most = dt / (node.get(Driver)?.steerTime ?? 0);
    this.#driven.add(node);
    return {
      throttle: this.#within('throttle'),
      steer: MathUtils.clamp(this.#within('steer'), steer - most, steer + most),
    };
  }

  #drive(node: Node, dt: number): void {
    const { steer } = node.get(Vehicle) ?? Vehicle.schema.defaults;
    node.set(Vehicle, { ...this.#controls(node, steer, dt), handbrake: Math.abs(this.#within('handbrake')) });
  }

  /** Sail stays as it was left, so a boat sails on with no key down. */
  #sail(node: Node, dt: number): void {
    const { steer, sail, sailArea } = node.get(Boat) ?? Boat.schema.defaults;
    const controls = this.#controls(node, steer, dt);
    const hoisted = sailArea > 0 ? (controls.throttle * dt) / HOIST_SECONDS : 0;
    const set = MathUtils.clamp((this.#sails.get(node) ?? sail) + hoisted, 0, 1);
    if (isReplica(node)) this.#sails.set(node, set);
    node.set(Boat, { ...controls, sail: set });
  }
}
