import { Matrix4, type Vector3 } from 'three';
import { viewfinders } from '../audio/service.ts';
import { Devices } from '../devices/service.ts';
import { Headset } from '../display/xr/service.ts';
import { type Engine, type Hit, type Node, pick, raycast, Traveller, teleport, throughPortals } from '../index.ts';
import { Grabbable, Hand } from '../input/rig/components.ts';
import { Weather } from '../nature/weather/components.ts';
import { isScenery } from '../net/people/scenery.ts';
import { missingPlugins } from '../optional.ts';
import { pointablesOver } from '../picking/pointable.ts';
import { Graphics } from '../render/index.ts';
import { ownerOf } from '../scene/placement.ts';
import { overrideLook } from '../scene/private-look.ts';
import { sectorOf } from '../scene/sectors.ts';
import { bindClicks } from './controls/clicks.ts';
import { bindKeys, bindPointers, type Steering } from './controls/dom-input.ts';
import { Gestures } from './controls/gestures.ts';
import { type Mode, Navigator } from './controls/navigator.ts';
import { destinationAt } from './destination.ts';
import { Marks } from './inside/marks.ts';
import { Section } from './inside/section.ts';
import { navigationOf } from './navigation.ts';
import { Selection } from './selection.ts';
import { animatedModels } from './stage/clips.ts';
import { typicalDepth } from './stage/depth.ts';
import type { Screen } from './stage/framing.ts';
import { addMissingPlugins } from './stage/plugins.ts';
import { Stage } from './stage/stage.ts';
import { glideSeconds, Viewpoints } from './viewpoints.ts';
import type { Foothold } from './walk/foothold.ts';
import { Play } from './walk/play.ts';

/** What a toolbar and its margins take from the top or bottom of the picture. */
const TOOLBAR_PIXELS = 68;
const TIMELINE_PIXELS = 56;
/** Crossing the scene takes this many seconds at the starting speed. */
const CROSSING = 8;
/** From a camera of its own, a scene counts as at most this many times as large as what that sees is far. */
const SURROUNDINGS = 3;
/** The starting speed is no more than this where there are portals, which are walked through. */
const WALKING = 2.5;
/** The most that the speed may be multiplied or divided by. */
export const SPEED_RANGE = 1000;
/** Rereading the scene's bounds takes at most this share of the time. */
const BOUNDS_BUDGET = 0.01;

/** One opened scene: its engine and canvas, and the camera that the user steers. */
export class Session {
  readonly engine: Engine;
  readonly canvas: HTMLCanvasElement;
  readonly stage: Stage;
  readonly navigator: Navigator;
  readonly gestures: Gestures;
  readonly selection: Selection;
  readonly section: Section;
  readonly marks: Marks;
  readonly play: Play;
  readonly viewpoints: Viewpoints;
  readonly usualSpeed: number;
  /** What the scene asks to start in. */
  readonly firstMode: Mode | undefined;
  /** Set in a room. There the cursor picks things up, a resized window moves nobody, and each frames from their own side. */
  room: { stepAside(): void; explore(): void } | null = null;
  /** Whether a click selects. The workbench has a selection of its own. */
  selects = true;
  readonly #ended = new AbortController();
  #lastTick = performance.now();
  #bounds = { due: 0, frames: 0 };
  /** While the user has not moved, a resized window is framed anew. */
  #framed: boolean;
  #wireframed: (() => void)[] = [];
  /** The frame in which the user last took over from a camera of the scene's. */
  #takeover = -1;
  /** False while plugins are on their way, and for good if one has failed. */
  #supplies = true;
  /** Whether our canvas has the mouse, and we have not asked for it back. */
  #locked = false;

