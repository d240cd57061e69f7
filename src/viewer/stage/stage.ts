import { Box3, Vector3 } from 'three';
import { STEERED } from '../../cameras/components.ts';
import { Pose } from '../../cameras/pose.ts';
import { CycloramaError } from '../../core/errors.ts';
import {
  boundsOf,
  Camera,
  type Engine,
  type Node,
  Portal,
  PrefabInstance,
  Traveller,
  teleport,
  UNSAVED,
} from '../../index.ts';
import { Sky, SkyDome } from '../../nature/sky/components.ts';
import { extentsOfParticles } from '../../particles/extent.ts';
import { platesOf } from '../../picking/plates.ts';
import { Replay } from '../../replay/service.ts';
import { placedLands } from '../../scene/land.ts';
import { placementOf } from '../../scene/placement.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { watersOf, waterUnder } from '../../scene/water.ts';
import { boundsOfTexts } from '../../ui/text/extent.ts';
import { boxOf, clipRange, frame, type Screen } from './framing.ts';
import { Lighting } from './lighting.ts';
import type { Shot } from './manifest.ts';
import { homeSector, outlineOf, withoutPeople } from './outline.ts';

/** On the nodes that the stage adds, which are no part of the scene. */
export const STAGE_TAG = UNSAVED;
/** The pitch at which a world with nothing but a sky is first seen. */
const SKYWARDS = 0.25;
/** Through portals and mirrors, the eye may see so many times as far as the scene reaches. */
const PORTAL_REACH = 8;

/** Gives a loaded scene a camera, and light if it has none. The viewer and `render` share it, so their pictures agree. */
export class Stage {
  /** Change it, then call `apply`. */
  readonly pose = new Pose();
  readonly box: Box3;
  /** Everywhere that the scene has been seen to reach, which near and far must cover. */
  readonly #covered = new Box3();
  /** Whether the scene's lights are an author's. */
  readonly isLit: boolean;
  readonly #engine: Engine;
  readonly #lighting: Lighting;
  /** The one that `pose` places. */
  readonly camera: Node;

  /** `authored` says that a script built the scene. */
  constructor(engine: Engine, screen: Screen, authored: boolean, shot: Shot = {}) {
    this.#engine = engine;
    const active = engine.observer.camera;
    const lens = active?.get(Camera);
    const isMeant = active && (!lens?.viewpoint || lens.opening || engine.observer.fromFiles.get(active));
    const own = isMeant || (authored && engine.observer.version > 0) ? active : null;
    const isLitRun = engine.extensions(Replay).some(({ run }) => run.head.lit);
    const lit =
      authored || isLitRun || engine.world.query(PrefabInstance).some((root) => root.get(PrefabInstance)?.prefab?.lit);
    this.isLit = lit;
    const start = shot.camera === undefined ? own : this.#cameraNamed(shot.camera);
    const sector = start ? sectorOf(start) : homeSector(engine.world);
    const outline = withoutPeople(engine.world, () => outlineOf(engine.world, sector));
    this.box = boxOf(outline);
    this.camera = engine.world.spawn({ name: 'camera', tags: [STAGE_TAG] }, Camera(), Traveller({ maxStep: 1e30 }));
    teleport(this.camera, { sector });
    this.#covered.copy(this.box);
    this.#cover();
    this.pose.copy(frame(outline, screen, shot.fov));
    const isAllSky = outline.points.length === 0 && [Sky, SkyDome].some((type) => engine.world.query(type).length > 0);
    if (isAllSky) this.pose.pitch = SKYWARDS;
    const sea = outline.points.length === 0 && waterUnder(watersOf(engine.world, true), sector, [0, 0, 0]);
    if (sea) this.pose.position.y += sea.level + sea.reach;
    if (start) this.lookThrough(start);
    if (!start || shot.eye || shot.target || shot.fov) this.#aim(shot, start !== null);
    this.#lighting = new Lighting(engine, outline, this.pose.clone(), lit, { tags: [STAGE_TAG], sector });
  }

  /** Takes away or brings back the stage's own light and background, as an edit gives the scene its own or takes those away. */
  relight(): void {
    this.#lighting.follow();
  }

  get size(): number {
    return this.box.getSize(new Vector3()).length() || 1;
  }

  get hasPortals(): boolean {
    return this.#engine.world.query(Portal).length > 0;
  }

  /** The scene's own cameras. Of a room's, those that are steered are left out, since nobody may steer them. */
  get viewpoints(): Node[] {
    const { world } = this.#engine;
    const isOutOfReach = (node: Node): boolean => world.isRemote(node) && STEERED.some((type) => node.has(type));
    return world.query(Camera).filter((node) => !node.tags.includes(UNSAVED) && !isOutOfReach(node));
  }

