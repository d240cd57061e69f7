import { CycloramaError } from '../../core/errors.ts';
import { factSchema } from '../../core/facts.ts';
import type { Node } from '../../core/node.ts';
import { IDENTITY_LOCAL } from '../../core/tree.ts';
import { LIMITS } from '../../files/limits.ts';
import { ModelInstance } from '../../files/model.ts';
import { baseName, withoutExtension } from '../../files/sources/paths.ts';
import { deskCameras } from '../../input/rig/stand-ins.ts';
import { Camera } from '../../scene/components.ts';
import { importsOf } from '../../scripts/imports.ts';
import { PrefabInstance } from '../components.ts';
import type { Host } from '../host.ts';
import type { Job, OutputFile, Writer } from '../output.ts';
import { SavedStates } from '../points.ts';
import { lengthOf } from '../text.ts';
import { FORMAT, VERSION } from './format.ts';
import { dictionary, isEmpty } from './json.ts';
import { type FileLeftovers, fileLeftovers } from './leftovers.ts';
import type { Placeable } from './library.ts';
import { locationOf, placeFiles, type Surroundings } from './locations.ts';
import { sameValue } from './mapping.ts';
import { writeOrder } from './order.ts';
import { printJson } from './print.ts';
import { keyPath } from './problems.ts';
import { Scope, savedNodes } from './scope.ts';
import { stateOf } from './state.ts';
import { writeValue } from './values.ts';
import { vocabularyOf } from './vocabulary.ts';
import { AssetWriter, type FileEntry } from './write-assets.ts';
import { NodeWriter } from './write-nodes.ts';

/** A world as it stood at one moment, which lacks only the URLs of its files. */
export interface Draft {
  readonly json: Record<string, unknown>;
  readonly files: readonly FileEntry[];
}

/** Whether a loaded world's root does nothing but hold its nodes. */
function isBare(root: Node): boolean {
  const { store, facts } = root;
  const hasOthers = [...store.components].some(([type, byNode]) => type !== PrefabInstance && byNode.has(root));
  const isAtOrigin = Array.from(store.restLocalOf(root)).every((value, i) => value === IDENTITY_LOCAL[i]);
  return !root.parent && !hasOthers && isAtOrigin && sameValue({ ...facts, name: '' }, factSchema.defaults);
}

/** `isTarget` tells the loaded world file that is about to be replaced, and so cannot be referred to. */
export function draftWorld({ engine, options, warn }: Job, isTarget: (file: Placeable) => boolean): Draft {
  const { world, observer } = engine;
  const { node: top, state = false } = options;
  let nodes = savedNodes(world, top);
  let tops = top ? [top] : nodes.filter((node) => !node.parent);
  const opened = nodes.filter((node) => {
    const prefab = node.get(PrefabInstance)?.prefab;
    return prefab?.needs && (isTarget(prefab) || (!state && tops.length === 1 && node === tops[0]));
  });
  // A running world keeps its ids as they are.
  const base = state ? undefined : (opened[0] as Node | undefined);
  if (base && isBare(base)) {
    nodes = nodes.filter((node) => node !== base);
    tops = nodes.filter((node) => node.parent === base || !node.parent);
  }
  const scope = new Scope(world, nodes, new Set(opened), base);
  const leftovers = fileLeftovers.get(base ?? top ?? world);
  const assets = new AssetWriter(vocabularyOf(engine), () => lendersIn(engine, scope));
  const writer = new NodeWriter(engine, scope, assets, state, warn);
  const entries = writer.write(tops, top);
  const isSaved = (node: Node | null | undefined): node is Node => !!node?.alive && scope.has(node) && node.has(Camera);
  const chosen = observer.chosen && (deskCameras.get(observer.chosen) ?? observer.chosen);
  const camera = [options.camera, chosen, base && leftovers?.camera].find(isSaved);
  const json: Record<string, unknown> = {
    $schema: leftovers?.schema,
    format: FORMAT,
    version: VERSION,
    files: undefined,
    assets: undefined,
    nodes: [...entries, ...(leftovers?.children ?? [])],
    camera: camera && writer.node(camera, 'camera'),
    order: writeOrder(nodes, state, (node) => scope.keyOf(node)),
    state: state ? writeState(engine, writer, assets, leftovers) : undefined,
  };
  writer.addParts();
  json.assets = assets.finish();
  return { json, files: assets.files };
}

