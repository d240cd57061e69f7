// What the JSON pointers of `KHR_animation_pointer` mean to the engine.
import type { NodeData } from '../model-data.ts';
import type { GltfDocument } from './document.ts';
import type { SceneBuilder } from './scene.ts';

/** Some of the numbers of a sampler's output, and the property that they drive on some of the model's nodes. */
export interface Target {
  nodes: readonly number[];
  property: string;
  /** The numbers of each key that are taken: all unless given. */
  columns?: [first: number, count: number];
  factor?: number;
}

type Meaning = Omit<Target, 'nodes'>[];

const NODE_PATHS: Record<string, string | undefined> = {
  translation: 'position',
  rotation: 'rotation',
  scale: 'scale',
  weights: 'weights',
  'extensions/KHR_node_visibility/visible': 'visible',
};

const FACTORS = {
  'pbrMetallicRoughness/metallicFactor': 'metallic',
  'pbrMetallicRoughness/roughnessFactor': 'roughness',
  emissiveFactor: 'emissive',
  alphaCutoff: 'alphaCutoff',
  'normalTexture/scale': 'normalScale',
  'occlusionTexture/strength': 'occlusionStrength',
  'extensions/KHR_materials_emissive_strength/emissiveStrength': 'emissiveIntensity',
  'extensions/KHR_materials_transmission/transmissionFactor': 'transmission',
  'extensions/KHR_materials_ior/ior': 'ior',
};
const MAPS = {
  'pbrMetallicRoughness/baseColorTexture': 'colorMap',
  emissiveTexture: 'emissiveMap',
  normalTexture: 'normalMap',
};

export const MATERIAL_PATHS = new Map<string, Meaning>([
  [
    'pbrMetallicRoughness/baseColorFactor',
    [
      { property: 'material.color', columns: [0, 3] },
      { property: 'material.opacity', columns: [3, 1] },
    ],
  ],
  ...Object.entries(FACTORS).map(([path, name]): [string, Meaning] => [path, [{ property: `material.${name}` }]]),
  ...Object.entries(MAPS).flatMap(([path, map]) =>
    ['offset', 'rotation', 'scale'].map((key): [string, Meaning] => [
      `${path}/extensions/KHR_texture_transform/${key}`,
      [{ property: `material.${map}.${key}` }],
    ]),
  ),
]);

export const FITTING_PATHS = new Map<string, Meaning>([
  ['lights color', [{ property: 'Light.color' }]],
  ['lights intensity', [{ property: 'Light.intensity' }]],
  ['lights range', [{ property: 'Light.range' }]],
  ['lights spot/innerConeAngle', [{ property: 'Light.innerAngle' }]],
  ['lights spot/outerConeAngle', [{ property: 'Light.outerAngle' }]],
  ['cameras perspective/yfov', [{ property: 'Camera.fov', factor: 180 / Math.PI }]],
  ['cameras orthographic/ymag', [{ property: 'Camera.height', factor: 2 }]],
]);

/** Undefined for what the engine cannot animate, and empty for what is not in the shown scene. */
export function targetsOf(pointer: string, document: GltfDocument, scene: SceneBuilder): Target[] | undefined {
  const [, list, number, path] = /^(?:\/extensions\/KHR_lights_punctual)?\/(\w+)\/(\d+)\/(.+)$/.exec(pointer) ?? [];
  const index = Number(number);
  if (list === 'nodes') {
    const property = Object.hasOwn(NODE_PATHS, path) ? NODE_PATHS[path] : undefined;
    const places = (property === 'weights' ? scene.morphed : scene.placed).get(document.all('nodes')[index]);
    return property ? [{ nodes: places ?? [], property }] : undefined;
  }
  if (list === 'materials') {
    const entry = document.all('materials')[index];
    const material = entry && scene.materials.get(entry);
    // A material is shared, so any one of its users will do.
    const user = document.model.nodes.findIndex(
      ({ mesh }: NodeData) => material !== undefined && mesh?.material === material,
    );
    return MATERIAL_PATHS.get(path)?.map((meaning) => ({ ...meaning, nodes: user < 0 ? [] : [user] }));
  }
  const nodes = scene.fitted.get(`${list} ${index}`) ?? [];
  return FITTING_PATHS.get(`${list} ${path}`)?.map((meaning) => ({ ...meaning, nodes }));
}
