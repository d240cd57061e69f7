// What all formats of the age before physically based materials share.
import { hasAlpha } from '../images.ts';
import { clamp, type EncodedImage, type MaterialData, type ModelData, type Triple, warn } from '../model-data.ts';

/** A Phong, Blinn or Lambert material. Colours are linear, and each multiplies its map. */
export interface Phong {
  name: string;
  diffuse: Triple;
  /** May pass 1. */
  emissive?: Triple;
  /** The highlight's brightest channel as the file gives it: 0 for Lambert. */
  specular?: number;
  /** The highlight's exponent. */
  shininess?: number;
  opacity?: number;
}

/** A dielectric whose highlight is as wide and as strong. */
export function phongValues(phong: Phong): MaterialData['values'] {
  const { name, diffuse, emissive = [0, 0, 0], specular = 0.5, shininess, opacity = 1 } = phong;
  const glow = Math.max(1, ...emissive);
  return {
    name,
    color: diffuse.map((channel) => clamp(channel)) as Triple,
    emissive: emissive.map((channel) => clamp(channel / glow)) as Triple,
    emissiveIntensity: glow,
    opacity: clamp(opacity),
    roughness: shininess === undefined ? 0.6 : (2 / (clamp(shininess, 0, 1000) + 2)) ** 0.25,
    // A half is what exporters write for an ordinary surface.
    specular: clamp(specular * 2),
  };
}

/** Naming the colour map again as the opacity map is how exporters ask for its alpha. Returns whether it has one. */
export function settleAlpha({ values, maps }: MaterialData, { textures }: ModelData): boolean {
  const colorHasAlpha = maps.colorMap !== undefined && hasAlpha(textures[maps.colorMap.texture] as EncodedImage);
  if (maps.opacityMap) values.alphaMode = 'blend';
  if (colorHasAlpha && maps.opacityMap?.texture === maps.colorMap.texture) delete maps.opacityMap;
  return colorHasAlpha;
}

/** Exporters disagree on whether 0 is clear or opaque, and nobody means a model to be invisible. */
export function showInvisible(materials: MaterialData[], model: ModelData, code: string, remedy: string): void {
  if (materials.length === 0 || materials.some(({ values }) => values.opacity !== 0)) return;
  for (const { values } of materials) values.opacity = 1;
  warn(model, code, `Every material is wholly transparent, so all are drawn opaque. ${remedy}`);
}
