import { Document, NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS, EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import { MeshoptEncoder } from 'meshoptimizer';
import { describe, expect, test } from 'vitest';
import { Camera, Light, ModelInstance, sphere } from '../../src/index.ts';
import { GltfBuilder } from './gltf-builder.ts';
import { open, png } from './support.ts';

const near = (values) => values.map((value) => expect.closeTo(value, 4));
const QUARTER_ABOUT_Z = [0, 0, Math.SQRT1_2, Math.SQRT1_2];

describe('geometry', () => {
  test('interleaved, quantised and normalised attributes', async () => {
    const gltf = new GltfBuilder();
    const rows = Int16Array.from([0, 0, 0, 0, -32768, 0, 20, 0, 0, 0, 32767, 0, 0, 30, 0, 0, 0, 32767]);
    const shared = { bufferView: gltf.view(rows, { byteStride: 12 }), componentType: 5122, count: 3 };
    gltf.primitive.attributes = {
      POSITION: gltf.json.accessors.push({ ...shared, type: 'VEC3' }) - 1,
      TEXCOORD_0: gltf.json.accessors.push({ ...shared, type: 'VEC2', byteOffset: 8, normalized: true }) - 1,
      COLOR_0: gltf.accessor('VEC3', Uint8Array.from([255, 0, 51, 0, 0, 0, 0, 0, 0]), { normalized: true }),
    };
    const { area, meshes } = await open(gltf.glb());
    expect(area).toBe(300);
    expect([...meshes[0].geometry.uvs]).toEqual([-1, 0, 1, 0, 0, 1]);
    expect([...meshes[0].geometry.colors.subarray(0, 4)]).toEqual(near([1, 0, 0.2, 1]));
  });

  test.each([
    [2, [0, 1, 1, 2, 2, 3, 3, 0]],
    [3, [0, 1, 1, 2, 2, 3]],
    [5, [0, 1, 2, 1, 3, 2]],
    [6, [1, 2, 0, 2, 3, 0]],
  ])('mode %i is unrolled as the specification says', async (mode, indices) => {
    const gltf = new GltfBuilder();
    Object.assign(gltf.primitive, {
      mode,
      attributes: { POSITION: gltf.accessor('VEC3', [0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0]) },
    });
    expect([...(await open(gltf.glb())).meshes[0].geometry.indices]).toEqual(indices);
  });

  test('primitives over one accessor become children, each with its own vertices', async () => {
    const gltf = new GltfBuilder();
    const attributes = { POSITION: gltf.accessor('VEC3', [0, 0, 0, 1, 0, 0, 0, 1, 0, 50, 0, 0, 0, 0, 4]) };
    const over = (...corners) => ({ attributes, indices: gltf.accessor('SCALAR', Uint8Array.from(corners)) });
    gltf.json.meshes[0].primitives = [over(0, 1, 2), over(4, 2, 0)];
    const { meshes, bounds, area, root } = await open(gltf.glb());
    expect(meshes.map(({ node }) => node.id)).toEqual([`${root.id}/part/primitive`, `${root.id}/part/primitive#1`]);
    expect([bounds.max, area]).toEqual([[1, 1, 4], 2.5]);
  });

  test('a mesh far from the origin keeps its millimetres', async () => {
    const gltf = new GltfBuilder();
    gltf.primitive.attributes.POSITION = gltf.accessor(
      'VEC3',
      Float64Array.from([5e6, 0, 0, 5e6 + 0.002, 0, 0, 5e6, 0.003, 0]),
    );
    expect((await open(gltf.glb())).area / 3e-6).toBeCloseTo(1, 5);
  });

  test.each([
    ['Draco', KHRDracoMeshCompression],
    ['meshopt', EXTMeshoptCompression],
  ])('%s, as glTF-Transform writes it', async (_name, Extension) => {
    const { positions, normals, indices } = sphere(2).values;
    const document = new Document();
    const buffer = document.createBuffer();
    const accessor = (type, array) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
    const primitive = document.createPrimitive().setIndices(accessor('SCALAR', indices));
    primitive.setAttribute('POSITION', accessor('VEC3', positions)).setAttribute('NORMAL', accessor('VEC3', normals));
    document.createScene().addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)));
    await MeshoptEncoder.ready;
    const encoders = { 'draco3d.encoder': await draco.createEncoderModule(), 'meshopt.encoder': MeshoptEncoder };
    const io = new NodeIO().registerExtensions(ALL_EXTENSIONS).registerDependencies(encoders);
    const plain = await io.writeBinary(document);
    document.createExtension(Extension).setRequired(true);
    const packed = await io.writeBinary(document);
    expect(packed.length).toBeLessThan(plain.length);
    const { area, meshes } = await open(packed);
    expect(area / (await open(plain)).area).toBeCloseTo(1, 3);
    const { geometry } = meshes[0];
    for (let i = 0; i < geometry.positions.length; i++)
      expect(geometry.normals[i]).toBeCloseTo(geometry.positions[i] / 2, 1);
  });

  test("default morph weights apply, the node's before the mesh's", async () => {
    const gltf = new GltfBuilder();
    gltf.primitive.targets = [{ POSITION: gltf.accessor('VEC3', [0, 0, 0, 4, 0, 0, 0, 0, 0]) }];
    gltf.json.meshes[0].weights = [0.5];
    expect((await open(gltf.glb())).bounds.max).toEqual([4, 3, 0]);
    gltf.json.nodes[0].weights = [1];
    expect((await open(gltf.glb())).bounds.max).toEqual([6, 3, 0]);
  });

  test("a skinned mesh follows its joints, and ignores its own node's transform", async () => {
    const gltf = new GltfBuilder();
    Object.assign(gltf.primitive.attributes, {
      NORMAL: gltf.accessor('VEC3', [1, 0, 0, 1, 0, 0, 1, 0, 0]),
      JOINTS_0: gltf.accessor('VEC4', Uint8Array.from([0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0])),
      WEIGHTS_0: gltf.accessor('VEC4', [1, 0, 0, 0, 1, 0, 0, 0, 0.5, 0.5, 0, 0]),
    });
    const bind = (x) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, 0, 0, 1];
    gltf.json.skins = [{ joints: [1, 2], inverseBindMatrices: gltf.accessor('MAT4', [...bind(0), ...bind(1)]) }];
    gltf.json.nodes = [
      { mesh: 0, skin: 0, translation: [100, 0, 0], scale: [3, 3, 3] },
      { translation: [0, 0, 7], children: [2] },
      { translation: [1, 0, 0], rotation: QUARTER_ABOUT_Z },
    ];
    gltf.json.scenes[0].nodes = [0, 1];
    // The second joint takes (2, 0) to (1, 1), and (0, 3) to (-2, -1), which is averaged with (0, 3).
    const expected = { min: near([-1, 0, 7]), max: near([1, 1, 7]) };
    expect((await open(gltf.glb())).bounds).toEqual(expected);
    // The scene need not list the joints.
    gltf.json.scenes[0].nodes = [0];
    expect((await open(gltf.glb())).bounds).toEqual(expected);
  });
});

