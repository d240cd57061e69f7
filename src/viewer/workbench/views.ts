import { homeOf, isAuthored } from '../../edit/nodes.ts';
import { Camera, type Node, PrefabInstance, type World } from '../../index.ts';
import { place, placementOf } from '../../scene/placement.ts';
import type { Session } from '../session.ts';

const STARTING_TAG = 'starting-view';

/** Makes a node a viewpoint that sees what the user now does. */
export function captureView(session: Session, node: Node): Node {
  const { camera, pose } = session.stage;
  session.takeControl();
  place(node, placementOf(camera));
  const { fov, near, far } = camera.get(Camera) ?? Camera.schema.defaults;
  // The viewer's own near and far hug the scene as it is now, which may yet grow, come apart or get hills round it.
  const range = { near: Math.min(near, pose.focus / 100), far: Math.max(10 * far, 1000 * pose.focus) };
  return node.set(Camera, { fov, ...range, viewpoint: true });
}

/** The camera that the user has asked for the world to open at. */
export function startingViewOf(world: World): Node | undefined {
  // A world that has been put into this one may have its own.
  const isOwn = ({ parent }: Node): boolean =>
    !parent || ((!parent.has(PrefabInstance) || !parent.parent) && isOwn(parent));
  return world.query(Camera).find((node) => node.tags.includes(STARTING_TAG) && isOwn(node));
}

export function hasOwnView(world: World): boolean {
  return world
    .query(Camera)
    .some((node) => isAuthored(node) && (!node.get(Camera)?.viewpoint || node.get(Camera)?.opening));
}

export function setStartingView(session: Session): void {
  const { world } = session.engine;
  const node =
    startingViewOf(world) ?? world.spawn({ name: 'Starting view', tags: [STARTING_TAG], parent: homeOf(world) });
  captureView(session, node).set(Camera, { opening: true });
}
