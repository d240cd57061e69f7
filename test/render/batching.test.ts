import { describe, expect, test } from 'vitest';
import { Random } from '../../src/core/random.ts';
import { expectExtent, expectLight, isLit, onBothBackends } from './stage.ts';

const statsOf = (stage) => stage.read((s) => s.graphics.stats);

onBothBackends((stage) => {
  describe('many meshes', () => {
    /** 144 lit, lopsided cones, every third mirrored: as copies of one mesh, as one mesh each, or as one in all. */
    function cones(s, how) {
      for (const node of s.world.query(s.Mesh)) node.destroy();
      s.light ??= s.sun(2, [1, 2, 3]);
      const shape = () => s.cone(0.06, 0.15, { segments: 128 });
      const shared = s.Mesh({ geometry: shape(), material: s.material() });
      const baked = { positions: [], normals: [], colors: [], indices: [] };
      for (let i = 0; i < 144; i++) {
        const color = [(i % 5) / 4, 0.5, (i % 7) / 6];
        const place = {
          position: [((i % 12) - 5.5) / 6, (Math.floor(i / 12) - 5.5) / 6, 0],
          scale: [i % 3 ? 1 : -1, 1, 1],
        };
        const node = s.world.spawn(place).rotateZ(i);
        if (how === 'copies') node.add(shared, s.Look({ tint: color }));
        if (how === 'unique') node.add(s.Mesh({ geometry: shape(), material: s.material({ color }) }));
        if (how !== 'baked') continue;
        const { positions, normals, indices } = shared.values.geometry.values;
        const matrix = new s.three.Matrix4().fromArray(node.worldMatrix);
        baked.indices.push(
          ...(i % 3 ? [...indices] : [...indices].reverse()).map((at) => at + baked.colors.length / 3),
        );
        for (let at = 0; at < positions.length; at += 3) {
          baked.positions.push(...new s.three.Vector3().fromArray(positions, at).applyMatrix4(matrix));
          baked.normals.push(...new s.three.Vector3().fromArray(normals, at).transformDirection(matrix));
          baked.colors.push(...color);
        }
      }
      if (how === 'baked') s.world.spawn({}, s.Mesh({ geometry: s.geometry(baked), material: s.material() }));
    }

    test('take a few draws, and look as one mesh baked by hand does', async () => {
      const baked = await stage.draw(cones, 'baked');
      const { trianglesDrawn } = await statsOf(stage);
      expect(baked.share(isLit)).toBeGreaterThan(0.2);
      for (const how of ['copies', 'unique']) {
        expect((await stage.draw(cones, how)).difference(baked, 4)).toBeLessThan(0.005);
        const stats = await statsOf(stage);
        expect(stats).toMatchObject({ visible: 144, trianglesDrawn });
        expect(stats.drawCalls).toBeLessThanOrEqual(4);
      }
    });

    test.each(['copies', 'unique'])('submit only what is in view, as %s', async (how) => {
      const whole = await stage.draw(cones, how);
      const all = await statsOf(stage);
      const half = await stage.draw((s) => s.camera.setPosition(1, 0, 5));
      const { visible, trianglesDrawn } = await statsOf(stage);
      expect(visible).toBeGreaterThanOrEqual(72);
      expect(visible).toBeLessThanOrEqual(84);
      expect(trianglesDrawn / visible).toBe(all.trianglesDrawn / 144);
      expect(half.share((colour, x, y) => x < 32 && isLit(colour) !== isLit(whole.at(x + 32, y)))).toBeLessThan(0.002);
    });

    test('show any run of edits, tile by tile', async () => {
      const random = new Random(1);
      const tiles = new Map<number, { color: number[]; tint: number; visible: boolean }>();
      await stage.draw((s) => {
        s.tiles = new Map();
        // Few enough corners to be merged, and enough to be instanced.
        s.shapes = [s.plane(0.125), s.plane(0.125, 0.125, { segments: 16 })];
        s.camera.setPosition(0, 5, 0).lookAt([0, 0, 0]);
      });
      for (const count of [300, 5, 40, 1, 400, 20, 0, 100, 3]) {
        const edits = Array.from({ length: count }, () => {
          const [cell, to, shape] = [random.int(0, 255), random.int(0, 255), random.int(0, 2)];
          const color = [random.next(), random.next(), random.next()];
          const tile = tiles.get(cell);
          const kind = tile
            ? random.pick(['destroy', 'move', 'paint', 'tint', 'toggle', 'mirror', 'reshape'])
            : 'spawn';
          if (kind === 'spawn') tiles.set(cell, { color, tint: 1, visible: true });
          if (kind === 'destroy' || kind === 'move') tiles.delete(cell);
          if (kind === 'move') tiles.set(to, tile);
          if (kind === 'paint') tile.color = color;
          if (kind === 'tint') tile.tint = color[0];
          if (kind === 'toggle') tile.visible = !tile.visible;
          return { kind, cell, to, shape, color };
        });
        const shot = await stage.draw((s, edits) => {
          const at = (cell) => [((cell % 16) - 7.5) / 8, 0, ((cell >> 4) - 7.5) / 8];
          for (const { kind, cell, to, shape, color } of edits) {
            const [node, geometry] = [s.tiles.get(cell), s.shapes[shape] ?? s.plane(0.125)];
            const material = s.material({ unlit: true, color });
            if (kind === 'spawn')
              s.tiles.set(cell, s.world.spawn({ position: at(cell) }, s.Mesh({ geometry, material })));
            if (kind === 'destroy' || kind === 'move') s.tiles.delete(cell);
            if (kind === 'destroy') node.destroy();
            if (kind === 'move') s.tiles.get(to)?.destroy();
            if (kind === 'move') s.tiles.set(to, node.setPosition(...at(to)));
            if (kind === 'paint') node.get(s.Mesh).material.set({ color });
            if (kind === 'tint') node.set(s.Look, { tint: Array(3).fill(color[0]) });
            if (kind === 'toggle') node.visible = !node.visible;
            if (kind === 'mirror') node.setScale(-node.scale[0], 1, 1);
            if (kind === 'reshape') node.set(s.Mesh, { geometry });
          }
        }, edits);
        for (let cell = 0; cell < 256; cell++) {
          const tile = tiles.get(cell);
          const expected = tile?.visible ? tile.color.map((channel) => channel * tile.tint) : 0;
          expectLight(shot.at((cell % 16) * 4 + 2, (cell >> 4) * 4 + 2), expected);
        }
      }
    });

    test('may be 70,000, and the last one moves as well as the first', async () => {
      await stage.draw((s) => {
        const tile = s.Mesh({ geometry: s.square(), material: s.material({ unlit: true }) });
        s.nodes = Array.from({ length: 70_000 }, () => s.world.spawn({ position: [9, 0, 0], scale: 0.5 }, tile));
      });
      const shot = await stage.draw((s) => [
        s.nodes[0].setPosition(-0.5, -0.5, 0),
        s.nodes.at(-1).setPosition(0.5, 0.25, 0),
      ]);
      expect([shot.extent(isLit), shot.share(isLit)]).toEqual([[-0.75, -0.75, 0.75, 0.5], 0.125]);
    });
  });

  describe('what is inherited', () => {
    const halves = (shot) => [shot.on(-0.5, 0), shot.on(0.5, 0)];
    function pair(s) {
      s.group = s.world.spawn({}, s.GroupMaterial({ material: s.material({ unlit: true, color: 'red' }) }));
      const parent = s.world.spawn({ parent: s.group });
      s.bare = s.panel(null, { parent, position: [-0.5, 0, 0], scale: 0.75 });
      s.painted = s.panel({ unlit: true }, { parent, position: [0.5, 0, 0], scale: 0.75 });
    }

    test("a group's material goes to meshes with none, or to all if it overrides", async () => {
      const [red, white] = [
        [255, 0, 0],
        [255, 255, 255],
      ];
      expect(halves(await stage.draw(pair))).toEqual([red, white]);
      expect(halves(await stage.draw((s) => s.group.set(s.GroupMaterial, { override: true })))).toEqual([red, red]);
      expect(halves(await stage.draw((s) => s.painted.setParent(null)))).toEqual([red, white]);
    });

    test('tints and opacities multiply down the tree, and clearing them restores the picture', async () => {
      const before = await stage.draw(pair);
      const faded = await stage.draw((s) => {
        s.group.add(s.Look({ tint: [1, 0.5, 1], opacity: 0.5 }));
        s.painted.override(s.Look, { tint: [0.5, 1, 1], opacity: 0.5 });
      });
      expectLight(faded.on(-0.5, 0), [0.5, 0, 0]);
      expectLight(faded.on(0.5, 0), [0.125, 0.125, 0.25]);
      const after = await stage.draw((s) => [s.group.remove(s.Look), s.painted.clearOverride(s.Look)]);
      expect(after.difference(before, 0)).toBe(0);
    });

    test('a wireframe shows the edges of the triangles alone', async () => {
      await stage.draw(pair);
      const shot = await stage.draw((s) => [s.group.add(s.Look({ wireframe: true })), s.bare.destroy()]);
      expectExtent(shot.extent(isLit), [0.125, -0.375, 0.875, 0.375]);
      expect(shot.share(isLit) * 64 * 64).toBeCloseTo(5 * 24, -1.2);
    });

    test('a private pose, visibility and material are drawn', async () => {
      await stage.draw(pair);
      const shot = await stage.draw((s) => {
        s.group.override({ position: [0, 0.5, 0] });
        s.bare.override({ visible: false });
        s.painted.override(s.Mesh, { material: s.material({ unlit: true, color: 'blue' }) });
      });
      expect([shot.extent(isLit), shot.on(0.5, 0.5)]).toEqual([
        [0.125, 0.125, 0.875, 0.875],
        [0, 0, 255],
      ]);
    });
  });

  describe('an edit', () => {
    test.each([1, 100])(
      'to the vertices of a mesh of %i segments is drawn, and culled by its new bounds',
      async (segments) => {
        await stage.draw((s, segments) => {
          s.shape = s.plane(1, 1, { segments });
          s.node = s.world.spawn(
            { position: [5, 0, 0] },
            s.Mesh({ geometry: s.shape, material: s.material({ unlit: true }) }),
          );
          s.node.rotateX(Math.PI / 2);
        }, segments);
        for (const shift of [5, 5.25]) {
          const moved = await stage.draw(
            (s, { segments, shift }) =>
              s.shape.set({
                positions: s.plane(1, 1, { segments }).values.positions.map((v, i) => (i % 3 ? v : v - shift)),
              }),
            { segments, shift },
          );
          expect(moved.extent(isLit)).toEqual([4.5 - shift, -0.5, 5.5 - shift, 0.5]);
        }
        const replaced = await stage.draw((s) => {
          const positions = [-5, 0, 0, -4, 0, 0, -5, 0, -1];
          s.shape.set({ positions, indices: null, normals: null, uvs: null, colors: [0, 1, 0, 0, 1, 0, 0, 1, 0] });
        });
        expect(replaced.share(isLit)).toBeCloseTo(1 / 8, 1.5);
        expect(replaced.on(0.2, 0.2)).toEqual([0, 255, 0]);
      },
    );

    test('to a material reaches every user, even when it needs another shader', async () => {
      await stage.draw((s) => {
        s.paint = s.material({ unlit: true });
        for (const x of [-0.5, 0.5])
          s.world.spawn({ position: [x, 0, 0] }, s.Mesh({ geometry: s.square(), material: s.paint }));
      });
      const steps = [
        [(s) => s.paint.set({ opacity: 0.5 }), 0.5],
        [(s) => s.paint.set({ colorMap: s.image([[[255, 0, 255]]]) }), [0.5, 0, 0.5]],
        [(s) => s.paint.set({ colorMap: s.image([[[0, 255, 0]]]), opacity: 1 }), [0, 1, 0]],
        [(s) => s.paint.set({ unlit: false, emissive: 'blue' }), [0, 0, 1]],
      ];
      for (const [step, expected] of steps) {
        const shot = await stage.draw(step);
        for (const x of [-0.5, 0.5]) expectLight(shot.on(x, 0), expected);
      }
    });

    test('that makes a transform NaN or flat takes away only that node, and names it once', async () => {
      const shot = await stage.draw((s) => {
        s.panel({ unlit: true, color: 'red' });
        s.panel({ unlit: true }, { position: [0, 0, 1] }).setPosition(Number.NaN, 0, 0);
        s.panel({ unlit: true }, { position: [0, 0, 1], scale: 0 });
      });
      expect(shot.share(([red, green]) => red === 255 && green === 0)).toBe(1);
      expect(await stage.takeWarnings()).toEqual(['bad-transform', 'bad-transform']);
    });
  });

  test('the picture is the same 10,000 km from the origin, whether nodes or vertices are out there', async () => {
    function stillLife(s, { far, inVertices }) {
      const out = (point) => point.map((value, axis) => value + far[axis]);
      for (const node of [...s.world.query(s.Mesh), ...s.world.query(s.Light)]) node.destroy();
      s.camera.set(s.Camera, { projection: 'perspective', near: 0.01 });
      s.camera.setPosition(...out([0.2, 0.25, 0.3])).lookAt(far);
      const put = (shape, position, color) => {
        const { positions, normals, indices } = shape.values;
        const offset = out(position);
        const geometry = inVertices
          ? s.geometry({ positions: Float64Array.from(positions, (v, i) => v + offset[i % 3]), normals, indices })
          : shape;
        s.world.spawn(
          { position: inVertices ? [0, 0, 0] : offset },
          s.Mesh({ geometry, material: s.material({ color }) }),
        );
      };
      put(s.plane(0.6), [0, 0, 0], 'white');
      put(s.sphere(0.06), [0.05, 0.06, 0], 'tomato');
      put(s.box(0.05, 0.15, 0.05), [-0.1, 0.075, 0.05], 'teal');
      s.sun(1.5, [-1, 2, -0.5], { shadows: true });
      s.world.spawn({ position: out([0.2, 0.2, -0.1]) }, s.Light({ intensity: 0.1, shadows: true }));
    }
    const home = await stage.draw(stillLife, { far: [0, 0, 0] });
    expect(home.share(isLit)).toBeGreaterThan(0.5);
    for (const inVertices of [false, true]) {
      const away = await stage.draw(stillLife, { far: [6e6 + 0.3, 1234.567, -8e6 - 0.7], inVertices });
      expect(away.difference(home, 12)).toBeLessThan(0.005);
    }
  });
});
