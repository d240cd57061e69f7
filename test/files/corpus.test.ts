import { readFileSync } from 'node:fs';
import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { Mesh, ModelInstance, raycast } from '../../src/index.ts';
import { describeWith, shared } from '../support/needs.ts';
import { open } from './support.ts';

const entries = (folder) =>
  JSON.parse(readFileSync(shared(folder, 'expected.json'), 'utf8')).filter(({ file }) =>
    /\.(obj|gltf|glb|stl|ply|fbx|dae|3ds|md2|scene|mesh\.xml)$/i.test(file),
  );

function expectBounds(bounds, { min: least, max: most, space = '' }, share) {
  const turned = (one, other) => (space.includes('Z-up') ? [one[0], one[2], -other[1]] : one);
  const [min, max] = [turned(least, most), turned(most, least)];
  const tolerance = share * Math.max(...max.map((high, axis) => high - min[axis]));
  for (let axis = 0; axis < 3; axis++) {
    expect(Math.abs(bounds.min[axis] - min[axis])).toBeLessThanOrEqual(tolerance);
    expect(Math.abs(bounds.max[axis] - max[axis])).toBeLessThanOrEqual(tolerance);
  }
}

/** The expected warnings that are not about a missing texture. */
const REMARKS = { 'synthetic_obj_zoo_0_obj.obj': /free-form/, 'blender_279_ball_0_obj.obj': /wholly transparent/ };

describeWith('shared', 'the corpus', () => {
  test.each(entries('corpus'))('$file', async (expected) => {
    const { root, triangles, bounds, warnings } = await open(shared('corpus', expected.file));
    const { model } = root.get(ModelInstance);
    expect(model.format).toBe(expected.format.replace(/-(ascii|binary)$/, ''));
    if ('animations' in expected) expect(model.animations).toHaveLength(expected.animations);
    if ('triangles' in expected) expect(triangles).toBe(expected.triangles);
    if (expected.min) expectBounds(bounds, expected, 5e-5);
    const missing = expected.missingSideFiles ?? [];
    for (const name of missing)
      expect(warnings).toContainEqual(expect.stringMatching(`${name}" (was not found|is outside)`));
    const others = warnings.filter((warning) => !missing.some((name) => warning.includes(name)));
    const remark = REMARKS[expected.file.split('/').at(-1)];
    expect(others).toEqual(remark ? [expect.stringMatching(remark)] : []);
  });

  test('the Draco truck is the size of the plain one', async () => {
    const packed = await open(
      shared('corpus/gltf/cesium/CesiumGltfReader/test/data/DracoCompressed/CesiumMilkTruck.gltf'),
    );
    const plain = await open(shared('corpus/gltf/draco/CesiumMilkTruck/glTF/CesiumMilkTruck.gltf'));
    expect(packed.triangles).toBe(plain.triangles);
    expect(packed.area / plain.area).toBeCloseTo(1, 2);
  });
});

describeWith('shared', 'the awkward files', () => {
  test.each([
    ['inches-z-up.dae', { units: 'in', up: 'z' }, [2.54, 1.27, -0.254]],
    ['inches-z-up.dae', { units: 'm', up: 'y' }, [100, 10, 50]],
    ['inches.fbx', { units: 'mm', up: 'z' }, [0.1, 0, 0]],
    ['solid-header.stl', { units: 'ft' }, [1.2192, 0.6096, 0]],
  ])('%s with %j: what the user says replaces what the file states', async (file, options, max) => {
    const { bounds } = await open(shared('awkward', file), options);
    expect(bounds.max).toEqual(max.map((value) => expect.closeTo(value, 6)));
  });

  test.each(entries('awkward'))('$file', async (expected) => {
    const { world, triangles, area, bounds, warnings } = await open(shared('awkward', expected.file));
    expect(triangles).toBe(expected.triangles);
    expect(area).toBeCloseTo(expected.area, 6);
    expectBounds(bounds, expected, 1e-6);
    if (expected.noWarnings) expect(warnings).toEqual([]);
    for (const { at, rgb, opacity = 1 } of expected.colors ?? []) {
      const { geometry, material } = raycast(world, [at[0], at[1], 1], [0, 0, -1]).node.get(Mesh);
      const { color, colorMap } = material.values;
      const texel = colorMap ? decode(colorMap.texture.values.bytes).data : [255, 255, 255];
      const vertex = geometry.values.colors ?? [1, 1, 1];
      expect(color.map((channel, i) => (channel * vertex[i] * texel[i]) / 255)).toEqual(rgb);
      expect(material.values.opacity).toBe(opacity);
    }
  });
});
