import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { exrFile, hdrFile, pillow } from '../files/image-files.ts';
import { describeWith, shared } from '../support/needs.ts';
import { colourDistance } from '../support/pixels.ts';
import { expectLight, onBothBackends } from './stage.ts';

const QUARTERS = [
  [-0.5, 0.5, [200, 30, 30]],
  [0.5, 0.5, [30, 200, 30]],
  [-0.5, -0.5, [30, 30, 200]],
  [0.5, -0.5, [128, 128, 128]],
];

/** Four colours in the format that Pillow knows by this name. */
const quarters = (format) => [
  ...pillow(`import io
image = Image.new('RGB', (2, 2))
image.putdata([tuple(color) for color in ${JSON.stringify(QUARTERS.map(([, , color]) => color))}])
file = io.BytesIO()
image.resize((64, 64), 0).save(file, '${format}', quality=95)
sys.stdout.buffer.write(file.getvalue())`),
];

onBothBackends((stage) => {
  describeWith('pillow', 'a texture', () => {
    test.each(['PNG', 'JPEG', 'WEBP', 'GIF', 'BMP', 'TGA', 'PCX'])(
      'in %s is upright, in its colours',
      async (format) => {
        const shot = await stage.draw(async (s, bytes) => {
          s.panel({ unlit: true, color: 'white', colorMap: await s.engine.loadTexture(Uint8Array.from(bytes)) });
        }, quarters(format));
        for (const [x, y, color] of QUARTERS) expect(colourDistance(shot.on(x, y), color)).toBeLessThanOrEqual(4);
      },
    );

    test('in WebP is exported from a page too', async () => {
      const pixel = await stage.read(async (s, bytes) => {
        const { data } = await s.decodeImage(await s.portableImage({ bytes: Uint8Array.from(bytes) }));
        return [...data.subarray(0, 3)];
      }, quarters('WEBP'));
      expect(colourDistance(pixel, QUARTERS[0][2])).toBeLessThanOrEqual(4);
    });
  });

  describeWith('shared', 'a KTX2 texture', () => {
    test('looks as its decoded pixels do', async () => {
      const path = 'corpus/gltf/cesium/CesiumGltfReader/test/data/CesiumBalloon/CesiumBalloonKTX2.glb';
      const glb = readFileSync(shared(path));
      const bytes = [...glb.subarray(glb.indexOf('\xabKTX 20', 0, 'latin1'))];
      const shot = await stage.draw(async (s, bytes) => {
        const packed = await s.engine.loadTexture(Uint8Array.from(bytes));
        const plain = s.texture({ pixels: await s.decodeImage(packed.values) });
        for (const [x, colorMap] of [
          [-0.5, packed],
          [0.5, plain],
        ])
          s.panel({ unlit: true, color: 'white', colorMap }, { position: [x, 0, 0], scale: [1, 2, 1] });
      }, bytes);
      const places = Array.from({ length: 64 }, (_, i) => [(i % 8) / 8 + 1 / 64, (i >> 3) / 4 - 0.9]);
      const apart = places.map(([x, y]) => colourDistance(shot.on(x - 1, y), shot.on(x, y))).sort((a, b) => a - b);
      expect(apart[48]).toBeLessThan(20);
      expect(shot.share((colour) => Math.max(...colour) - Math.min(...colour) > 40)).toBeGreaterThan(0.1);
    });
  });

  test.each([
    ['HDR', hdrFile],
    ['EXR', exrFile],
  ])('an environment in %s lights from above with values over 1', async (_, write) => {
    const rows = Array.from({ length: 16 }, (_, y) => Array(32).fill(y < 8 ? [4, 2, 1] : [0.5, 0.5, 2]));
    const shot = await stage.draw(
      async (s, bytes) => {
        s.environment.set(s.Environment, {
          image: await s.engine.loadTexture(Uint8Array.from(bytes)),
          exposure: 0.125,
        });
        s.world.spawn(
          {},
          s.Mesh({ geometry: s.sphere(1), material: s.material({ color: 'white', metallic: 1, roughness: 0 }) }),
        );
      },
      [...write(rows)],
    );
    expectLight(shot.on(0, 0.6), [0.5, 0.25, 0.125], 5);
    expectLight(shot.on(0, -0.6), [0.0625, 0.0625, 0.25], 5);
  });
});
