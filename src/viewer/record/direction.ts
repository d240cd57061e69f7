// Chooses a movie's camera and length, where the command's flags leave them open.
import { MathUtils, Vector3 } from 'three';
import { GuidedCamera } from '../../agents/components.ts';
import { Tweens } from '../../animation/tween.ts';
import { TourCamera, TrackingCamera } from '../../cameras/components.ts';
import { standingCameras } from '../../cameras/standing.ts';
import { CycloramaError } from '../../core/errors.ts';
import { withFile } from '../../files/faults.ts';
import { Camera, clipsOf, type Engine, type Node, type World } from '../../index.ts';
import { type CameraPath, cameraPath, slidePath, turntable } from '../../movie/paths.ts';
import { slidesOf } from '../../present/slides.ts';
import { eyesOf } from '../../replay/people.ts';
import { Replay } from '../../replay/service.ts';
import { isWithin } from '../../scene/placement.ts';
import { animatedModels } from '../stage/clips.ts';
import { boxOf, frame } from '../stage/framing.ts';
import { homeSector, outlineOf } from '../stage/outline.ts';
import { Stage } from '../stage/stage.ts';
import type { CameraKind, GivenPath, MovieShot, Opened } from './movie-shot.ts';

export interface Direction {
  camera: CameraKind;
  /** With none, the active camera is used. */
  path?: CameraPath;
  duration: number;
}

const USUAL_SECONDS = 8;
const WAIT_AT_VIEWPOINT = 1.5;
/** The share of the picture that a turning scene may span. */
const FILL = 0.92;

function movesByItself(camera: Node): boolean {
  const isDirected = [TourCamera, TrackingCamera, GuidedCamera, Tweens].some((type) => camera.has(type));
  return isDirected || animatedModels(camera.world).some((root) => isWithin(camera, root));
}

/** How long what happens in the scene takes, if anything says. */
function ownLength(engine: Engine): number | undefined {
  const { world, observer } = engine;
  const tour = observer.camera?.get(TourCamera);
  if (tour) {
    const stops = tour.stops.length || standingCameras(world).length;
    return (
      (tour.loop ? stops * (tour.travel + tour.wait) : (stops - 1) * (tour.travel + tour.wait) + tour.wait) || undefined
    );
  }
  return Math.max(0, ...animatedModels(world).map((root) => clipsOf(root)[0].duration)) || undefined;
}

function givenPath(world: World, { file, points }: GivenPath, duration: number | undefined): CameraPath {
  const named = (name: string): Node => {
    const node = world.findPath(name) ?? world.find(name);
    if (node) return node;
    const remedy = file ? 'Check the name.' : 'Give --path a JSON file, or names of nodes with commas between.';
    throw new CycloramaError('no-node', `no node is named "${name}"`, { remedy });
  };
  try {
    const found = points.map(({ node, ...rest }) => ({ ...rest, node: typeof node === 'string' ? named(node) : null }));
    // Times that the file states are kept.
    return cameraPath(found, points.some(({ time }) => typeof time === 'number') ? {} : { duration });
  } catch (error) {
    throw file ? withFile(file, error) : error;
  }
}

/** From as near as lets the whole scene show from every side. */
function framedTurntable({ world }: Engine, fov: number, aspect: number, duration: number): CameraPath {
  const outline = outlineOf(world, homeSector(world));
  const pose = frame(outline, { aspect }, fov);
  const middle = outline.points.length > 0 ? boxOf(outline).getCenter(new Vector3()) : new Vector3();
  const [across, up] = [pose.halfHeight * aspect * FILL, pose.halfHeight * FILL];
  const [turned, point] = [pose.clone(), new Vector3()];
  let distance = 0;
  for (let degrees = 0; degrees < 360; degrees += 15) {
    const toView = turned.turn(MathUtils.degToRad(15), 0).rotation.invert();
    for (let i = 0; i < outline.points.length; i += 3) {
      const { x, y, z } = point.fromArray(outline.points, i).sub(middle).applyQuaternion(toView);
      distance = Math.max(distance, z + Math.abs(x) / across, z + Math.abs(y) / up);
    }
  }
  const eye = middle.clone().addScaledVector(pose.forward, -(distance || pose.focus));
  return turntable({ eye: eye.toArray(), target: middle.toArray(), duration });
}

