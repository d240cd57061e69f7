import { type Curve, spanOf } from '../curves/curve.ts';
import { remember } from '../remember.ts';
import { readCurve, readLegacyCurve, ticksASecond } from './curves.ts';
import type { FbxDocument, FbxObject } from './document.ts';
import { child, children, type FbxRecord, numbersIn } from './record.ts';

/** For each of a property's numbers: its curve, a value that it keeps, or nothing. */
export type Track = (Curve | number | undefined)[];

export class Layer {
  /** In percent. */
  weight: Curve | number = 100;
  /** What it does to the layers below. Replacing ignores the weight. */
  mode: 'add' | 'replace' | 'blend' = 'replace';
  /** Whether rotations are joined as rotations, or angle by angle. */
  joinsRotations = true;
  multipliesScales = true;
  readonly tracks = new Map<FbxObject, Map<string, Track>>();

  set(object: FbxObject, property: string, track: Track): void {
    remember(this.tracks, object, () => new Map()).set(property, track);
  }
}

export interface Take {
  name: string;
  /** Seconds. */
  start: number;
  end: number;
  /** From the bottom up. */
  layers: Layer[];
}

export function curvesIn(track: Track | undefined): Curve[] {
  return track?.filter((part) => typeof part === 'object') ?? [];
}

/** The takes that have any keys. */
export function readTakes(document: FbxDocument): Take[] {
  const takes: Take[] = [];
  const known = new Map<FbxObject, Curve | undefined>();
  const rate = ticksASecond(document.file);
  const listed = children(child(document.file.root, 'Takes'), 'Take');
  const spans = new Map(listed.map((take) => [take.values[0], [...numbersIn(take, 'LocalTime')]]));
  for (const source of document.isLegacy ? listed : document.all('AnimationStack')) {
    const isStack = 'record' in source;
    const name = isStack ? source.name : String(source.values[0]);
    const layers = isStack ? layersOf(source, document, known) : [legacyLayer(source, document)];
    const tracks = layers.flatMap((layer) => [...layer.tracks.values()].flatMap((own) => [...own.values()]));
    const curves = tracks.flatMap(curvesIn);
    if (curves.length === 0) continue;
    const own = isStack ? ['LocalStart', 'LocalStop'].map((key) => source.properties.number(key) ?? 0) : [];
    const stated = [own, spans.get(name) ?? []].find(([start, end]) => end > start);
    const [start, end] = stated?.map((ticks) => ticks / rate) ?? spanOf(curves);
    takes.push({ name, start, end, layers });
  }
  return takes;
}

function layersOf(stack: FbxObject, { file }: FbxDocument, curves: Map<FbxObject, Curve | undefined>): Layer[] {
  const layers = new Map([...new Set(stack.parts('AnimationLayer'))].map((source) => [source, new Layer()]));
  const [bottom] = layers.keys();
  for (const [source, layer] of layers) {
    const number = (name: string) => source.properties.number(name);
    if (typeof layer.weight === 'number') layer.weight = number('Weight') ?? 100;
    if (source !== bottom) layer.mode = (['add', 'replace', 'blend'] as const)[number('BlendMode') ?? 0] ?? 'replace';
    layer.joinsRotations = !number('RotationAccumulationMode');
    layer.multipliesScales = !number('ScaleAccumulationMode');
    for (const node of number('Mute') ? [] : new Set(source.parts('AnimationCurveNode'))) {
      const track: Track = ['d|X', 'd|Y', 'd|Z'].map((name) => node.properties.number(name));
      for (const { object, property } of node.inputs) {
        const curve = remember(curves, object, () => readCurve(object.record, file));
        if (curve) track[Math.max(0, ['d|X', 'd|Y', 'd|Z'].indexOf(property))] = curve;
      }
      for (const { object, property } of node.outputs) {
        const weighed = property === 'Weight' && layers.get(object);
        if (weighed) weighed.weight = track[0] ?? weighed.weight;
        else if (property) layer.set(object, property, track);
      }
    }
  }
  return [...layers.values()];
}

const LEGACY_PROPERTIES = new Map([
  ['T', 'Lcl Translation'],
  ['R', 'Lcl Rotation'],
  ['S', 'Lcl Scaling'],
]);

function legacyLayer(take: FbxRecord, document: FbxDocument): Layer {
  const layer = new Layer();
  const partOf = (channel: FbxRecord) => readLegacyCurve(channel, document.file) ?? numbersIn(channel, 'Default').at(0);
  for (const model of children(take, 'Model')) {
    const object = document.find(model.values[0]);
    for (const channel of object ? children(model, 'Channel') : []) {
      for (const each of channel.values[0] === 'Transform' ? children(channel, 'Channel') : [channel]) {
        const name = String(each.values[0]);
        const parts = children(each, 'Channel');
        const track = (parts.length > 0 ? parts : [each]).map(partOf);
        if (object) layer.set(object, LEGACY_PROPERTIES.get(name) ?? name.replace(/ \(Shape\)$/, ''), track);
      }
    }
  }
  return layer;
}
