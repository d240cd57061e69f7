import { Animator } from '../../animation/animator.ts';
import type { Channel, Clip } from '../../animation/clip.ts';
import { clipsOf, nodeFinder } from '../../animation/targets.ts';
import type { Node } from '../../core/node.ts';
import { quote } from '../../files/faults.ts';
import { type Frame, frameOf, reframeValues } from '../../files/frame.ts';
import { FITTING_PATHS, MATERIAL_PATHS } from '../../files/gltf/pointers.ts';
import { ModelInstance } from '../../files/model.ts';
import { remember } from '../../files/remember.ts';
import type { Item } from '../meshes/contents.ts';
import type { Gltf, Part } from './document.ts';
import { asRotations, fitTimes, heldUntil, type Keys, keysOf, reshaped } from './keys.ts';
import type { Nodes, Place } from './nodes.ts';

const PATHS = new Map([
  ['position', 'translation'],
  ['rotation', 'rotation'],
  ['scale', 'scale'],
]);
const INTERPOLATIONS = { linear: undefined, step: 'STEP', cubic: 'CUBICSPLINE' };
const BASE_COLOR = 'pbrMetallicRoughness/baseColorFactor';

/** By the engine's property: the list of the glTF that has it, and its path in an entry. */
const POINTERS = new Map<string, { list: string; path: string; factor: number }>(
  [...[...MATERIAL_PATHS].map(([path, meaning]) => [`materials ${path}`, meaning] as const), ...FITTING_PATHS].flatMap(
    ([key, meaning]) => {
      const [list, path] = key.split(' ');
      return meaning.map(({ property, factor = 1 }) => [property, { list, path, factor }] as const);
    },
  ),
);

interface Bound {
  readonly channel: Channel;
  readonly place: Place;
}

/** Each clip, with the channels of every instance that has it or plays it. */
export function bindClips(items: readonly Item[], { places }: Nodes): Map<Clip['values'], Bound[]> {
  const clips = new Map<Clip['values'], Bound[]>();
  const reframed = new Map<Channel, Map<string, Channel>>();
  for (const { node: root } of items) {
    const own = clipsOf(root);
    const played = root.get(Animator)?.tracks.flatMap(({ clip }) => clip ?? []) ?? [];
    if (own.length + played.length === 0) continue;
    const find = remembering(nodeFinder(root, root.store.subtree(root.index)));
    const placing = root.get(ModelInstance);
    const frame = placing && frameOf(placing);
    for (const clip of new Set([...own, ...played])) {
      const bound = remember(clips, clip.values, () => []);
      for (const given of clip.values.channels) {
        // Loading puts `units` and `up` into a model's topmost parts, so its own clips need them there too.
        const moves =
          frame && (frame.factor !== 1 || frame.turn) && own.includes(clip) && given.node.lastIndexOf('/') <= 0;
        const convert = (): Channel => ({
          ...given,
          values: reframeValues(given.property, given.values, frame as Frame),
        });
        const channel = moves
          ? remember(
              remember(reframed, given, () => new Map()),
              JSON.stringify(frame),
              convert,
            )
          : given;
        const place = places.get(find(given.node) ?? null);
        if (place) bound.push({ channel, place });
      }
    }
  }
  return clips;
}

function remembering(find: (path: string) => Node | undefined): (path: string) => Node | undefined {
  const known = new Map<string, Node | undefined>();
  return (path) => remember(known, path, () => find(path));
}

