import { Matrix4, Quaternion, Vector3 } from 'three';
import { invalid } from '../../core/fields.ts';
import type { Quat, Vec2, Vec3 } from '../../core/math.ts';
import { Node } from '../../core/node.ts';
import { Vegetation } from './components.ts';
import { type Plot, Plots } from './plots.ts';
import { STEPS, UPRIGHT } from './record.ts';

export interface Plant {
  /** Its place in the list of species, and which of that one's shapes it has. */
  readonly species: number;
  readonly form: number;
  /** Of its foot. */
  readonly position: Vec3;
  readonly rotation: Quat;
  readonly scale: number;
}

/** Along X and Z. */
export interface Rectangle {
  readonly min: Vec2;
  readonly max: Vec2;
}

const MOST_SQUARES = 2 ** 22;
const UP = new Vector3(0, 1, 0);

/** Those whose feet are in a rectangle, which holds its lower edges and not its upper. All is in the plot's space. */
export function plantsOf(plot: Plot, { min, max }: Rectangle): Plant[] {
  const { spacing, extent } = plot.scatter.plan;
  const [columns, rows] = [0, 1].map(
    (axis): Vec2 => [
      Math.floor(Math.max(min[axis], extent[axis]) / spacing),
      Math.floor(Math.min(max[axis], extent[axis + 2]) / spacing),
    ],
  );
  const squares = Math.max(columns[1] - columns[0] + 1, 0) * Math.max(rows[1] - rows[0] + 1, 0);
  if (squares === 0) return [];
  if (!(squares <= MOST_SQUARES && [...columns, ...rows].every(Number.isSafeInteger)))
    throw invalid('area', `one that has room for at most ${MOST_SQUARES} plants`, [...min, ...max]);
  return plantsOfSquares(plot, columns, rows).filter(
    ({ position: [x, , z] }) => x >= min[0] && x < max[0] && z >= min[1] && z < max[1],
  );
}

/** Those of a block of the lattice, from its first column and row to its last. */
export function plantsOfSquares({ scatter }: Plot, columns: Vec2, rows: Vec2): Plant[] {
  const { spacing, species } = scatter.plan;
  const plants: Plant[] = [];
  const [up, tilt, turn] = [new Vector3(), new Quaternion(), new Quaternion()];
  scatter.forEachIn(columns, rows, (plant, column, row) => {
    const [x, z] = [(column + plant.xSteps / STEPS) * spacing, (row + plant.zSteps / STEPS) * spacing];
    const index = species.findLastIndex(({ firstForm }) => firstForm <= plant.form);
    const { firstForm, scale } = species[index];
    up.set(plant.tiltX / UPRIGHT - 1, 0, plant.tiltZ / UPRIGHT - 1);
    tilt.setFromUnitVectors(UP, up.setY(Math.sqrt(Math.max(1 - up.lengthSq(), 0))).normalize());
    plants.push({
      species: index,
      form: plant.form - firstForm,
      position: [x, plant.y, z],
      rotation: tilt.multiply(turn.setFromAxisAngle(UP, (plant.turn / 128) * Math.PI)).toArray(),
      scale: scale[0] + ((scale[1] - scale[0]) * plant.scale) / 255,
    });
  });
  return plants;
}

/**
 * The plants of a node's `Vegetation`, in the world, whose feet are in a rectangle of the node's own X and Z. It is the same on
 * every machine, and needs no renderer. There are none until its maps are decoded, which `engine.ready` waits for.
 */
export function plantsIn(node: Node, area: Rectangle): Plant[] {
  if (!(node instanceof Node && node.has(Vegetation))) throw invalid('node', 'a node with a Vegetation', node);
  if (
    ![area?.min, area?.max].every(
      (corner) => corner?.length === 2 && corner.every((at) => typeof at === 'number' && !Number.isNaN(at)),
    )
  )
    throw invalid('area', '{ min: [x, z], max: [x, z] }', area);
  const placed = Plots.in(node.world).place(node);
  if (!placed) return [];
  const plants = plantsOf(placed.plot, area);
  if (placed.matrix.equals(new Matrix4())) return plants;
  const [point, turn, scale] = [new Vector3(), new Quaternion(), new Vector3()];
  placed.matrix.decompose(point, turn, scale);
  return plants.map((plant) => ({
    ...plant,
    position: point.fromArray(plant.position).applyMatrix4(placed.matrix).toArray(),
    rotation: new Quaternion(...plant.rotation).premultiply(turn).toArray(),
    scale: plant.scale * scale.x,
  }));
}
