// The dent under a stylus. It is a private override, so it is drawn and never saved.
import { Vector3 } from 'three';
import type { Node } from '../core/node.ts';
import { isDeformable } from '../geometry/deform.ts';
import type { Geometry } from '../geometry/geometry.ts';
import { Mesh } from '../scene/components.ts';
import { Dent } from '../scene/feel.ts';
import { drawnMatrixOf } from '../scene/placement.ts';
import { refine } from './refine.ts';

/** The geometry that each finer copy stands in for. */
export const originals = new WeakMap<Geometry, Geometry>();

/** Copying a larger mesh would cost a frame, and it is likely to be fine enough. */
const MOST_TRIANGLES = 100_000;
const EDGES_A_RADIUS = 8;
/** Frames for which a mesh stays ready to be dented again. */
const LINGER = 120;

interface Dented {
  idle: number;
  /** Where it was last made finer, and from what. */
  fine?: { readonly centre: Vector3; readonly radius: number; readonly values: object };
}

export class Dents {
  readonly #dented = new Map<Node, Dented>();

  /** All in the world. */
  press(mesh: Node, point: Vector3, push: Vector3, radius: number): void {
    const dented = this.#dented.get(mesh) ?? { idle: 0 };
    const matrix = drawnMatrixOf(mesh);
    const toMesh = matrix.clone().invert();
    const middle = point.clone().applyMatrix4(toMesh);
    const moved = point.clone().add(push).applyMatrix4(toMesh).sub(middle);
    this.#dented.set(mesh, Object.assign(dented, { idle: -1 }));
    mesh.override(Dent, { point: middle.toArray(), push: moved.toArray(), radius });
    this.#refine(mesh, dented, middle, radius * toMesh.getMaxScaleOnAxis(), radius / matrix.getMaxScaleOnAxis());
  }

  /** In the mesh's own space, the dent is between `least` and `most` in radius. */
  #refine(mesh: Node, dented: Dented, middle: Vector3, most: number, least: number): void {
    const drawn = mesh.drawn(Mesh)?.geometry;
    const geometry = mesh.get(Mesh)?.geometry;
    // A soft body, or anything else that has its own override, is left alone.
    if (!geometry || !drawn || (drawn !== geometry && !originals.has(drawn))) return;
    const [{ values }, { fine }] = [geometry, dented];
    if (isDeformable(values) || geometry.triangleCount > MOST_TRIANGLES) return;
    const centre = middle.sub(new Vector3(...values.origin));
    if (fine?.values === values && centre.distanceTo(fine.centre) + most <= fine.radius) return;
    dented.fine = { centre, radius: 2 * most, values };
    const finer = refine(values, centre, 2 * most, least / EDGES_A_RADIUS);
    if (finer) originals.set(finer, geometry);
    if (finer) mesh.override(Mesh, { geometry: finer });
    else giveBack(mesh);
  }

  /** At the end of each frame. */
  settle(linger = LINGER): void {
    for (const [mesh, dented] of this.#dented) {
      const isStale = mesh.alive && dented.fine && dented.fine.values !== mesh.get(Mesh)?.geometry?.values;
      if (++dented.idle === 1 && mesh.alive) mesh.override(Dent, { push: [0, 0, 0] });
      if (mesh.alive && !isStale && dented.idle < linger) continue;
      this.#dented.delete(mesh);
      if (mesh.alive) giveBack(mesh.clearOverride(Dent));
    }
  }
}

/** Takes our geometry out of a mesh's override, and leaves the rest of that. */
function giveBack(mesh: Node): void {
  const { geometry, ...rest } = mesh.store.overrides.get(mesh, Mesh) ?? {};
  if (geometry && originals.has(geometry))
    mesh.store.overrides.put(mesh, Mesh, Object.keys(rest).length > 0 ? rest : undefined);
}
