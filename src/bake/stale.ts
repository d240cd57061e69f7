// A bake records what it was made from, so staleness is worked out and never stored.
import { Matrix4 } from 'three';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import type { Geometry } from '../geometry/geometry.ts';
import { Bake, Baked } from '../scene/baked.ts';
import { Light, Mesh } from '../scene/components.ts';
import { living } from '../scene/placement.ts';
import { sectorOf } from '../scene/sectors.ts';
import type { Texture } from '../scene/texture.ts';
import { originalOf } from './original.ts';
import { type EnvironmentValues, environmentOf, type Member, nameOf, surveyor } from './survey.ts';

/** FNV-1a. */
function hash(words: ArrayLike<number>, start = 0x811c9dc5): number {
  let value = start;
  for (let i = 0; i < words.length; i++) value = Math.imul(value ^ words[i] ^ (words[i] >>> 16), 0x01000193);
  return value >>> 0;
}

/** Fractions are rounded, since Node and a browser may differ in the last digit of a colour. */
function hashOfJson(data: unknown): number {
  const rounded = (_: string, value: unknown): unknown =>
    typeof value === 'number' && !Number.isInteger(value) ? Math.fround(value) : value;
  return hash(new TextEncoder().encode(JSON.stringify(data, rounded)));
}

const hashes = new WeakMap<object, number>();

function remembered(values: object, work: () => number): number {
  if (!hashes.has(values)) hashes.set(values, work());
  return hashes.get(values) as number;
}

function shapeHash({ values }: Geometry): number {
  const { buffer, byteOffset, length } = values.positions;
  return remembered(values, () => hash(values.indices ?? [], hash(new Uint32Array(buffer, byteOffset, length))));
}

function imageHash(texture: Texture | null | undefined): number {
  if (!texture) return 0;
  const { bytes, pixels } = texture.values;
  const data = pixels?.data ?? bytes ?? new Uint8Array();
  return remembered(texture.values, () => hash(new Uint8Array(data.buffer, data.byteOffset, data.byteLength)));
}

/** Of all but its pose that the light depends on. `geometry` stands for the mesh's own. */
export function digestOf({ mesh, light }: Member, geometry = mesh?.geometry): number {
  const paint = mesh?.material.values;
  const maps = paint && [paint.colorMap, paint.emissiveMap, paint.opacityMap].map((map) => imageHash(map?.texture));
  return hashOfJson([
    geometry && [shapeHash(geometry), geometry.values.origin, mesh?.castShadow],
    paint && [paint.color, paint.emissive, paint.emissiveIntensity, paint.opacity, paint.transmission, maps],
    light && [light.type, light.bake, light.range, light.innerAngle, light.outerAngle, light.size, light.radius],
    light?.bake === 'static' && [light.color, light.intensity],
  ]);
}

export function surroundingsDigest({ image, skybox, studio, rotation, sky }: EnvironmentValues): number {
  if (sky) return hashOfJson({ ground: sky.ground });
  const images = image ? [image] : skybox;
  return hashOfJson(images.length > 0 ? [images.map(imageHash), rotation] : studio);
}

/** The top three rows of a matrix in the space of a node, by columns. */
export function poseIn(frame: Node, inWorld: readonly number[]): number[] {
  const matrix = new Matrix4().fromArray(frame.worldMatrix).invert().multiply(new Matrix4().fromArray(inWorld));
  return matrix.elements.filter((_, at) => at % 4 !== 3).map((value) => Number(value.toPrecision(8)));
}

/** The part's geometry in its file, if that is no longer the one that was unwrapped. */
export function reshaped(node: Node): Geometry | undefined {
  const was = node.get(Baked)?.original;
  const original = was ? originalOf(node) : undefined;
  return original && originalHash(original) !== was ? original : undefined;
}

const originalHash = (shape: Geometry): number => hashOfJson([shapeHash(shape), shape.values.origin]);

/** What `Baked.original` is to be, for a mesh that is unwrapped from that geometry. */
export function originalDigest(node: Node, geometry: Geometry): number {
  return geometry === originalOf(node) ? originalHash(geometry) : (node.get(Baked)?.original ?? 0);
}

function changeOf(node: Node, member: Member | null, bakes: readonly Node[]): string | null {
  const baked = node.get(Baked);
  const bake = living(baked?.bake);
  if (!baked || !bake?.has(Bake))
    return member && bakes.some((other) => sectorOf(other) === member.sector) ? 'is new' : null;
  if (!member) return 'is hidden, or no longer stands still';
  const moved = (value: number, at: number): boolean =>
    !(Math.abs(value - baked.pose[at]) <= 1e-5 + Math.abs(value) * 1e-6);
  if (poseIn(bake, member.matrix).some(moved)) return 'has moved';
  if (reshaped(node)) return 'has another shape in its file';
  return digestOf(member) === baked.digest ? null : 'has changed';
}

/**
 * Why the world's baked light no longer fits it, or null if it does or there is none. `suspects` are the only meshes and
 * lights to look at, if given.
 */
export function whyStale(world: World, suspects?: Iterable<Node>): string | null {
  const bakes = world.query(Bake);
  if (bakes.length === 0) return null;
  const memberOf = surveyor(world);
  for (const node of suspects ?? [Baked, Mesh, Light].flatMap((type) => world.query(type))) {
    const change = changeOf(node, memberOf(node), bakes);
    if (change) return `${nameOf(node)} ${change}`;
  }
  if (suspects) return null;
  const owners = world.query(Baked).map((node) => node.get(Baked)?.bake);
  for (const bake of bakes) {
    const { count, digest } = bake.get(Bake) ?? Bake.schema.defaults;
    if (owners.filter((owner) => owner === bake).length < count) return 'a mesh or a light has been removed';
    if (surroundingsDigest(environmentOf(world, sectorOf(bake))) !== digest) return 'the environment has changed';
  }
  return null;
}

export function staleWarning(cause: string): string {
  return `the bake is stale, as ${cause}. Bake again, and give what is meant to move \`Baking({ mode: 'moving' })\`.`;
}
