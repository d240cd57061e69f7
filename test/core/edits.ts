// Random runs of edits to a world, and a plain description of all that it holds.
import fc from 'fast-check';
import { Quaternion, Vector3 } from 'three';
import { Asset } from '../../src/core/asset.ts';
import { defineComponent } from '../../src/core/component.ts';
import { field } from '../../src/core/fields.ts';
import { Node } from '../../src/core/node.ts';
import { World } from '../../src/core/world.ts';
import { box } from '../../src/geometry/primitives.ts';
import { GroupMaterial, Look, Mesh } from '../../src/scene/components.ts';
import { material } from '../../src/scene/material.ts';
import { texture } from '../../src/scene/texture.ts';

export const Link = defineComponent('Link', {
  target: field.node(),
  weight: field.number(),
  spares: field.list(field.asset('material')),
});
export const TYPES = [Mesh, GroupMaterial, Look, Link];

export function createStage() {
  const pixels = { width: 1, height: 1, data: new Uint8Array(4) };
  return {
    world: new World(),
    geometries: [box(1), box(2, 1, 0.5), box(0.3)],
    materials: [0, 1, 2].map((index) => material({ name: `m${index}` })),
    textures: [0, 1].map((index) => texture({ name: `t${index}`, pixels })),
  };
}
export type Stage = ReturnType<typeof createStage>;

export function nodesOf(world: World): Node[] {
  const nodes: Node[] = [];
  world.traverse((node) => nodes.push(node));
  return nodes;
}

/** Each edit reads its arguments from these, so that fast-check can shrink any of them. */
interface Dice {
  node: Node;
  other: Node;
  n: number;
  v: [number, number, number];
}

const pick = <T>(items: readonly T[], n: number) => items[n % items.length];
const orNull = <T>(items: readonly T[], n: number) => pick([...items, null], n);
const turn = ({ v, n }: Dice) => new Quaternion().setFromAxisAngle(new Vector3(v[0], v[1], 1).normalize(), n).toArray();
const stretch = ({ v, n }: Dice) => v.map((x, axis) => (1 + x / 40) * ((n >> axis) % 4 === 1 ? -1 : 1));
const isWithin = (node: Node | null, top: Node) => node !== null && (node === top || isWithin(node.parent, top));
const meshOf = (stage: Stage, n: number) =>
  Mesh({ geometry: pick(stage.geometries, n), material: orNull(stage.materials, n >> 2) });

type Edit = (stage: Stage, dice: Dice) => unknown;

const SHARED: Record<string, Edit> = {
  spawnRoot: (stage, { v, n }) => stage.world.spawn({ position: v }, meshOf(stage, n)),
  spawnChild: (stage, d) =>
    stage.world.spawn({ parent: d.node, position: d.v, rotation: turn(d), name: `n${d.n}` }, meshOf(stage, d.n)),
  spawnGroup: ({ world }, { node, v }) => world.spawn({ parent: node, position: v }),
  spawnMany(stage, { node, n }) {
    // Enough to make the flat arrays grow and move.
    const count = n % 8 === 0 ? 70 : 3;
    for (let i = 0; i < count; i++) stage.world.spawn({ parent: node, position: [i, 0, 0] }, meshOf(stage, n + i));
  },
  destroy: (_, { node }) => node.destroy(),
  clone: ({ world }, { node, other }) => world.size < 150 && node.clone({ parent: other }),
  reparent(_, { node, other, n }) {
    const parent = isWithin(other, node) ? null : other;
    const before = orNull(parent?.children ?? node.world.roots, n >> 1) ?? undefined;
    node.setParent(parent, { keepWorldPose: n % 2 === 0, before });
  },
  move: (_, { node, v }) => node.setPosition(...v),
  turn: (_, d) => d.node.setRotation(...turn(d)),
  spin: (_, { node, n }) => node.rotateY(n),
  scale: (_, d) => d.node.setScale(...stretch(d)),
  shear: (_, { node, v }) => node.setMatrix([1, 0, 0, 0, v[0] / 20, 1, 0, 0, 0, v[1] / 20, 1, 0, ...v, 1]),
  rename: (_, { node, n }) => Object.assign(node, { name: `n${n % 4}` }),
  toggle: (_, { node }) => Object.assign(node, { visible: !node.visible }),
  tag: (_, { node, n }) => (n % 3 ? node.addTag(`t${n % 2}`) : node.removeTag(`t${n % 2}`)),
  property: (_, { node, n, v }) => node.setProperty(`p${n % 2}`, n % 3 ? v : undefined),
  addMesh: (stage, { node, n }) => node.add(meshOf(stage, n)),
  setMaterial: ({ materials }, { node, n }) => node.set(Mesh, { material: orNull(materials, n) }),
  setShadows: (_, { node, n }) => node.set(Mesh, { castShadow: n % 2 === 0, receiveShadow: n % 3 === 0 }),
  group: ({ materials }, { node, n }) => node.set(GroupMaterial, { material: orNull(materials, n), override: n > 60 }),
  look: (_, { node, n }) =>
    node.set(Look, pick([{ opacity: 0.5 }, { opacity: 1 }, { tint: [1, 0.5, 0.25] }, { wireframe: n > 50 }], n)),
  link: ({ materials }, { node, other, n }) =>
    node.set(Link, n % 2 ? { target: other, weight: n } : { spares: materials.slice(n % 3) }),
  remove: (_, { node, n }) => node.remove(pick(TYPES, n)),
  editMaterial({ world, materials, textures }, { n }) {
    const changes = pick(
      [{ roughness: n / 100 }, { colorMap: orNull(textures, n) }, { opacity: n > 50 ? 1 : 0.5 }],
      n >> 2,
    );
    // A world knows nothing of assets that it does not use, so it could not revert those.
    if (world.assets.has(pick(materials, n))) pick(materials, n).set(changes);
  },
  editTexture: ({ world, textures }, { n }) =>
    world.assets.has(pick(textures, n)) && pick(textures, n).set({ mipmaps: n > 50 }),
  editGeometry: ({ world, geometries }, { n }) =>
    world.assets.has(pick(geometries, n)) &&
    pick(geometries, n).set({ positions: box(1).values.positions.map((x) => x * (1 + n / 50) + (n > 70 ? 60 : 0)) }),
  // A read refreshes part of the tree, which later reads must allow for.
  read: (_, { node }) => node.worldPosition,
};

