import { clipsOf } from '../../animation/targets.ts';
import { TrackingCamera } from '../../cameras/components.ts';
import type { Node } from '../../core/node.ts';
import { changedKeys } from '../../core/schema.ts';
import { LIMITS } from '../../files/limits.ts';
import { ModelInstance } from '../../files/model.ts';
import { ENVIRONMENT, GENERATOR } from '../../files/ogre/attributes.ts';
import { baseName } from '../../files/sources/paths.ts';
import { Joint } from '../../physics/components/index.ts';
import { Camera, Environment, Light, Look } from '../../scene/components.ts';
import { PrefabInstance } from '../components.ts';
import type { Warn } from '../host.ts';
import { contentsOf, type Item, warnOfComponents } from '../meshes/contents.ts';
import { sideStem } from '../meshes/names.ts';
import type { OutputFile, Writer } from '../output.ts';
import { WRITTEN_PHYSICS } from '../physics.ts';
import { lengthOf, TextChunks } from '../text.ts';
import { sceneParts } from './fittings.ts';
import { MaterialScript } from './materials.ts';
import { MeshFiles } from './meshes.ts';
import { SceneTree } from './nodes.ts';
import { element, print } from './xml.ts';

const isBare = ({ node, mesh }: Item): boolean =>
  !mesh && node.visible && ![Light, Camera, ...WRITTEN_PHYSICS].some((type) => node.has(type));

/** The roots of a lone model or world that do nothing are the scene itself, or each conversion would add a level. */
function idleRoots(items: readonly Item[]): Item[] {
  const held = new Set<Node | null | undefined>(items.map(({ node }) => node.get(Joint)?.other));
  const roots: Item[] = [];
  for (const item of items) {
    const { node, parent } = item;
    const isAlone = parent === roots.at(-1) && items.filter((other) => other.parent === parent).length === 1;
    const isUnmoved = node.worldMatrix.every((value, i) => value === Number(i % 5 === 0));
    const isRoot = node.has(ModelInstance) || node.has(PrefabInstance);
    if (!isAlone || !isUnmoved || !isRoot || !isBare(item) || held.has(node)) break;
    roots.push(item);
  }
  return roots;
}

function warnOfLosses(items: readonly Item[], warn: Warn): void {
  const setting = items.some(({ node }) => {
    const values = node.get(Environment);
    return values && changedKeys(values, Environment.schema.defaults).some((key) => key !== 'background');
  });
  warnOfComponents(items, [Camera, Light, TrackingCamera, Environment, ...WRITTEN_PHYSICS], 'DotScene', warn);
  const lost = Object.entries({
    tags: items.some(({ node }) => node.tags.length),
    wireframes: items.some(({ node }) => node.get(Look)?.wireframe),
    'more of an Environment than its background': setting,
    "a TrackingCamera's lag and zoom": items.some(
      ({ node }) => node.get(TrackingCamera)?.lag || node.get(TrackingCamera)?.frameHeight,
    ),
  }).flatMap(([what, isUsed]) => (isUsed ? what : []));
  if (lost.length > 0) warn('lost-settings', `DotScene cannot hold ${lost.join(' or ')}. A world file can.`);
  const moves = ({ node, mesh }: Item) =>
    clipsOf(node).length || mesh?.geometry.values.joints || mesh?.geometry.values.morphs?.length;
  if (items.some(moves))
    warn('lost-animation', 'A DotScene is written in one pose, without clips, skins or morphs. glTF keeps them.');
}

function warnOfSize(files: readonly OutputFile[], warn: Warn): void {
  const isLarge = files.length >= LIMITS.sideFiles || files.some(({ size = 0 }) => size > LIMITS.textBytes);
  if (isLarge)
    warn('large-output', 'It has more meshes, or a larger one, than Cyclorama opens from a DotScene. Write glTF too.');
}

export const writeDotScene: Writer = async (job) => {
  const name = baseName(job.target);
  const all = contentsOf(job);
  warnOfLosses(all, job.warn);
  const roots = idleRoots(all);
  const isBackground = (item: Item): boolean =>
    item.node.has(Environment) && item.node.name === ENVIRONMENT && isBare(item) && item.node.children.length === 0;
  const items = all.slice(roots.length).filter((item) => !isBackground(item));
  const background = all
    .findLast(({ node, dress }) => dress.shown && node.has(Environment))
    ?.node.get(Environment)?.background;
  const stem = sideStem(name);
  const [meshes, materials] = [new MeshFiles(`${stem}-meshes`), new MaterialScript(stem, job.warn)];
  const tree = new SceneTree(items, new Set(roots.map(({ node }) => node)), meshes, materials, job.warn);
  const { values, children } = sceneParts(
    Object.assign({}, ...roots.map(({ node }) => node.properties).reverse()),
    background,
  );
  const externals = element(
    'externals',
    {},
    element('item', { type: 'material' }, element('file', { name: `${stem}.material` })),
  );
  const out = new TextChunks();
  out.add('<?xml version="1.0" encoding="UTF-8"?>\n<!-- Metres, Y up. -->\n');
  print(
    element('scene', { formatVersion: '1.1', generator: GENERATOR, ...values }, tree.top, externals, ...children),
    out,
  );
  const chunks = out.take();
  const files = [...meshes.files(), ...(await materials.files(job.options.signal))];
  warnOfSize(files, job.warn);
  return [...files, { name, size: lengthOf(chunks), chunks: () => chunks }];
};
