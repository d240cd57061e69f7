import { expect, test } from 'vitest';
import { expectLight, onBothBackends, toLinear } from './stage.ts';

const SHARE = 0.4;
const TINT = [200, 100, 30];
const [R, G, B, A] = [0, 1, 2, 3].map((channel) => [255, 255, 255, 255].with(channel, SHARE * 255));
const COATED = { color: 'black', specular: 0, clearcoat: 1, clearcoatRoughness: 0.8 };
const VELVET = { color: 'black', sheenColor: 'white', sheenRoughness: 1 };
const FILM = { color: 'black', iridescence: 1, iridescenceIor: 2, iridescenceThicknessMin: 0 };
const GLASS = { transmission: 1, roughness: 0, thickness: 1, attenuationDistance: 1, attenuationColor: [1, 0.2, 0.2] };

onBothBackends((stage) => {
  // The channels are those of glTF and its extensions.
  test.each([
    ['roughnessMap', G, { metallic: 1, roughness: 1 }, { roughness: SHARE }],
    ['metallicMap', B, { metallic: 1 }, { metallic: SHARE }],
    ['opacityMap', G, { alphaMode: 'blend' }, { opacity: SHARE }],
    ['specularMap', A, { color: 'black', ior: 3 }, { specular: SHARE }],
    ['specularColorMap', TINT, { color: 'black', ior: 3 }, { specularColor: TINT.map(toLinear) }],
    ['clearcoatMap', R, { ...COATED, clearcoatRoughness: 0.4 }, { clearcoat: SHARE }],
    ['clearcoatRoughnessMap', G, COATED, { clearcoatRoughness: 0.8 * SHARE }],
    ['sheenColorMap', TINT, VELVET, { sheenColor: TINT.map(toLinear) }],
    ['sheenRoughnessMap', A, VELVET, { sheenRoughness: SHARE }],
    ['transmissionMap', R, GLASS, { transmission: SHARE }],
    ['thicknessMap', G, GLASS, { thickness: SHARE }],
    ['iridescenceMap', R, { ...FILM, iridescenceThicknessMax: 200 }, { iridescence: SHARE }],
    ['iridescenceThicknessMap', G, { ...FILM, iridescenceThicknessMax: 340 }, { iridescenceThicknessMax: 340 * SHARE }],
    ['anisotropyMap', [255, 128, SHARE * 255], { metallic: 1, roughness: 0.3, anisotropy: 1 }, { anisotropy: SHARE }],
  ])('an even %s does what its factor would', async (name, pixel, surface, factor) => {
    const unmapped = await stage.draw((s, surface) => {
      s.environment.set(s.Environment, { background: 'gray' });
      s.paint = s.material(surface);
      s.world.spawn({}, s.Mesh({ geometry: s.sphere(1), material: s.paint }));
      s.sun(2, [1, 1, 2]);
    }, surface);
    const mapped = await stage.draw((s, { name, pixel }) => s.paint.set({ [name]: s.image([[pixel]]) }), {
      name,
      pixel,
    });
    const factored = await stage.draw((s, changes) => s.paint.set(changes), { [name]: null, ...factor });
    expect(mapped.difference(unmapped, 6)).toBeGreaterThan(0.02);
    expect(mapped.difference(factored, 4)).toBeLessThan(0.002);
  });

  test('a material with a different image in every map keeps the most telling, under shadows and a sky', async () => {
    const shot = await stage.draw((s) => {
      const names = Object.keys(s.material().values).filter((key) => key.endsWith('Map'));
      const maps = Object.fromEntries(
        names.map((name) => [name, s.image([[/normal/i.test(name) ? [128, 128, 255] : [255, 255, 255]]])]),
      );
      const lobes = {
        clearcoat: 0.01,
        sheenColor: [0.01, 0, 0],
        transmission: 0.01,
        iridescence: 0.01,
        anisotropy: 0.01,
      };
      s.panel({ ...lobes, ...maps, roughness: 1, specular: 0, colorMap: s.image([[[255, 128, 0]]]) });
      s.environment.set(s.Environment, { image: s.image([[[0, 0, 0]]]) });
      s.sun(Math.PI, [1, 0, 1], { shadows: true });
    });
    for (const [channel, albedo] of [1, toLinear(128), 0].entries()) {
      expect(toLinear(shot.centre[channel])).toBeCloseTo(albedo * Math.SQRT1_2, 1);
    }
    await stage.takeWarnings();
  });

  test('a clearcoat normal map turns the coat and not the base', async () => {
    const shot = await stage.draw((s) => {
      const clearcoatNormalMap = s.image([[[204, 128, 230]]]);
      s.panel({ color: [0.5, 0, 0], specular: 0, clearcoat: 1, clearcoatRoughness: 0.4, clearcoatNormalMap });
      // The view, mirrored about the normal (0.6, 0, 0.8).
      s.sun(3, [0.96, 0, 0.28]);
    });
    const [red, green] = shot.centre.map(toLinear);
    expect(green).toBeGreaterThan(0.3);
    expect(red - green).toBeCloseTo((0.96 * 0.5 * 3 * 0.28) / Math.PI, 1);
  });

  test('an occlusion map dims the light from all around, and not a lamp', async () => {
    const shot = await stage.draw((s) => {
      const image = s.texture({ pixels: { width: 2, height: 1, data: Float32Array.of(1, 0, 0, 1, 1, 0, 0, 1) } });
      s.environment.set(s.Environment, { image, intensity: 10 });
      // Dark, since three gives a pale surface back the light that bounces within its creases.
      s.panel({
        color: [0.1, 0.1, 0.1],
        specular: 0,
        roughness: 1,
        occlusionMap: s.image([[[51, 255, 255]]]),
        occlusionStrength: 0.5,
      });
      s.sun(5 * Math.PI, [0, 0, 1], { color: 'blue' });
    });
    expectLight(shot.centre, [0.6, 0, 0.5], 3);
  });
});
