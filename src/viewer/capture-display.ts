// What `cyclorama render` draws for a display, or in stereo.
import { Quaternion, Vector3 } from 'three';
import { CycloramaError } from '../core/errors.ts';
import { aim, type Vec2 } from '../core/math.ts';
import {
  Display,
  type DisplayLayout,
  decodeLayout,
  desktopStereo,
  display,
  type StereoOptions,
} from '../display/index.ts';
import { vantageOf } from '../display/vantage.ts';
import type { Engine } from '../index.ts';
import { heightAt } from '../nature/terrain/queries.ts';
import type { Point, Shot } from './stage/manifest.ts';
import { Stage } from './stage/stage.ts';

export interface DisplayShot extends Shot, StereoOptions {
  /** Where the command serves the layout. Without it, the camera's own picture is drawn in stereo. */
  layout?: string;
  testPattern?: boolean;
}

/** A wall that is seen at a grazing angle shows things whose depth is a tiny part of their distance. */
const NEAR = 0.01;

/** The room's origin is at `eye`, and its front is towards `target`. One that follows a rig stays level. */
function roomOf({ follow }: DisplayLayout, eye: Point, target?: Point): [Vector3, Quaternion] {
  const position = new Vector3(...eye);
  if (!target) return [position, new Quaternion()];
  const ahead = new Vector3(target[0], follow === 'rig' ? eye[1] : target[1], target[2]);
  if (ahead.equals(position)) {
    const problem = `the target is ${ahead.y === target[1] ? 'at' : 'straight above or below'} the room's origin`;
    throw new CycloramaError('bad-camera', problem, { remedy: 'Move --eye or --target.' });
  }
  return [position, new Quaternion(...aim(position, ahead, new Vector3(0, 1, 0)))];
}

/** How far an eye of any screen may be from the head. */
function reachOf({ windows, head, eyeSeparation }: DisplayLayout): number {
  const gaps = windows
    .flatMap(({ screens }) => screens)
    .map(({ projection }) => (projection.type === 'frustum' && projection.position) || head)
    .map((position) => new Vector3(...position).distanceTo(new Vector3(...head)));
  return Math.max(...gaps) + eyeSeparation;
}

function stageRoom(engine: Engine, layout: DisplayLayout, authored: boolean, shot: DisplayShot): void {
  if (shot.camera !== undefined) {
    new Stage(engine, { aspect: 1 }, authored, shot);
    return;
  }
  const ground = Math.max(heightAt(engine.world, 0, 0) ?? 0, 0);
  const [position, rotation] = roomOf(layout, shot.eye ?? [0, ground, 0], shot.target);
  const head = new Vector3(...layout.head).applyQuaternion(rotation).add(position);
  const ahead = new Vector3(0, 0, -1).applyQuaternion(rotation).add(head);
  // It lights the scene, and its camera's near and far cover the scene from the head.
  new Stage(engine, { aspect: 1 }, authored, { eye: head.toArray(), target: ahead.toArray() });
  const seen = vantageOf(engine.observer, layout.head);
  engine.get(Display).vantage = seen && {
    ...seen,
    position: position.toArray(),
    rotation: rotation.toArray(),
    near: Math.min(seen.near, Math.max(NEAR, seen.far / 1e7)),
    far: seen.far + reachOf(layout),
  };
}

function stageStereo(engine: Engine, authored: boolean, shot: DisplayShot): DisplayLayout {
  const size: Vec2 = [innerWidth, innerHeight];
  const aspect = size[0] / size[1];
  const { fov, focus } = new Stage(engine, { aspect }, authored, shot).pose;
  const layout = desktopStereo({ mode: shot.stereo, swapEyes: shot.swapEyes, aspect, fov, focus });
  return { ...layout, windows: layout.windows.map((window) => ({ ...window, size })) };
}

/** Stages the scene, then shows each window in turn on a canvas of its size. The world stands still meanwhile. */
export async function* showWindows(
  engine: Engine,
  canvas: HTMLCanvasElement,
  authored: boolean,
  shot: DisplayShot,
): AsyncGenerator<string> {
  if (!engine.plugins.includes('display')) await engine.use(display());
  const served = shot.layout && decodeLayout(new Uint8Array(await (await fetch(shot.layout)).arrayBuffer()));
  if (served) stageRoom(engine, served, authored, shot);
  const layout = served || stageStereo(engine, authored, shot);
  engine.get(Display).testPattern = shot.testPattern ?? false;
  for (const { name, size } of layout.windows) {
    Object.assign(canvas.style, { width: `${size[0]}px`, height: `${size[1]}px` });
    engine.get(Display).show(layout, { windows: [name] });
    yield name;
  }
}
