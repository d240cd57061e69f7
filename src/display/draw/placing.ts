// The triangles that put each pane on the canvas.
import { Box3, Matrix4, Sphere, Vector3, Vector4 } from 'three/webgpu';
import type { Vec2 } from '../../core/math.ts';
import type { DisplayLayout, DisplayWindow, PlaneProjection, WarpMesh } from '../layout/types.ts';
import { type Pane, panesIn } from '../panes.ts';

export interface Placing {
  readonly pane: Pane;
  /** Of its picture, in pixels. */
  readonly size: Vec2;
  /** The canvas's row where its window starts. */
  readonly firstRow: number;
  /** It is what a projector is sent, and not a model of the wall. */
  readonly corrected: boolean;
  /** From shares of the pane, from its top left, to clip space. */
  toClip(x: number, y: number): Vector4;
}

/** Counter-clockwise as it is seen. */
export const UNWARPED: WarpMesh = {
  positions: Float32Array.of(0, 0, 1, 0, 0, 1, 1, 1),
  uvs: Float32Array.of(0, 0, 1, 0, 0, 1, 1, 1),
  colors: null,
  indices: Uint32Array.of(0, 2, 1, 1, 2, 3),
};

export function placeInRow(pane: Pane, [width, height]: Vec2): Placing {
  const [x, y, across, down] = pane.box;
  // Edges are rounded, not sizes, so that neighbours meet exactly.
  const [left, top] = [Math.round(x * width), Math.round(y * height)];
  const size = [Math.round((x + across) * width) - left, Math.round((y + down) * height) - top] as const;
  return {
    pane,
    size: [Math.max(size[0], 1), Math.max(size[1], 1)],
    firstRow: Math.round(pane.windowTop * height),
    corrected: true,
    toClip: (u, v) => new Vector4((2 * (left + u * size[0])) / width - 1, 1 - (2 * (top + v * size[1])) / height, 0, 1),
  };
}

function pointOn({ lowerLeft, lowerRight, upperLeft }: PlaneProjection, u: number, v: number): Vector3 {
  const [corner, right, up] = [lowerLeft, lowerRight, upperLeft].map((point) => new Vector3(...point));
  return corner
    .clone()
    .addScaledVector(right.sub(corner), u)
    .addScaledVector(up.sub(corner), 1 - v);
}

/** The walls where they stand, seen from behind the head and a little above it. Those that face away are not drawn. */
export function panesInRoom(
  layout: DisplayLayout,
  windows: readonly DisplayWindow[],
  [width, height]: Vec2,
): Placing[] {
  const panes = windows.flatMap((window) =>
    panesIn({ ...window, stereo: window.stereo === 'anaglyph' ? 'anaglyph' : 'none' }, [0, 0, 1, 1]),
  );
  const wallOf = ({ screen }: Pane): PlaneProjection => screen.projection as PlaneProjection;
  const corners = panes.flatMap((pane) => [0, 1, 2, 3].map((i) => pointOn(wallOf(pane), i & 1, i >> 1)));
  const { center, radius } = new Box3().setFromPoints(corners).getBoundingSphere(new Sphere());
  const eye = new Vector3(center.x, Math.max(layout.head[1], center.y) + 0.1 * radius, center.z + 1.7 * radius);
  const toView = new Matrix4()
    .lookAt(eye, center, new Vector3(0, 1, 0))
    .setPosition(eye)
    .invert();
  const seen = new Box3().setFromPoints(
    corners.map((corner) => corner.applyMatrix4(toView)).map((corner) => corner.divideScalar(-corner.z)),
  );
  const [span, middle] = [seen.getSize(new Vector3()), seen.getCenter(new Vector3())];
  const zoom = 1.8 * Math.min(width / span.x, height / span.y);
  const scale = Math.min(1, ...windows.map(({ size }) => (0.8 * height) / size[1]));
  return panes.map((pane) => ({
    pane,
    size: [pane.window.size[0] * pane.box[2] * scale, pane.window.size[1] * pane.box[3] * scale],
    firstRow: 0,
    corrected: false,
    toClip(u, v) {
      const { x, y, z } = pointOn(wallOf(pane), u, v).applyMatrix4(toView);
      return new Vector4(((x + middle.x * z) * zoom) / width, ((y + middle.y * z) * zoom) / height, 0, -z);
    },
  }));
}
