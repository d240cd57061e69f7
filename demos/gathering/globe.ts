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

function surface(across: number, up: number): Vec3 {
  const ring = 2.2 * Math.sin(up * Math.PI);
  const [x, y] = [
    9 + ring * Math.cos(across * 2 * Math.PI) + 3 * up,
    9 + ring * Math.sin(across * 2 * Math.PI) + 5 * up,
  ];
  const height = noise(x, y) * 0.65 + noise(x * 3, y * 3) * 0.25 + noise(x * 8, y * 8) * 0.1 - 0.54;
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
  const names = LAYERS.map(([name]) => name);
  const own = panel(world, {
    title: 'Look inside the globe',
    width: 230,
    dock: 'bottom-left',
    position: [2.7, 1.9, -1.7],
  });
  own.list({ items: names, value: names[0], rows: names.length }, (chosen) => {
    const depth = names.findIndex((name) => name === chosen);
    names.forEach((name, index) => {
      if (index < depth) world.find('globe')?.find(name)?.override(Look, { opacity: 0.12 });
      else world.find('globe')?.find(name)?.clearOverride(Look);
    });
  });
}
