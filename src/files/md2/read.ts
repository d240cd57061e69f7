import { Cursor } from '../cursor.ts';
import { Z_UP } from '../frame.ts';
import { ModelBuilder } from '../model-builder.ts';
import type { ClipData, ModelData } from '../model-data.ts';
import type { ImageSource } from '../phong/materials.ts';
import type { ReadContext } from '../reader.ts';
import { remember } from '../remember.ts';
import { evenStarts } from '../soup/soup.ts';
import { baseName, withoutExtension, withSlashes } from '../sources/paths.ts';
import { type Frame, parseMd2 } from './parse.ts';

const FRAMES_A_SECOND = 10;
const SKIN_EXTENSIONS = ['.pcx', '.png', '.tga', '.jpg', '.bmp'];

export async function readMd2(context: ReadContext): Promise<ModelData> {
  const builder = new ModelBuilder(context, 'md2');
  const { faults, model } = builder;
  const { frames, corners, uvs, skin } = parseMd2(new Cursor(await context.bytes(), faults));
  const positions = frames[0].positions();
  const morphs = (frames.length > 1 ? frames : []).map((frame) => ({
    name: frame.name,
    fill: (offsets: Float64Array) => offsets.set(frame.positions().map((value, i) => value - positions[i])),
  }));
  const starts = evenStarts(corners.length / 3, 3);
  const pieces = builder.addSoup({ positions, corners, starts, uvs, morphs, creaseAngle: Math.PI }, 'the mesh');
  const maps = { colorMap: uvs && { image: skinSource(skin, context.name) } };
  const values = { doubleSided: false, roughness: 1 };
  const material = builder.materials.add({ name: 'skin', diffuse: [0.6, 0.6, 0.6], specular: 0, maps, values });
  const weights = morphs.length > 0 ? morphs.map(() => 0) : undefined;
  const node = builder.addNode({ name: 'body', parent: -1, weights }, 'the mesh');
  builder.attach(node, pieces, () => material, 'the mesh');
  if (weights) model.clips = actionsOf(frames, node);
  return builder.finish({ factor: 1, turn: Z_UP });
}

/** Skins are often converted to another format, and many models name none. */
function skinSource(skin: string, file: string): ImageSource {
  const stems = [skin, baseName(withSlashes(file))].filter(Boolean).map(withoutExtension);
  const otherNames = stems.flatMap((stem) => SKIN_EXTENSIONS.map((extension) => stem + extension));
  return { name: skin || otherNames[0], otherNames, isGuess: !skin };
}

/** Frames are named as `run1` or `pain204`: an action, then a count of up to two digits. */
function actionsOf(frames: Frame[], node: number): ClipData[] {
  const actions = new Map<string, number[]>();
  for (const [index, { name }] of frames.entries())
    remember(actions, name.replace(/([_.]|(?<=\D)0+)?\d{1,2}$/, '') || 'frames', () => []).push(index);
  return [...actions].map(([name, own]) => {
    // A last key that leads back to the first lets an action loop. The dead stay down.
    const keys = /dea?th|die|dead/i.test(name) ? own : [...own, own[0]];
    const times = Float32Array.from(keys, (_, key) => key / FRAMES_A_SECOND);
    const values = new Float32Array(keys.length * frames.length);
    for (const [key, frame] of keys.entries()) values[key * frames.length + frame] = 1;
    const duration = (keys.length - 1) / FRAMES_A_SECOND;
    return { name, duration, channels: [{ node, property: 'weights', interpolation: 'linear', times, values }] };
  });
}