/** Call once the materials are filled in, since a pointer must lead to something that exists. */
export function addClip(
  gltf: Gltf,
  nodes: Nodes,
  { name, duration, cues }: Clip['values'],
  bound: readonly Bound[],
): void {
  const tracks = new Map<string, { target: Part; keys: Keys }>();
  const shared = new Map<Channel, Map<number, Keys>>();
  const lost = new Set(cues.length > 0 ? ['its cues'] : []);
  for (const { channel, place } of bound) {
    const property = channel.property.replace(/^Mesh\.(?=material\.)|^Morph\.(?=weights$)/, '');
    const once = (width: number, make: (keys: Keys) => Keys): Keys =>
      remember(
        remember(shared, channel, () => new Map()),
        width,
        () => make(keysOf(channel)),
      );
    const drive = (node: number, path: string, keys: Keys): void =>
      void tracks.set(`${node} ${path}`, { target: { node, path }, keys });
    const path = PATHS.get(property);
    if (path === 'scale' && place.inner !== place.outer) lost.add('the scale of a sheared node');
    else if (path)
      drive(
        place.outer,
        path,
        once(0, (keys) => (path === 'rotation' ? asRotations(keys) : keys)),
      );
    else if (property === 'weights') {
      for (const { node, count } of place.morphed) {
        const fit = (keys: Keys): Keys =>
          reshaped(keys, count, (row, i) => (i < keys.width ? keys.values[row * keys.width + i] : 0));
        drive(node, 'weights', once(count, fit));
      }
    } else if (!addPointer(gltf, tracks, property, keysOf(channel), place)) lost.add(property);
  }
  if (lost.size > 0) gltf.warn('lost-animation', `The clip ${quote(name)} is written without ${[...lost].join(', ')}.`);
  if (tracks.size === 0) {
    // glTF has no empty animation.
    const keys = { interpolation: 'step', times: Float32Array.of(0), width: 3, values: new Float32Array(3) } as const;
    tracks.set('', { target: { node: nodes.addBare({ name: 'still' }, -1), path: 'translation' }, keys });
  }

  const samplers: Part[] = [];
  const numbers = new Map<Keys, number>();
  const inputs = new Map<string, Float32Array>();
  const end = [...tracks.values()].reduce((most, { keys }) => Math.max(most, keys.times[keys.times.length - 1]), 0);
  const channels = [...tracks.values()].map(({ target, keys: given }) => {
    const sampler = remember(numbers, given, () => {
      const isShort = samplers.length === 0 && end < Math.fround(duration);
      const { times, values, width, interpolation } = isShort ? heldUntil(fitTimes(given), duration) : fitTimes(given);
      const input = gltf.accessor(
        remember(inputs, times.join(), () => times),
        1,
        { bounded: true },
      );
      const output = gltf.accessor(values, target.path === 'weights' ? 1 : width);
      return samplers.push({ input, output, interpolation: INTERPOLATIONS[interpolation] }) - 1;
    });
    return { sampler, target };
  });
  gltf.add('animations', { name: name || undefined, channels, samplers });
}

/** Returns whether `KHR_animation_pointer` can say it. */
function addPointer(
  gltf: Gltf,
  tracks: Map<string, { target: Part; keys: Keys }>,
  property: string,
  given: Keys,
  place: Place,
): boolean {
  const { list = '', path = '', factor = 1 } = POINTERS.get(property) ?? {};
  const index = { materials: place.material, lights: place.light, cameras: place.camera }[list];
  if (index === undefined) return false;
  let holder: Part | undefined = gltf.list(list)[index];
  const steps = path.split('/');
  for (let at = 0; holder && at < steps.length - 1; at++)
    holder = steps[at] === 'extensions' ? gltf.extend(holder, steps[++at]) : holder[steps[at]];
  if (!holder) return false;
  const pointer = `${list === 'lights' ? '/extensions/KHR_lights_punctual' : ''}/${list}/${index}/${path}`;
  let keys = reshaped(given, given.width, (row, i) => given.values[row * given.width + i] / factor);
  if (path === BASE_COLOR) {
    // Colour and opacity are one property there, so they must have the same keys.
    const other = tracks.get(pointer)?.keys;
    if (other && `${other.interpolation} ${other.times}` !== `${given.interpolation} ${given.times}`) return false;
    const [first, still] = [property === 'material.color' ? 0 : 3, holder.baseColorFactor];
    keys = reshaped(given, 4, (row, i, isSlope) => {
      if (i >= first && i < first + given.width) return given.values[row * given.width + i - first];
      return other?.values[row * 4 + i] ?? (isSlope ? 0 : still[i]);
    });
  }
  const target = { path: 'pointer' };
  gltf.extend(target, 'KHR_animation_pointer').pointer = pointer;
  tracks.set(pointer, { target, keys });
  return true;
}
