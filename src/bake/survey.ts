// Which meshes and lights stand still, and so belong in a bake.

import type { ComponentType, ComponentValues } from '../core/component.ts';
import { UNSAVED } from '../core/facts.ts';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import type { Geometry } from '../geometry/geometry.ts';
import { Sky, type SkyValues } from '../nature/sky/components.ts';
import { Body } from '../physics/components/bodies.ts';
import { Baking } from '../scene/baked.ts';
import { Environment, Light, Mesh } from '../scene/components.ts';
import { Material } from '../scene/material.ts';
import { sectorOf } from '../scene/sectors.ts';
import { AT_ROOT, type Inherited, inherit } from '../visibility/inherited.ts';
import { MOVERS, movedByBehaviors, movedByClips } from './movers.ts';

export type LightValues = ComponentValues<typeof Light>;
export interface EnvironmentValues extends ComponentValues<typeof Environment> {
  /** Given where a `Sky` takes the place of its images and studio. */
  readonly sky?: SkyValues;
}

export interface StillMesh {
  readonly geometry: Geometry;
  readonly material: Material;
  /** The node's own, where it is of an older export and `geometry` is the file's. */
  readonly outdated?: Geometry;
  readonly castShadow: boolean;
  readonly look: Inherited;
}

/** A node that belongs in a bake. */
export interface Member {
  readonly node: Node;
  /** In the world, when it was surveyed. */
  readonly matrix: readonly number[];
  readonly sector: Node | null;
  readonly options: ComponentValues<typeof Baking>;
  /** The node whose dimmable lights share a layer with this one's. */
  readonly circuit: Node;
  readonly mesh: StillMesh | null;
  readonly light: LightValues | null;
}

/** As the renderer draws a mesh with no material, without and with colours of its own. */
const [GREY, WHITE] = [0.6, 1].map((level) => new Material({ color: [level, level, level], doubleSided: true }));

interface Lineage extends Pick<Member, 'options'> {
  readonly look: Inherited;
  readonly moves: boolean;
  readonly circuit: Node | null;
}

/** Returns a function that says what a node gives to a bake, as the world is now. */
export function surveyor(world: World): (node: Node) => Member | null {
  const movers: ComponentType[] = [...world.store.components.keys()].filter(({ schema }) => MOVERS.has(schema.name));
  const animated = new Set(movedByBehaviors(world));
  const known = new Map<Node | null, Lineage>([
    [null, { look: AT_ROOT, moves: false, options: Baking.schema.defaults, circuit: null }],
  ]);
  const descend = (above: Lineage, node: Node): Lineage => {
    for (const target of movedByClips(node)) animated.add(target);
    const own = node.get(Baking);
    const moves =
      animated.has(node) ||
      node.tags.includes(UNSAVED) ||
      (node.get(Body)?.type ?? 'static') !== 'static' ||
      movers.some((type) => node.has(type));
    return {
      look: inherit(above.look, node, above.look.lod ? (node.parent as Node).children.indexOf(node) : 0),
      moves: above.moves || moves,
      options: own ?? above.options,
      circuit: own?.dimTogether ? node : above.circuit,
    };
  };
  return (node) => {
    const path: Node[] = [];
    for (let at: Node | null = node; !known.has(at); at = (at as Node).parent) path.push(at as Node);
    for (const at of path.reverse()) known.set(at, descend(known.get(at.parent) as Lineage, at));
    const { look, moves, options, circuit } = known.get(node) as Lineage;
    if (options.mode === 'moving' || (moves && options.mode === 'auto') || look.coarse) return null;
    const matrix = node.worldMatrix;
    if (!matrix.every(Number.isFinite)) return null;
    const [mesh, light] = [look.shown ? stillMesh(node, look) : null, bakedLight(node, look)];
    return mesh || light ? { node, matrix, sector: look.sector, options, circuit: circuit ?? node, mesh, light } : null;
  };
}

function stillMesh(node: Node, look: Inherited): StillMesh | null {
  const mesh = node.get(Mesh);
  if (!mesh?.geometry?.triangleCount) return null;
  const { geometry, castShadow } = mesh;
  const material = look.override ? look.material : (mesh.material ?? look.material);
  return { geometry, material: material ?? (geometry.values.colors ? WHITE : GREY), castShadow, look };
}

/** A scoped light stays live, since its bounces would light what it is meant to leave dark. */
function bakedLight(node: Node, { shown }: Inherited): LightValues | null {
  const light = node.get(Light);
  if (!light || light.scope || light.bake === 'live') return null;
  return light.bake === 'dimmable' || (shown && light.intensity > 0) ? light : null;
}

export function membersOf(world: World): Member[] {
  const memberOf = surveyor(world);
  return [...new Set([...world.query(Mesh), ...world.query(Light)])].flatMap((node) => memberOf(node) ?? []);
}

export function environmentOf(world: World, sector: Node | null): EnvironmentValues {
  const shown = world.queryDrawn(Environment).filter((node) => node.shown);
  const within = (own: Node | null): Node | undefined => shown.findLast((node) => sectorOf(node) === own);
  const values = (within(sector) ?? within(null))?.drawn(Environment) ?? Environment.schema.defaults;
  const sky = world.queryDrawn(Sky).findLast((node) => node.shown);
  return sky && sectorOf(sky) === sector ? { ...values, sky: sky.drawn(Sky) } : values;
}

export function nameOf(node: Node): string {
  return JSON.stringify(node.name || node.parent?.name || node.id);
}
