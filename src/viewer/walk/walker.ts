import { MathUtils, Vector3 } from 'three';
import { ChaseCamera, Driver, FirstPersonCamera, Player } from '../../cameras/components.ts';
import { Pose } from '../../cameras/pose.ts';
import { boundsOf, Camera, type Engine, InSector, type Node, UNSAVED } from '../../index.ts';
import { Rig } from '../../input/rig/components.ts';
import { Character, Collider } from '../../physics/components/index.ts';
import { Physics } from '../../physics/service.ts';
import { placedLands } from '../../scene/land.ts';
import { living, scaleOf } from '../../scene/placement.ts';
import { sectorOf } from '../../scene/sectors.ts';
import type { Stage } from '../stage/stage.ts';
import { findFloor, placeBeside } from './floor.ts';

/** On the rig that drags things in a room while nobody walks. */
export const CURSOR_RIG = 'cyclorama:cursor';
const EYES = 1.64;
const FOV = 65;
/** A scene whose diagonal is shorter is a thing to look at, more than a place to be in. */
const EXHIBIT = 15;
const STEEPEST_START = 0.5;

function lensFor(body: Node, stage: Stage): { fov: number; near: number; far: number } {
  const scale = scaleOf(body);
  const endless = placedLands(body.world).flatMap(({ land }) => (land.reach < Infinity ? 1.5 * land.reach : []));
  const far = Math.max(stage.size * (stage.hasPortals ? 12 : 3), 500 * scale, ...endless);
  return { fov: FOV, near: 0.08 * scale, far };
}

function followedBy(camera: Node): Node | null {
  const follows = camera.get(FirstPersonCamera) ?? camera.get(ChaseCamera);
  return follows ? living(follows.target ?? camera.parent) : null;
}

/** The cameras that follow a node. */
export function followersOf(body: Node): Node[] {
  return body.world.query(Camera).filter((camera) => followedBy(camera) === body);
}

/** Whether it follows a player or a car that is turned off. Through it, the keys would move something out of sight. */
export function followsIdle(camera: Node): boolean {
  const target = followedBy(camera);
  return (target?.get(Player) ?? target?.get(Driver))?.enabled === false;
}

/** Gives a player what it lacks of a rig, a view through its eyes and, if there is anything to see, one from behind. */
export function equip(body: Node, stage: Stage): Node[] {
  const [{ world }, own, tags] = [body, followersOf(body), [UNSAVED]];
  const [walks, hasAvatar] = [body.has(Character), boundsOf(body) !== null];
  const wanted = [
    ...(hasAvatar && (walks || own.length === 0) ? [ChaseCamera({ target: body, shoulder: walks ? 0.4 : 0 })] : []),
    ...(walks ? [FirstPersonCamera({ target: body })] : []),
  ];
  const added = wanted
    .filter(({ type }) => !own.some((camera) => camera.has(type)))
    .map((follows) => world.spawn({ name: 'walking camera', tags }, Camera(lensFor(body, stage)), follows));
  const needsRig = walks && world.query(Rig).every((rig) => world.isRemote(rig) || rig.tags.includes(CURSOR_RIG));
  return [...added, ...(needsRig ? [world.spawn({ name: 'rig', parent: body, tags }, Rig())] : [])];
}

/** Someone to be, in a scene that has no player. None of its nodes is saved. */
export class Walker {
  readonly body: Node;
  readonly camera: Node;
  readonly #stage: Stage;
  readonly #nodes: Node[];

  /** It starts near the stage's view. */
  constructor(engine: Engine, stage: Stage, scale: number) {
    const [{ world }, { box, pose }] = [engine, stage];
    const sector = sectorOf(stage.camera);
    const ground = { world, physics: engine.get(Physics), sector, box, scale };
    const floor = findFloor(ground, pose);
    const position = (floor ?? placeBeside(ground, pose)).toArray();
    const tags = [UNSAVED];
    this.#stage = stage;
    this.body = world.spawn({ name: 'walker', position, scale, tags }, Character(), Player(), InSector({ sector }));
    const added = equip(this.body, stage);
    this.#nodes = [...added, this.body];
    [this.camera] = added;
    const eye = new Vector3(...position).add(new Vector3(0, EYES * scale, 0));
    const [toModel, isUnderView] = [
      box.getCenter(new Vector3()).sub(eye),
      eye.clone().sub(pose.position).setY(0).length() < 0.01 * scale,
    ];
    const facesModel = !box.isEmpty() && (!floor || (stage.size < EXHIBIT * scale && !isUnderView));
    const { yaw, pitch } = facesModel ? new Pose().face(toModel) : { yaw: pose.yaw, pitch: 0 };
    this.camera.set(FirstPersonCamera, { yaw, pitch: MathUtils.clamp(pitch, -STEEPEST_START, STEEPEST_START) });
    if (floor) return;
    const [width, depth] = [Math.max(12 * stage.size, 40 * scale), Math.max(stage.size, scale)];
    const under = placeBeside(ground, pose).add(new Vector3(0, -depth / 2, 0));
    const unseen = Collider({ shape: 'box', role: 'barrier', size: [width, depth, width] });
    this.#nodes.push(
      world.spawn({ name: 'unseen floor', position: under.toArray(), tags }, unseen, InSector({ sector })),
    );
  }

  resize(scale: number): void {
    this.body.setScale(scale);
    this.fitLens();
  }

  /** A portal may have changed its size. */
  fitLens(): void {
    this.camera.set(Camera, lensFor(this.body, this.#stage));
  }

  get alive(): boolean {
    return this.body.alive && this.camera.alive;
  }

  remove(): void {
    for (const node of this.#nodes) if (node.alive) node.destroy();
  }
}
