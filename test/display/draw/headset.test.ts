import { encode } from 'fast-png';
import { Matrix4, Quaternion, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { useBrowser } from '../../support/browser.ts';
import { Picture } from '../../support/pixels.ts';
import { EYE } from './stand-in-session.ts';
import { expectNear, GREEN, KIT, RED, spot } from './support.ts';

const [WIDTH, HEIGHT] = EYE;
const areaOf = (eye: number) => [eye * WIDTH, 0, WIDTH, HEIGHT];

/** With `alpha`, that channel as grey. */
function pictureOf({ pixels }, alpha = false): Picture {
  const data = Uint8Array.from({ length: 2 * WIDTH * HEIGHT * 3 }, (_, at) => {
    const [row, column] = [Math.floor(at / 3 / (2 * WIDTH)), Math.floor(at / 3) % (2 * WIDTH)];
    return pixels[((HEIGHT - 1 - row) * 2 * WIDTH + column) * 4 + (alpha ? 3 : at % 3)];
  });
  return new Picture(encode({ width: 2 * WIDTH, height: HEIGHT, data, channels: 3 }));
}

function projected(point: number[], { projectionMatrix, position, rotation }) {
  const pose = new Matrix4().compose(new Vector3(...position), new Quaternion(...rotation), new Vector3(1, 1, 1));
  const { x, y } = new Vector3(...point)
    .applyMatrix4(pose.invert())
    .applyMatrix4(new Matrix4().fromArray(projectionMatrix));
  return [((x + 1) * WIDTH) / 2, ((1 - y) * HEIGHT) / 2];
}

// The browser that is set up for WebGPU runs WebGL2 on SwiftShader, which has multiview.
describe.each([
  ['side by side', 'webgl2', false],
  ['with multiview', 'webgpu', true],
])('a headset, %s,', (name, browser, layers) => {
  const site = useBrowser(browser, KIT);

  test("puts things where each eye's own matrix says, in one pass", async () => {
    const [near, text] = [
      [0.1, 1.5, -0.2],
      [-0.3, 1.8, -0.4],
    ];
    const { frame, multiview, foveation, governor, calls } = await site.page.evaluate(
      async ({ layers, near, text }) => {
        const stage = await kit.open([32, 32], { backend: 'webgl2', plugins: ['ui'] });
        const { graphics, world, marker, Text } = stage;
        marker(near, 'red', 0.03);
        world.spawn(
          { position: text },
          Text({ text: 'o', color: 'lime', background: 'lime', size: 0.04, anchor: 'center' }),
        );
        const { output, state, governed, frame } = await kit.wear(stage, { layers });
        const drawn = await frame([0.1, 1.6, 0.3], { yaw: 0.3, cant: 0.15 });
        const [calls, during] = [graphics.stats.drawCalls, { ...governed, frameRate: graphics.governor.frameRate }];
        output.close();
        const { enabled, frameRate } = graphics.governor;
        const foveation = (state.baseLayer ?? state.layers[0]).fixedFoveation;
        return {
          frame: drawn,
          multiview: output.multiview,
          foveation,
          calls,
          governor: [during, { enabled, frameRate }],
        };
      },
      { layers, near, text },
    );
    const picture = pictureOf(frame);
    for (const eye of [0, 1]) {
      expectNear(spot(picture, RED, areaOf(eye)), projected(near, frame.views[eye]));
      expectNear(spot(picture, GREEN, areaOf(eye)), projected(text, frame.views[eye]));
    }
    expect([multiview, foveation, frame.error, frame.targets]).toEqual([layers, 0.7, 0, 1]);
    expect(frame.draws).toBe(layers ? calls : 2 * calls);
    expect(governor).toEqual([
      { enabled: true, frameRate: 90 },
      { enabled: false, frameRate: 60 },
    ]);
  });

  test('looks in one pass as it does eye by eye, which a world with a mirror is drawn by', async () => {
    const [direct, copied] = await site.page.evaluate(async (layers) => {
      const stage = await kit.open([32, 32], {
        backend: 'webgl2',
        plugins: ['particles', 'ui'],
        features: { shadowSize: 256 },
      });
      const { engine, world, environment, Environment, HudText, ParticleEffect, Portal, texture } = stage;
      kit.yard(stage, { mirror: false });
      const data = Uint8Array.from({ length: 8 * 4 * 4 }, (_, at) => (at % 4 === 3 ? 255 : 90 + ((at * 37) % 120)));
      environment.set(Environment, { image: texture({ pixels: { width: 8, height: 4, data } }) });
      world.spawn({ position: [0.5, -1.5, -2] }, ParticleEffect({ preset: 'fire' }));
      world.spawn({}, HudText({ text: 'Head up', size: 90 }));
      engine.step(3, { draw: false });
      const { frame } = await kit.wear(stage, { layers });
      const direct = await frame([0, 0, 0], { yaw: -0.6 });
      world.spawn({ position: [0, -9, 0] }, Portal({ mirror: true }));
      return [direct, await frame([0, 0, 0], { yaw: -0.6 })];
    }, layers);
    const [one, other] = [direct, copied].map((frame, index) => pictureOf(frame).save(`headset-${name}-${index}`));
    expect([direct.targets, copied.targets, direct.error, copied.error]).toEqual([1, 3, 0, 0]);
    expect(one.difference(other, 12)).toBeLessThan(0.05);
  });

  test('leaves out only what is hidden from both eyes', async () => {
    const { frame, stats } = await site.page.evaluate(async (layers) => {
      const stage = await kit.open([32, 32], { backend: 'webgl2', occlusion: 'always', lod: false });
      const { world, graphics, marker, Mesh, box } = stage;
      // It hides what is far ahead from the left eye and from between the eyes, but not from the right eye.
      world.spawn({ position: [-0.988, 0, -0.1] }, Mesh({ geometry: box(2, 2, 0.001) }));
      marker([0, 0, -5], 'red', 0.2);
      for (let i = 0; i < 10; i++) marker([-3, i / 5 - 1, -5], 'lime');
      const frame = await (await kit.wear(stage, { layers })).frame();
      return { frame, stats: { ...graphics.stats } };
    }, layers);
    const picture = pictureOf(frame);
    expect(spot(picture, RED, areaOf(0))).toBeNull();
    expectNear(spot(picture, RED, areaOf(1)), projected([0, 0, -5], frame.views[1]));
    expect(stats.visible).toBe(2);
  });

  test('lets the room through where nothing is, and darkens the edges of sight', async () => {
    const [direct, shaded, faded, copied] = await site.page.evaluate(async (layers) => {
      const stage = await kit.open([32, 32], { backend: 'webgl2' });
      const { world, environment, Environment, Mesh, Portal, box, material, marker } = stage;
      environment.set(Environment, { background: 'white' });
      marker([0, 0, -2], 'red', 0.2);
      const pane = Mesh({ geometry: box(1, 1, 0.01), material: material({ color: 'black', opacity: 0.5 }) });
      world.spawn({ position: [0, 0, -1] }, pane);
      const { output, frame } = await kit.wear(stage, { layers, passthrough: true });
      const frames = [await frame()];
      for (const amounts of [{ vignette: 1 }, { vignette: 0, fade: 1 }]) {
        Object.assign(output, amounts);
        frames.push(await frame());
      }
      output.fade = 0;
      world.spawn({ position: [0, -9, 0] }, Portal({ mirror: true }));
      return [...frames, await frame()];
    }, layers);
    const places = [
      [0, 0, -2],
      [0.35, 0, -1],
      [-0.9, 0, -1],
    ].map((point) => projected(point, direct.views[0]));
    const covers = (frame) => places.map(([x, y]) => Math.round(pictureOf(frame, true).at(x, y)[0] / 127.5) / 2);
    expect(covers(direct)).toEqual([1, 0.5, 0]);
    expect(pictureOf(direct).at(...places[2])).toEqual([0, 0, 0]);
    expect(covers(shaded)).toEqual([1, 0.5, 1]);
    expect(pictureOf(shaded).at(...places[0])).toEqual(pictureOf(direct).at(...places[0]));
    expect(pictureOf(faded).share(([red]) => red > 0)).toBe(0);
    expect([covers(copied)[0], covers(copied)[2]]).toEqual([1, 0]);
  });
});

describe('a phone', () => {
  const site = useBrowser('webgl2', KIT);

  test('draws its one view, over a background that needs no camera, in one pass or copied', async () => {
    const frames = await site.page.evaluate(async () => {
      const stage = await kit.open([32, 32]);
      const { world, environment, Environment, Portal, marker, texture } = stage;
      const backgroundImage = texture({ pixels: { width: 1, height: 1, data: Uint8Array.of(0, 0, 255, 255) } });
      environment.set(Environment, { backgroundImage });
      marker([0, 0, -2], 'red', 0.2);
      const { frame } = await kit.wear(stage);
      const direct = await frame([0, 0, 0], { eyes: 1 });
      world.spawn({ position: [0, -9, 0] }, Portal({ mirror: true }));
      return [direct, await frame([0, 0, 0], { eyes: 1 })];
    });
    for (const frame of frames) {
      expectNear(spot(pictureOf(frame), RED, areaOf(0)), projected([0, 0, -2], frame.views[0]));
      expect(pictureOf(frame).at(5, 5)).toEqual([0, 0, 255]);
    }
  });
});
