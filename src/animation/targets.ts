// Finds the clips that tracks name, and the nodes that their channels name.
import { CycloramaError } from '../core/errors.ts';
import { partId } from '../core/ids.ts';
import type { Node } from '../core/node.ts';
import { type Frame, frameOf, reframeValues } from '../files/frame.ts';
import { ModelInstance, SharedModel } from '../files/model.ts';
import type { Track } from './animator.ts';
import type { Channel, Clip, ClipValues } from './clip.ts';
import { Curve } from './curve.ts';

/** The clips of the model that a node is the root of. */
export function clipsOf(node: Node): readonly Clip[] {
  return (
    node.get(ModelInstance)?.model?.animations ?? (node.get(SharedModel)?.clips as readonly Clip[] | undefined) ?? []
  );
}

export function findClip(node: Node, { clip, name }: Pick<Track, 'clip' | 'name'>): Clip | undefined {
  return clip ?? clipsOf(node).find((own) => name === '' || own.name === name);
}

export function noSuchClip(node: Node, name: string): CycloramaError {
  const names = clipsOf(node).map((clip) => clip.name);
  return new CycloramaError('no-clip', `"${node.name || node.id}" has no clip${name && ` named "${name}"`}`, {
    remedy:
      names.length > 0 ? `Use one of ${names.join(', ')}.` : 'Give the root of a model that has clips, or a clip.',
  });
}

export function placingOf(root: Node): Frame {
  const [placed, { factor, turn }] = [root.get(ModelInstance), root.get(SharedModel) ?? SharedModel.schema.defaults];
  return placed ? frameOf(placed) : { factor, turn: turn ?? undefined };
}

const compiled = new WeakMap<ClipValues, Map<string, readonly Curve[]>>();

/** Loading puts `units` and `up` into a model's topmost parts, so its own clips need them there too. */
export function curvesOf(root: Node, clip: Clip): readonly Curve[] {
  const frame = clipsOf(root).includes(clip) ? placingOf(root) : { factor: 1 };
  const converted = (channel: Channel): Channel =>
    (frame.factor === 1 && !frame.turn) || channel.node.lastIndexOf('/') > 0
      ? channel
      : { ...channel, values: reframeValues(channel.property, channel.values, frame) };
  const key = `${frame.factor} ${frame.turn}`;
  const byFrame = compiled.get(clip.values) ?? new Map<string, readonly Curve[]>();
  compiled.set(clip.values, byFrame);
  const curves = byFrame.get(key) ?? clip.values.channels.map((channel) => new Curve(converted(channel)));
  byFrame.set(key, curves);
  return curves;
}

/**
 * Returns a function from a channel's path to its node. A model's part is found by its id, so it may be renamed or
 * moved. Failing that the names are followed, and then the last one is enough, which lets models share clips.
 */
export function nodeFinder(root: Node, subtree: readonly Node[]): (path: string) => Node | undefined {
  const { world, store } = root;
  let byPath: Map<string, Node> | undefined;
  let byName: Map<string, Node> | undefined;
  return (path) => {
    if (path === '') return root;
    const below = path.startsWith('/') ? path : `/${path}`;
    const part = world.byId(root.id + below);
    if (part) return store.tree.contains(root.index, part.index) ? part : undefined;
    byPath ??= pathsOf(subtree);
    byName ??= new Map(subtree.toReversed().map((node) => [partId('', node.name), node]));
    const last = below.slice(below.lastIndexOf('/'));
    return byPath.get(below) ?? (last === '/' ? undefined : byName.get(last));
  };
}

function pathsOf([root, ...below]: readonly Node[]): Map<string, Node> {
  const paths = new Map<Node | null, string>([[root, '']]);
  const twins = new Map<string, number>();
  for (const node of below) {
    const above = paths.get(node.parent) as string;
    const plain = partId(above, node.name);
    const twin = twins.get(plain) ?? 0;
    twins.set(plain, twin + 1);
    paths.set(node, partId(above, node.name, twin));
  }
  return new Map([...paths].map(([node, path]) => [path, node as Node]));
}

/** The nearest of a node and its ancestors that either list names decides. */
export function passesMask({ mask, except }: Track, node: Node, root: Node): boolean {
  for (let at: Node | null = node; at && mask.length + except.length > 0; at = at === root ? null : at.parent) {
    if (except.includes(at.name)) return false;
    if (mask.includes(at.name)) return true;
  }
  return mask.length === 0;
}
