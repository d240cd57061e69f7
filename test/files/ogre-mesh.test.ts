// OGRE's .mesh.xml and .material.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../saving/kit.ts';
import { buffer, faces, materialScript, meshXml, position, submesh, TRIANGLE } from './ogre-builder.ts';
import { failure, folderWith, open, parse, png } from './support.ts';

const SQUARE = [
  [0, 0, 0],
  [1, 0, 0],
  [0, 1, 0],
  [1, 1, 0],
].map(position);
const opened = (files) => open(join(folderWith(files), 'a.mesh.xml'));
const shared = (buffers, ...submeshes) =>
  `<mesh><sharedgeometry>${buffers}</sharedgeometry><submeshes>${submeshes.join('')}</submeshes></mesh>`;

describe('meshes', () => {
  test('shared and own vertices, with a child for each material', async () => {
    const own = `${faces([0, 1, 2])}<geometry>${buffer(TRIANGLE.map(position))}</geometry>`;
    const { root, meshes, area, warnings } = await opened({
      'a.mesh.xml': shared(
        buffer(SQUARE),
        submesh('red', faces([0, 1, 2]), 'usesharedvertices="true"'),
        submesh('blue', own, 'usesharedvertices="false"'),
        submesh('red', faces([2, 1, 3])),
      ),
      'a.material': materialScript('red', '') + materialScript('blue', ''),
    });
    expect([root.name, area, warnings]).toEqual(['a', 4, []]);
    expect(meshes.map(({ node, geometry }) => [node.name, geometry.positions.length])).toEqual([
      ['red', 9],
      ['blue', 9],
      ['red', 9],
    ]);
  });

  test('coarser levels of detail are a warning, and their faces are not added', async () => {
    const level =
      '<lodgenerated value="50"><lodfacelist submeshindex="0"><face v1="0" v2="1" v3="2"/></lodfacelist></lodgenerated>';
    const { triangles, warnings } = await opened({
      'a.mesh.xml': meshXml().replace('</mesh>', `<levelofdetail numlevels="2">${level}</levelofdetail></mesh>`),
    });
    expect([triangles, warnings]).toEqual([1, [expect.stringContaining('Only the finest level of detail')]]);
  });

  test('attributes come from any buffer, and sets of coordinates are counted through them', async () => {
    const first = TRIANGLE.map((point) => `${position(point)}<texcoord u="0.25" v="0.125"/>`);
    const second = TRIANGLE.map(
      () => '<normal x="0" y="2" z="0"/><colour_diffuse value="1 0.5 0"/><texcoord u="3" v="4"/>',
    );
    const { meshes } = await opened({
      'a.mesh.xml': shared(buffer(first) + buffer(second), submesh('', faces([0, 1, 2]))),
    });
    const { uvs, uvs1, normals, colors } = meshes[0].geometry;
    expectClose([...uvs.slice(4), ...uvs1.slice(4), ...normals.slice(6)], [0.25, 0.125, 3, 4, 0, 1, 0]);
    expectClose(colors.slice(8), [1, 0.21404, 0, 1], 1e-5);
  });

  test.each([
    ['triangle_strip', faces([0, 1, 2], [3]), 'triangles', [0, 1, 2, 2, 1, 3]],
    ['triangle_fan', faces([0, 1, 3], [2]), 'triangles', [0, 1, 3, 0, 3, 2]],
    ['line_list', faces([0, 3], [1, 2]), 'lines', [0, 3, 1, 2]],
    ['line_list', '', 'lines', [0, 1, 2, 3]],
    ['line_strip', '', 'lines', [0, 1, 1, 2, 2, 3]],
    ['point_list', '', 'points', [0, 1, 2, 3]],
  ])('%s %s', async (operation, listed, topology, corners) => {
    const text = shared(buffer(SQUARE), submesh('', listed, `operationtype="${operation}"`));
    const [{ positions, indices = [0, 1, 2, 3], ...rest }] = (await parse('a.mesh.xml', text)).geometries;
    expect([rest.topology, Array.from(indices, (i) => positions[i * 3] + 2 * positions[i * 3 + 1])]).toEqual([
      topology,
      corners,
    ]);
  });

  test('a skeleton is a warning, and a binary mesh by itself says what to do', async () => {
    const { warnings } = await opened({
      'a.mesh.xml': meshXml().replace('</mesh>', '<skeletonlink name="a"/></mesh>'),
    });
    expect(warnings).toEqual([expect.stringContaining('without its skeleton')]);
    const error = await failure(open(join(folderWith({ 'a.mesh': '\0\x10[MeshSerializer_v1.8]\n' }), 'a.mesh')));
    expect(error.message).toContain('OgreXMLConverter');
  });

  test.each([
    [meshXml().replace('v3="2"', 'v3="3"'), /line 1: <submesh> has a face with vertex 3, but there are 3/],
    [meshXml().replace('v3="2"', 'v3="-1"'), /line 1: <face> names the vertex "-1"/],
    [meshXml().replace('v3="2"', ''), /lacks v1, v2 or v3/],
    [meshXml().replace('y="3"', 'y="nan"'), /line 4: <position> needs a finite number/],
    [meshXml().replace('material', 'operationtype="quads" material'), /operation type "quads"/],
    ['<skeleton/>', /starts with <skeleton>, so it is not an OGRE mesh/],
  ])('refuses a faulty one: %#', async (text, message) => {
    expect((await failure(parse('a.mesh.xml', text))).message).toMatch(message);
  });
});

