// The debugger's view of how far sounds carry.
import { Matrix4, Vector3 } from 'three';
import type { DebugDrawing, Pen } from '../core/debugging.ts';
import type { Vec3 } from '../core/math.ts';
import type { World } from '../core/world.ts';
import { sectorOf } from '../scene/sectors.ts';
import { SoundSource, SoundZone, VOICING, type Voicing } from './components.ts';
import { distanceGain } from './hearing/laws.ts';

type Colors = Readonly<Record<'full' | 'a tenth' | 'silent' | 'cone' | 'zone', string>>;

function distanceOfTenth(voicing: Voicing): number {
  let [near, far] = [0, voicing.maxDistance];
  for (let i = 0; i < 40; i++) {
    const middle = (near + far) / 2;
    if (distanceGain(voicing, middle) > 0.1) near = middle;
    else far = middle;
  }
  return far;
}

function drawCone(pen: Pen, pose: Matrix4, angle: number, length: number, color: string): void {
  const [along, across] = [-length * Math.cos(angle / 2), length * Math.sin(angle / 2)];
  const place = (x: number, y: number, z: number): Vec3 => new Vector3(x, y, z).applyMatrix4(pose).toArray();
  pen.circle(place(0, 0, along), new Vector3(0, 0, 1).transformDirection(pose).toArray(), across, color);
  for (const side of [-across, across]) {
    pen.line(place(0, 0, 0), place(side, 0, along), color);
    pen.line(place(0, 0, 0), place(0, side, along), color);
  }
}

export function rangeView(world: World, colors: Colors): DebugDrawing {
  return (pen) => {
    for (const node of world.queryDrawn(SoundSource)) {
      const source = node.drawn(SoundSource);
      if (!source?.positional || sectorOf(node) !== pen.sector || pen.full) continue;
      const scaled = new Matrix4().fromArray(node.drawnMatrix);
      const pose = new Matrix4().extractRotation(scaled).copyPosition(scaled);
      const [centre, tenth] = [new Vector3().setFromMatrixPosition(pose).toArray(), distanceOfTenth(source)];
      pen.sphere(centre, source.minDistance, colors.full);
      pen.sphere(centre, tenth, colors['a tenth']);
      // The default is as good as no limit, and would only line the horizon.
      if (source.maxDistance < VOICING.maxDistance.default) pen.sphere(centre, source.maxDistance, colors.silent);
      for (const angle of source.coneInner < 2 * Math.PI ? [source.coneInner, source.coneOuter] : [])
        drawCone(pen, pose, angle, tenth, colors.cone);
    }
    for (const node of world.queryDrawn(SoundZone)) {
      const zone = node.drawn(SoundZone);
      if (!zone || sectorOf(node) !== pen.sector) continue;
      const [matrix, [x, y, z]] = [new Matrix4().fromArray(node.drawnMatrix), zone.size];
      if (zone.shape === 'box') pen.box([-x / 2, -y / 2, -z / 2], [x / 2, y / 2, z / 2], colors.zone, matrix.elements);
      else pen.sphere(node.worldPosition, zone.radius * matrix.getMaxScaleOnAxis(), colors.zone);
    }
  };
}
