import type { Faults } from '../faults.ts';
import type { CornerValues, Soup } from '../soup/soup.ts';
import type { FbxObject } from './document.ts';
import { child, children, type FbxRecord, type Numbers, numbersIn, textIn } from './record.ts';

type Polygons = Pick<Soup, 'corners' | 'starts'>;

/** A mesh's or a line's vertices, with all that its layers say of them. */
export function readSoup({ record, place }: FbxObject, faults: Faults): Soup {
  const isLine = child(record, 'PointsIndex') !== undefined;
  const coordinates = numbersIn(record, isLine ? 'Points' : 'Vertices');
  const positions = coordinates instanceof Float64Array ? coordinates : new Float64Array(coordinates);
  const indices = numbersIn(record, isLine ? 'PointsIndex' : 'PolygonVertexIndex');
  faults.limit('corners', indices.length, place);
  const polygons = polygonsOf(indices);
  if (isLine) return { topology: 'lines', positions, ...polygons };
  const layer = (element: FbxRecord | undefined, names: [string, string], stride: number) =>
    element && cornerValues(element, names, stride, polygons);
  const [uvs, uvs1] = uvElements(record).map((element) => layer(element, ['UV', 'UVIndex'], 2));
  const colors = layer(child(record, 'LayerElementColor'), ['Colors', 'ColorIndex'], 4);
  return {
    positions,
    ...polygons,
    parts: polygonValues(child(record, 'LayerElementMaterial'), 'Materials', polygons),
    normals: layer(child(record, 'LayerElementNormal'), ['Normals', 'NormalsIndex'], 3),
    smoothing: smoothingOf(child(record, 'LayerElementSmoothing'), polygons),
    uvs,
    uvs1,
    colors: colors && !isBlack(colors) ? colors : undefined,
  };
}

/** The first two. */
export function uvElements(record: FbxRecord): FbxRecord[] {
  return children(record, 'LayerElementUV').slice(0, 2);
}

/** A polygon's last index has its bits turned over. */
function polygonsOf(indices: Numbers): Polygons {
  const corners = new Uint32Array(indices.length);
  const starts = new Uint32Array(indices.length + 1);
  let count = 0;
  for (let i = 0; i < indices.length; i++) {
    corners[i] = indices[i] < 0 ? ~indices[i] : indices[i];
    if (indices[i] < 0 || i + 1 === indices.length) starts[++count] = i + 1;
  }
  return { corners, starts: starts.slice(0, count + 1) };
}

function cornerValues(
  element: FbxRecord,
  [valuesName, indicesName]: [string, string],
  stride: number,
  { corners, starts }: Polygons,
): CornerValues | undefined {
  const values = numbersIn(element, valuesName);
  if (values.length === 0) return undefined;
  const isIndexed = textIn(element, 'ReferenceInformationType') !== 'Direct' && child(element, indicesName);
  const table = isIndexed ? numbersIn(element, indicesName) : undefined;
  const mapping = textIn(element, 'MappingInformationType');
  // Some exporters say polygons and mean corners.
  const isByCorner = mapping === 'ByPolygon' && (table?.length ?? values.length / stride) === corners.length;
  if (mapping === 'ByPolygonVertex' || isByCorner) return { values, stride, indices: table };
  const slots = new Int32Array(corners.length);
  if (/^By(Vert|ControlPoint)/.test(mapping)) slots.set(corners);
  else if (mapping === 'ByPolygon') for (let i = 0; i + 1 < starts.length; i++) slots.fill(i, starts[i], starts[i + 1]);
  else if (mapping !== 'AllSame') return undefined;
  return { values, stride, indices: table ? slots.map((slot) => table[slot] ?? -1) : slots };
}

/** A whole number for each polygon, as materials have. */
export function polygonValues(
  element: FbxRecord | undefined,
  name: string,
  { starts }: Polygons,
): Int32Array | undefined {
  const values = numbersIn(element, name);
  if (values.length === 0) return undefined;
  const mapping = textIn(element, 'MappingInformationType');
  const all = new Int32Array(starts.length - 1).fill(values[0]);
  if (mapping === 'ByPolygon') all.set(values.subarray(0, all.length));
  return mapping === 'ByPolygonVertex' ? all.map((_, polygon) => values[starts[polygon]]) : all;
}

function smoothingOf(element: FbxRecord | undefined, polygons: Polygons): Uint32Array | undefined {
  if (textIn(element, 'MappingInformationType') !== 'ByPolygon') return undefined;
  const masks = polygonValues(element, 'Smoothing', polygons);
  return masks && new Uint32Array(masks.buffer);
}

/** A set of colours that nobody has painted would black out the material. */
function isBlack({ values }: CornerValues): boolean {
  for (let i = 0; i < values.length; i++) if (values[i] !== 0 && i % 4 !== 3) return false;
  return true;
}
