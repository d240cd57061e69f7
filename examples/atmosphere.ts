// A hall at sunrise: height fog, mist on the floor, shafts from the windows, halos, bloom and ambient occlusion.
import {
  AmbientOcclusion,
  Bloom,
  box,
  Camera,
  cylinder,
  type Engine,
  Environment,
  Fog,
  FogVolume,
  Halo,
  Light,
  LightShafts,
  Mesh,
  material,
  sphere,
  type Vec3,
} from 'cyclorama';

export default async function ({ world }: Engine): Promise<void> {
  const stone = material({ color: '#9c9484', roughness: 0.9 });
  const block = (position: Vec3, size: Vec3, surface = stone) =>
    world.spawn({ position }, Mesh({ geometry: box(...size), material: surface }));

  block([0, -0.5, 0], [400, 1, 400], material({ color: '#6b665c', roughness: 0.8 }));
  block([0, 6.8, -13], [11, 0.6, 42]);
  const column = Mesh({ geometry: cylinder(0.45, 6), material: stone });
  const bulb = Mesh({
    geometry: sphere(0.1),
    material: material({ emissive: '#ffb060', emissiveIntensity: 12 }),
    castShadow: false,
  });
  for (let z = 8; z > -34; z -= 3) {
    for (const x of [-4.5, 4.5]) {
      world.spawn({ position: [x, 3.3, z] }, column);
      for (const y of [0.15, 6.35]) block([x, y, z], [1.3, 0.3, 1.3]);
    }
    // The west wall has a high window in every other bay.
    const sill = z % 2 === 0 ? 5.8 : 3.6;
    block([-5, sill / 2, z - 1.5], [0.4, sill, 3]);
    block([-5, 6.2, z - 1.5], [0.4, 0.8, 3]);
    if (z % 2 === 0) continue;
    block([3.8, 2.85, z], [0.6, 0.06, 0.06], material({ color: '#222' }));
    world.spawn(
      { position: [3.55, 2.98, z] },
      bulb,
      Light({ color: '#ffb060', intensity: 3, range: 8 }),
      Halo({ radius: 0.7 }),
    );
  }

  world.spawn({}, Environment({ background: '#6f8fb8', intensity: 0.22 }));
  world
    .spawn(
      { position: [-10, 7, -2.5] },
      Light({ type: 'directional', color: '#ffdcae', intensity: 12, shadows: true, range: 60 }),
    )
    .lookAt([0, 0, 0]);
  world.spawn(
    {},
    Fog({ color: '#6d7f99', density: 0.018, height: 8 }),
    LightShafts({ density: 0.04, anisotropy: 0.3, distance: 20 }),
  );
  world.spawn({ position: [0, 0, -4] }, FogVolume({ size: [9, 1.6, 14], color: '#9fb0c4', density: 0.12 }));
  world.spawn({}, Bloom({ intensity: 0.35 }), AmbientOcclusion({ radius: 0.7 }));
  world.spawn({ position: [2.4, 1.6, 6] }, Camera({ fov: 58 })).lookAt([-1.2, 2.7, -4]);
}