  constructor(engine: Engine, canvas: HTMLCanvasElement, authored: boolean) {
    this.engine = engine;
    this.canvas = canvas;
    this.stage = new Stage(engine, this.#screen, authored);
    viewfinders.add(this.stage.camera);
    this.#framed = !this.stage.viewpoints.includes(engine.observer.camera as Node);
    this.navigator = new Navigator(this.stage.pose, (origin, direction) => {
      const options = { sector: sectorOf(this.stage.camera), backFaces: false, filter: isScenery };
      const hit = raycast(engine.world, origin.toArray(), direction.toArray(), options);
      // Where it seems to be, even if it is beyond a portal.
      return hit && origin.clone().addScaledVector(direction, hit.distance);
    });
    this.navigator.scale = this.stage.size;
    const { size, hasPortals, camera, pose } = this.stage;
    const reach = this.#framed ? size : Math.min(size, SURROUNDINGS * typicalDepth(camera, pose));
    const asked = navigationOf(engine.world);
    this.firstMode = asked.mode;
    this.usualSpeed = asked.speed ?? Math.min(reach / CROSSING, hasPortals ? WALKING : Infinity);
    this.navigator.speed = this.usualSpeed;
    this.gestures = new Gestures(this.navigator);
    this.selection = new Selection(this.graphics);
    this.section = new Section(this.stage);
    this.marks = new Marks(engine.world);
    this.play = new Play(engine, this.stage, authored);
    this.viewpoints = new Viewpoints(engine);
  }

  /** Whether the view is still the one that shows everything. */
  get isFramed(): boolean {
    return this.#framed;
  }

  get graphics(): Graphics {
    return this.engine.get(Graphics);
  }

  /** Absent until the plugin `display()` has been added. */
  get headset(): Headset | undefined {
    return this.engine.extensions(Headset).at(-1);
  }

  get #screen(): Screen {
    const [width, height] = [this.canvas.clientWidth || 1, this.canvas.clientHeight || 1];
    const bars = TOOLBAR_PIXELS + (animatedModels(this.engine.world).length > 0 ? TIMELINE_PIXELS : 0);
    return { aspect: width / height, clear: Math.max(0.6, 1 - (2 * bars) / height) };
  }

  get #steering(): Steering {
    return { gestures: this.gestures, act: (gesture) => this.#steer(gesture), isOff: () => this.play.active };
  }

