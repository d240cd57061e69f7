import { Matrix4, Vector3 } from 'three';
import type { Element } from '../xml.ts';
import { type ColladaDocument, usableNumbers } from './document.ts';

const SIZES = new Map(Object.entries({ matrix: 16, translate: 3, rotate: 4, scale: 3, lookat: 9, skew: 7 }));

/** One of the transforms that a node lists, outermost first. */
export interface Step {
  element: Element;
  values: number[];
}

export function stepsOf(node: Element, document: ColladaDocument): Step[] {
  return node.children.flatMap((element) => {
    const size = SIZES.get(element.name);
    if (!size || element.text.trim() === '') return [];
    const values = usableNumbers(element, size);
    if (!values) throw document.fault(element, `needs ${size} numbers`);
    return { element, values };
  });
}

const [a, b, c] = [new Vector3(), new Vector3(), new Vector3()];
const step = new Matrix4();

export function productOf(steps: Step[], out = new Matrix4()): Matrix4 {
  out.identity();
  for (const { element, values } of steps) out.multiply(matrixOf(element.name, values));
  return out;
}

function matrixOf(kind: string, values: number[]): Matrix4 {
  const radians = (degrees: number) => (degrees * Math.PI) / 180;
  a.fromArray(values);
  if (kind === 'matrix') return step.fromArray(values).transpose();
  if (kind === 'translate') return step.makeTranslation(a);
  if (kind === 'scale') return step.makeScale(a.x, a.y, a.z);
  if (kind === 'rotate') return step.makeRotationAxis(a.normalize(), a.lengthSq() > 0 ? radians(values[3]) : 0);
  if (kind === 'lookat')
    return step.identity().lookAt(a, b.fromArray(values, 3), c.fromArray(values, 6)).setPosition(a);
  // A skew slides points along its second axis, by as much as tilts its first by the angle.
  const along = b.fromArray(values, 4).normalize();
  const tilt = Math.PI / 2 - a.fromArray(values, 1).angleTo(along);
  const across = a.projectOnPlane(along).normalize();
  along.multiplyScalar(Math.tan(tilt + radians(values[0])) - Math.tan(tilt));
  const column = (axis: number) =>
    new Vector3().setComponent(axis, 1).addScaledVector(along, across.getComponent(axis));
  return step.makeBasis(column(0), column(1), column(2));
}