describe('nodes', () => {
  test('GPU instances are children that share one geometry', async () => {
    const gltf = new GltfBuilder();
    const attributes = {
      TRANSLATION: gltf.accessor('VEC3', [0, 0, 0, 10, 0, 0]),
      ROTATION: gltf.accessor('VEC4', Int16Array.from([0, 0, 0, 32767, 0, 0, 23170, 23170]), { normalized: true }),
      SCALE: gltf.accessor('VEC3', [1, 1, 1, 2, 2, 2]),
    };
    Object.assign(gltf.json.nodes[0], {
      translation: [0, 0, 5],
      extensions: { EXT_mesh_gpu_instancing: { attributes } },
    });
    const { meshes, area, bounds } = await open(gltf.glb());
    expect(meshes).toHaveLength(2);
    expect(meshes[0].geometry).toBe(meshes[1].geometry);
    expect(area).toBeCloseTo(3 + 12);
    expect(bounds).toEqual({ min: near([0, 0, 5]), max: near([10, 4, 5]) });
  });

  test('lights, cameras, visibility, extras and clips', async () => {
    const gltf = new GltfBuilder();
    const lights = [{ type: 'spot', color: [1, 0, 0], intensity: 50, range: 8, spot: { outerConeAngle: 0.5 } }];
    const input = gltf.accessor('SCALAR', [0.5, 2.5]);
    const animation = (target) => ({ samplers: [{ input, output: 0 }], channels: [{ sampler: 0, target }] });
    Object.assign(gltf.json, {
      extensions: { KHR_lights_punctual: { lights } },
      cameras: [
        { type: 'perspective', perspective: { yfov: Math.PI / 4, znear: 0.5, zfar: 90 } },
        { type: 'orthographic', orthographic: { xmag: 1, ymag: 3, znear: 0, zfar: 9 } },
      ],
      nodes: [
        { name: 'hidden', mesh: 0, extras: { mass: 3 }, extensions: { KHR_node_visibility: { visible: false } } },
        { name: 'lamp', camera: 0, extras: 'note', extensions: { KHR_lights_punctual: { light: 0 } } },
        { name: 'plan', camera: 1 },
        { name: 'elsewhere' },
      ],
      scene: 1,
      scenes: [{ nodes: [3] }, { nodes: [0, 1, 2], extras: { site: 'quay' } }],
      animations: [{ name: 'swing', ...animation({ node: 1, path: 'scale' }) }, animation({ path: 'scale' })],
    });
    gltf.json.meshes[0].extras = { mass: 1, maker: { names: ['a'] } };
    const { world, root, triangles } = await open(gltf.glb());
    expect([triangles, world.find('elsewhere')]).toEqual([0, undefined]);
    expect(world.find('hidden').properties).toEqual({ mass: 3, maker: { names: ['a'] } });
    expect([root.properties, world.find('lamp').properties]).toEqual([{ site: 'quay' }, { extras: 'note' }]);
    expect(world.find('lamp').get(Light)).toMatchObject({
      type: 'spot',
      color: [1, 0, 0],
      intensity: 50,
      range: 8,
      outerAngle: 0.5,
    });
    expect(world.find('lamp').get(Camera)).toMatchObject({ fov: 45, near: 0.5, far: 90, viewpoint: true });
    expect(world.find('plan').get(Camera)).toMatchObject({ projection: 'orthographic', height: 6, near: 0 });
    expect(root.get(ModelInstance).model.animations).toMatchObject([{ name: 'swing', duration: 2.5 }]);
  });
});