/** A model inside a prefab comes after the prefab, which may have edited it. */
function lendersIn({ world }: Host, { instances }: Scope): Placeable[] {
  const placed = instances.map(({ file }) => file);
  const models = world.query(ModelInstance).flatMap((node) => node.get(ModelInstance)?.model ?? []);
  return [...new Set([...placed.filter(({ kind }) => kind === 'model'), ...placed, ...models])].filter(
    ({ origin }) => origin,
  );
}

function writeState(
  engine: Host,
  writer: NodeWriter,
  assets: AssetWriter,
  leftovers: FileLeftovers | undefined,
): object {
  const plugins = dictionary();
  for (const [name, json] of Object.entries(leftovers?.states?.json ?? {}))
    plugins[name] = assets.kept(json, leftovers?.states?.links ?? []);
  for (const state of engine.extensions(SavedStates)) {
    const path = keyPath('state.plugins', state.name);
    plugins[state.name] = writeValue(state.field, state.field.parse(state.save() as never, path), writer, path);
  }
  const sorted = Object.fromEntries(Object.entries(plugins).sort(([a], [b]) => (a < b ? -1 : 1)));
  return { ...stateOf(engine), plugins: isEmpty(sorted) ? undefined : sorted };
}

/** The copies that the world needs, and then its file. */
export async function finishWorld({ json, files }: Draft, surroundings: Surroundings): Promise<OutputFile[]> {
  for (const entry of surroundings.copy === 'none' ? [] : files) {
    const origins = entry.origin ? [entry.origin, ...entry.needs] : [];
    const imports = await Promise.all(origins.map((origin) => importsOf(origin, surroundings.warn)));
    entry.needs = [...entry.needs, ...imports.flat()];
  }
  const { placed, copies } = await placeFiles(files, surroundings);
  const table = dictionary();
  const plain = new Map<string, string>();
  for (const entry of files) {
    const { url, sha256 } = placed.get(entry) ?? { url: '' };
    const { creaseAngle, edits } = entry;
    // Two loads of one file are one entry, unless either has been edited.
    let name = edits ? undefined : plain.get(`${creaseAngle} ${url}`);
    if (name === undefined) {
      name = url;
      for (let count = 2; name in table; count++) name = `${url}#${count}`;
      table[name] = { url: name === url ? undefined : url, sha256, creaseAngle, edits };
      if (!edits) plain.set(`${creaseAngle} ${url}`, name);
    }
    entry.name.value = name;
  }
  const name = baseName(surroundings.target);
  const chunks = printJson({ ...json, files: isEmpty(table) ? undefined : table });
  if (lengthOf(chunks) <= LIMITS.textBytes) return [...copies, { name, size: lengthOf(chunks), chunks: () => chunks }];
  const problem = `it would be past the limit of ${LIMITS.textBytes.toLocaleString('en-US')} bytes, and could not be opened`;
  throw new CycloramaError('file-limit', problem, {
    file: name,
    remedy: 'Write its large meshes and images to a GLB, and load that.',
  });
}

export const writeWorld: Writer = (job) => {
  const { target, warn, options } = job;
  const { locate = locationOf, copy = 'outside', root, batchOf } = options;
  const draft = draftWorld(job, ({ origin }) => origin !== undefined && locate(origin) === target);
  return finishWorld(draft, {
    target,
    root: root as string | undefined,
    mounts: job.engine.mounts,
    copy,
    locate,
    batchOf,
    warn,
  });
};

/** What goes into a zip. */
export const writePacked: Writer = (job) => {
  const target = `${withoutExtension(baseName(job.target))}.world.json`;
  return finishWorld(
    draftWorld(job, () => false),
    { target, copy: 'all', locate: locationOf, warn: job.warn },
  );
};
