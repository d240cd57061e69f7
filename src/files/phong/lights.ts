import { Box3, type Matrix4, Sphere, Vector3 } from 'three';
import { matrixOf } from '../curves/pose.ts';
import { clamp, type LightData, type ModelData, type Triple } from '../model-data.ts';

/** Brighter than this, a lamp is in watts, as Blender writes it. */
const MOST_PLAIN_BRIGHTNESS = 20;
/** Lux. Together with the studio, it brings white to about 1. */
const FULL_LIGHT = Math.PI / 2;

/** For lamps that do fade: the share of a brightness that is left at a distance in metres. */
export type Fadings = Map<LightData, (distance: number) => number>;

/** A light whose intensity is still a brightness, with 1 for full, until `settleLights`. Angles are of whole cones. */
export function plainLight(type: LightData['type'], color: number[], brightness = 1, inner = 0, outer = 90): LightData {
  const peak = Math.max(1, ...color);
  const outerAngle = clamp((outer * Math.PI) / 360, 0.001, Math.PI / 2);
  return {
    type,
    color: [0, 1, 2].map((channel) => clamp(color[channel] / peak)) as Triple,
    intensity: Math.max(0, brightness * peak),
    range: 0,
    ...(type === 'spot' && { outerAngle, innerAngle: clamp((inner * Math.PI) / 360, 0, outerAngle) }),
  };
}

export function worldMatrices({ nodes }: ModelData): Matrix4[] {
  const worlds: Matrix4[] = [];
  for (const node of nodes)
    worlds.push(node.parent < 0 ? matrixOf(node) : matrixOf(node).premultiply(worlds[node.parent]));
  return worlds;
}

/**
 * These formats' lamps do not fade with distance, as the engine's do. Each gets the intensity that lights the middle of
 * the model as brightly as the file says, and all are dimmed alike if together they would bleach it.
 */
export function settleLights(model: ModelData, fadings?: Fadings): void {
  if (!model.nodes.some(({ light }) => light)) return;
  const worlds = worldMatrices(model);
  const { center, radius } = sphereOf(model, worlds);
  const lit = model.nodes.flatMap(({ light }, index) => {
    if (!light) return [];
    const distance = Math.max(new Vector3().setFromMatrixPosition(worlds[index]).distanceTo(center), radius);
    const spread = light.type === 'directional' ? 1 : clamp(distance, 1e-9, 1e9) ** 2;
    const fading = fadings?.get(light);
    if (fading && light.type !== 'directional')
      return { light, spread, lux: light.intensity * fading(Math.sqrt(spread)) * FULL_LIGHT };
    const isWatts = light.type !== 'directional' && light.intensity > MOST_PLAIN_BRIGHTNESS;
    return { light, spread, lux: isWatts ? light.intensity / (4 * Math.PI) / spread : light.intensity * FULL_LIGHT };
  });
  // Lamps stand on different sides, so only about half of them reach any one surface.
  const total = lit.reduce((sum, { lux }) => sum + lux / 2, 0);
  for (const { light, spread, lux } of lit) light.intensity = lux * spread * Math.min(1, FULL_LIGHT / total);
}

function sphereOf({ nodes, geometries }: ModelData, worlds: Matrix4[]): Sphere {
  const boxes = geometries.map(({ positions, origin }) =>
    new Box3().setFromArray(positions).translate(new Vector3(...origin)),
  );
  const [all, one] = [new Box3(), new Box3()];
  for (const [index, { mesh }] of nodes.entries())
    if (mesh) all.union(one.copy(boxes[mesh.geometry]).applyMatrix4(worlds[index]));
  const sphere = all.getBoundingSphere(new Sphere());
  return sphere.radius > 0 && sphere.radius < Infinity ? sphere : new Sphere(new Vector3(), 1);
}
