import { Matrix4, Plane, Vector3 } from 'three';
import { Change, type Changes } from '../core/journal.ts';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { Cut } from '../scene/inside.ts';
import { sectorOf } from '../scene/sectors.ts';

/** A slot's cuts are the bits of a float. Later ones are left out. */
export const MAX_CUTS = 24;
/** In a cut's own units. A face that lies in it is kept whole, and not speckled by rounding. */
export const CUT_SLACK = 1e-5;

export interface PlacedCut {
  readonly node: Node;
  readonly scope: Node | null;
  readonly sector: Node | null;
  readonly caps: boolean;
  readonly invert: boolean;
  readonly isBox: boolean;
  /** From the world to its own space. */
  readonly inverse: Matrix4;
  /** In the world, facing into the box, or to the plane's -Z. */
  readonly planes: readonly Plane[];
}

const SIDES = [0, 1, 2].flatMap((axis) => [1, -1].map((sign) => new Vector3().setComponent(axis, sign)));

function placed(node: Node): PlacedCut | [] {
  const values = node.drawn(Cut);
  const matrix = new Matrix4().fromArray(node.drawnMatrix);
  if (!values || !node.shown || values.scope?.alive === false || !(Math.abs(matrix.determinant()) > 0)) return [];
  const { shape, invert, scope, caps } = values;
  const isBox = shape === 'box';
  const reach = (isBox ? 0.5 : 0) + (invert ? -CUT_SLACK : CUT_SLACK);
  const planes = SIDES.slice(isBox ? 0 : -1).map((side) => new Plane(side.clone(), reach).applyMatrix4(matrix));
  return { node, scope, sector: sectorOf(node), caps, invert, isBox, inverse: matrix.invert(), planes };
}

/** Whether a cut takes away a point of the world. */
export function removes({ planes, invert }: PlacedCut, point: Vector3): boolean {
  return planes.every((plane) => plane.distanceToPoint(point) >= 0) === invert;
}

/** The cuts that are at work in a world. */
export class Cuts {
  all: readonly PlacedCut[] = [];
  /** How many there are beyond `MAX_CUTS`. */
  leftOut = 0;
  /** Rises when any changes. */
  version = 0;
  readonly #world: World;
  #scopes = '';
  #shapes = '';

  constructor(world: World) {
    this.#world = world;
  }

  /** Names the top of each subtree whose meshes may now have other cuts; 0 is the whole world. */
  update(changes: Changes, rescope: (top: number) => void): void {
    if ((this.all.length === 0 && !this.#mayHaveAny) || changes.empty) return;
    const all = this.#world.queryDrawn(Cut).flatMap(placed);
    this.leftOut = all.splice(MAX_CUTS).length;
    const scopes = all.map(({ node, scope, sector }) => [node.serial, scope?.serial, sector?.serial]).join(';');
    const shapes = all.map(({ isBox, invert, caps, inverse }) => [isBox, invert, caps, inverse.elements]).join();
    if (scopes !== this.#scopes) rescope(0);
    else if (changes.anyBits & Change.Parent && all.some(({ scope }) => scope))
      changes.forEachNode(({ index }, bits) => bits & Change.Parent && rescope(index));
    if (scopes === this.#scopes && shapes === this.#shapes) return;
    [this.all, this.#scopes, this.#shapes] = [all, scopes, shapes];
    this.version++;
  }

  get #mayHaveAny(): boolean {
    const { components, overrides } = this.#world.store;
    return !!components.get(Cut)?.size || overrides.byType.has(Cut);
  }

  /** A bit for each of `all` that has a slot in its scope. */
  maskOf(slot: number, sector: Node | null): number {
    const { tree } = this.#world.store;
    let mask = 0;
    for (let i = 0; i < this.all.length; i++) {
      const cut = this.all[i];
      if (cut.scope ? tree.contains(cut.scope.index, slot) : cut.sector === sector) mask |= 1 << i;
    }
    return mask;
  }

  of(mask: number): PlacedCut[] {
    return this.all.filter((_, i) => mask & (1 << i));
  }
}