  /** Has drags and the wheel on an element move the camera. */
  steerBy(surface: HTMLElement, signal: AbortSignal): void {
    bindPointers(surface, this.#steering, signal);
  }

  /** Takes input, and draws whenever something changes. */
  start(): void {
    const { signal } = this.#ended;
    this.steerBy(this.canvas, signal);
    bindKeys(this.#steering, signal);
    bindClicks(this.canvas, { click: (x, y) => this.#click(x, y), doubleClick: (x, y) => this.#flyTo(x, y) }, signal);
    this.engine.world.events.on(Traveller.events.crossed, ({ node, value }) => {
      if (node !== this.stage.camera) return;
      this.navigator.carry(new Matrix4().fromArray(value.warp), value.scale);
      this.stage.apply();
    });
    addEventListener('resize', () => this.#framed && !this.room && !this.play.active && this.frameAll(), { signal });
    // The browser keeps the Escape that frees the mouse to itself. A change of window frees it too, but takes the focus.
    const onLockChange = (): void => {
      const isEscape = this.#locked && document.hasFocus() && this.play.input?.pointerLock;
      this.#locked = document.pointerLockElement === this.canvas;
      if (isEscape && !this.#locked && this.play.walker) this.leavePlay();
    };
    document.addEventListener('pointerlockchange', onLockChange, { signal });
    this.engine.on('input', () => this.#tick(), { source: 'viewer' });
    this.engine.start();
    this.#precompile();
  }

  /** In software a build takes the cores that frames need. Only a world with hours and weather repays that. */
  #precompile(): void {
    const { engine, graphics } = this;
    if (graphics.isSoftware && engine.world.query(Weather).length === 0) return;
    // Not the engine's, which would first wait for a view that is now on the move.
    graphics.precompile(() => {}).catch((error) => engine.disposed || engine.reporter.error(error, 'viewer'));
  }

  /** What the scene has made `Pointable` is the scene's to answer. */
  #click(x: number, y: number): void {
    if (this.play.active || !this.selects) return;
    const hit = pick(this.engine, x, y);
    if (hit && (!isScenery(hit.node) || (this.room && ownerOf(hit.node, Grabbable)))) return;
    if (hit && pointablesOver(hit.node).length > 0) return;
    this.selection.select(hit && this.marks.has(hit.node, 'xray') ? (this.#seenThrough(x, y) ?? hit) : hit);
  }

  /** The part behind what is X-rayed, unless that is selected already: a second click then takes the nearest. */
  #seenThrough(x: number, y: number): Hit | null {
    const hit = pick(this.engine, x, y, { filter: (node) => isScenery(node) && !this.marks.has(node, 'xray') });
    return hit?.node === this.selection.hit?.node ? null : hit;
  }

  #flyTo(x: number, y: number): void {
    const goal = !this.play.active && destinationAt(this.engine, x, y);
    if (!goal) return;
    this.#takeOver();
    this.navigator.flyTo(goal.point, goal.size);
    if (glideSeconds() === 0) this.#move(() => this.navigator.glide(Infinity));
  }

  #steer(gesture: () => void): void {
    if (
      this.play.active ||
      this.engine.world.query(Hand).some((hand) => hand.get(Hand)?.held && !this.engine.world.isRemote(hand))
    )
      return;
    this.navigator.flight = null;
    this.#move(gesture);
  }

  /** The user's first move takes over from a camera of the scene's. */
  #takeOver(): void {
    const { engine, stage } = this;
    if (engine.observer.camera === stage.camera) return;
    this.#takeover = engine.clock.frame;
    stage.follow();
    // From a street, the middle of the scene may be kilometres off, and a turn about it would fling the camera.
    stage.pose.focus = Math.min(stage.pose.focus, SURROUNDINGS * typicalDepth(stage.camera, stage.pose));
  }

  #move(gesture: () => void): void {
    const { stage, navigator, usualSpeed } = this;
    this.#takeOver();
    const before = stage.pose.clone();
    gesture();
    navigator.speed = Math.min(Math.max(navigator.speed, usualSpeed / SPEED_RANGE), usualSpeed * SPEED_RANGE);
    if (stage.pose.equals(before)) return;
    this.#framed = false;
    if (this.engine.clock.frame === this.#takeover) this.#crossFrom(before.position);
    stage.apply();
  }

  /** Taking over is a jump, and the engine takes no camera through a portal in the frame of a jump. */
  #crossFrom(start: Vector3): void {
    const { camera, pose } = this.stage;
    const passage = throughPortals(this.engine.world, start.toArray(), pose.position.toArray(), sectorOf(camera));
    if (passage.crossings.length === 0) return;
    this.navigator.carry(new Matrix4().fromArray(passage.warp), passage.scale);
    teleport(camera, { sector: passage.sector });
  }

  #tick(): void {
    // Wall time, so that the camera still moves while the world's clock is paused.
    const now = performance.now();
    const seconds = Math.min((now - this.#lastTick) / 1000, 0.25);
    this.#lastTick = now;
    this.#supplyPlugins();
    this.play.tick();
    this.viewpoints.tick();
    if (this.play.active) this.navigator.flight = null;
    if (this.gestures.keys.size > 0) this.#steer(() => this.gestures.tick(seconds));
    if (this.navigator.flight) this.#move(() => this.navigator.glide(seconds));
    if (now < this.#bounds.due || this.headset?.mode) return;
    const { frames } = this.graphics.stats;
    if (frames === this.#bounds.frames) return;
    this.stage.keepInRange();
    this.#bounds = { due: now + Math.max(250, (performance.now() - now) / BOUNDS_BUDGET), frames };
  }

  /** A script may add a body or a camera controller at any time. */
  #supplyPlugins(): void {
    const { engine } = this;
    if (!this.#supplies || missingPlugins(engine).length === 0) return;
    this.#supplies = false;
    addMissingPlugins(engine).then(
      () => (this.#supplies = true),
      (error) => engine.reporter.error(error, 'viewer'),
    );
  }

  /** For a panel or a card. A walker stays, and a click locks the mouse again. */
  freeMouse(): void {
    this.#locked = false;
    if (document.pointerLockElement) document.exitPointerLock();
  }

  /** Ends all that would move the desktop's camera while nobody is looking through it. */
  prepareForHeadset(): void {
    this.#leaveTracking();
    this.prepareForTracking();
  }

  prepareForTracking(): void {
    this.freeMouse();
    this.navigator.flight = null;
    this.selection.select(null);
    this.room?.explore();
    if (this.viewpoints.touring) this.#stay();
  }

  /** Returns whether a lab's tracker had the camera. */
  #leaveTracking(): boolean {
    const devices = this.engine.extensions(Devices).at(-1);
    if (!devices?.hasPerson) return false;
    devices.embodied = false;
    return true;
  }

  /** Takes the keys back from a button, on which Space would not jump. */
  focus(): void {
    this.canvas.focus({ focusVisible: false } as FocusOptions);
  }

  async walk(seconds = glideSeconds(), foothold?: Foothold): Promise<void> {
    this.focus();
    if (this.headset?.mode) await this.headset.leave();
    this.#leaveTracking();
    if (this.play.walking && !foothold) return;
    this.#framed = false;
    this.selection.select(null);
    await this.play.walk(seconds, foothold);
  }

  /** Has `change` choose a camera, and takes the controls back from a walker or the scene's player. */
  #leavingPlay(change: () => void): void {
    const from = this.play.active ? this.engine.observer.camera : null;
    const leaves = this.play.active || this.play.loading;
    change();
    if (leaves && this.engine.observer.camera !== from) this.play.leave(from);
  }

  /** Goes back to orbit or flight, from the present view. */
  leavePlay(): void {
    if (this.headset?.mode) void this.headset.leave();
    else if (!this.#leaveTracking()) this.#leavingPlay(() => this.play.active && this.#stay());
  }

  /** Takes the controls, whoever has them, and looks on from the present view. */
  takeControl(): void {
    this.#leaveTracking();
    this.#framed = false;
    this.navigator.flight = null;
    this.#leavingPlay(() => this.#stay());
  }

  #stay(): void {
    this.#takeOver();
    this.stage.apply();
  }

  escape(): void {
    if (this.play.input?.pointerLocked && !this.play.walker) document.exitPointerLock();
    else if (this.viewpoints.touring) this.#stay();
    else this.leavePlay();
    this.selection.select(null);
  }

  glideTo(camera: Node): void {
    this.#framed = false;
    this.navigator.flight = null;
    this.#leavingPlay(() => this.viewpoints.glideTo(camera));
  }

  frameAll(): void {
    this.#framed = true;
    this.navigator.flight = null;
    this.#leavingPlay(() => this.stage.frameAll(this.#screen));
    this.room?.stepAside();
  }

  lookThrough(camera: Node): void {
    this.#framed = false;
    this.navigator.flight = null;
    this.#leavingPlay(() => this.stage.lookThrough(camera));
  }

  /** A private override: the scene itself is not changed. */
  showWireframe(on: boolean): void {
    for (const restore of this.#wireframed) restore();
    this.#wireframed = on ? this.engine.world.roots.map((root) => overrideLook(root, 'wireframe', true)) : [];
  }

  /** Where on the canvas the camera is orbiting about, in CSS pixels. */
  get pivot(): { left: number; top: number } | undefined {
    if (!this.gestures.isOrbiting) return undefined;
    const { pose } = this.stage;
    const { x, y, z } = this.navigator.anchor.clone().sub(pose.position).applyQuaternion(pose.rotation.invert());
    const { clientWidth, clientHeight } = this.canvas;
    const pixels = clientHeight / 2 / (-z * pose.halfHeight);
    return { left: clientWidth / 2 + x * pixels, top: clientHeight / 2 - y * pixels };
  }

  dispose(): void {
    this.#ended.abort();
    this.engine.dispose();
    this.canvas.remove();
  }
}
