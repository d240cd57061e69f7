import { Vector3 } from 'three';
import type { Clock } from '../core/clock.ts';
import { CycloramaError } from '../core/errors.ts';
import { Change, type Changes, type Cursor } from '../core/journal.ts';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { sideOf } from '../scene/sharing.ts';
import { type Actor, type Context, type Kind, STEP } from './actors/actor.ts';
import { walker } from './actors/character.ts';
import { PhysicsSettings } from './components/index.ts';
import { Crossings } from './crossing.ts';
import { repaired } from './faults.ts';
import { matrixOf, type Pose } from './frames.ts';
import { betterOrigin } from './origin.ts';
import { Poses } from './poses.ts';
import { Roster } from './roster.ts';
import { Scenery } from './scenery/scenery.ts';
import { Smoothing } from './smoothing.ts';
import { bounded, type Solid } from './solid.ts';
import type { Space } from './space.ts';
import { Touches } from './touches.ts';
import { Tracker } from './tracking.ts';
import { Understudies } from './understudies.ts';
import { Floating } from './water/floating.ts';

/** Marks what physics writes, which it need not read back. */
const ORIGIN = 'physics';
/** Steps between counts of the contacts, and between looks at the origin. */
const CHECK_INTERVAL = 30;
const NEARLY = 0.9;

/** Keeps Jolt's world and the engine's in step. */
export class Simulation implements Context {
  readonly world: World;
  readonly clock: Clock;
  readonly space: Space;
  readonly smoothing: Smoothing;
  readonly poses: Poses;
  readonly touches: Touches;
  readonly roster = new Roster(this);
  readonly scenery: Scenery;
  readonly floating = new Floating(this);
  readonly gravity = new Vector3(Number.NaN);
  readonly #understudies = new Understudies(this, this.roster);
  #side = 'solo';
  substeps = 1;
  #overlap: number | null = null;
  steps = 0;
  readonly #cursor: Cursor;
  readonly #tracker: Tracker;
  readonly #crossings: Crossings;
  readonly #interpolates: () => boolean;
  #settings: object | undefined;
  #isBusy = false;
  #isDisposed = false;
  /** Those that are being taken in. */
  #changes: Changes | undefined;

  constructor(world: World, clock: Clock, space: Space, interpolates: () => boolean) {
    this.world = world;
    this.clock = clock;
    this.space = space;
    this.#interpolates = interpolates;
    this.smoothing = new Smoothing(world);
    this.poses = new Poses(world, space);
    this.touches = new Touches(world, space);
    this.scenery = new Scenery(this);
    this.#cursor = world.cursor({ origin: ORIGIN, moves: true });
    this.#tracker = new Tracker(world, this.roster);
    this.#crossings = new Crossings(this, this.roster);
  }

  get understudies(): ReadonlySet<Node> {
    return this.#understudies.nodes;
  }

  get interpolates(): boolean {
    return this.#interpolates();
  }

  actor<Made extends Actor>(kind: Kind<Made>, node: Node): Made | undefined {
    return (this.roster.slot(kind, node)?.actor ?? undefined) as Made | undefined;
  }

  actors<Made extends Actor>(kind: Kind<Made>): Made[] {
    return [...this.roster.slotsOf(kind)].flatMap(({ actor }) => (actor as Made | null) ?? []);
  }