/** A lens that was made for one place would cut the scene off from another. */
function inRange(path: CameraPath, stage: Stage, fov: number | undefined): CameraPath {
  return {
    duration: path.duration,
    at(seconds, usual) {
      const shot = path.at(seconds, usual);
      const { near, far } = stage.rangeFrom(shot.position);
      const range =
        usual === stage.camera
          ? { near, far }
          : { near: Math.min(near, shot.lens.near), far: Math.max(far, shot.lens.far) };
      return { ...shot, lens: { ...shot.lens, ...range, fov: fov ?? shot.lens.fov } };
    },
  };
}

/** Looks through a recorded person's eyes whenever they are there. */
function follow(engine: Engine, name: string, fov: number | undefined): void {
  const { observer } = engine;
  const usual = observer.camera;
  let eyes: Node | undefined;
  const look = (): void => {
    if (eyes?.alive) return;
    const person = engine.get(Replay).people.find((each) => each.name === name);
    eyes = person && eyesOf(person, { fov });
    const camera = eyes ?? usual;
    if (camera?.alive && observer.camera !== camera) observer.camera = camera;
  };
  look();
  engine.on('late', look, { source: 'movie' });
}

function kindFor({ world, observer }: Engine, stage: Stage, shot: MovieShot): CameraKind {
  const own = observer.camera === stage.camera ? null : observer.camera;
  if (shot.path) return 'path';
  if (shot.turntable) return 'turntable';
  if (!shot.tour && (shot.camera !== undefined || shot.eye || shot.target || (own && movesByItself(own))))
    return 'camera';
  if (slidesOf(world).length > 0) return 'slides';
  if (standingCameras(world).length > (shot.tour ? 0 : 1)) return 'viewpoints';
  if (!shot.tour) return own ? 'camera' : 'turntable';
  throw new CycloramaError('no-camera', 'it has no slides or viewpoints to tour', {
    remedy: 'Try --turntable or --path.',
  });
}

/** Stages the scene as for a picture, and says what the camera does from there. */
export function direct({ engine, authored }: Omit<Opened, 'canvas'>, shot: MovieShot, aspect: number): Direction {
  const { world } = engine;
  const { fov } = shot;
  const replay = engine.extensions(Replay).at(-1);
  // Only a path that the user has laid out has a length of its own in a run.
  const duration = shot.duration ?? ((replay && !shot.path && replay.duration - replay.time) || undefined);
  const isAimed = shot.eye || shot.target;
  const person = isAimed ? undefined : replay?.run.people.find((name) => name === shot.camera);
  // The stage would stand a camera of its own in for one with another lens, and that would not move.
  const start = isAimed ? shot : { camera: shot.camera };
  const stage = new Stage(engine, { aspect }, authored, person === undefined ? start : {});
  if (fov) engine.observer.camera?.override(Camera, { fov });
  if (person !== undefined) follow(engine, person, fov);
  engine.on('update', () => stage.keepInRange(), { source: 'movie' });
  const camera = kindFor(engine, stage, shot);
  const natural = ownLength(engine);
  if (camera === 'camera') return { camera, duration: duration ?? natural ?? USUAL_SECONDS };
  const paths = {
    path: () => inRange(givenPath(world, shot.path as GivenPath, duration), stage, fov),
    slides: () => slidePath(world, { duration }),
    viewpoints: () =>
      cameraPath(
        standingCameras(world).map((node) => ({ node, fov, wait: WAIT_AT_VIEWPOINT })),
        { duration },
      ),
    turntable() {
      // Whole rounds of the clip, so that the movie loops.
      const seconds =
        duration ?? (natural ? natural * Math.max(Math.round(USUAL_SECONDS / natural), 1) : USUAL_SECONDS);
      const { position, forward, focus } = stage.pose;
      const target = shot.target ?? position.clone().addScaledVector(forward, focus).toArray();
      const path = isAimed
        ? turntable({ eye: position.toArray(), target, duration: seconds })
        : framedTurntable(engine, fov ?? stage.pose.fov, aspect, seconds);
      return inRange(path, stage, fov);
    },
  };
  const path = paths[camera]();
  return { camera, path, duration: duration ?? (path.duration || USUAL_SECONDS) };
}
