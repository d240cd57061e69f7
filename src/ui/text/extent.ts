import { Box3, Matrix4, Sphere, Vector3 } from 'three';
import type { Vec3 } from '../../core/math.ts';
import type { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { Label, Text } from './components.ts';
import { layOut, SHARES } from './layout.ts';

/** A little above the mean width of letters, in ems, for where there are no fonts to ask. */
const guess = (text: string): number =>
  /[\u2e80-\uffff]/.test(text) ? Math.min(text.length, 1.25) : 0.58 * text.length;

/** World points whose hull roughly holds a sector's texts and the points of its labels, and the way that they face. */
export function extentOfTexts(world: World, sector: Node | null): { points: number[]; facing: Vector3 } {
  const [points, facing] = [[] as number[], new Vector3()];
  const isHere = (node: Node): boolean => node.shown && sectorOf(node) === sector;
  const add = (point: Vector3): void => void (Number.isFinite(point.length()) && points.push(...point));
  const texts = world.queryDrawn(Text).filter(isHere);
  for (const node of texts) {
    const values = node.drawn(Text) ?? Text.schema.defaults;
    const matrix = new Matrix4().fromArray(node.drawnMatrix);
    if (values.facing === 'eye')
      matrix
        .makeScale(...new Vector3().setFromMatrixScale(matrix).toArray())
        .copyPosition(new Matrix4().fromArray(node.drawnMatrix));
    const { width, lines } = layOut(values.text, { ...values, width: values.width / values.size || Infinity }, guess);
    const padding = values.background ? 2 * values.padding : 0;
    const size = values.pixelSize > 0 ? 0 : values.size;
    const [across, down] = SHARES[values.anchor];
    for (const corner of [0, 1, 2, 3]) {
      const [x, y] = [(corner & 1) - across, down - (corner >> 1)];
      add(
        new Vector3(x * (width + padding), y * (lines * values.lineHeight + padding))
          .multiplyScalar(size)
          .applyMatrix4(matrix),
      );
    }
    facing.addScaledVector(new Vector3(0, 0, 1).transformDirection(matrix), 1 / texts.length);
  }
  for (const node of world.queryDrawn(Label).filter(isHere))
    add(new Vector3(...(node.drawn(Label)?.point ?? [])).applyMatrix4(new Matrix4().fromArray(node.drawnMatrix)));
  return { points, facing: Number.isFinite(facing.length()) ? facing : new Vector3() };
}

/** A generous box around every shown text and every label's point. It lays nothing out. */
export function boundsOfTexts(world: World): Box3 {
  const [bounds, ball, matrix, box] = [new Box3(), new Sphere(), new Matrix4(), new Box3()];
  const add = (node: Node, point: Vec3, radius: number): void => {
    ball.center.fromArray(point);
    ball.radius = radius;
    ball.applyMatrix4(matrix.fromArray(node.drawnMatrix));
    if (node.shown && Number.isFinite(ball.center.length() + ball.radius)) bounds.union(ball.getBoundingBox(box));
  };
  for (const node of world.queryDrawn(Text)) {
    const { text, size, lineHeight, pixelSize } = node.drawn(Text) ?? Text.schema.defaults;
    add(node, [0, 0, 0], pixelSize > 0 ? 0 : size * text.length * Math.max(lineHeight, 1));
  }
  for (const node of world.queryDrawn(Label)) add(node, (node.drawn(Label) ?? Label.schema.defaults).point, 0);
  return bounds;
}
