import { MathUtils, type Matrix4, Quaternion, Vector3 } from 'three';
import { Player } from '../../cameras/components.ts';
import { headingIn } from '../../cameras/controller.ts';
import type { Node } from '../../core/node.ts';
import { Character } from '../../physics/components/characters.ts';
import { raycast } from '../../picking/raycast.ts';
import { teleport } from '../../portals/crossing.ts';
import { living, scaleOf } from '../../scene/placement.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { Locomotion } from '../rig/components.ts';
import { characterState } from '../rig/view.ts';
import type { Input } from '../service.ts';
import { comfortOf } from './comfort.ts';
import { about, type Person, settingsNodeOf, shift, transform, uprightOf, worldMatrixOf } from './person.ts';
import { pitchIn, strokeOf } from './stroke.ts';
import { type Landing, Teleporter } from './teleporter.ts';

/** Tells a rig's hands of a jump, so that what they hold goes along. */
export type OnJump = (rig: Node, warp: Matrix4, sector: Node | null) => void;

/** With no body, the feet find ground from this far above them to this far below, and go there with this lag in seconds. */
const [STEP_UP, STEP_DOWN, STEP_LAG] = [0.5, 3, 0.08];
/** Physics builds no character outside these. */
const BODY_SCALES = [2e-3, 5e3] as const;
const UP = new Vector3(0, 1, 0);

/** One `Locomotion` at work. */
export class Mover {
  readonly teleporter: Teleporter;
  readonly #person: Person;
  readonly #input: Input;
  readonly #onJump: OnJump;
  /** Whether the body's `move` is ours. */
  #steers = false;
  /** Whether the feet have yet to reach the ground. */
  #settles = false;

  constructor(person: Person, input: Input, onJump: OnJump) {
    this.#person = person;
    this.#input = input;
    this.#onJump = onJump;
    this.teleporter = new Teleporter(person, (landing) => this.#land(landing));
  }

  /** Once a frame. */
  act(dt: number): void {
    const [input, person] = [this.#input, this.#person];
    const { settings, body } = person;
    this.teleporter.act(input, dt, settings.turning === 'none' || Math.abs(input.value('turn')) < 0.6);
    if (!this.teleporter.hand) this.#steer(dt);
    if (settings.canFly && input.pressed('fly')) {
      if (body) body.set(Character, { flying: !person.flying });
      else settingsNodeOf(person.rig).set(Locomotion, { flying: !person.flying });
      this.#settles = true;
    }
    if (settings.minScale < settings.maxScale) this.#resize(Math.exp(input.value('resize')));
    if (!body) this.#glide(dt);
  }

  #steer(dt: number): void {
    const [input, { settings, parts, rig }] = [this.#input, this.#person];
    if (settings.turning === 'none') return;
    const right = input.value('turn');
    if (settings.turning === 'smooth') this.#turn(-right * settings.turnSpeed * dt);
    else if (input.pressed('turn')) {
      this.#turn(-Math.sign(right) * settings.snapAngle);
      comfortOf(rig).jumps++;
    }
    // No camera's controller reads it for a tracked head.
    if (parts.aim === 'tracked' && !comfortOf(rig).worn) this.#turn(-input.vector('look')[0]);
  }

  #turn(angle: number): void {
    if (!angle) return;
    const { rig, body, mover, parts, eyes, feet } = this.#person;
    // A write to the body would keep its walking from being drawn smoothly, so a room on it turns alone.
    const isRoom = parts.aim === 'tracked' && rig !== body;
    const warp = about(isRoom || !body ? eyes : feet, angle);
    transform(isRoom && body ? rig : mover, warp);
    this.#onJump(rig, warp, sectorOf(rig));
    this.#tellOfTurn(angle);
  }

  #tellOfTurn(angle: number): void {
    const { rig } = this.#person;
    rig.world.events.emit(Locomotion.events.turned, angle, settingsNodeOf(rig));
  }

