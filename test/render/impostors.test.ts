import { expect, test } from 'vitest';
import { plantGrove } from './grove.ts';
import { isLit, onBothBackends, type Shot, toLinear } from './stage.ts';

/** Two for each copy in the grove. */
const CARD_TRIANGLES = 96;
/** Two layers of 416x416 texels, of four half floats. */
const ATLAS_BYTES = 2 * 416 ** 2 * 8;

/** The mean linear light of each channel, in each square of a side. */
function blocksOf(shot: Shot, side: number): number[] {
  const across = shot.width / side;
  const sums = Array(across ** 2 * 3).fill(0);
  shot.share((colour, x, y) => {
    const at = (Math.floor(y / side) * across + Math.floor(x / side)) * 3;
    for (const channel of [0, 1, 2]) sums[at + channel] += toLinear(colour[channel]) / side ** 2;
    return false;
  });
  return sums;
}

const total = (values: number[]) => values.reduce((sum, value) => sum + value, 0);

/** The light that is in another place or channel, in squares of a side, as a share of all the light. */
function misplaced(shot: Shot, truth: Shot, side: number): number {
  const [ours, true_] = [blocksOf(shot, side), blocksOf(truth, side)];
  return total(ours.map((value, at) => Math.abs(value - true_[at]))) / total(true_);
}

