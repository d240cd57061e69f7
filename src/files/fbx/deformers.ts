import { Matrix4 } from 'three';
import { Influences } from '../../geometry/influences.ts';
import type { Faults } from '../faults.ts';
import type { Soup, SoupMorph } from '../soup/soup.ts';
import type { FbxObject } from './document.ts';
import { children, type FbxRecord, numbersIn } from './record.ts';
import { numbersSignal, type Signal } from './signals.ts';
import type { Take } from './takes.ts';

export interface FbxSkin {
  /** For each joint, the matrix from the mesh's node to its bone when they were bound. */
  joints: { bone: FbxObject; bind: Matrix4 }[];
  influences: Soup['influences'];
}

/** `holders` are the geometry and its model: old files connect the skin to the latter. */
export function readSkin(holders: FbxObject[], vertexCount: number, faults: Faults): FbxSkin | undefined {
  const [skin] = holders.flatMap((holder) => holder.parts('Deformer', 'Skin'));
  if (!skin) return undefined;
  const joints: FbxSkin['joints'] = [];
  const influences = new Influences(Math.floor(vertexCount));
  for (const cluster of new Set(skin.parts('Deformer', 'Cluster'))) {
    const [bone] = cluster.parts('Model');
    const [vertices, weights, bind] = ['Indexes', 'Weights', 'Transform'].map((name) =>
      numbersIn(cluster.record, name),
    );
    if (!bone || vertices.length === 0) continue;
    if (weights.length < vertices.length)
      throw faults.malformed(cluster.place, `it has ${weights.length} weights for ${vertices.length} vertices`);
    if (bind.length < 16) throw faults.malformed(cluster.place, 'it has no Transform of 16 numbers');
    for (let i = 0; i < vertices.length; i++) influences.add(vertices[i], joints.length, weights[i]);
    joints.push({ bone, bind: new Matrix4().fromArray(bind) });
  }
  return joints.length > 0 ? { joints, influences: influences.finish() } : undefined;
}

/** One slider, which passes through one shape or several. */
interface Slider {
  name: string;
  shapes: FbxRecord[];
  /** The percentage at which each shape is reached, rising. */
  stops: number[];
  percent: number;
  /** In percent, how much of its shape each listed vertex takes. Blender writes these where others write stops. */
  shares?: number[];
  /** The properties that may drive it. */
  drivers: [FbxObject, string][];
}

export class BlendShapes {
  readonly #sliders: Slider[];

  constructor(geometry: FbxObject) {
    const legacy = children(geometry.record, 'Shape').map((shape): Slider => {
      const name = String(shape.values[0]);
      const percent = geometry.properties.number(name) ?? 0;
      return { name, shapes: [shape], stops: [100], percent, drivers: [[geometry, name]] };
    });
    const deformers = [...new Set(geometry.parts('Deformer', 'BlendShape'))];
    const channels = new Set(deformers.flatMap((deformer) => deformer.parts('Deformer', 'BlendShapeChannel')));
    this.#sliders = [...legacy, ...[...channels].map((channel) => sliderOf(channel, geometry))];
  }

  get morphs(): SoupMorph[] {
    return this.#sliders.flatMap(({ name, shapes, stops, shares }) =>
      shapes.map((shape, i) => ({
        name: i + 1 < shapes.length ? `${name} ${stops[i]}%` : name,
        fill(offsets: Float64Array) {
          const [vertices, moves] = [numbersIn(shape, 'Indexes'), numbersIn(shape, 'Vertices')];
          const count = Math.min(vertices.length * 3, moves.length);
          for (let at = 0; at < count; at++) {
            const listed = Math.floor(at / 3);
            offsets[vertices[listed] * 3 + (at % 3)] = moves[at] * ((shares?.[listed] ?? 100) / 100);
          }
        },
      })),
    );
  }

  /** One for each morph. With no take, at rest. */
  weights(take?: Take): Signal<number[]> {
    const signals = this.#sliders.map(({ drivers, percent }) => {
      const all = drivers.map(([object, property]) => numbersSignal(take, object, property, [percent]));
      return all.find(({ isDriven }) => isDriven) ?? all[0];
    });
    return {
      curves: signals.flatMap(({ curves }) => curves),
      isDriven: signals.some(({ isDriven }) => isDriven),
      at: (time) => this.#sliders.flatMap(({ stops }, i) => weightsAt(stops, signals[i].at(time)[0])),
    };
  }
}

function sliderOf(channel: FbxObject, geometry: FbxObject): Slider {
  const shapes = channel.parts('Geometry', 'Shape').map(({ record }) => record);
  const stated = [...numbersIn(channel.record, 'FullWeights')];
  const areStops =
    stated.length === shapes.length && stated.every((stop, i) => stop > (stated[i - 1] ?? -1e9) && stop !== 0);
  const [saved] = numbersIn(channel.record, 'DeformPercent');
  return {
    // Maya puts the deformer's name in front.
    name: channel.name.replace(/^blendShape\d*\./, ''),
    shapes,
    stops: areStops ? stated : shapes.map((_, i) => ((i + 1) * 100) / shapes.length),
    shares: shapes.length === 1 && stated.length > 1 ? stated : undefined,
    percent: channel.properties.has('DeformPercent') ? (channel.properties.number('DeformPercent') ?? 0) : saved || 0,
    drivers: [
      [channel, 'DeformPercent'],
      [geometry, channel.name],
    ],
  };
}

/** Blends the two shapes on either side of a percentage. The mesh itself is the shape at 0. */
function weightsAt(stops: number[], percent: number): number[] {
  if (stops.length <= 1) return stops.map((stop) => percent / stop);
  const all = [...stops, 0].sort((a, b) => a - b);
  const above = Math.max(
    1,
    all.findIndex((stop, i) => stop >= percent || i + 1 === all.length),
  );
  const share = (percent - all[above - 1]) / (all[above] - all[above - 1]);
  return stops.map((stop) => (stop === all[above] ? share : stop === all[above - 1] ? 1 - share : 0));
}
