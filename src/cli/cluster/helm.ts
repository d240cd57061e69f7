import { Matrix4 } from 'three';
import { Player } from '../../cameras/components.ts';
import type { Pointing } from '../../display/cluster/protocol.ts';
import { type Immersion, immerse } from '../../display/immersion.ts';
import type { DisplayLayout } from '../../display/layout/types.ts';
import { Camera, type Engine, type Node, Traveller } from '../../index.ts';
import { Input } from '../../input/service.ts';
import { drawsAside } from '../../scene/observer.ts';
import { typicalDepth } from '../../viewer/stage/depth.ts';
import { Stage } from '../../viewer/stage/stage.ts';
import { Play } from '../../viewer/walk/play.ts';
import { frontageOf } from './frontage.ts';
import { pointingOf } from './pointing.ts';
import { aimWand, isWandTracked } from './wand.ts';

/** Flying covers the distance to the subject in so many seconds. `run` makes it this many times as fast. */
const [APPROACH, HURRY] = [2.5, 4];
/** From a camera of the scene's, the subject is at most this many times as far as what that sees. */
const SURROUNDINGS = 3;
/** Rereading the scene's bounds takes at most this share of the time, and waits at least so many milliseconds. */
const [BOUNDS_BUDGET, BOUNDS_PAUSE] = [0.01, 250];
/** Before hands act. */
const AIM_ORDER = -1200;

/** Moves the audience: by the scene's own players and cameras, as a rig on the floor, or else by orbit and flight. */
export class Helm {
  /** In the last frame. */
  pointing: Pointing | null = null;
  readonly #engine: Engine;
  readonly #layout: DisplayLayout;
  readonly #stage: Stage;
  readonly #play: Play;
  /** A scene that had to be framed is turned about. From a camera of its own, one looks around. */
  readonly #orbits: boolean;
  #immersion: Immersion | null = null;
  #lastTick = performance.now();
  #boundsDue = 0;

  private constructor(engine: Engine, layout: DisplayLayout, authored: boolean) {
    this.#engine = engine;
    this.#layout = layout;
    this.#stage = new Stage(engine, frontageOf(layout), authored);
    this.#play = new Play(engine, this.#stage, authored);
    this.#orbits = engine.observer.camera === this.#stage.camera;
    engine.on('input', () => this.#tick(), { source: 'cluster' });
    const aim = (): void => {
      if (this.#immersion && !isWandTracked(engine)) aimWand(engine, this.#immersion);
      this.pointing = pointingOf(engine);
    };
    engine.on('input', aim, {
      source: 'cluster',
      order: AIM_ORDER,
    });
    engine.world.events.on(Traveller.events.crossed, ({ node, value }) => {
      if (node !== this.#stage.camera) return;
      this.#stage.pose.carry(new Matrix4().fromArray(value.warp), value.scale);
      this.#stage.apply();
    });
  }

  static async take(engine: Engine, layout: DisplayLayout, authored: boolean): Promise<Helm> {
    const helm = new Helm(engine, layout, authored);
    await helm.#settle();
    return helm;
  }

  async #settle(): Promise<void> {
    const { follow, head } = this.#layout;
    await this.#play.open();
    if (follow === 'rig') this.#immersion = immerse(this.#engine, { hands: 'wand', head });
  }

  /** `local` comes after the stage has been set, and may bring or choose a camera, or bring a player. */
  async review(spawned: readonly Node[], chosen?: Node): Promise<void> {
    const own = spawned.find((node) => node.get(Camera)?.viewpoint === false && !drawsAside(node));
    const camera = chosen ?? (this.#orbits ? own : undefined);
    const hasPlayer = spawned.some((node) => node.has(Player));
    if (hasPlayer) this.#immersion?.leave();
    if (camera) this.#engine.observer.camera = camera;
    if (hasPlayer) await this.#settle();
  }

  #tick(): void {
    // Wall time, so that the camera still moves while the world's clock is paused.
    const now = performance.now();
    const seconds = Math.min((now - this.#lastTick) / 1000, 0.25);
    this.#lastTick = now;
    if (this.#layout.follow === 'rig') return;
    this.#play.tick();
    if (!this.#play.active) this.#navigate(seconds);
    if (now < this.#boundsDue) return;
    this.#stage.keepInRange();
    this.#boundsDue = now + Math.max(BOUNDS_PAUSE, (performance.now() - now) / BOUNDS_BUDGET);
  }

  #navigate(seconds: number): void {
    const [input, stage] = [this.#engine.get(Input), this.#stage];
    const [[right, ahead], [across, up]] = [input.vector('move'), input.vector('look')];
    const [rise, zoom, pans, runs] = [input.value('rise'), input.value('zoom'), input.down('pan'), input.down('run')];
    if (![right, ahead, across, up, rise, zoom].some(Boolean)) return;
    const { pose } = stage;
    if (this.#engine.observer.camera !== stage.camera) {
      stage.follow();
      pose.focus = Math.min(pose.focus, SURROUNDINGS * typicalDepth(stage.camera, pose));
    }
    const subject = pose.position.clone().addScaledVector(pose.forward, pose.focus);
    pose.focus = Math.min(Math.max(pose.focus * Math.exp(-zoom), stage.size * 1e-5), stage.size * 1e3);
    if (pans) subject.addScaledVector(pose.toWorld(-across, -up, 0), pose.focus * pose.halfHeight);
    else if (this.#orbits) pose.turn(across, up);
    pose.position.copy(subject).addScaledVector(pose.forward, -pose.focus);
    if (!pans && !this.#orbits) pose.turn(across, up);
    const speed = (pose.focus / APPROACH) * (runs ? HURRY : 1);
    pose.position.addScaledVector(pose.course(right, rise, ahead), speed * seconds);
    stage.apply();
  }
}
