import { Animator } from '../../animation/animator.ts';
import { CycloramaError } from '../../core/errors.ts';
import { OWN_FIELDS, RIGID_BODIES, SHAPES } from '../../files/gltf/physics/names.ts';
import { ModelInstance } from '../../files/model.ts';
import { baseName } from '../../files/sources/paths.ts';
import { Camera, Light, Look, Mesh } from '../../scene/components.ts';
import type { Material } from '../../scene/material.ts';
import type { Warn } from '../host.ts';
import { contentsOf, type Item, warnOfComponents } from '../meshes/contents.ts';
import { extensionFor } from '../meshes/images.ts';
import { Names, sideStem } from '../meshes/names.ts';
import type { Job, OutputFile, Writer } from '../output.ts';
import { WRITTEN_PHYSICS } from '../physics.ts';
import { lengthOf, TextChunks } from '../text.ts';
import { addClip, bindClips } from './clips.ts';
import { Gltf, type Part } from './document.ts';
import { Materials } from './materials.ts';
import { Meshes } from './meshes.ts';
import { Nodes } from './nodes.ts';
import { PhysicsWriter } from './physics/write.ts';

const GLB_MAGIC = 0x46546c67;
const JSON_CHUNK = 0x4e4f534a;
const BINARY_CHUNK = 0x004e4942;
/** The lists that are not at the top of the file, and the extension that holds each. */
const EXTENSION_LISTS = {
  lights: 'KHR_lights_punctual',
  shapes: SHAPES,
  physicsMaterials: RIGID_BODIES,
  collisionFilters: RIGID_BODIES,
  physicsJoints: RIGID_BODIES,
};

function isBeyondGltf(material: Material | null | undefined): unknown {
  if (!material) return false;
  const { layers, triplanar, heightMap, displacementMap, subsurface, shader } = material.values;
  return layers.length || triplanar !== 'none' || heightMap || displacementMap || subsurface || shader;
}

function warnOfSettings(items: readonly Item[], warn: Warn): void {
  const uses: Record<string, (item: Item) => unknown> = {
    tags: ({ node }) => node.tags.length,
    wireframes: ({ node }) => node.get(Look)?.wireframe,
    'shadow settings': ({ node, mesh }) =>
      node.get(Light)?.shadows || (mesh && !(node.get(Mesh)?.castShadow && node.get(Mesh)?.receiveShadow)),
    'light sizes and bake settings': ({ node }) =>
      node.get(Light)?.radius || (node.get(Light)?.bake ?? 'static') !== 'static',
    'layered, displaced, triplanar, subsurface or custom materials': ({ node }) =>
      isBeyondGltf(node.get(Mesh)?.material),
  };
  const lost = Object.keys(uses).filter((name) => items.some(uses[name]));
  if (lost.length > 0) warn('lost-settings', `glTF cannot hold ${lost.join(' or ')}. A world file can.`);
}

async function build(job: Job): Promise<{ gltf: Gltf; materials: Materials }> {
  const gltf = new Gltf(job.warn);
  const items = contentsOf(job);
  warnOfComponents(items, [Camera, Light, Animator, ...WRITTEN_PHYSICS], 'glTF', job.warn);
  warnOfSettings(items, job.warn);
  const materials = new Materials(gltf);
  const meshes = new Meshes(gltf, materials);
  const nodes = new Nodes(gltf, meshes, items);
  const clips = bindClips(items, nodes);
  const [top] = items as (Item | undefined)[];
  const isLoneModel = nodes.tops.length === 1 && top?.node.has(ModelInstance);
  new PhysicsWriter(gltf, nodes, meshes).write(items);
  await materials.fill(job.options.signal);
  for (const [clip, bound] of clips) addClip(gltf, nodes, clip, bound);
  const scene = isLoneModel ? sceneOfRoot(gltf, nodes) : undefined;
  const roots = nodes.needsRoot ? [gltf.add('nodes', { name: 'root', children: nodes.tops })] : nodes.tops;
  gltf.add('scenes', scene ?? { nodes: roots.length > 0 ? roots : undefined });
  return { gltf, materials };
}

