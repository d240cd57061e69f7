import { Quaternion, Vector3 } from 'three';
import type { ChannelData, ModelData } from '../model-data.ts';
import { remember } from '../remember.ts';
import type { Element } from '../xml.ts';
import type { Attributes } from './document.ts';

/**
 * Makes a clip of all the nodes' animations that share a name. OGRE's keys are changes from where the node rests, and
 * OgreMax's are whole transforms.
 */
export function addClips(
  model: ModelData,
  animated: readonly (readonly [node: number, animation: Element])[],
  areWhole: boolean,
  read: Attributes,
): void {
  const clips = new Map<string, ModelData['clips'][number]>();
  for (const [node, animation] of animated) {
    const timed = animation.all('keyframe').map((key) => ({ key, time: Math.fround(read.number(key, 'time') ?? 0) }));
    const keys = timed
      .sort((a, b) => a.time - b.time)
      .filter(({ time }, index) => time >= 0 && time !== timed[index + 1]?.time);
    if (keys.length === 0) continue;
    const { position = [0, 0, 0], rotation = [0, 0, 0, 1], scale = [1, 1, 1] } = areWhole ? {} : model.nodes[node];
    const poses = keys.map(({ key }) => read.transformOf(key));
    const columns = {
      position: poses.flatMap((pose) => new Vector3(...(pose.position ?? [])).add(new Vector3(...position)).toArray()),
      rotation: poses.flatMap((pose) =>
        new Quaternion(...rotation).multiply(new Quaternion(...(pose.rotation ?? []))).toArray(),
      ),
      scale: poses.flatMap((pose) => scale.map((side, axis) => side * (pose.scale?.[axis] ?? 1))),
    };
    const name = animation.attributes.name ?? '';
    const clip = remember(clips, name, () => ({ name, duration: 0, channels: [] }));
    const times = Float32Array.from(keys, ({ time }) => time);
    clip.duration = Math.max(clip.duration, read.number(animation, 'length') ?? 0, times[times.length - 1]);
    for (const [property, values] of Object.entries(columns)) {
      const channel: ChannelData = {
        node,
        property,
        interpolation: 'linear',
        times,
        values: Float64Array.from(values),
      };
      clip.channels.push(channel);
    }
  }
  model.clips = [...clips.values()];
}
