import { type Matrix4, Quaternion, Vector3 } from 'three';
import type { ComponentValues } from '../core/component.ts';
import type { Node } from '../core/node.ts';
import { type Geometry, geometry } from '../geometry/geometry.ts';
import { cone, sphere } from '../geometry/primitives.ts';
import { spawnMarker, spawnMarkers } from '../input/rig/markers.ts';
import { Pointable, type PointerDetails } from '../picking/pointable.ts';
import { Look, Mesh } from '../scene/components.ts';
import { Cut, CutHandles } from '../scene/inside.ts';
import { material } from '../scene/material.ts';
import { drawnMatrixOf, place, placementOf } from '../scene/placement.ts';
import { sectorOf } from '../scene/sectors.ts';
import { type Hold, holdOf, isReplica } from '../scene/sharing.ts';
import { handles } from '../visibility/aids.ts';
import { GRIPS, type Grip } from './grips.ts';

type Shape = ComponentValues<typeof Cut>['shape'];

/** The width of a handle, as a share of the frame's mean side. */
const GRIP_SIZE = 0.045;
/** What a pointer can hit is this many times as wide, for a finger's sake. */
const REACH = 2;
const LIT = [2.5, 2.5, 8] as const;
const UP = new Vector3(0, 1, 0);

function borderOf(shape: Shape): Geometry {
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].slice(0, shape === 'box' ? 8 : 4);
  return geometry({
    topology: 'lines',
    positions: corners.flatMap((bits) =>
      [1, 2, 4].map((bit) => (shape === 'plane' && bit === 4 ? 0 : bits & bit ? 0.5 : -0.5)),
    ),
    indices: corners.flatMap((bits) => [1, 2, 4].flatMap((bit) => (bits & bit ? [bits - bit, bits] : []))),
  });
}

/** One cut's border and handles. They stand apart from its node, so that they keep their shape however it is scaled. */
export class Frame {
  readonly #cut: Node;
  readonly #key: string;
  readonly #root: Node;
  readonly #border: Node;
  readonly #grips = new Map<Node, Grip>();
  #drag: { handle: Node; start: Matrix4; hold: Hold } | null = null;
  #placed = '';

  constructor(cut: Node) {
    const { world } = cut;
    const shape = cut.drawn(Cut)?.shape ?? 'plane';
    const paint = material({ unlit: true, color: cut.drawn(CutHandles)?.color });
    const clear = material({ unlit: true, alphaMode: 'mask', opacity: 0 });
    const [ball, arrow] = [sphere(0.4, { segments: 16 }), cone(0.5, 1, { segments: 16 })];
    this.#cut = cut;
    this.#key = keyOf(cut);
    this.#root = spawnMarkers(world, 'cut handles');
    this.#border = spawnMarker(this.#root, borderOf(shape), paint);
    for (const grip of GRIPS[shape]) {
      // Whoever holds a shared node sends its pose, and not its size.
      if (shape === 'box' && grip.axis && isReplica(cut)) continue;
      const handle = world.spawn({ name: grip.name, parent: this.#root }, Pointable({ drag: 'view', follow: false }));
      handles.add(
        world.spawn(
          { parent: handle, scale: REACH / 0.8 },
          Mesh({ geometry: ball, material: clear, castShadow: false }),
        ),
      );
      if (!grip.axis) spawnMarker(handle, ball, paint);
      else {
        handle.setRotation(...new Quaternion().setFromUnitVectors(UP, grip.axis).toArray());
        spawnMarker(handle, arrow, paint).setPosition(0, 0.6, 0);
        if (shape === 'plane') spawnMarker(handle, arrow, paint).setPosition(0, -0.6, 0).setRotation(1, 0, 0, 0);
      }
      this.#grips.set(handle, grip);
    }
  }

  /** False once it has to be made again. */
  fits(): boolean {
    return this.#root.alive && keyOf(this.#cut) === this.#key;
  }

  follow(): void {
    const matrix = drawnMatrixOf(this.#cut);
    const placed = `${matrix.elements} ${sectorOf(this.#cut)?.serial}`;
    if (placed === this.#placed || !(Math.abs(matrix.determinant()) > 0)) return;
    this.#placed = placed;
    place(this.#root, placementOf(this.#cut));
    const local = drawnMatrixOf(this.#root).invert().multiply(matrix);
    const { x, y, z } = new Vector3().setFromMatrixScale(local);
    this.#border.setScale(x, y, z);
    const size = GRIP_SIZE * (this.#cut.drawn(Cut)?.shape === 'box' ? (x + y + z) / 3 : (x + y) / 2);
    for (const [handle, { at }] of this.#grips)
      handle.setPosition(...at.clone().applyMatrix4(local).toArray()).setScale(size);
  }

  hear(
    name: 'enter' | 'leave' | 'dragStart' | 'dragMove' | 'dragEnd',
    handle: Node | null,
    details: PointerDetails,
  ): void {
    const grip = handle?.alive && this.#cut.alive && this.#grips.get(handle);
    if (!grip || !handle) return;
    const drag = this.#drag?.handle === handle ? this.#drag : null;
    if (name === 'enter') handle.override(Look, { tint: LIT });
    else if (name === 'leave') handle.clearOverride(Look);
    else if (name === 'dragStart') this.#drag ??= { handle, start: drawnMatrixOf(this.#cut), hold: holdOf(this.#cut) };
    else if (name === 'dragEnd' && drag) this.#release();
    else if (drag && !drag.hold.lost) this.#move(grip.dragged(drag.start, details));
  }

  #move(world: Matrix4): void {
    const [position, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];
    drawnMatrixOf(this.#cut.parent).invert().multiply(world).decompose(position, rotation, scale);
    if (!Number.isFinite(position.length() + rotation.length() + scale.length())) return;
    this.#cut.setPosition(...position.toArray()).setRotation(...rotation.normalize().toArray());
    if (this.#cut.drawn(Cut)?.shape === 'box' && !isReplica(this.#cut)) this.#cut.setScale(...scale.toArray());
  }

  #release(): void {
    this.#drag?.hold.end();
    this.#drag = null;
  }

  dispose(): void {
    this.#release();
    if (this.#root.alive) this.#root.destroy();
  }
}

const keyOf = (cut: Node): string => `${cut.drawn(Cut)?.shape} ${cut.drawn(CutHandles)?.color}`;
