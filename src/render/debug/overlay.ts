import { Scene, Vector3 } from 'three/webgpu';
import type { Node } from '../../core/node.ts';
import { BOX, Entry, HIGH } from '../../kernels/layout.ts';
import { PlacedMesh } from '../../picking/placed-mesh.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { poseFrom, type View } from '../../scene/view.ts';
import type { Sight } from '../../visibility/culling.ts';
import type { Slots } from '../../visibility/slots.ts';
import type { Pass, PassContext } from '../extensions.ts';
import { Inset } from './inset.ts';
import { CORNER_BITS, Wires } from './wires.ts';

/** The pass that draws the debug views over the picture. It lives as long as one stage. */
export class Overlay implements Pass {
  readonly name = 'debug';
  readonly inset = new Inset();
  frozen: View | null = null;
  boxed: readonly Node[] = [];
  readonly #slots: Slots;
  readonly #bounds = new Wires('#3ddc84', 0);
  readonly #frustum = new Wires('#ffc233', 0.25);
  readonly #boxes = new Wires('#a9ceff', 0.15);
  readonly #scene = new Scene().add(this.#bounds, this.#frustum, this.#boxes, this.inset);

  constructor(slots: Slots) {
    this.#slots = slots;
  }

  showBounds(sight: Sight | null): void {
    const corners = this.#bounds.reset(sight?.count ?? 0);
    const boxes = this.#slots.boxes.data;
    for (let i = 0; sight && i < sight.count; i++) {
      const at = (sight.entries.data[i] & Entry.Slot) * BOX;
      for (const bits of CORNER_BITS) {
        for (let axis = 0; axis < 3; axis++) {
          corners[i * 24 + bits * 3 + axis] = boxes[at + axis + ((bits >> axis) & 1) * HIGH];
        }
      }
    }
  }

  draw(context: PassContext): void {
    this.#placeFrustum(context);
    this.#placeBoxes(context);
    context.renderer.render(this.#scene, context.camera);
  }

  #placeFrustum({ origin }: PassContext): void {
    const view = this.frozen;
    const corners = this.#frustum.reset(view ? 1 : 0);
    if (!view) return;
    const pose = poseFrom(view, origin);
    for (const bits of CORNER_BITS) {
      const depth = bits & 4 ? view.far : view.near;
      const corner = new Vector3(bits & 1 ? view.right : view.left, bits & 2 ? view.top : view.bottom, 0);
      corner
        .multiplyScalar(view.orthographic ? 1 : depth)
        .setZ(-depth)
        .applyMatrix4(pose)
        .toArray(corners, bits * 3);
    }
  }

  #placeBoxes({ origin, view }: PassContext): void {
    const { geometries } = this.#slots;
    const meshes = this.boxed.flatMap((node) => {
      const inView = node.alive && node.shown && sectorOf(node) === (view.sector ?? null);
      const geometry = inView ? geometries[node.index] : null;
      const placed = geometry && new PlacedMesh(node, geometry, origin);
      return placed?.geometry.bounds ? [{ ...placed.geometry.bounds, rows: placed.rows }] : [];
    });
    const corners = this.#boxes.reset(meshes.length);
    for (const [i, { min, max, rows }] of meshes.entries()) {
      for (const bits of CORNER_BITS) {
        const [x, y, z] = [0, 1, 2].map((axis) => ((bits >> axis) & 1 ? max : min)[axis]);
        for (let row = 0; row < 12; row += 4) {
          corners[i * 24 + bits * 3 + row / 4] = rows[row] * x + rows[row + 1] * y + rows[row + 2] * z + rows[row + 3];
        }
      }
    }
  }

  dispose(): void {
    for (const part of [this.#bounds, this.#frustum, this.#boxes, this.inset]) part.free();
  }
}
