import { quote } from '../faults.ts';
import type { ChannelData, ClipData } from '../model-data.ts';
import { type Accessors, readRows } from './accessors.ts';
import type { GltfDocument } from './document.ts';
import type { Entry } from './entry.ts';
import { type Target, targetsOf } from './pointers.ts';
import type { SceneBuilder } from './scene.ts';

const INTERPOLATIONS = new Map<string, ChannelData['interpolation']>([
  ['LINEAR', 'linear'],
  ['STEP', 'step'],
  ['CUBICSPLINE', 'cubic'],
]);
const WIDTHS = new Map([
  ['position', 3],
  ['rotation', 4],
  ['scale', 3],
]);

export async function readClips(
  document: GltfDocument,
  accessors: Accessors,
  scene: SceneBuilder,
): Promise<ClipData[]> {
  const floats = async (sampler: Entry, key: string, sizes: number[]): Promise<Float32Array> => {
    const table = await accessors.read(sampler, key, sizes);
    // The engine keeps them as doubles.
    document.spend('decodedBytes', table.count * table.size * 8, sampler);
    return readRows(table, new Float32Array(table.count * table.size), table.size);
  };
  const clips: ClipData[] = [];
  for (const [index, animation] of document.all('animations').entries()) {
    const samplers = animation.children('samplers');
    const clip: ClipData = { name: animation.string('name', '') || `clip ${index + 1}`, duration: 0, channels: [] };
    const listed = animation.children('channels').filter((channel) => pointerOf(channel) !== undefined);
    for (const channel of listed) {
      const sampler = channel.refer('sampler', samplers);
      const times = await floats(sampler, 'input', [1]);
      clip.duration = Math.max(clip.duration, times.findLast(Number.isFinite) ?? 0);
      const pointer = pointerOf(channel) as string;
      const targets = targetsOf(pointer, document, scene);
      if (!targets)
        document.warn('gltf-channel', animation, `${quote(pointer)} cannot be animated, so it keeps still.`);
      const interpolation = INTERPOLATIONS.get(sampler.string('interpolation', 'LINEAR'));
      if (!interpolation) throw sampler.fault('expected LINEAR, STEP or CUBICSPLINE', 'interpolation');
      for (const target of targets?.filter(({ nodes }) => nodes.length > 0) ?? []) {
        const keys = {
          property: target.property,
          interpolation,
          times,
          values: await floats(sampler, 'output', [1, 2, 3, 4]),
        };
        const problem = problemWith(keys);
        if (problem) document.warn('gltf-channel', sampler, `${problem}, so it is left out.`);
        for (const node of problem ? [] : target.nodes) {
          document.spend('decodedBytes', keys.values.length * 8, sampler);
          clip.channels.push({ ...keys, node, times: times.slice(), values: taken(keys, target) });
        }
      }
    }
    if (listed.length > 0) clips.push(clip);
  }
  return clips;
}

/** A plain channel is given the pointer that means the same. */
function pointerOf(channel: Entry): string | undefined {
  const target = channel.child('target');
  const pointer = target.extension('KHR_animation_pointer')?.string('pointer');
  return pointer ?? (target.has('node') ? `/nodes/${target.count('node')}/${target.string('path')}` : undefined);
}

type Keys = Omit<ChannelData, 'node'>;

const widthOf = ({ times, values, interpolation }: Keys): number =>
  values.length / times.length / (interpolation === 'cubic' ? 3 : 1);

function problemWith(keys: Keys): string | undefined {
  const { property, times, values } = keys;
  const width = widthOf(keys);
  if (!Number.isInteger(width) || width < 1 || width !== (WIDTHS.get(property) ?? width))
    return `its ${values.length} numbers do not fit ${times.length} times`;
  if (!times.every(Number.isFinite) || !values.every(Number.isFinite)) return 'it holds a number that is not finite';
  return times.some((time, i) => time < times[i - 1]) ? 'its times fall' : undefined;
}

function taken(keys: Keys, { columns, factor = 1 }: Target): Float32Array {
  const width = widthOf(keys);
  const [first, count] = columns ?? [0, width];
  return new Float32Array((keys.values.length / width) * count).map(
    (_, i) => (keys.values[Math.floor(i / count) * width + first + (i % count)] ?? 1) * factor,
  );
}
