import { cylinder, Look, Mesh, material, type Node, sphere, type Vec3, type World } from 'cyclorama';
import { Collider } from 'cyclorama/physics';
import { panel } from 'cyclorama/ui';
import { blend, noise, paint } from '../city/making.ts';
import { DARK, group, part, WHITE } from '../playground/kit.ts';

const RADIUS = 0.55;
/** From the outside in, with the Earth's radii in kilometres. */
const LAYERS = [
  ['Crust', 6371, null],
  ['Mantle', 6250, '#b8432a'],
  ['Outer core', 3480, '#f08c28'],
  ['Inner core', 1220, '#ffe9a3'],
] as const;

/** Flat noise on three planes, so that the ball has no seam and no pinch. */
function rough(point: Vec3, scale: number): number {
  const [x, y, z] = point.map((value) => 20 + value * scale);
  return (noise(x, y) + noise(y + 7, z) + noise(z + 13, x)) / 3;
}

function surface(across: number, up: number): Vec3 {
  const [turn, ring] = [across * 2 * Math.PI, Math.sin(up * Math.PI)];
  const point = [ring * Math.cos(turn), Math.cos(up * Math.PI), ring * Math.sin(turn)] as const;
  const height = 1.7 * (rough(point, 2.2) * 0.65 + rough(point, 6) * 0.25 + rough(point, 17) * 0.1 - 0.51);
  const ground =
    height < 0 ? blend([58, 138, 196], [22, 66, 138], -height * 7) : blend([92, 146, 74], [190, 168, 116], height * 5);
  return blend(ground, [246, 248, 250], (Math.abs(up - 0.5) - 0.4 + height / 8) * 60);
}

export function raiseGlobe(world: World, [x, y, z]: Vec3): Node {
  const stand = group(world, 'stand', [x, 0, z]);
  part(stand, cylinder(0.3, y - RADIUS - 0.12), WHITE, [0, (y - RADIUS - 0.12) / 2, 0], Collider());
  part(stand, cylinder(0.012, 2 * RADIUS + 0.2), DARK, [0, y - 0.03, 0]);
  const globe = group(world, 'globe', [x, y, z]);
  for (const [name, kilometres, color] of LAYERS) {
    const geometry = sphere((RADIUS * kilometres) / LAYERS[0][1], { segments: 48 });
    const paints = color ? { color, emissive: color, emissiveIntensity: 0.25 } : { colorMap: paint(512, 256, surface) };
    world.spawn({ name, parent: globe }, Mesh({ geometry, material: material(paints) }));
  }
  return globe;
}

/** Private overrides: each looks inside alone, and a host who leads shows everyone. */
export function offerLayers(world: World): void {
  const own = panel(world, { title: 'Just for you', width: 220, dock: 'bottom-left', position: [2.7, 1.9, -1.7] });
  own.slider({ label: 'Peel the globe', max: LAYERS.length - 1, step: 1 }, (peeled) => {
    LAYERS.forEach(([name], index) => {
      const layer = world.find('globe')?.find(name);
      if (index < peeled) layer?.override(Look, { opacity: 0.12 });
      else layer?.clearOverride(Look);
    });
  });
}