const PRIVATE: Record<string, Edit> = {
  hidePrivately: (_, { node, n }) => node.override({ visible: n % 3 === 0 }),
  posePrivately: (_, d) =>
    d.node.override(pick([{ position: d.v }, { rotation: turn(d) }, { scale: stretch(d) }], d.n)),
  lookPrivately: (_, { node, n }) => node.override(Look, n % 2 ? { wireframe: true } : { opacity: 0.25 }),
  paintPrivately: ({ materials }, { node, n }) => node.override(Mesh, { material: pick(materials, n) }),
  clearOverride: (_, { node, n }) => node.clearOverride(pick([undefined, Look, Mesh], n)),
  editAnyMaterial: ({ materials, textures }, { n }) =>
    pick(materials, n).set({ emissiveMap: orNull(textures, n >> 2) }),
};

const coordinate = fc.integer({ min: -80, max: 80 }).map((quarters) => quarters / 4);
const runsOf = (kinds: object) =>
  fc.array(
    fc.record({
      kind: fc.constantFrom(...Object.keys(kinds)),
      a: fc.nat(200),
      b: fc.nat(200),
      n: fc.nat(100),
      v: fc.tuple(coordinate, coordinate, coordinate),
    }),
    { maxLength: 25, size: 'max' },
  );

/** Edits that a transaction covers. */
export const sharedEdits = runsOf(SHARED);
/** Those, private overrides, and edits to assets that may be out of use. */
export const anyEdits = runsOf({ ...SHARED, ...PRIVATE });

export function apply(stage: Stage, edits) {
  for (const { kind, a, b, n, v } of edits) {
    const nodes = nodesOf(stage.world);
    const edit = nodes.length === 0 ? SHARED.spawnRoot : (SHARED[kind] ?? PRIVATE[kind]);
    edit(stage, { node: pick(nodes, a), other: pick(nodes, b), n, v });
  }
}

/** A record with nodes and assets replaced by their ids. */
export function plain(world: World, value: unknown) {
  if (value instanceof Node) return value.id;
  if (value instanceof Asset) return world.assets.idOf(value);
  if (ArrayBuffer.isView(value)) return value.toString();
  if (Array.isArray(value)) return value.map((item) => plain(world, item));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, plain(world, item)]));
}

export function describeNode(node: Node) {
  const { name, visible, tags, properties, position, rotation, scale } = node;
  const components = TYPES.filter((type) => node.has(type)).map((type) => [
    type.schema.name,
    plain(node.world, node.get(type)),
  ]);
  const facts = { name, visible, tags, properties, position, rotation, scale };
  return { parent: node.parent?.id, ...facts, components: Object.fromEntries(components) };
}

/** Everything that would be saved, in the order of the tree. */
export function describeWorld({ world, geometries, materials, textures }: Stage) {
  return {
    nodes: nodesOf(world).map((node) => ({ id: node.id, ...describeNode(node), world: node.worldMatrix })),
    assets: [...geometries, ...materials, ...textures].map((asset) => ({
      uses: world.assets.uses(asset),
      values: plain(world, asset.values),
    })),
  };
}
