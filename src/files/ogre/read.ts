import { ModelBuilder } from '../model-builder.ts';
import { type ModelData, warn } from '../model-data.ts';
import type { ReadContext } from '../reader.ts';
import { asFolder, baseName, withoutExtension, withSlashes } from '../sources/paths.ts';
import { type Element, Xml } from '../xml.ts';
import { addClips } from './animations.ts';
import { clippingOf, ENVIRONMENT, frameOf, GENERATOR, scenePropertiesOf } from './attributes.ts';
import { Attributes, hasLinearColors } from './document.ts';
import { MaterialLibrary } from './materials.ts';
import { MeshLibrary } from './meshes.ts';
import { SceneNodes } from './scene.ts';
import { aimNode } from './targets.ts';

/** Elements that would be seen in OGRE, and are not here. */
const UNREAD =
  /^(particleSystem|billboardSet|terrain(Group)?|sky(Box|Dome|Plane)|(static|instanced)Geometries|octree)$/;
/** Each folder that is searched multiplies the files that are asked for. */
const MOST_FOLDERS = 8;

async function readOgreMesh(context: ReadContext, bytes: Uint8Array): Promise<ModelData> {
  const builder = new ModelBuilder(context, 'ogre-mesh-xml');
  const name = baseName(context.name);
  const { pieces, materials: names } = new MeshLibrary(context, builder).add(bytes, builder.faults, `"${name}"`);
  const materials = new MaterialLibrary(context, builder);
  const numbers = new Map<number, number | undefined>();
  for (const { part } of pieces) numbers.set(part, await materials.numberOf(names[part]));
  const node = builder.addNode({ name: withoutExtension(name), parent: -1 }, 'mesh');
  builder.attach(node, pieces, (part) => numbers.get(part), 'mesh');
  return builder.finish({ factor: 1 });
}

function descendantsOf(root: Element): Element[] {
  const all = [root];
  for (const element of all) for (const child of element.children) all.push(child);
  return all;
}

async function readDotScene(context: ReadContext, bytes: Uint8Array): Promise<ModelData> {
  const builder = new ModelBuilder(context, 'dotscene');
  const { faults, model } = builder;
  const xml = new Xml(bytes, faults, { name: 'an OGRE scene', root: 'scene' });
  const { root } = xml;
  const read = new Attributes(faults, xml, hasLinearColors(bytes));
  const { frame, up } = frameOf(root, read);
  const folders = (root.child('resourceLocations')?.all('resourceLocation') ?? [])
    .flatMap(({ attributes: { name, type } }) =>
      name && type !== 'Zip' ? asFolder(withSlashes(name).replace(/^\//, '')) : [],
    )
    .slice(0, MOST_FOLDERS);
  const meshes = new MeshLibrary(context, builder, [...folders, 'meshes/', 'models/']);
  const materials = new MaterialLibrary(context, builder, folders);
  const unread = new Set<string>();
  for (const element of descendantsOf(root)) {
    const { name, attributes } = element;
    // A failure is met again when the mesh is needed.
    if (name === 'entity' && attributes.meshFile) meshes.expect(attributes.meshFile).catch(() => {});
    if (UNREAD.test(name) && attributes.active !== 'false' && attributes.enable !== 'false') unread.add(`<${name}>`);
  }
  if (unread.size > 0) builder.warn('unread', `It is shown without its ${[...unread].join(', ')}.`);
  for (const item of root.child('externals')?.all('item') ?? []) {
    const file = item.child('file')?.attributes.name;
    // blender2ogre lists a script for each material even where it writes them all into one.
    if (file && (item.attributes.type === 'material' || /\.material$/i.test(file)))
      await materials.addScript(file, true);
  }

  const isOwn = root.attributes.generator === GENERATOR;
  const nodes = new SceneNodes({ builder, read, meshes, materials, clipping: clippingOf(root), isOwn });
  await nodes.addAll(root);
  for (const [index, target] of nodes.targets)
    aimNode(builder, index, target, { find: (name) => nodes.find(name), read, up });
  addClips(model, nodes.animations, 'ogreMaxVersion' in root.attributes, read);
  model.properties = scenePropertiesOf(root, frame.factor, read);
  if (model.properties?.shading === 'flat') for (const geometry of model.geometries) geometry.normals = undefined;
  if (model.nodes.length === 0) warn(model, 'dotscene-empty', 'It has no nodes, so there is nothing to show.');

  for (const [index, { light, fading }] of nodes.lamps) {
    if (!fading) continue;
    model.nodes[index].light = light;
    builder.fadings.set(light, (metres) => fading(metres / frame.factor));
  }
  await builder.finish(frame);
  for (const [index, { light, fading }] of nodes.lamps)
    if (!fading) model.nodes[index].light = { ...light, range: light.range * frame.factor };
  // Exporters write black where the author chose nothing.
  const background = read.color(root.child('environment', 'colourBackground'));
  if (background?.some(Boolean))
    model.nodes.push({ name: ENVIRONMENT, parent: -1, components: { Environment: { background } } });
  return model;
}

/** One worker reads both formats. */
export async function readOgre(context: ReadContext): Promise<ModelData> {
  const bytes = await context.bytes();
  const isMesh =
    /\.mesh\.xml$/i.test(context.name) ||
    /^\s*(<[?!][^>]*>\s*)*<mesh[\s>]/.test(new TextDecoder().decode(bytes.subarray(0, 4096)));
  return (isMesh ? readOgreMesh : readDotScene)(context, bytes);
}