onBothBackends((stage) => {
  const triangles = () => stage.read((s) => s.graphics.stats.trianglesDrawn);
  const drawWith = (lod: boolean) => stage.draw((s, lod) => Object.assign(s.graphics, { lod }) && null, lod);
  const sunlit = async (options = {}) => {
    await stage.read(plantGrove, options);
    await stage.read((s) => {
      s.light = s.sun(3, [1, 1, 1]);
    });
  };
  /** The whole picture's light is within `whole`, and that of squares of 8 pixels within `local`. */
  async function expectLikeMeshes({ whole = 0.08, local = 0.22, others = 0 } = {}) {
    const meshes = await drawWith(false);
    expect(await triangles()).toBeGreaterThan(50_000);
    const cards = await drawWith(true);
    expect(await triangles()).toBe(CARD_TRIANGLES + others);
    expect(misplaced(cards, meshes, 192)).toBeLessThan(whole);
    expect(misplaced(cards, meshes, 8)).toBeLessThan(local);
    return cards;
  }

  test.each([
    ['vertex colours', {}],
    ['masked leaves', { shape: 'leaves' }],
    ['perspective', { perspective: true }],
    ['a tint', { tint: 'yellow', surface: { color: '#c0c0ff' } }],
    ['mirrored and stretched copies', { scale: [-0.9, 0.6, 0.8] }],
    ['an unlit material', { surface: { unlit: true } }],
  ])('impostors look like their meshes: %s', async (_, options) => {
    await sunlit(options);
    await expectLikeMeshes();
  });

  test('impostors keep to their boxes, which are all that occlusion tests', async () => {
    await stage.open({ lod: true, antialias: true });
    await sunlit({ shape: 'bar', surface: { unlit: true }, height: 16, copies: 96 });
    // Seen nearly end on, so that the neighbouring views show them much wider. Every box ends at x = 0.
    await stage.read((s) => {
      for (const [index, copy] of s.grove.children.entries()) {
        copy.setRotation(0, 0, 0, 1).rotateY(((index % 9) - 4) / 80);
        copy.setPosition(-s.measure(copy.setPosition(0, 0, 0)).bounds.max[0] - 0.02, (index - 48) * 0.16, 0);
      }
    });
    const { right } = (await drawWith(true)).box((colour) => Math.max(...colour) > 0);
    expect([await triangles(), right]).toEqual([192, 95]);
  });

  test('impostors a few pixels across keep their light', async () => {
    await sunlit({ height: 80 });
    // The meshes themselves are noisy at this size.
    await expectLikeMeshes({ local: 0.3 });
  });

  test('impostors show maps of normals, metal and emission', async () => {
    await sunlit({ shape: 'rock' });
    const plain = await drawWith(true);
    await stage.read((s) => {
      const [normalMap, metallicMap, emissiveMap] = [
        [190, 128, 240],
        [0, 0, 128],
        [0, 0, 160],
      ].map((pixel) => s.image([[pixel]]));
      s.paint.set({ normalMap, metallicMap, emissiveMap, metallic: 1, emissive: 'white' });
    });
    expect(misplaced(await expectLikeMeshes(), plain, 192)).toBeGreaterThan(0.3);
  });

  test('impostors show in a mirror', async () => {
    await sunlit({ perspective: true });
    await stage.read((s) => {
      s.camera.setPosition(0, 0, 10).lookAt([0, 0, 20]);
      s.world.spawn({ position: [0, 0, 30] }, s.Portal({ mirror: true, size: [18, 18] })).rotateY(Math.PI);
    });
    await expectLikeMeshes();
  });

  test('impostors keep their coverage with antialiasing', async () => {
    await stage.open({ antialias: true });
    await sunlit({ surface: { color: 'black', emissive: 'white', specular: 0 } });
    await expectLikeMeshes();
  });

  test('impostors follow a light that turns or changes colour after baking', async () => {
    await sunlit({ shape: 'rock' });
    const before = await expectLikeMeshes();
    await stage.read((s) => void s.light.setPosition(-1, -0.5, 0.3).lookAt([0, 0, 0]));
    const turned = await expectLikeMeshes();
    expect(misplaced(turned, before, 8)).toBeGreaterThan(0.6);
    const red = await stage.draw((s) => s.light.set(s.Light, { color: 'red' }));
    expect(await triangles()).toBe(CARD_TRIANGLES);
    expect(red.share(([, green, blue]) => green + blue > 0)).toBe(0);
    expect(red.share(isLit)).toBeGreaterThan(0.05);
  });

  test('impostors cast shadows and take them', async () => {
    await sunlit();
    await stage.read((s) => {
      s.light.set(s.Light, { shadows: true });
      s.panel({ color: 'gray' }, { position: [0, 0, -1.5], scale: 24 });
      // Out of view, it shades the right of the grove.
      s.panel({}, { position: [32, 20, 20], scale: [20, 60, 1] });
    });
    const cards = await expectLikeMeshes({ others: 2 });
    expect(cards.share((colour, x) => x > 124 && isLit(colour))).toBe(0);
  });

  test('frames draw meshes while a row is baked in each, and ready() waits for the rest', async () => {
    await sunlit({ shape: 'leaves' });
    const green = await drawWith(true);
    const counts = await stage.read(async (s) => {
      s.leafImage.set({ pixels: { width: 1, height: 1, data: Uint8Array.of(255, 0, 0, 255) } });
      const counts = [];
      while (counts.length < 60 && counts.at(-1) !== 96) {
        s.engine.step(0);
        await s.graphics.finished();
        if (counts.length > 0 || s.graphics.stats.trianglesDrawn > 96) counts.push(s.graphics.stats.trianglesDrawn);
      }
      return counts;
    });
    // Thirty frames of rest, and then thirteen rows.
    expect(counts.length).toBeGreaterThan(40);
    expect(counts.at(-1)).toBe(CARD_TRIANGLES);
    expect(misplaced(await expectLikeMeshes(), green, 192)).toBeGreaterThan(1);
  });

  test('the change to impostors fades, with no jump in the light', async () => {
    await sunlit();
    await drawWith(true);
    const [lights, counts] = [[], []];
    for (let height = 19; height < 25; height += 0.75) {
      const shot = await stage.draw((s, height) => {
        s.camera.set(s.Camera, { height });
        for (const [index, copy] of s.grove.children.entries()) copy.visible = Math.abs((index % 8) - 3.5) < 3;
      }, height);
      lights.push(total(blocksOf(shot, 192)) * height ** 2);
      counts.push(await triangles());
    }
    expect([counts[0], counts.at(-1)]).toEqual([36 * 3212, 72]);
    expect(counts).toContain(36 * 3212 + 72);
    expect(Math.max(...lights) / Math.min(...lights)).toBeLessThan(1.1);
  });

  test('few copies, simple shapes and blended materials stay meshes, and copies that come later count', async () => {
    for (const options of [{ shape: 'crate' }, { surface: { opacity: 0.5 } }, { copies: 12 }]) {
      await stage.read((s) => s.grove?.destroy());
      await stage.read(plantGrove, options);
      await drawWith(true);
      expect(await triangles()).toBeGreaterThanOrEqual(48 * 12);
    }
    await stage.draw((s) => {
      for (let i = 0; i < 4; i++) s.world.spawn({ position: [i * 3, 5, 0] }, s.Mesh(s.grove.children[0].get(s.Mesh)));
    });
    expect(await triangles()).toBe(32);
  });

  test('an atlas goes with its last copy', async () => {
    const bytes = async () => {
      await drawWith(true);
      return stage.read((s) => s.graphics.renderer.info.memory.texturesSize);
    };
    const sizes = [];
    for (let round = 0; round < 2; round++) {
      await stage.read(plantGrove, {});
      sizes.push(await bytes());
      await stage.read((s) => s.grove.destroy());
      sizes.push(await bytes());
    }
    expect(sizes[2] - sizes[3]).toBeGreaterThanOrEqual(ATLAS_BYTES);
    expect(sizes[2] - sizes[3]).toBeLessThan(ATLAS_BYTES * 1.5);
    expect(sizes[3]).toBe(sizes[1]);
  });

  test('impostors come back after a lost device', async () => {
    await stage.open();
    await sunlit();
    const before = await drawWith(true);
    const after = await stage.draw(async ({ graphics: { canvas, renderer, backend } }) => {
      if (backend === 'webgpu') return renderer.onDeviceLost({ message: 'unplugged' });
      const loser = canvas.getContext('webgl2').getExtension('WEBGL_lose_context');
      loser.loseContext();
      await new Promise((resolve) => canvas.addEventListener('webglcontextlost', () => setTimeout(resolve)));
      loser.restoreContext();
    });
    expect(await stage.takeWarnings()).toEqual(['device-lost']);
    expect(await triangles()).toBe(CARD_TRIANGLES);
    expect(after.difference(before, 1)).toBe(0);
  });
});
