// Floors, land and water are laid round what is there already, so that they neither bury nor flood it.
import { type Box3, Vector3 } from 'three';
import { boxAround, footOf, isAuthored, shift, siblingsOf } from '../../edit/nodes.ts';
import { boundsOf, type Node } from '../../index.ts';
import { Ocean } from '../../nature/ocean/components.ts';
import { Sky } from '../../nature/sky/components.ts';
import { Terrain } from '../../nature/terrain/components.ts';
import { sculpt } from '../../nature/terrain/edit.ts';
import { heightAt } from '../../nature/terrain/queries.ts';

/** Of the level ground, before the land is scaled. The slope round it is twice as wide. */
const CLEARING = 30;
export const FLOOR_SIDE = 20;

/** Round the meshes beside a node, or else round the node. */
function settlement(node: Node): Box3 {
  const others = siblingsOf(node).filter((other) => isAuthored(other) && !other.has(Terrain) && boundsOf(other));
  return boxAround(others.length > 0 ? others : [node], true);
}

/** Clouds and weather are drawn in a sky, and land and water are lit by one. */
export function underSky(node: Node): Node {
  const { world, parent } = node;
  if (world.query(Sky).length === 0) world.spawn({ name: 'Sky', parent }, Sky());
  return node;
}

/** Places a slab 0.2 thick under everything: at the origin, unless things are far from that or below it. */
export function layFloor(node: Node, unit: number): Node {
  const box = settlement(node);
  const [foot, size] = [footOf(box), box.getSize(new Vector3())];
  const scale = Math.max(unit, Math.ceil((2 * Math.max(size.x, size.z)) / FLOOR_SIDE / unit) * unit);
  const near = (FLOOR_SIDE * scale) / 4;
  if (Math.hypot(foot.x, foot.z) < near) foot.setX(0).setZ(0);
  if (foot.y > -1e-3 * unit && foot.y < 2 * near) foot.setY(0);
  shift(node.setScale(scale), foot.setY(foot.y - 0.1 * scale));
  return node;
}

export function makeSea(node: Node, unit: number): void {
  const level = settlement(node).min.y - Math.max(unit, 1);
  shift(node.add(Ocean()), new Vector3(0, level, 0));
}

export function makeHills(node: Node, unit: number): void {
  const box = settlement(node);
  const [foot, size] = [footOf(box), box.getSize(new Vector3())];
  const scale = Math.max(unit, Math.hypot(size.x, size.z) / 2 / CLEARING);
  shift(node.setScale(scale).add(Terrain()), foot.clone().setY(0));
  shift(node, new Vector3(0, foot.y - (heightAt(node, foot.x, foot.z) ?? 0), 0));
  sculpt(node, { at: [foot.x, foot.z], radius: 3 * CLEARING * scale, level: foot.y, hardness: 1 / 3 });
}