describe('materials', () => {
  const materialOf = async (gltf) => (await open(gltf.glb())).meshes[0].material;

  test("an empty one has the specification's defaults", async () => {
    expect(await materialOf(new GltfBuilder().material({}))).toMatchObject({
      color: [1, 1, 1],
      metallic: 1,
      roughness: 1,
      alphaMode: 'opaque',
    });
  });

  test.each([
    [
      'anisotropy',
      { anisotropyStrength: 0.6, anisotropyRotation: 1.5 },
      { anisotropy: 0.6, anisotropyRotation: 1.5 },
      ['anisotropy'],
    ],
    [
      'clearcoat',
      { clearcoatFactor: 2, clearcoatRoughnessFactor: 0.2 },
      { clearcoat: 1, clearcoatRoughness: 0.2 },
      ['clearcoat', 'clearcoatRoughness', 'clearcoatNormal'],
    ],
    ['dispersion', { dispersion: 2 }, { dispersion: 2 }, []],
    ['emissive_strength', { emissiveStrength: 9 }, { emissiveIntensity: 9 }, []],
    ['ior', { ior: 2.4 }, { ior: 2.4 }, []],
    [
      'iridescence',
      { iridescenceFactor: 1, iridescenceIor: 2, iridescenceThicknessMaximum: 900 },
      { iridescence: 1, iridescenceIor: 2, iridescenceThicknessMin: 100, iridescenceThicknessMax: 900 },
      ['iridescence', 'iridescenceThickness'],
    ],
    [
      'sheen',
      { sheenColorFactor: [1, 0, 0], sheenRoughnessFactor: 0.3 },
      { sheenColor: [1, 0, 0], sheenRoughness: 0.3 },
      ['sheenColor', 'sheenRoughness'],
    ],
    [
      'specular',
      { specularFactor: 0.5, specularColorFactor: [2, 1, 0] },
      { specular: 0.5, specularColor: [2, 1, 0] },
      ['specular', 'specularColor'],
    ],
    ['transmission', { transmissionFactor: 0.9 }, { transmission: 0.9 }, ['transmission']],
    ['unlit', {}, { unlit: true }, []],
    [
      'volume',
      { thicknessFactor: 2, attenuationDistance: 3, attenuationColor: [0, 1, 0] },
      { thickness: 2, attenuationDistance: 3, attenuationColor: [0, 1, 0] },
      ['thickness'],
    ],
  ])('KHR_materials_%s', async (name, factors, expected, maps) => {
    const gltf = new GltfBuilder();
    const textures = Object.fromEntries(maps.map((map) => [`${map}Texture`, gltf.texture(png([1, 2, 3]))]));
    gltf.json.extensionsRequired = [`KHR_materials_${name}`];
    const material = await materialOf(
      gltf.material({ extensions: { [`KHR_materials_${name}`]: { ...factors, ...textures } } }),
    );
    expect(material).toMatchObject(expected);
    expect(maps.map((map) => material[`${map}Map`].texture.values.name)).toEqual(
      maps.map((_, index) => `images[${index}]`),
    );
  });

  test('core maps, samplers and texture transforms', async () => {
    const gltf = new GltfBuilder();
    gltf.json.samplers = [{ magFilter: 9728, minFilter: 9728, wrapS: 33071, wrapT: 33648 }];
    const info = gltf.texture(png([1, 2, 3]), { sampler: 0 });
    const placement = { offset: [0.5, 0], rotation: 1, scale: [2, 3] };
    const baseColorTexture = { ...info, extensions: { KHR_texture_transform: { ...placement, texCoord: 1 } } };
    gltf.material({
      pbrMetallicRoughness: { baseColorFactor: [1, 0, 0, 0.5], baseColorTexture, metallicRoughnessTexture: info },
      normalTexture: { ...info, scale: 2 },
      occlusionTexture: { ...info, strength: 0.5 },
      alphaMode: 'MASK',
      alphaCutoff: 0.25,
    });
    const material = await materialOf(gltf);
    expect(material).toMatchObject({
      opacity: 0.5,
      alphaMode: 'mask',
      alphaCutoff: 0.25,
      normalScale: 2,
      occlusionStrength: 0.5,
    });
    expect(material.colorMap).toMatchObject({ ...placement, uvSet: 1 });
    expect(material.colorMap.texture.values).toMatchObject({
      wrapU: 'clamp',
      wrapV: 'mirror',
      filter: 'nearest',
      mipmaps: false,
    });
    for (const map of ['metallicMap', 'roughnessMap', 'normalMap', 'occlusionMap'])
      expect(material[map].texture).toBe(material.colorMap.texture);
  });

  test('specular-glossiness keeps its reflectance, and its glossiness becomes roughness', async () => {
    const gltf = new GltfBuilder();
    const glossy = { diffuseFactor: [0, 1, 0, 1], specularFactor: [0.5, 0.2, 0.1], glossinessFactor: 0.5 };
    const even = await materialOf(gltf.material({ extensions: { KHR_materials_pbrSpecularGlossiness: glossy } }));
    expect(even).toMatchObject({ color: [0, 1, 0], metallic: 0, roughness: 0.5 });
    expect(((even.ior - 1) / (even.ior + 1)) ** 2 * even.specularColor[0]).toBeCloseTo(0.5, 2);
    glossy.specularGlossinessTexture = gltf.texture(png([9, 9, 9, 102]));
    const mapped = await materialOf(gltf);
    expect((mapped.roughness * mapped.roughnessMap.texture.values.pixels.data[1]) / 255).toBeCloseTo(1 - 0.5 * 0.4);
  });

  test('a missing image is a warning, and its fallback is used', async () => {
    const gltf = new GltfBuilder();
    const baseColorTexture = gltf.texture(png([1, 2, 3]), { extensions: { EXT_texture_webp: { source: 1 } } });
    gltf.json.images.push({ uri: 'gone.webp' });
    const { meshes, warnings } = await open(gltf.material({ pbrMetallicRoughness: { baseColorTexture } }).glb());
    expect(meshes[0].material.colorMap.texture.values.mimeType).toBe('image/png');
    expect(warnings).toEqual([expect.stringContaining('"gone.webp" was not found')]);
  });
});
