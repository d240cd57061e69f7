// The scene's own person, whom a tracked rig takes over.
import { ChaseCamera, FirstPersonCamera, Player } from '../../cameras/components.ts';
import { UNSAVED } from '../../core/facts.ts';
import type { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';
import { Rig } from '../../input/rig/components.ts';
import { Character, steadied } from '../../physics/components/characters.ts';
import { Mesh } from '../../scene/components.ts';
import { isWithin, living, ownerOf } from '../../scene/placement.ts';
import { overrideLook } from '../../scene/private-look.ts';
import { hasUser } from '../../scene/sharing.ts';

export interface Host {
  readonly rig: Node | null;
  readonly body: Node | null;
}

/** What a first-person or chase camera follows. */
export function targetOf(camera: Node): Node | null {
  const follows = camera.get(FirstPersonCamera) ?? camera.get(ChaseCamera);
  return follows ? living(follows.target ?? camera.parent) : null;
}

/** With `resting`, one that is turned off will do: it may be sitting in a car. */
export function findHost(world: World, resting: boolean): Host {
  const best = (nodes: Node[], isOn: (node: Node) => boolean | undefined): Node | null =>
    nodes.find(isOn) ?? (resting ? nodes[0] : null) ?? null;
  const player = best(world.query(Player, Character).filter(hasUser), (node) => node.get(Player)?.enabled);
  // An unsaved rig with no body is the viewer's cursor, and no part of the scene.
  const rigs = world
    .query(Rig)
    .filter((rig) => hasUser(rig) && (ownerOf(rig, Character) || !rig.tags.includes(UNSAVED)));
  const rank = (rig: Node): number => (player && isWithin(rig, player) ? 0 : ownerOf(rig, Character) ? 1 : 2);
  const rig = best(
    rigs.sort((a, b) => rank(a) - rank(b)),
    (node) => node.get(Rig)?.enabled,
  );
  return { rig, body: player ?? ownerOf(rig, Character) };
}

/** Readies a body for being inside it, and returns what undoes that. What the hands hold stays in sight. */
export function inhabit(body: Node, kept: readonly Node[]): () => void {
  const undo: (() => void)[] = [];
  const hide = (node: Node): void => {
    if (!kept.some((part) => isWithin(part, node))) undo.push(overrideLook(node, 'opacity', 0));
    else if (!kept.includes(node)) {
      if (node.has(Mesh) && !node.store.overrides.get(node, Mesh)) {
        node.override(Mesh, { geometry: null });
        undo.push(() => living(node)?.clearOverride(Mesh));
      }
      for (const child of node.children) hide(child);
    }
  };
  hide(body);
  steadied.add(body);
  return () => {
    steadied.delete(body);
    for (const step of undo) step();
  };
}