describe('materials', () => {
  const IMAGES = { 'a.png': png([1, 2, 3]), 'b c.png': png([4, 5, 6]), 'n.png': png([7, 8, 9]) };
  const read = async (script, files = {}, name = 'paint') => {
    const { meshes, warnings } = await opened({
      'a.mesh.xml': meshXml(name),
      'a.material': script,
      ...IMAGES,
      ...files,
    });
    return { ...meshes[0].material, warnings };
  };
  const pass = (text) => read(materialScript('paint', text));

  test.each([
    ['', { color: [1, 1, 1], specular: 0, doubleSided: false, alphaMode: 'opaque' }],
    ['diffuse 1 0 0 0.5', { color: [1, 0, 0], opacity: 1, alphaMode: 'opaque' }],
    ['diffuse 1 0 0 0.5\nscene_blend src_alpha one_minus_src_alpha', { opacity: 0.5, alphaMode: 'blend' }],
    ['alpha_rejection greater 51\ncull_hardware none', { alphaMode: 'mask', alphaCutoff: 0.2, doubleSided: true }],
    ['specular 0.25 0 0 1 30\nemissive 0 1 0', { specular: 0.5, roughness: 0.5, emissive: [0, 1, 0] }],
    ['specular 0.25 0 0 30', { roughness: 0.5 }],
    ['lighting off\ndiffuse 1 0 0', { unlit: true, color: [1, 1, 1] }],
    ['lighting off\ntexture_unit { colour_op_ex source1 src_manual src_current 0 0 1 }', { color: [0, 0, 1] }],
    ['specular 0.3 0.8 0 0 0\nrtshader_system { lighting_stage metal_roughness }', { roughness: 0.3, metallic: 0.8 }],
  ])('%j', async (text, expected) => expect(await pass(text)).toMatchObject({ ...expected, warnings: [] }));

  test('colours are sRGB, unless blender2ogre wrote them', async () => {
    const script = materialScript('paint', 'diffuse 0.5 0.5 0.5');
    expect((await read(script)).color[0]).toBeCloseTo(0.21404, 5);
    expect((await read(`// generated by blender2ogre 0.9.0\n${script}`)).color[0]).toBe(0.5);
  });

  test('texture units', async () => {
    const material = await pass(`diffuse 1 0 0
      texture_unit { texture b c.png 2d -1 \n tex_address_mode clamp mirror \n filtering none }
      texture_unit { texture missing.png \n env_map spherical }
      texture_unit { texture a.png \n colour_op add \n tex_coord_set 1 }
      rtshader_system { lighting_stage normal_map n.png }`);
    expect(material).toMatchObject({ color: [1, 0, 0], emissive: [1, 1, 1], emissiveMap: { uvSet: 1 }, warnings: [] });
    expect(material.colorMap.texture.values).toMatchObject({
      name: 'b c.png',
      wrapU: 'clamp',
      wrapV: 'mirror',
      filter: 'nearest',
    });
    expect([material.normalMap.texture.values.name, material.emissiveMap.texture.values.name]).toEqual([
      'n.png',
      'a.png',
    ]);
  });

  test("a texture is placed as by OGRE's matrix", async () => {
    const { offset, rotation, scale } = (
      await pass('texture_unit { texture a.png \n scale 2 0.25 \n scroll 0.1 0.3 \n rotate 30 }')
    ).colorMap;
    for (const [u, v] of [
      [0, 0],
      [1, 0],
      [0.3, 0.9],
    ]) {
      const [x, y] = [(u - 0.5) / 2 + 0.1, (v - 0.5) / 0.25 + 0.3];
      const ogre = [0.5 + x * Math.sqrt(0.75) - y / 2, 0.5 + x / 2 + y * Math.sqrt(0.75)];
      const [c, s, a, b] = [Math.cos(rotation), Math.sin(rotation), u * scale[0], v * scale[1]];
      expectClose([offset[0] + c * a + s * b, offset[1] - s * a + c * b], ogre);
    }
  });

  test('imports, inheritance by name and by order, variables and aliases', async () => {
    const base = `abstract pass shiny { specular 0.5 0.5 0.5 30 }
      /* a comment { */ abstract material base
      {
        set $colour "1 1 0"
        technique { pass main : shiny { diffuse $colour // so
          texture_unit { texture_alias skin \n texture a.png } } }
      }`;
    const script = `import * from "lib/base.material"
      material "my paint":base { set $colour "0 1 0" \n set_texture_alias skin wood.png
        technique { pass ma* { cull_hardware none } } }`;
    const material = await read(script, { 'lib/base.material': base, 'wood.png': png([0, 0, 0]) }, 'my paint');
    expect(material).toMatchObject({
      name: 'my paint',
      color: [0, 1, 0],
      roughness: 0.5,
      doubleSided: true,
      warnings: [],
    });
    expect(material.colorMap.texture.values.name).toBe('wood.png');
  });

  test('a technique with no shaders is preferred, and shaders are otherwise a warning', async () => {
    const shaded = 'technique { pass { diffuse 1 0 0 \n fragment_program_ref x { } } }';
    const both = await read(`material paint { ${shaded} technique { pass { diffuse 0 0 1 } } }`);
    expect(both).toMatchObject({ color: [0, 0, 1], warnings: [] });
    expect((await read(`material paint { ${shaded} }`)).warnings).toEqual([
      expect.stringContaining('shaders are not run'),
    ]);
  });

  test.each(['Material #25', 'scene:lambert1', 'Examples/Rock'])('one named %s, without quotes', async (name) => {
    expect(await read(materialScript(name, 'diffuse 0 1 0'), {}, name)).toMatchObject({
      color: [0, 1, 0],
      warnings: [],
    });
  });

  test('a script may be named after its material', async () => {
    expect((await read('', { 'materials/paint.material': materialScript('paint', 'diffuse 0 1 0') })).color).toEqual([
      0, 1, 0,
    ]);
  });

  test('what is missing, cut off or circular is a warning', async () => {
    const { warnings } = await read(`import x from "gone.material"\n\n${materialScript('paint', '').slice(0, -3)}`);
    expect(warnings).toEqual(
      [/line 4: this "{" is never closed/, /"gone.material" was not found/, /"paint" was not found/].map((text) =>
        expect.stringMatching(text),
      ),
    );
    const looped = await read(
      'import * from "a.material"\nmaterial b : paint { }\nmaterial paint : b c { technique { pass { diffuse 0 1 0 } } }',
    );
    expect(looped).toMatchObject({ color: [0, 1, 0], warnings: [expect.stringContaining('inherits from "c"')] });
  });

  test('nesting and inheritance have limits', async () => {
    const doubling = Array.from({ length: 25 }, (_, i) => `material m${i + 1} : m${i} m${i} { }`).join('\n');
    for (const script of ['a {'.repeat(100), `material m0 { lighting on }\n${doubling}\nmaterial paint : m25 { }`])
      expect((await failure(read(script))).code).toBe('file-limit');
  });
});