/** A lone model's root that does nothing is the scene itself, or each conversion would add a level to the tree. */
function sceneOfRoot(gltf: Gltf, nodes: Nodes): Part | undefined {
  const list = gltf.list('nodes');
  const { name, extras, children, ...rest } = list[0];
  const skins = gltf.list('skins');
  const targets = gltf.list('animations').flatMap(({ channels }) => channels.map(({ target }: Part) => target));
  const isSpanned = ({ joints }: Part): boolean =>
    joints.some((joint: number) => joint === 0 || nodes.topOf(joint, 0) !== nodes.topOf(joints[0], 0));
  const isIdle = Object.values(rest).every((value) => value === undefined) && targets.every(({ node }) => node !== 0);
  const isPhysical = extras?.[OWN_FIELDS] || gltf.references.some(({ index }) => index === 0);
  if (!children || !isIdle || isPhysical || skins.some(isSpanned)) return undefined;
  const moved = (indices: number[] | undefined): number[] | undefined => indices?.map((index) => index - 1);
  list.shift();
  for (const node of list) node.children = moved(node.children);
  for (const skin of skins) skin.joints = moved(skin.joints);
  for (const target of targets) if (target.node !== undefined) target.node--;
  for (const reference of gltf.references) reference.index--;
  return { name, extras, nodes: moved([...children, ...nodes.tops.slice(1)]) };
}

/** An entry of a list at a time, so that no one string holds it all. */
function jsonOf(gltf: Gltf, newLine: string): Uint8Array[] {
  const out = new TextChunks();
  const listed = (names: Set<string>): string[] | undefined => (names.size > 0 ? [...names].sort() : undefined);
  const extensions: Part = {};
  for (const [name, extension] of Object.entries(EXTENSION_LISTS)) {
    if (gltf.list(name).length > 0) extensions[extension] = { ...extensions[extension], [name]: gltf.list(name) };
  }
  const head = {
    asset: { version: '2.0', generator: 'Cyclorama' },
    extensionsUsed: listed(gltf.used),
    extensionsRequired: listed(gltf.required),
    extensions: Object.keys(extensions).length > 0 ? extensions : undefined,
    scene: 0,
  };
  out.add(JSON.stringify(head).slice(0, -1));
  for (const [name, parts] of gltf.lists) {
    if (name in EXTENSION_LISTS || parts.length === 0) continue;
    for (const [index, part] of parts.entries())
      out.add(`,${index === 0 ? `${newLine}"${name}":[` : ''}${newLine}${JSON.stringify(part)}`);
    out.add(']');
  }
  out.add(`}${newLine}`);
  return out.take();
}

const fileOf = (name: string, chunks: readonly Uint8Array[]): OutputFile => ({
  name,
  size: lengthOf(chunks),
  chunks: () => chunks,
});

export const writeGltf: Writer = async (job) => {
  const { gltf, materials } = await build(job);
  const name = baseName(job.target);
  const stem = sideStem(name);
  const names = new Names();
  const files = materials.images.map((image, index) => {
    const path = `${stem}-textures/${names.take(image.name, 'image')}${extensionFor(image)}`;
    gltf.list('images')[index].uri = path;
    return fileOf(path, [image.bytes]);
  });
  if (gltf.byteLength > 0) {
    gltf.add('buffers', { uri: `${stem}.bin`, byteLength: gltf.byteLength });
    files.push(fileOf(`${stem}.bin`, gltf.pieces));
  }
  return [...files, fileOf(name, jsonOf(gltf, '\n'))];
};

export const writeGlb: Writer = async (job) => {
  const { gltf, materials } = await build(job);
  const name = baseName(job.target);
  for (const [index, { bytes }] of materials.images.entries()) gltf.list('images')[index].bufferView = gltf.view(bytes);
  const { byteLength, pieces } = gltf;
  if (byteLength > 0) gltf.add('buffers', { byteLength });
  const json = jsonOf(gltf, '');
  json.push(new Uint8Array(-lengthOf(json) & 3).fill(0x20));
  const total = 20 + lengthOf(json) + (byteLength > 0 ? 8 + byteLength : 0);
  if (total >= 2 ** 32)
    throw new CycloramaError('file-limit', 'a GLB holds at most 4 GiB', { file: name, remedy: 'Write .gltf.' });
  const words = (...values: number[]): Uint8Array => new Uint8Array(Uint32Array.from(values).buffer);
  const binary = byteLength > 0 ? [words(byteLength, BINARY_CHUNK), ...pieces] : [];
  return [fileOf(name, [words(GLB_MAGIC, 2, total, lengthOf(json), JSON_CHUNK), ...json, ...binary])];
};
