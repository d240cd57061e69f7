import { srgbToLinear } from '../color.ts';
import type { Cursor } from '../cursor.ts';
import { clamp, type Triple } from '../model-data.ts';
import type { MapSource, MaterialSource } from '../phong/materials.ts';
import { chunkMap, colorIn, floatIn, nameIn, shareIn } from './chunks.ts';

const Id = {
  name: 0xa000,
  diffuse: 0xa020,
  specular: 0xa030,
  gloss: 0xa040,
  specularLevel: 0xa041,
  transparency: 0xa050,
  glow: 0xa084,
  file: 0xa300,
  tiling: 0xa351,
  scaleU: 0xa354,
  scaleV: 0xa356,
  offsetU: 0xa358,
  offsetV: 0xa35a,
  angle: 0xa35c,
};
const MAPS = { colorMap: 0xa200, specularColorMap: 0xa204, opacityMap: 0xa210, bumpMap: 0xa230, emissiveMap: 0xa33d };
const [MIRRORED, UNTILED] = [0x2, 0x10];

export function readMaterial(material: Cursor): MaterialSource {
  const chunks = chunkMap(material);
  function inside<T>(id: number, read: (chunks: Map<number, Cursor>) => T): T | undefined {
    const chunk = chunks.get(id);
    return chunk && read(chunkMap(chunk));
  }
  const name = chunks.get(Id.name);
  const diffuse = (inside(Id.diffuse, colorIn) ?? [0.7, 0.7, 0.7]).map((channel) =>
    srgbToLinear(clamp(channel)),
  ) as Triple;
  const glow = clamp(inside(Id.glow, shareIn) ?? 0);
  return {
    name: name ? nameIn(name) : '',
    diffuse,
    emissive: diffuse.map((channel) => channel * glow) as Triple,
    specular: Math.max(...(inside(Id.specular, colorIn) ?? [0.5])) * (inside(Id.specularLevel, shareIn) ?? 1),
    // As 3ds Max turns its glossiness into an exponent.
    shininess: 2 ** (10 * clamp(inside(Id.gloss, shareIn) ?? 0.25)),
    opacity: 1 - (inside(Id.transparency, shareIn) ?? 0),
    maps: Object.fromEntries(Object.entries(MAPS).map(([slot, id]) => [slot, inside(id, mapOf)])),
  };
}

function mapOf(chunks: Map<number, Cursor>): MapSource | undefined {
  const file = chunks.get(Id.file);
  const name = file && nameIn(file);
  if (!name) return undefined;
  const [width, height, u, v, degrees] = [Id.scaleU, Id.scaleV, Id.offsetU, Id.offsetV, Id.angle].map((id) => {
    const chunk = chunks.get(id);
    return chunk ? floatIn(chunk) : 0;
  });
  const tiling = chunks.get(Id.tiling)?.u16() ?? 0;
  const wrap = tiling & MIRRORED ? 'mirror' : tiling & UNTILED ? 'clamp' : 'repeat';
  const scale: [number, number] = [width || 1, height || 1];
  const rotation = (degrees * Math.PI) / 180;
  // The map is moved, then scaled and turned about its middle.
  const [x, y] = [(-0.5 - u) * scale[0], (-0.5 - v) * scale[1]];
  const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
  return {
    image: { name },
    wrapU: wrap,
    wrapV: wrap,
    scale,
    rotation,
    offset: [0.5 + x * cos - y * sin, 0.5 + x * sin + y * cos],
  };
}
