import { MathUtils } from 'three';
import { CONTROLLERS, Driver, Player, STEERED } from '../../cameras/components.ts';
import { Cameras } from '../../cameras/service.ts';
import { type Engine, type Node, Traveller } from '../../index.ts';
import { Locomotion, Rig } from '../../input/rig/components.ts';
import { Input } from '../../input/service.ts';
import { placedLands } from '../../scene/land.ts';
import { living, ownerOf, scaleOf } from '../../scene/placement.ts';
import { addPlugin } from '../stage/plugins.ts';
import type { Stage } from '../stage/stage.ts';
import { guessScale } from './floor.ts';
import { type Foothold, footholdOf, standAt } from './foothold.ts';
import { SafetyNet } from './safety-net.ts';
import { equip, followersOf, Walker } from './walker.ts';

const SCALES = [0.01, 5000] as const;

/** Who has the user's input: the viewer's own navigation, the scene's players and cameras, or a walker. */
export class Play {
  walker: Walker | null = null;
  /** While physics is on its way. */
  loading = false;
  readonly #engine: Engine;
  readonly #stage: Stage;
  readonly #authored: boolean;
  #scale: number;
  #net: SafetyNet | null = null;
  /** Whether the user has left the scene's player to look around, and which camera was in use then. */
  #away = false;
  #lastCamera: Node | null = null;
  /** Whether we have turned the input off. It is otherwise the script's to set. */
  #muted = false;
  /** Rises at each change of mind, so that a walk that was given up while it loaded does not start. */
  #turn = 0;
  #awaited: Foothold | undefined;

  constructor(engine: Engine, stage: Stage, authored: boolean) {
    this.#engine = engine;
    this.#stage = stage;
    this.#authored = authored;
    this.#scale = authored || placedLands(engine.world).length > 0 ? 1 : guessScale(stage.box);
    engine.world.events.on(Traveller.events.crossed, ({ node }) => node === this.walker?.body && this.walker.fitLens());
  }

  get input(): Input | undefined {
    return this.#engine.extensions(Input).at(-1);
  }

  /** The scene's own, but never a room's. One that is turned off may be sitting in a car. */
  get #player(): Node | undefined {
    const { world } = this.#engine;
    const players = world.query(Player).filter((node) => node !== this.walker?.body && !world.isRemote(node));
    const drivers = world.query(Driver).filter((node) => node.get(Driver)?.enabled && !world.isRemote(node));
    return players.find((node) => node.get(Player)?.enabled) ?? drivers[0] ?? players[0];
  }

  /** Whether the viewer's own navigation has to keep out of the way. */
  get active(): boolean {
    const { camera } = this.#engine.observer;
    if (this.walker || ownerOf(camera, Rig)?.has(Locomotion) || STEERED.some((type) => camera?.has(type))) return true;
    return !this.#away && camera !== this.#stage.camera && this.#player !== undefined;
  }

  get walking(): boolean {
    return this.loading || this.walker !== null || (this.active && this.#player !== undefined);
  }

  /** Whoever the user is walking. */
  get body(): Node | null {
    const body = this.active ? living(this.walker?.body ?? this.#player) : null;
    return body?.get(Player)?.enabled ? body : null;
  }

  /** Of whoever the user is walking, or is about to. */
  get foothold(): Foothold | undefined {
    if (this.loading) return this.#awaited;
    const { body } = this;
    return body ? footholdOf(body, this.#engine.observer.camera) : undefined;
  }

  /** A script's units are taken to be right. */
  get resizable(): boolean {
    return this.walker !== null && !this.#authored;
  }

  /** A scene with a player opens ready to walk, unless it has chosen how that is to be seen. */
  async open(): Promise<void> {
    const [player, { camera }] = [this.#player, this.#engine.observer];
    if (!player?.has(Player)) return;
    const isChosen = camera !== this.#stage.camera && (this.#authored || CONTROLLERS.some((type) => camera?.has(type)));
    if (!isChosen) await this.walk(0);
    else if (camera && followersOf(player).includes(camera)) equip(player, this.#stage);
  }

  /** Takes over the scene's player or, if it has none, puts a walker near the stage's view or at a foothold. */
  async walk(seconds: number, foothold?: Foothold): Promise<void> {
    const [engine, turn] = [this.#engine, ++this.#turn];
    this.loading = true;
    this.#awaited = foothold;
    try {
      await Promise.all([addPlugin(engine, 'physics'), addPlugin(engine, 'cameras')]);
    } finally {
      if (turn === this.#turn) this.loading = false;
    }
    if (engine.disposed || turn !== this.#turn) return;
    const player = this.#player;
    if (player) equip(player, this.#stage);
    else {
      this.#stage.follow();
      this.walker?.remove();
      this.walker = new Walker(engine, this.#stage, foothold?.scale ?? this.#scale);
    }
    const body = this.walker?.body ?? player;
    const resumed = body && foothold && standAt(body, foothold);
    this.#net = null;
    const camera = resumed ?? this.walker?.camera ?? living(this.#lastCamera) ?? (player && followersOf(player)[0]);
    [this.#away, this.#lastCamera] = [false, null];
    if (camera) engine.get(Cameras).switchTo(camera, seconds);
  }

  /** Call it once another camera has been made the active one. `from` is the one that was in use. */
  leave(from: Node | null): void {
    this.#turn++;
    this.loading = false;
    this.walker?.remove();
    this.walker = null;
    if (!this.#player) return;
    this.#away = true;
    this.#lastCamera = from ?? this.#lastCamera;
  }

  resize(factor: number): void {
    if (!this.walker) return;
    this.#scale = MathUtils.clamp(scaleOf(this.walker.body) * factor, ...SCALES);
    this.walker.resize(this.#scale);
    this.#net = null;
  }

  /** At each frame. */
  tick(): void {
    // A script or a restore may have cleared the world.
    if (this.walker && !this.walker.alive) this.leave(null);
    const { input, active } = this;
    const away = this.#away && !active;
    if (input && away !== this.#muted) input.enabled = !away;
    this.#muted = away;
    const body = active ? (this.walker?.body ?? this.#player) : undefined;
    if (body && body !== this.#net?.body) this.#net = new SafetyNet(this.#engine, body);
    if (body) this.#net?.watch();
  }
}
