import { Quaternion, Vector3 } from 'three';
import type { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';
import { cylinder, sphere, torus } from '../../geometry/primitives.ts';
import { material } from '../../scene/material.ts';
import { place } from '../../scene/placement.ts';
import { show, spawnMarker, spawnMarkers, tint } from '../rig/markers.ts';
import type { Arc, Spot } from './arc.ts';

const DOTS = 48;
const COLORS = { allowed: '#12a4ff', refused: '#ff4d42' };
const UP = new Vector3(0, 1, 0);

/** Points along the arc, with their shares of the way. They lie closer near the hand, where gaps look larger. */
function dotsAlong({ runs }: Arc): (Spot & { gone: number })[] {
  const legs = runs.flatMap((run) =>
    run.slice(1).map((to, i) => [run[i], to, to.point.distanceTo(run[i].point)] as const),
  );
  const whole = legs.reduce((sum, [, , length]) => sum + length, 0);
  const dots: (Spot & { gone: number })[] = [];
  let start = 0;
  for (const [from, to, length] of legs) {
    while (dots.length < DOTS && length > 0) {
      const gone = whole * ((dots.length + 2) / (DOTS + 2)) ** 1.6;
      if (gone > start + length) break;
      dots.push({ point: from.point.clone().lerp(to.point, (gone - start) / length), sector: to.sector, gone });
    }
    start += length;
  }
  return dots;
}

/** A dotted arc, and a ring where it lands. Only transforms change, so no geometry is sent to the GPU while it shows. */
export class ArcMarker {
  readonly root: Node;
  readonly #dots: Node[];
  readonly #landing: Node;

  constructor(world: World) {
    const [solid, dot] = [material({ unlit: true }), sphere(1, { segments: 10 })];
    this.root = spawnMarkers(world, 'teleport arc');
    this.#dots = Array.from({ length: DOTS }, () => spawnMarker(this.root, dot, solid));
    this.#landing = world.spawn({ name: 'landing', parent: this.root });
    spawnMarker(this.#landing, torus(0.32, 0.026, { segments: 40 }), solid).setPosition(0, 0.02, 0);
    const glow = material({ unlit: true, opacity: 0.28 });
    spawnMarker(this.#landing, cylinder(0.31, 0.004, { segments: 40 }), glow).setPosition(0, 0.02, 0);
  }

  draw(arc: Arc | null, scale: number): void {
    show(this.root, arc !== null);
    if (!arc) return;
    const [{ end }, dots, rotation] = [arc, dotsAlong(arc), new Quaternion()];
    tint(this.root, end?.allowed ? COLORS.allowed : COLORS.refused);
    for (const [index, node] of this.#dots.entries()) {
      const dot = dots[index];
      show(node, dot !== undefined);
      if (!dot) continue;
      place(node, { position: dot.point, rotation, sector: dot.sector });
      node.setScale(0.004 * scale + 0.0042 * Math.min(dot.gone, 8 * scale));
    }
    show(this.#landing, end !== null);
    if (!end) return;
    place(this.#landing, {
      position: end.point,
      rotation: rotation.setFromUnitVectors(UP, end.normal),
      sector: end.sector,
    });
    this.#landing.setScale(scale * end.warp.getMaxScaleOnAxis() * (end.allowed ? 1 : 0.35));
  }
}
