// Vertices changed at run time: a rippling sheet.
import { type Engine, Mesh, material, plane } from 'cyclorama';

export default async function (engine: Engine): Promise<void> {
  // With no normals it is shaded flat, so only the positions need to change.
  const sheet = plane(6, 6, { segments: 48 }).set({ normals: null });
  const positions = sheet.values.positions.slice();
  const water = material({ color: 'teal', roughness: 0.3, doubleSided: true });
  engine.world.spawn({ name: 'sheet' }, Mesh({ geometry: sheet, material: water }));

  const ripple = (time: number) => {
    for (let i = 0; i < positions.length; i += 3) {
      positions[i + 1] = 0.15 * Math.cos(4 * Math.hypot(positions[i], positions[i + 2]) - 3 * time);
    }
    sheet.set({ positions });
  };
  ripple(0);
  engine.on('update', ({ time }) => ripple(time));
}