  /** Someone who stands on something keeps their feet there. Anyone else keeps their eyes where they are. */
  #resize(wanted: number): void {
    if (wanted === 1) return;
    const { settings, mover, body, flying, eyes, feet } = this.#person;
    const [scale, [least, most]] = [scaleOf(mover), body ? BODY_SCALES : [0, Infinity]];
    const [low, high] = [Math.max(settings.minScale, least), Math.min(settings.maxScale, most)];
    const factor = MathUtils.clamp(scale * wanted, Math.min(low, scale), Math.max(high, scale)) / scale;
    if (!(Math.abs(factor - 1) > 1e-9)) return;
    const stands = !flying && (body !== null || Math.abs((this.#ground() ?? Infinity) - feet.y) < 0.1 * scale);
    transform(mover, about(stands ? feet : eyes, 0, factor));
  }

  /** The velocity that the user asks for, at scale 1. */
  #course(): Vector3 {
    const [input, { settings, flying, head, body, engine }] = [this.#input, this.#person];
    const state = characterState(engine, body);
    if (state?.swimming)
      return strokeOf(input, pitchIn(head.worldMatrix), state.submerged)
        .applyAxisAngle(UP, headingIn(worldMatrixOf(head)))
        .multiplyScalar(body?.get(Character)?.swimSpeed ?? 0);
    const [right, ahead] = input.vector('move');
    const course = new Vector3(right, 0, -ahead);
    if (flying) course.applyQuaternion(new Quaternion(...head.worldRotation)).y += input.value('rise');
    else course.applyAxisAngle(UP, headingIn(worldMatrixOf(head)));
    const speed = (flying ? settings.flySpeed : settings.speed) * (input.down('run') ? 2 : 1);
    return course.clampLength(0, 1).multiplyScalar(speed);
  }

  #ground(): number | null {
    const { rig, feet, scale, obstacles, settings } = this.#person;
    const from = feet.setY(feet.y + STEP_UP * scale);
    if (!Number.isFinite(from.length())) return null;
    const options = { sector: sectorOf(rig), filter: obstacles, portals: false, backFaces: false };
    const hit = raycast(rig.world, from.toArray(), [0, -1, 0], {
      ...options,
      cuts: false,
      maxDistance: (STEP_UP + STEP_DOWN) * scale,
    });
    return hit && hit.normal[1] >= Math.cos(settings.maxSlope) ? hit.point[1] : null;
  }

  /** With no body nothing stops it, but it keeps to the ground where there is some. */
  #glide(dt: number): void {
    const { mover, scale, flying } = this.#person;
    const way = this.#course().multiplyScalar(scale * dt);
    if (way.lengthSq() > 0) {
      shift(mover, way);
      this.#settles = true;
    }
    if (flying || !this.#settles) return;
    const { y } = this.#person.feet;
    const gap = (this.#ground() ?? y) - y;
    this.#settles = Math.abs(gap) > 1e-3 * scale;
    if (gap) shift(mover, new Vector3(0, this.#settles ? gap * (1 - Math.exp(-dt / STEP_LAG)) : gap, 0));
  }

  /** In the fixed step, after `Player`, which it leaves the walking to. */
  step(): void {
    const { body, flying } = this.#person;
    if (!body) return;
    const course = flying || !body.has(Player) ? this.#course() : null;
    const steers = course !== null && (flying || course.lengthSq() > 0);
    if (course && (steers || this.#steers)) body.set(Character, { move: course.addScalar(0).toArray() });
    if (steers && this.#input.down('jump') && characterState(this.#person.engine, body)?.swimming)
      body.set(Character, { jump: true });
    this.#steers = steers;
  }

  #land({ point, sector, warp }: Landing): void {
    const { rig, mover, feet, physics } = this.#person;
    const { matrix, yaw } = uprightOf(warp.elements, feet, point);
    transform(mover, matrix);
    teleport(mover, { sector });
    physics?.setVelocity(mover, [0, 0, 0]);
    this.#onJump(rig, matrix, sector);
    this.#settles = false;
    comfortOf(rig).jumps++;
    if (yaw) this.#tellOfTurn(yaw);
    const trip = { from: feet.toArray(), to: point.toArray() };
    rig.world.events.emit(Locomotion.events.teleported, trip, settingsNodeOf(rig));
  }

  /** `body` is given, since the rig may be gone. */
  retire(body: Node | null): void {
    this.teleporter.retire();
    if (this.#steers && living(body)?.has(Character)) body?.set(Character, { move: [0, 0, 0] });
  }
}