  #cameraNamed(name: string): Node {
    const { viewpoints } = this;
    const found = viewpoints.find((node, index) => node.name === name || String(index + 1) === name);
    if (found) return found;
    const names = viewpoints.slice(0, 10).map((node, index) => (node.name ? `"${node.name}"` : index + 1));
    const remedy = names.length > 0 ? `Choose from ${names.join(', ')}.` : 'The scene has none: leave --camera out.';
    throw new CycloramaError('no-camera', `no camera is named "${name}"`, { remedy });
  }

  /** Whatever a shot leaves out comes from the scene's camera, or from framing. */
  #aim({ eye, target, fov }: Shot, fromCamera: boolean): void {
    const { pose } = this;
    pose.fov = fov ?? pose.fov;
    if (eye) pose.position.fromArray(eye);
    else if (target && !fromCamera) pose.position.fromArray(target).addScaledVector(pose.forward, -pose.focus);
    if (eye || target) {
      const line = (target ? new Vector3(...target) : this.box.getCenter(new Vector3())).sub(pose.position);
      if (line.length() > 0) pose.face(line).focus = line.length();
      else if (target)
        throw new CycloramaError('bad-camera', 'the eye is at the target', { remedy: 'Move --eye or --target.' });
    }
    this.apply();
  }

  /** Uses one of the scene's cameras exactly as it is, moving or not, until `apply`. */
  lookThrough(camera: Node): void {
    this.#engine.observer.camera = camera;
    this.follow();
  }

  /** Sets `pose` to match the scene's camera, if one is in use, so that moving on from it makes no jump. */
  follow(): void {
    const { camera } = this.#engine.observer;
    const lens = camera?.drawn(Camera);
    if (!camera || !lens || camera === this.camera) return;
    const { pose } = this;
    const { position, rotation, sector } = placementOf(camera);
    teleport(this.camera, { sector });
    const forward = new Vector3(0, 0, -1).applyQuaternion(rotation);
    pose.face(forward).position.copy(position);
    const toMiddle = this.box.getCenter(new Vector3()).sub(pose.position).dot(forward);
    pose.focus = Math.max(toMiddle, this.size / 10);
    if (lens.projection === 'perspective') {
      pose.fov = lens.fov;
      return;
    }
    const distance = lens.height / 2 / pose.halfHeight;
    pose.position.addScaledVector(forward, pose.focus - distance);
    pose.focus = distance;
  }

  /** Shows the scene from `pose`. */
  apply(): void {
    const { observer } = this.#engine;
    const { position, rotation, fov } = this.pose;
    if (observer.camera !== this.camera) observer.camera = this.camera;
    this.camera.setPosition(...position.toArray()).setRotation(...rotation.toArray());
    this.camera.set(Camera, { fov: Math.min(fov, 179), ...this.rangeFrom(position) });
  }

  /** Near and far that hold the scene, for an eye. */
  rangeFrom(eye: Vector3): { near: number; far: number } {
    const { near, far } = clipRange(eye, this.pose.focus, this.#coveredFrom(eye));
    return { near, far: this.hasPortals ? far * PORTAL_REACH : far };
  }

  /** Endless land reaches as far from any eye, and a sea comes right under it. */
  #coveredFrom(eye: Vector3): Box3 {
    const box = this.#covered.clone();
    for (const { land } of placedLands(this.#engine.world)) {
      if (land.reach === Infinity) continue;
      for (const side of [-land.reach, land.reach])
        box.expandByPoint(new Vector3(eye.x + side, box.min.y, eye.z + side));
    }
    for (const { bounds, level, reach } of watersOf(this.#engine.world, true))
      if (bounds) box.union(bounds);
      else for (const side of [-reach, reach]) box.expandByPoint(new Vector3(eye.x, level + side, eye.z));
    return box;
  }

  /** Shows the whole scene as it is now. */
  frameAll(screen: Screen): void {
    const sector = homeSector(this.#engine.world);
    const outline = withoutPeople(this.#engine.world, () => outlineOf(this.#engine.world, sector));
    this.box.copy(boxOf(outline));
    this.#covered.copy(this.box);
    this.#cover();
    this.pose.copy(frame(outline, screen));
    teleport(this.camera, { sector });
    this.apply();
  }

  /** Widens near and far for parts that have moved or appeared. Where none has, it changes nothing. */
  keepInRange(): void {
    if (this.#cover() && this.#engine.observer.camera === this.camera) this.apply();
  }

  /** Returns whether the covered box grew. */
  #cover(): boolean {
    const bounds = boundsOf(this.#engine.world);
    const now = bounds ? new Box3(new Vector3(...bounds.min), new Vector3(...bounds.max)) : new Box3();
    for (const plate of platesOf(this.#engine.world)) now.union(plate.bounds);
    now.union(boundsOfTexts(this.#engine.world));
    for (const { box } of extentsOfParticles(this.#engine.world)) now.union(box);
    if (now.isEmpty() || this.#covered.containsBox(now)) return false;
    this.#covered.union(now);
    return true;
  }
}
