import { Matrix4 } from 'three';
import type { DebugDrawing } from '../../core/debugging.ts';
import type { Bounds, Vec3 } from '../../core/math.ts';
import type { Node } from '../../core/node.ts';
import { Mesh } from '../../scene/components.ts';
import { boundsOf } from '../../scene/measure.ts';
import { sectorOf } from '../../scene/sectors.ts';

const COLOR = '#ffc233';
const AXES: [Vec3, string][] = [
  [[1, 0, 0], '#ff5c5c'],
  [[0, 1, 0], '#5cdd6b'],
  [[0, 0, 1], '#5c9dff'],
];
/** Of the distance from the eye. A line is one pixel wide, so each is drawn three times, that far apart. */
const [AXIS_LENGTH, THICKNESS] = [0.09, 0.0012];
/** Measuring groups again takes at most this share of the time. */
const BUDGET = 0.05;
const MOST = 100;

/** Boxes some nodes, and draws their axes, which is all that shows of one with no mesh. */
export function selectionBox(selected: () => readonly Node[]): DebugDrawing {
  let [groups, due] = [new Map<Node, Bounds | null>(), 0];
  return (pen) => {
    const start = performance.now();
    const isDue = start >= due;
    if (isDue) groups = new Map();
    for (const node of selected().slice(0, MOST)) {
      if (!node.alive || sectorOf(node) !== pen.sector) continue;
      const matrix = node.drawnMatrix;
      const geometry = node.drawn(Mesh)?.geometry;
      if (!geometry?.bounds && !groups.has(node)) groups.set(node, boundsOf(node));
      const box = geometry?.bounds ?? groups.get(node);
      const distance = Math.hypot(...pen.eye.map((at, axis) => at - matrix[12 + axis]));
      for (const [aside] of AXES) {
        const [x, y, z] = aside.map((part) => part * THICKNESS * distance);
        const shift = new Matrix4().setPosition(x, y, z);
        const pose = new Matrix4().fromArray(matrix).premultiply(shift);
        const own = geometry?.bounds ? new Matrix4().setPosition(...geometry.values.origin).premultiply(pose) : shift;
        if (box) pen.box(box.min, box.max, COLOR, own.elements);
        const unscaled = new Matrix4().extractRotation(pose).copyPosition(pose).elements;
        for (const [axis, color] of AXES)
          pen.lines([0, 0, 0, ...axis.map((part) => part * AXIS_LENGTH * distance)], color, unscaled);
      }
    }
    if (isDue) due = start + (performance.now() - start) / BUDGET;
  };
}
