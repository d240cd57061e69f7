import fc from 'fast-check';
import { Matrix4, Quaternion, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { matrixOf } from '../../src/files/curves/pose.ts';
import { Camera, Light, Lod } from '../../src/index.ts';
import { doubles, Fbx, fields, ints, LEGACY_FBX, layer, properties, record, riggedFbx } from './fbx-builder.ts';
import { near, openPosable } from './posing.ts';
import { bytesOf, failure, folderWith, parse, png } from './support.ts';

const SQUARES = [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 2, 0, 0, 2, 1, 0];
const TWO_QUADS = [
  [0, 1, 2, 3],
  [1, 4, 5, 2],
];
const radians = (degrees) => (degrees * Math.PI) / 180;
const forward = (node) => new Vector3(0, 0, -1).applyQuaternion(new Quaternion(...node.worldRotation)).toArray();

/** Turns about each axis in the order that `order` spells. */
function turns(degrees, order = 'XYZ') {
  const matrix = new Matrix4();
  for (const axis of order)
    matrix.premultiply(new Matrix4()[`makeRotation${axis}`](radians(degrees['XYZ'.indexOf(axis)])));
  return matrix;
}

test("a model's transform is the product that Autodesk documents", async () => {
  const triple = (most) => fc.array(fc.integer({ min: -most, max: most }), { minLength: 3, maxLength: 3 });
  const lengths = [
    'Lcl Translation',
    'RotationOffset',
    'RotationPivot',
    'ScalingOffset',
    'ScalingPivot',
    'Lcl Scaling',
  ];
  const values = fc.record({
    ...Object.fromEntries(lengths.map((name) => [name, triple(5)])),
    ...Object.fromEntries(['PreRotation', 'Lcl Rotation', 'PostRotation'].map((name) => [name, triple(360)])),
    RotationOrder: fc.nat(5),
  });
  const property = fc.asyncProperty(values, async (given) => {
    const fbx = new Fbx();
    fbx.model('a', { ...given, RotationActive: 1 });
    const move = (name) => new Matrix4().makeTranslation(...given[name]);
    const factors = [
      ...['Lcl Translation', 'RotationOffset', 'RotationPivot'].map(move),
      turns(given.PreRotation),
      turns(given['Lcl Rotation'], ['XYZ', 'XZY', 'YZX', 'YXZ', 'ZXY', 'ZYX'][given.RotationOrder]),
      turns(given.PostRotation).invert(),
      move('RotationPivot').invert(),
      move('ScalingOffset'),
      move('ScalingPivot'),
      new Matrix4().makeScale(...given['Lcl Scaling']),
      move('ScalingPivot').invert(),
    ];
    const { nodes } = await parse('a.fbx', fbx.binary());
    expect(matrixOf(nodes[0]).elements).toEqual(near(factors.reduce((all, next) => all.multiply(next)).elements, 9));
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

describe.each([
  ['text', (fbx) => bytesOf(fbx.text())],
  ['binary', (fbx) => fbx.binary(7700)],
])('FBX as %s', (_, save) => {
  // With no name, so that it is told by its content.
  const show = (fbx) => openPosable(save(fbx));

  test.each([
    ['inches', { UnitScaleFactor: 2.54 }, [0.0254, 0.0508, 0.0762]],
    ['Z up', { UpAxis: 2, FrontAxis: 1, FrontAxisSign: -1 }, [0.01, 0.03, -0.02]],
    ['left-handed axes', { CoordAxisSign: -1 }, [-0.01, 0.02, 0.03]],
  ])('converts %s', async (_name, settings, expected) => {
    const fbx = Object.assign(new Fbx(), { settings });
    fbx.geometry(fbx.model('a'), [1, 2, 3, 0, 0, 0, 1, 0, 0]);
    expect((await show(fbx)).vertices().slice(0, 3)).toEqual(near(expected, 8));
  });

  test.each([
    ['along its own axes', 0, [2, 2, 0]],
    ['as a matrix', 1, [2, 3, 0]],
    ['not at all', 2, [2, 1, 0]],
  ])("a child inherits its parent's uneven scale %s", async (_name, InheritType, expected) => {
    const fbx = new Fbx();
    const parent = fbx.model('parent', { 'Lcl Scaling': [2, 3, 4] });
    fbx.geometry(fbx.model('child', { InheritType, 'Lcl Translation': [1, 0, 0], 'Lcl Rotation': [0, 0, 90] }, parent));
    expect((await show(fbx)).vertices().slice(3, 6)).toEqual(near(expected));
  });

  test('instances share a geometry, and a geometric transform spares children', async () => {
    const fbx = new Fbx();
    const first = fbx.model('first', { GeometricTranslation: [0, 0, 5] });
    fbx.model('child', {}, first);
    fbx.connect(fbx.geometry(first), fbx.model('second', { GeometricScaling: [2, 2, 2] }));
    const { model, bounds, part } = await show(fbx);
    expect(model.geometries).toHaveLength(1);
    expect(bounds).toEqual({ min: [0, 0, 0], max: [2, 2, 5] });
    expect([...part('child').worldPosition]).toEqual([0, 0, 0]);
  });

  test.each([
    ['AllSame', 'Direct', undefined, [0, 0, 0, 0, 0, 0, 0, 0]],
    ['ByPolygon', 'Direct', undefined, [0, 0, 0, 0, 1, 1, 1, 1]],
    ['ByPolygon', 'IndexToDirect', [7, 2], [7, 7, 7, 7, 2, 2, 2, 2]],
    ['ByVertice', 'Direct', undefined, [0, 1, 2, 3, 1, 4, 5, 2]],
    ['ByVertice', 'IndexToDirect', [5, 4, 3, 2, 1, 0], [5, 4, 3, 2, 4, 1, 0, 3]],
    ['ByPolygonVertex', 'Direct', undefined, [0, 1, 2, 3, 4, 5, 6, 7]],
    ['ByPolygonVertex', 'IndexToDirect', [7, 6, 5, 4, 3, 2, 1, 0], [7, 6, 5, 4, 3, 2, 1, 0]],
  ])('maps a layer %s, %s', async (mapping, reference, table, ofCorners) => {
    const fbx = new Fbx();
    const rows = mapping === 'ByPolygon' && !table ? 2 : 8;
    const content = {
      UV: doubles(Array.from({ length: rows }, (_, u) => [u, 0.25]).flat()),
      UVIndex: ints(table ?? []),
    };
    fbx.geometry(fbx.model('a'), SQUARES, TWO_QUADS, [layer('LayerElementUV', mapping, content, reference)]);
    const { uvs, indices } = (await show(fbx)).meshes[0].geometry;
    // Each quad is a fan of two triangles.
    const corners = [0, 1, 2, 5, 6, 7, 8, 11].map((at) => [...uvs.subarray(indices[at] * 2, indices[at] * 2 + 2)]);
    expect(corners).toEqual(ofCorners.map((u) => [u, 0.75]));
  });

  test('splits a mesh by material, and converts Phong and vertex colours', async () => {
    const fbx = new Fbx();
    const model = fbx.model('a');
    fbx.geometry(model, SQUARES, TWO_QUADS, [
      layer('LayerElementMaterial', 'ByPolygon', { Materials: ints(1, 0) }),
      layer('LayerElementColor', 'AllSame', { Colors: doubles(1, 0.5, 0, 1) }),
    ]);
    const glass = { DiffuseColor: [0.5, 0, 1], DiffuseFactor: 0.5, Opacity: 0.25, ShininessExponent: 30 };
    fbx.connect(fbx.add('Material', 'glass', '', glass), model);
    const lambert = fields({ ShadingModel: 'lambert' });
    fbx.connect(fbx.add('Material', 'lamp', '', { EmissiveColor: [1, 0, 0], EmissiveFactor: 3 }, lambert), model);
    const [right, left] = (await show(fbx)).meshes;
    expect(right.material).toMatchObject({
      name: 'glass',
      color: near([0.107, 0, 0.5], 3),
      opacity: 0.25,
      roughness: 0.5,
    });
    expect(left.material).toMatchObject({ emissive: [1, 0, 0], emissiveIntensity: 3, roughness: 1, specular: 0 });
    expect([left.node.name, left.geometry.positions[0] + left.geometry.origin[0]]).toEqual(['lamp', 0]);
    expect([...left.geometry.colors.subarray(0, 4)]).toEqual(near([1, 0.214, 0, 1], 3));
  });

  test("reads Blender's materials as the physical ones that they were", async () => {
    const fbx = Object.assign(new Fbx(), { creator: 'Blender (stable FBX IO) - 3.4.1 - 4.37.1' });
    const model = fbx.model('a');
    fbx.geometry(model);
    fbx.connect(
      fbx.add('Material', '', '', { DiffuseColor: [0.5, 0.5, 0], Shininess: 49, ReflectionFactor: 1 }),
      model,
    );
    const { material } = (await show(fbx)).meshes[0];
    expect(material).toMatchObject({ color: [0.5, 0.5, 0], roughness: expect.closeTo(0.3), metallic: 1 });
  });

  test('takes textures from inside the file and from beside it, and names a missing one', async () => {
    const fbx = new Fbx();
    const model = fbx.model('a');
    fbx.geometry(model);
    const material = fbx.connect(fbx.add('Material', '', '', { DiffuseColor: [0, 0, 0] }), model);
    const texture = (property, names, values = {}) =>
      fbx.connect(fbx.add('Texture', '', '', values, fields(names)), material, property);
    const leaf = texture('DiffuseColor', { FileName: 'leaf.png' }, { Scaling: [2, 3, 1], WrapModeU: 1 });
    fbx.connect(fbx.add('Video', '', 'Clip', {}, fields({ Content: png([1, 2, 3, 4]) })), leaf);
    fbx.connect(leaf, material, 'TransparentColor');
    texture('NormalMap', { RelativeFilename: '..\\old\\x.png', FileName: 'C:\\art\\Maps\\bark.png' });
    texture('EmissiveColor', { RelativeFilename: 'gone.png' });
    const folder = folderWith({ 'a.fbx': save(fbx), 'maps/bark.png': png([5, 6, 7]) });
    const { meshes, warnings } = await openPosable(`${folder}/a.fbx`);
    const { colorMap, normalMap } = meshes[0].material;
    expect(meshes[0].material).toMatchObject({
      color: [1, 1, 1],
      emissive: [0, 0, 0],
      alphaMode: 'blend',
      opacityMap: null,
    });
    expect(colorMap).toMatchObject({ scale: [2, 3], offset: [0, -2] });
    expect(colorMap.texture.values).toMatchObject({ wrapU: 'clamp', wrapV: 'repeat' });
    expect([colorMap, normalMap].map(({ texture }) => [...texture.values.bytes])).toEqual([
      [...png([1, 2, 3, 4])],
      [...png([5, 6, 7])],
    ]);
    expect(warnings).toEqual([expect.stringContaining('"gone.png" was not found')]);
  });

  test('turns cameras and lights to face as they did', async () => {
    const fbx = new Fbx();
    const mount = (type, name, values) => {
      const model = fbx.model(name, {}, 0n, type);
      fbx.connect(fbx.add('NodeAttribute', '', type, values), model);
      return model;
    };
    mount('Camera', 'eye', { ApertureMode: 3, FilmHeight: 2, FocalLength: 25.4, NearPlane: 2, FarPlane: 9 });
    const spot = mount('Light', 'spot', { LightType: 2, OuterAngle: 60, InnerAngle: 30, Color: [1, 0, 0] });
    mount('Light', 'sun', { LightType: 1 });
    fbx.connect(fbx.model('mark', { 'Lcl Translation': [0, 0, 4] }), spot, 'LookAtProperty');
    const { world } = await show(fbx);
    const [[eye], lights] = [world.query(Camera), world.query(Light)];
    expect(eye.get(Camera)).toMatchObject({ fov: expect.closeTo(90), near: 2, far: 9 });
    expect([eye, ...lights].map(forward)).toEqual([near([1, 0, 0]), near([0, 0, 1]), near([0, -1, 0])]);
    expect(lights[0].get(Light)).toMatchObject({ color: [1, 0, 0], outerAngle: expect.closeTo(radians(30)) });
  });

  test("keeps levels of detail, hidden parts and the author's own properties", async () => {
    const fbx = new Fbx();
    const group = fbx.model('tree', {}, 0n, 'LodGroup');
    fbx.connect(fbx.add('NodeAttribute', '', 'LodGroup', { 'Thresholds|Level0': 40 }), group);
    for (const name of ['fine', 'coarse']) fbx.geometry(fbx.model(name, {}, group));
    fbx.geometry(fbx.model('collider', { Visibility: 0 }));
    fbx.objects.push(record('Model', [7n, 'Model::pump', 'Null'], [properties({ serial: 'Ä-17', bar: 2.5 }, 'A+U')]));
    const { part, triangles } = await show(fbx);
    expect([triangles, part('tree').get(Lod).distances]).toEqual([1, [40]]);
    expect(part('pump').properties).toEqual({ serial: 'Ä-17', bar: 2.5 });
  });

  test('a take bends a skin, and passes through in-between shapes', async () => {
    const { model, vertices, seek } = await show(riggedFbx());
    expect(model.geometries[0].values.morphs.map(({ name }) => name)).toEqual(['lift 25%', 'lift']);
    expect(vertices()).toEqual(near([0, 0, 0, 1, 0, 0, 0, 1, 0]));
    seek(0.5);
    expect(vertices()).toEqual(near([0, 0, 0, 1, 1, 1, 1 - Math.SQRT2, 0, 0], 2));
  });

  const weights = (leaving, arriving) => new Float32Array(Uint16Array.of(leaving * 1e4, arriving * 1e4).buffer)[0];
  test.each([
    ['linear', {}, (t) => Math.min(t, 1) * 4],
    ['stepped', { flags: 0x2 }, (t) => (t < 1 ? 0 : 4)],
    ['stepped to the next key', { flags: 0x102 }, () => 4],
    ['cubic', { flags: 0x408, data: [0, 12, 0, 0] }, (t) => Math.min(t, 1) ** 3 * 4],
    ['eased automatically', { flags: 0x6108 }, (t) => (t < 1 ? (3 - 2 * t) * t * t * 4 : 4)],
    // Handles of no length and of two thirds make time the square of the parameter.
    [
      'weighted',
      { flags: 0x3000408, data: [0, 0, weights(0, 0.6667), 0] },
      (t) => (t < 1 ? (3 - 2 * t ** 0.5) * t * 4 : 4),
    ],
    ['repeated', { more: [record('Post-Extrapolation', [], fields({ Type: 'R' }))] }, (t) => (t % 1) * 4],
    ['mirrored', { more: [record('Post-Extrapolation', [], fields({ Type: 'M' }))] }, (t) => (1 - Math.abs(1 - t)) * 4],
  ])('follows a curve that is %s', async (_name, kind, expected) => {
    const fbx = new Fbx();
    const curve = { times: [3, 4], values: [0, 4], ...kind };
    fbx.animate(fbx.layer(fbx.take('go', 3, 5)), fbx.model('a'), 'Lcl Translation', { Y: curve });
    const { seek, part, model } = await show(fbx);
    expect(model.animations.map(({ name, duration }) => [name, duration])).toEqual([['go', 2]]);
    for (const time of [0.1, 0.37, 0.5, 0.99, 1.01, 1.6]) {
      seek(time);
      expect(part('a').worldPosition[1]).toBeCloseTo(expected(time), 2);
    }
  });

  test('swings round a pivot through several whole turns between two keys', async () => {
    const fbx = new Fbx();
    const wheel = fbx.model('wheel', { RotationPivot: [1, 0, 0] });
    fbx.animate(fbx.layer(fbx.take('spin', 0, 6)), wheel, 'Lcl Rotation', { Z: { times: [0, 6], values: [0, 1080] } });
    const { seek, part } = await show(fbx);
    for (const time of [0.3, 1, 2.5, 4.1]) {
      seek(time);
      const angle = time * Math.PI;
      expect([...part('wheel').worldPosition]).toEqual(near([1 - Math.cos(angle), -Math.sin(angle), 0], 2));
    }
  });

  test('adds and blends layers by their weights', async () => {
    const fbx = new Fbx();
    const [take, model] = [fbx.take('mix', 0, 1), fbx.model('a')];
    for (const [values, x] of [
      [{}, 1],
      [{ Weight: 50 }, 4],
      [{ BlendMode: 2, Weight: 25 }, 7],
      [{ Mute: 1 }, 100],
    ])
      fbx.animate(fbx.layer(take, values), model, 'Lcl Translation', { X: { times: [0], values: [x] } });
    const { seek, part } = await show(fbx);
    seek(0);
    expect(part('a').worldPosition[0]).toBeCloseTo((1 + 4 / 2) * 0.75 + 7 * 0.25);
  });

  test('keeps only the keys and channels that matter', async () => {
    const fbx = new Fbx();
    const times = Array.from({ length: 301 }, (_, frame) => frame / 30);
    const [base, model] = [fbx.layer(fbx.take('baked', 0, 10)), fbx.model('a')];
    fbx.animate(base, model, 'Lcl Translation', { X: { times, values: times.map((time) => Math.min(time, 4)) } });
    fbx.animate(base, model, 'Lcl Scaling', { X: { times, values: times.map(() => 1) } });
    const [{ channels }] = (await parse('a.fbx', save(fbx))).clips;
    expect(channels.map(({ property, times }) => [property, ...times])).toEqual([['position', 0, 4, 10]]);
  });

  test('reads a mesh whose arrays are large', async () => {
    const fbx = new Fbx();
    const count = 20_000;
    const vertices = Array.from({ length: count }, (_, i) => [i, 0, 0, i + 1, 0, 0, i, 0.125, 0]).flat();
    const polygons = Array.from({ length: count }, (_, i) => [i * 3, i * 3 + 1, i * 3 + 2]);
    fbx.geometry(fbx.model('a'), vertices, polygons);
    expect(await show(fbx)).toMatchObject({ triangles: count, area: count / 16 });
  });

  test('refuses models whose parents form a circle, and a take that repeats for days', async () => {
    const circle = new Fbx();
    const [a, b] = ['a', 'b'].map((name) => circle.add('Model', name, 'Null'));
    circle.connect(a, b);
    circle.connect(b, a);
    expect((await failure(parse('a.fbx', save(circle)))).message).toMatch(
      /^a.fbx: Model "a": its parents form a circle/,
    );
    const endless = new Fbx();
    const more = [record('Post-Extrapolation', [], fields({ Type: 'R' }))];
    const curve = { times: [0, 0.001], values: [0, 1], more };
    endless.animate(endless.layer(endless.take('days', 0, 1e5)), endless.model('a'), 'Lcl Translation', { X: curve });
    expect((await failure(parse('a.fbx', save(endless)))).message).toMatch(
      /animation "days": past the limit of .* samples/,
    );
  });
});

describe('FBX before version 7', () => {
  test("has its meshes, textures, shapes and takes, and not the editor's cameras", async () => {
    const folder = folderWith({ 'a.fbx': LEGACY_FBX, 'cloth.png': png([1, 2, 3]) });
    const { seek, vertices, meshes, world } = await openPosable(`${folder}/a.fbx`);
    expect(meshes[0].material.colorMap.texture.values.name).toBe('cloth.png');
    expect(world.query(Camera)).toEqual([]);
    expect(vertices().slice(6)).toEqual(near([0, 1, 1]));
    seek(0.25);
    expect(vertices().slice(6)).toEqual(near([0.15625, 3, 1.0625], 3));
    seek(1.5);
    expect(vertices().slice(6)).toEqual(near([1, 3, 1.375], 3));
  });

  test('is refused before version 6, with what to export', async () => {
    const error = await failure(parse('a.fbx', new Fbx().binary(5800)));
    expect(error.message).toBe('a.fbx: FBX version 5800 is too old to be read. Export it as FBX 2011 or later.');
  });
});
