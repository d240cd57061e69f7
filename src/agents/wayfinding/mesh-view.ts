// The debugger's view of the mesh. Unlike `NavSettings.show`, it makes no nodes.
import type { DebugDrawing } from '../../core/debugging.ts';
import type { NavMesh } from '../mesh/nav-mesh.ts';
import { WALL } from '../mesh/polygon.ts';
import type { Point } from '../points.ts';
import { courseOf, liftOf, polygonsNear } from './mesh-overlay.ts';

type Colors = Readonly<Record<'ground' | 'costly' | 'border' | 'link', string>>;

const SEAM = '#0b3d6b';

export function meshView(mesh: NavMesh, colors: Colors): DebugDrawing {
  return (pen) => {
    mesh.refresh();
    const ground = mesh.ground(pen.sector);
    const { cell } = ground.measures;
    const lifted = (points: readonly Point[], cells: number): number[] =>
      points.flatMap(({ x, y, z }) => [x, y + cells * cell, z]);
    for (const polygon of polygonsNear(mesh, ground, pen.eye)) {
      const { surface, corners, across, cost } = polygon;
      const lift = liftOf(polygon);
      pen.triangles(lifted(surface, lift), cost > 1 ? colors.costly : colors.ground);
      for (const [edge, other] of across.entries())
        pen.lines(lifted([corners[edge], polygon.after(edge)], lift), other === WALL ? colors.border : SEAM);
    }
    for (const step of mesh.linkSteps) {
      const course = step.from.sector === pen.sector ? courseOf(step) : [];
      for (let i = 1; i < course.length; i++) pen.lines(lifted([course[i - 1], course[i]], 1), colors.link);
    }
  };
}