  shift(solid: Solid, pose: Pose): void {
    const change = matrixOf(pose).multiply(matrixOf(solid.pose).invert());
    const hasMoved = (node: Node | null): boolean =>
      Boolean(node && (this.#changes?.bits[node.index] ?? 0) & Change.Moved);
    for (const character of this.actors(walker))
      if (character.ground === solid) character.carry(change, hasMoved(character.drives.parent));
    for (const partner of solid.partners) partner?.wake();
    this.space.wakeAround(solid);
    solid.place(pose);
    this.space.wakeAround(solid);
  }

  /** Runs `work` as physics. A query's filter may call back in, and finds things as they are. */
  #act(work: () => void): void {
    if (this.#isDisposed)
      throw new CycloramaError('disposed', 'physics has been removed from its engine', {
        remedy: 'Add the plugin, and get the service again.',
      });
    if (this.#isBusy) return;
    this.#isBusy = true;
    try {
      this.world.withOrigin(ORIGIN, work);
    } finally {
      this.#isBusy = false;
    }
  }

  /** Takes in all that has been written to the world. */
  sync(): void {
    this.#act(this.#catchUp);
  }

  readonly #catchUp = (isOwn?: (index: number) => boolean): void => {
    const changes = this.#cursor.take();
    const wasEmpty = changes.anyBits !== 0 && this.space.count === 0;
    this.#changes = changes;
    this.#readSettings();
    this.#readControl(changes);
    this.#tracker.read(changes, isOwn);
    this.scenery.read(changes, isOwn);
    const broken = this.poses.broken.splice(0);
    for (const node of broken) {
      repaired(this.space.warn, node, 'its motion was no longer finite, so it has been stopped');
      this.roster.renewAll(node);
    }
    this.roster.settle(broken);
    if (changes.anyBits !== 0 || changes.components.size > 0) this.floating.read(changes);
    if (wasEmpty || this.space.hasStrays) this.#recentre();
  };

  #readControl(changes: Changes): void {
    const side = sideOf(this.world);
    if (side !== this.#side) this.roster.clear();
    this.#side = side;
    if (side === 'client') this.#understudies.read(changes);
  }

  #readSettings(): void {
    const { space } = this;
    const any = this.world.store.components.get(PhysicsSettings)?.size;
    const settings =
      (any && this.world.query(PhysicsSettings).at(-1)?.get(PhysicsSettings)) || PhysicsSettings.schema.defaults;
    if (settings === this.#settings) return;
    const gravity = bounded(new Vector3(...settings.gravity)).clampLength(0, 1e6);
    if (!gravity.equals(this.gravity)) for (const solid of space.solids) solid?.wake();
    this.#settings = settings;
    this.substeps = settings.substeps;
    this.#overlap = settings.overlap;
    this.gravity.copy(gravity);
  }

  /** Everything is built again from its node, which has its place in double precision. */
  #recentre(): void {
    const origin = betterOrigin(this.space);
    this.space.hasStrays = false;
    if (!origin) return;
    this.roster.clear();
    this.scenery.clear();
    this.space.origin.copy(origin);
    this.roster.settle();
    this.space.hasStrays = false;
  }

  step(): void {
    this.#act(this.#step);
  }

  readonly #step = (): void => {
    const { space, roster, poses } = this;
    const checks = this.steps % CHECK_INTERVAL === 0;
    this.#catchUp();
    this.#understudies.beforeStep();
    if (checks) this.#recentre();
    poses.beginStep(this.interpolates ? this.smoothing : null);
    this.smoothing.beginStep();
    this.scenery.update();
    this.#crossings.beforeStep();
    this.floating.beforeStep();
    roster.run('beforeStep');
    poses.listAwake();
    space.listener.beginStep(checks);
    space.system.SetGravity(space.scratch.vector(this.gravity));
    space.allowOverlap(this.#overlap);
    space.jolt.Step(STEP, this.substeps);
    // Another thread may have grown the heap.
    space.api.refreshViews();
    space.ids.freed.clear();
    this.steps++;
    poses.write();
    roster.run('afterStep');
    this.touches.endStep();
    this.#crossings.afterStep();
    this.#catchUp(poses.wasWritten);
    const { maxContacts } = space.limits;
    if (space.listener.contactCount > maxContacts * NEARLY * this.substeps)
      space.warn(
        'physics-limit',
        `Physics is at or near its limit of ${maxContacts} contacts, past which bodies sink into each other. Raise the option maxContacts.`,
      );
  };

  /** Puts the simulation back by `restore`, which builds everything afresh, so nothing that was written before matters. */
  replace(restore: () => void): void {
    this.#act(() => {
      this.#readSettings();
      restore();
      this.floating.read();
      this.space.hasStrays = false;
      this.smoothing.beginStep();
      this.#cursor.take();
    });
  }

  /** In each frame, once clips have posed the world. */
  update(): void {
    this.#act(() => {
      this.#catchUp();
      this.roster.run('update');
    });
  }

  /** `alpha` is how far things are drawn from the step before last towards the last. */
  draw(alpha: number): void {
    this.#act(() => {
      this.#catchUp();
      if (!this.smoothing.idle) {
        this.smoothing.draw(alpha);
        // What that has marked as moved is only drawn elsewhere.
        this.#cursor.take();
      }
      this.roster.run('draw', alpha);
    });
  }

  dispose(): void {
    this.#act(() => {
      this.roster.clear();
      this.smoothing.beginStep();
      this.smoothing.draw(1);
    });
    this.#cursor.close();
    this.#isDisposed = true;
  }
}
