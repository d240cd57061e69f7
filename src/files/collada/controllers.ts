import { Matrix4 } from 'three';
import { Influences } from '../../geometry/influences.ts';
import { quote } from '../faults.ts';
import type { Soup, SoupMorph } from '../soup/soup.ts';
import type { Element } from '../xml.ts';
import { type ColladaDocument, inputOf, nameOf, numbersOf, usableNumbers } from './document.ts';
import { resized } from './soups.ts';

export interface ColladaSkin {
  /** The `sid`, or failing that the id, of each joint's node. */
  joints: string[];
  inverseBinds: Float64Array;
  /** Puts the mesh where it stood when it was bound. */
  shape: Matrix4 | undefined;
  influences: Soup['influences'];
}

export interface ColladaMorph {
  morphs: SoupMorph[];
  weights: number[];
  /** The source of the weights, which animations aim at. */
  source: Element;
}

/** COLLADA writes matrices row by row. */
export const rowMajor = (values: ArrayLike<number>, at = 0): Matrix4 => new Matrix4().fromArray(values, at).transpose();

export function positionsOf(geometry: Element | undefined, document: ColladaDocument): Float64Array {
  const mesh = geometry?.child('mesh');
  const table = mesh && document.inputTable(mesh.child('vertices'), 'POSITION', mesh);
  return table ? resized(table, 3) : new Float64Array(0);
}

export function readSkin(skin: Element, vertexCount: number, document: ColladaDocument): ColladaSkin | undefined {
  const [list, table] = [skin.child('joints'), skin.child('vertex_weights')];
  const joints = document.inputWords(list, 'JOINT', skin);
  const binds = document.inputTable(list, 'INV_BIND_MATRIX', skin)?.values ?? [];
  if (!table || joints.length === 0) return undefined;
  if (binds.length < joints.length * 16)
    throw document.fault(skin, `has ${Math.floor(binds.length / 16)} matrices for ${joints.length} joints`);
  const weights = document.inputTable(table, 'WEIGHT', skin)?.values ?? [];
  const offsetOf = (input: Element | undefined) => Number(input?.attributes.offset ?? 0);
  const [jointAt, weightAt] = [offsetOf(inputOf(table, 'JOINT')), offsetOf(inputOf(table, 'WEIGHT'))];
  const width = table.all('input').reduce((most, input) => Math.max(most, offsetOf(input) + 1), 1);
  const [counts, pairs] = [numbersOf(table.child('vcount')), numbersOf(table.child('v'))];
  const influences = new Influences(vertexCount);
  let at = 0;
  for (let vertex = 0; vertex < counts.length; vertex++) {
    const end = at + counts[vertex] * width;
    if (!(end >= at && end <= pairs.length)) throw document.fault(table, 'has fewer weights than its <vcount> says');
    for (; at < end; at += width) {
      const joint = pairs[at + jointAt];
      if (joint >= joints.length) throw document.fault(table, `uses joint ${joint}, but there are ${joints.length}`);
      if (joint >= 0) influences.add(vertex, joint, weights[pairs[at + weightAt]]);
    }
  }
  const shape = usableNumbers(skin.child('bind_shape_matrix'), 16);
  const inverseBinds = new Float64Array(joints.flatMap((_, joint) => rowMajor(binds, joint * 16).elements));
  return { joints, inverseBinds, shape: shape && rowMajor(shape), influences: influences.finish() };
}

export function readMorph(morph: Element, base: Float64Array, document: ColladaDocument): ColladaMorph | undefined {
  const targets = morph.child('targets');
  const input = inputOf(targets, 'MORPH_WEIGHT');
  const isRelative = morph.attributes.method === 'RELATIVE';
  const morphs = document.inputWords(targets, 'MORPH_TARGET', morph).map((id): SoupMorph => {
    const geometry = document.find(id, 'geometry');
    if (!geometry) throw document.fault(morph, `refers to ${quote(id)}, which is not in the file`);
    function fill(offsets: Float64Array): void {
      const shape = positionsOf(geometry, document);
      if (shape.length !== base.length)
        throw document.fault(
          morph,
          `has ${base.length / 3} vertices, but its target ${quote(id)} has ${shape.length / 3}`,
        );
      for (let i = 0; i < shape.length; i++) offsets[i] = isRelative ? shape[i] : shape[i] - base[i];
    }
    return { name: nameOf(geometry), fill };
  });
  if (!input || morphs.length === 0) return undefined;
  const source = document.sourceOf(input, morph);
  const { values } = document.table(source);
  return { morphs, source, weights: morphs.map((_, i) => (Math.abs(values[i]) < 1e9 ? values[i] : 0)) };
}
