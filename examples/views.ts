// Three views in each frame: two off-axis halves that join with no seam, and a plan from above.
import { Camera, cone, type Engine, Mesh, material, plane } from 'cyclorama';

export default async function ({ world, observer }: Engine): Promise<void> {
  world.spawn({}, Mesh({ geometry: plane(12), material: material({ color: 'darkseagreen' }) }));
  const tree = Mesh({ geometry: cone(0.5, 2), material: material({ color: 'seagreen' }) });
  for (let i = 0; i < 12; i++)
    world.spawn({ position: [Math.cos(i * 2.4) * i * 0.4, 1, Math.sin(i * 2.4) * i * 0.4] }, tree);

  world.spawn({ position: [0, 3, 10] }, Camera()).lookAt([0, 1, 0]);
  const above = world.spawn({ position: [0, 20, 0] }, Camera({ projection: 'orthographic', height: 12 }));
  observer.setViews([
    { viewport: [0, 0, 0.5, 1], frustum: { left: -0.8, right: 0, bottom: -0.45, top: 0.45 } },
    { viewport: [0.5, 0, 0.5, 1], frustum: { left: 0, right: 0.8, bottom: -0.45, top: 0.45 } },
    { viewport: [0.76, 0.04, 0.2, 0.3], camera: above.lookAt([0, 0, 0]) },
  ]);
}
