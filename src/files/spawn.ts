import type { Component } from '../core/component.ts';
import { partId } from '../core/ids.ts';
import type { Node, Properties } from '../core/node.ts';
import type { SpawnOptions, World } from '../core/world.ts';
import { Camera, Light, Lod, Mesh } from '../scene/components.ts';
import { Faults } from './faults.ts';
import { type Model, ModelInstance } from './model.ts';
import type { NodeData } from './model-data.ts';

const METRES = { m: 1, mm: 0.001, cm: 0.01, in: 0.0254, ft: 0.3048 };

export interface Placement {
  id: string;
  name: string;
  parent: Node | null | undefined;
  units: keyof typeof METRES;
  up: 'y' | 'z';
}

/** Adds an instance of a model: all of it, or if anything throws, none. */
export function spawnModel(world: World, model: Model, { id, name, parent, units, up }: Placement): Node {
  const scale = METRES[units];
  let root!: Node;
  world.transaction(() => {
    root = world.spawn(
      { id, name, parent, properties: model.properties as Properties },
      ModelInstance({ model, units, up }),
    );
    const faults = new Faults(model.name);
    let idLengths = 0;
    const spawned: Node[] = [];
    const twins = new Map<string, number>();
    for (const data of model.nodes) {
      const holder = data.parent < 0 ? root : spawned[data.parent];
      const key = `${data.parent} ${data.name}`;
      const twin = twins.get(key) ?? 0;
      twins.set(key, twin + 1);
      const ownId = partId(holder.id, data.name, twin);
      // Each id repeats its ancestors' names, so a small file could ask for a great deal of text.
      idLengths += ownId.length;
      faults.limit('pathBytes', idLengths);
      const options: SpawnOptions = {
        id: ownId,
        name: data.name,
        parent: holder,
        visible: data.visible,
        properties: data.properties as Properties,
        ...transformOf(data, data.parent < 0 ? scale : 1, data.parent < 0 && up === 'z'),
      };
      spawned.push(world.spawn(options, ...componentsOf(data, model, scale)));
    }
  });
  return root;
}

/** Units and axes go into the topmost parts, which leaves the root's transform to the user. */
function transformOf({ matrix, position, rotation, scale }: NodeData, factor: number, zUp: boolean): SpawnOptions {
  if (factor === 1 && !zUp) return { matrix, position, rotation, scale };
  const convert = ([x, y, z]: number[]): [number, number, number] =>
    zUp ? [x * factor, z * factor, 0 - y * factor] : [x * factor, y * factor, z * factor];
  if (matrix)
    return { matrix: [0, 4, 8, 12].flatMap((column) => [...convert(matrix.slice(column)), matrix[column + 3]]) };
  const [x, y, z, w] = rotation ?? [0, 0, 0, 1];
  const [width, height, depth] = scale ?? [1, 1, 1];
  const half = Math.SQRT1_2;
  return {
    position: convert(position ?? [0, 0, 0]),
    // A quarter turn backwards about X, then the part's own rotation.
    rotation: zUp ? [(x - w) * half, (y + z) * half, (z - y) * half, (w + x) * half] : rotation,
    scale: [width * factor, height * factor, depth * factor],
  };
}

/** Lights and cameras ignore their node's scale, so their lengths are converted here. */
function componentsOf({ mesh, lod, light, camera }: NodeData, model: Model, scale: number): Component[] {
  const components: Component[] = [];
  if (mesh) {
    const material = mesh.material === undefined ? null : model.materials[mesh.material];
    components.push(Mesh({ geometry: model.geometries[mesh.geometry], material }));
  }
  if (lod) components.push(Lod(lod));
  if (light) components.push(Light({ ...light, range: light.range * scale }));
  if (camera) {
    const [near, far, height] = [camera.near, camera.far, camera.height].map((length) => length && length * scale);
    components.push(Camera({ ...camera, near, far, height: height && Math.max(height, 1e-9), viewpoint: true }));
  }
  return components;
}
