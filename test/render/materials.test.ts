import { describe, expect, test } from 'vitest';
import { expectExtent, expectLight, onBothBackends, toLinear } from './stage.ts';

/** Seen and lit head on, a GGX lobe of roughness 0.4 sends back F0 / (4π α²) of each lux, where α = roughness². */
const PEAK = 1 / (4 * Math.PI * 0.4 ** 4);
const BLACK = { color: 'black', roughness: 0.4 };
const GLASS = { transmission: 1, roughness: 0, specular: 0 };

onBothBackends((stage) => {
  const headOn = (surface, lux) =>
    stage.draw((s, { surface, lux }) => [s.panel(surface), s.sun(lux)], { surface, lux });

  describe('the highlight', () => {
    test.each([
      ['a metal has its colour', { metallic: 1, roughness: 0.4, color: [0.8, 0.4, 0.2] }, 0.2, [0.8, 0.4, 0.2]],
      ['a dielectric is 4%', BLACK, 4, [0.04, 0.04, 0.04]],
      ['a dielectric follows ior', { ...BLACK, ior: 2 }, 2, [1 / 9, 1 / 9, 1 / 9]],
      [
        'a dielectric follows specular',
        { ...BLACK, specular: 0.5, specularColor: [1, 0.5, 0.25] },
        8,
        [0.02, 0.01, 0.005],
      ],
      ['a clearcoat is 4%', { ...BLACK, specular: 0, clearcoat: 0.5, clearcoatRoughness: 0.4 }, 8, [0.02, 0.02, 0.02]],
    ])('of %s', async (_, surface, lux, reflectance) => {
      const shot = await headOn(surface, lux);
      const expected = reflectance.map((f0) => f0 * PEAK * lux);
      expectLight(shot.centre, expected, 4);
      // An orthographic view sees all of a flat surface from one direction.
      expectLight(shot.on(0.9, 0.9), expected, 4);
    });

    test('of a lamp is where a mirror would show it', async () => {
      const shot = await stage.draw((s) => {
        s.camera.setPosition(0, 0, 1).set(s.Camera, { projection: 'perspective', fov: 90 });
        s.panel({ metallic: 1, roughness: 0.15 });
        s.world.spawn({ position: [1, -0.5, 1] }, s.Light({ intensity: 0.01 }));
      });
      const [left, bottom, right, top] = shot.extent(([red]) => red > 128);
      expectExtent([(left + right) / 2, (bottom + top) / 2], [0.5, -0.25]);
    });

    test.each([
      ['along the tangent', 0, [0.5, 0], [0, 0.5]],
      ['anticlockwise from it', Math.PI / 4, [0.35, 0.35], [0.35, -0.35]],
    ])('is stretched by anisotropy %s', async (_, anisotropyRotation, along, across) => {
      const shot = await stage.draw((s, anisotropyRotation) => {
        s.panel({ metallic: 1, roughness: 0.3, anisotropy: 0.8, anisotropyRotation });
        s.world.spawn({ position: [0, 0, 1] }, s.Light({ intensity: 0.5 }));
      }, anisotropyRotation);
      expect(toLinear(shot.on(...along)[0])).toBeGreaterThan(4 * toLinear(shot.on(...across)[0]) + 0.05);
    });

    // A film of index 2 on glass reflects most at a wavelength of 8d / 3, and least at 4d.
    test.each([
      [200, Math.max],
      [133, Math.min],
    ])('of a film %i nm thick is coloured by interference', async (iridescenceThicknessMax, extreme) => {
      const film = { ...BLACK, iridescence: 1, iridescenceIor: 2, iridescenceThicknessMax };
      const { centre } = await headOn(film, 1);
      expect(centre[1]).toBe(extreme(...centre));
      expect(Math.max(...centre) - Math.min(...centre)).toBeGreaterThan(25);
    });
  });

  test('sheen colours the rim more than the middle', async () => {
    const shot = await stage.draw((s) => {
      const velvet = s.material({ color: 'black', specular: 0, sheenColor: 'red', sheenRoughness: 0.5 });
      s.world.spawn({}, s.Mesh({ geometry: s.sphere(1), material: velvet }));
      s.sun(3);
    });
    const [red, green, blue] = shot.on(0.85, 0);
    expect(red).toBeGreaterThan(shot.centre[0] + 60);
    expect([green, blue]).toEqual([0, 0]);
  });

  test('emission needs no light, and follows its strength, its map and exposure', async () => {
    const shot = await stage.draw((s) => {
      s.environment.set(s.Environment, { exposure: 0.1 });
      s.panel({ emissive: [1, 0.5, 1], emissiveIntensity: 8, emissiveMap: s.image([[[255, 255, 128]]]) });
    });
    expectLight(shot.centre, [0.8, 0.4, 0.8 * toLinear(128)]);
  });

  describe('glass', () => {
    /** A pane before a wall that is white above y = 0 and right of x = 0, seen from far away. */
    function throughGlass(s, { glass, tilt = 0 }) {
      s.camera
        .setPosition(0, 0, 50)
        .set(s.Camera, { projection: 'perspective', fov: (Math.atan(1 / 50) * 360) / Math.PI });
      s.panel({ unlit: true }, { position: [1, 1, -2] });
      s.panel(glass, { scale: 1 }, { positions: [-2, 2, 0, -2, -2, 0, 2, -2, 0, 2, 2, 0] }).rotateY(tilt);
    }

    test('shows what is behind it, tinted by its colour', async () => {
      const shot = await stage.draw(throughGlass, { glass: { ...GLASS, color: [1, 0.5, 0.25] } });
      expectLight(shot.on(0.5, 0.5), [1, 0.5, 0.25], 6);
      for (const [x, y] of [
        [-0.5, 0.5],
        [0.5, -0.5],
      ]) {
        expectLight(shot.on(x, y), 0);
      }
    });

    test("absorbs by Beer's law", async () => {
      const glass = { ...GLASS, thickness: 0.5, attenuationDistance: 0.25, attenuationColor: [1, 0.7, 0.4] };
      expectLight((await stage.draw(throughGlass, { glass })).on(0.5, 0.5), [1, 0.49, 0.16], 6);
    });

    test("bends by Snell's law, and blue more than red if it disperses", async () => {
      const tilt = Math.PI / 4;
      const edge = (ior: number) => 1.5 * Math.sin(tilt - Math.asin(Math.sin(tilt) / ior));
      const shot = await stage.draw(throughGlass, { glass: { ...GLASS, thickness: 1.5, dispersion: 20 }, tilt });
      // KHR_materials_dispersion spreads the index by (ior - 1) × 0.025 × dispersion to each side.
      const edges = [0, 1, 2].map((channel) => shot.extent((colour) => colour[channel] > 180)[0]);
      expectExtent(edges, [1.25, 1.5, 1.75].map(edge), 1.5);
    });

    test('shows the right things in each of two views, with antialiasing, and after a resize', async () => {
      await stage.open({ antialias: true });
      await stage.draw(throughGlass, { glass: GLASS });
      for (const width of [64, 128]) {
        const shot = await stage.draw((s, width) => {
          s.graphics.canvas.style.width = `${width}px`;
          const camera = s.camera.clone().rotateZ(Math.PI);
          s.engine.observer.setViews([{ viewport: [0, 0, 0.5, 1] }, { camera, viewport: [0.5, 0, 0.5, 1] }]);
        }, width);
        const whites = [0.5, -0.5].map((y) => [-0.75, -0.25, 0.25, 0.75].map((x) => Number(shot.on(x, y)[0] > 200)));
        expect(whites.map((row) => row.join(''))).toEqual(['0100', '0010']);
      }
    });

    test('lies under a blended surface in front of it, and over one behind it', async () => {
      await stage.draw(throughGlass, { glass: { ...GLASS, color: [1, 1, 0.5] } });
      const shot = await stage.draw((s) => {
        s.panel({ unlit: true, color: 'blue', opacity: 0.5 }, { position: [-0.5, 0.5, 1], scale: 1 });
        s.panel({ unlit: true, color: 'blue', opacity: 0.5 }, { position: [-0.5, -0.5, -1], scale: 1 });
      });
      expectLight(shot.on(-0.5, 0.5), [0, 0, 0.5], 6);
      expectLight(shot.on(-0.5, -0.5), [0, 0, 0.25], 6);
    });

    test('is blended at low quality', async () => {
      await stage.open({ quality: 'low' });
      const shot = await stage.draw(throughGlass, { glass: GLASS });
      expect(shot.on(0.5, 0.5)[0]).toBeGreaterThan(shot.on(-0.5, 0.5)[0] + 150);
    });
  });
});
