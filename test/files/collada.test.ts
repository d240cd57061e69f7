import { describe, expect, test } from 'vitest';
import { Camera, Light } from '../../src/index.ts';
import { animation, collada, geometry, input, primitive, RIGGED_COLLADA, source } from './collada-builder.ts';
import { near, openPosable } from './posing.ts';
import { bytesOf, failure, folderWith, parse, png } from './support.ts';

// With no name, so that it is told by its content.
const show = (text) => openPosable(bytesOf(text));

/** A square of side 3, then one of side 1 in its middle. */
const FRAME = [0, 0, 0, 3, 0, 0, 3, 3, 0, 0, 3, 0, 1, 1, 0, 2, 1, 0, 2, 2, 0, 1, 2, 0];

describe('COLLADA geometry', () => {
  test.each([
    ['triangles', '<p>0 1 2 0 2 3</p>', 2, 9],
    ['polylist', '<vcount>4 3</vcount><p>0 1 2 3 4 5 6</p>', 3, 9.5],
    ['polygons', '<p>0 1 2 3</p><p>0 1 2 5 4</p>', 5, 12.5],
    ['polygons', '<ph><p>0 1 2 3</p><h>4 5 6 7</h></ph>', 8, 8],
    ['tristrips', '<p>0 1 3 2</p><p>4 5 7 6</p>', 4, 10],
    ['trifans', '<p>0 1 2 3</p>', 2, 9],
  ])('<%s>%s faces forwards', async (kind, content, triangles, area) => {
    const opened = await show(collada(geometry('g', FRAME, primitive(kind, content))));
    expect(opened).toMatchObject({ triangles, area });
    expect(new Set(opened.meshes[0].geometry.normals.filter((_, i) => i % 3 === 2))).toEqual(new Set([1]));
  });

  test('lines and strips of them are segments', async () => {
    const content = primitive('lines', '<p>0 1</p>') + primitive('linestrips', '<p>1 2 3</p>');
    const { topology, indices } = (await show(collada(geometry('g', FRAME, content)))).meshes[0].geometry;
    expect([topology, ...indices]).toEqual(['lines', 0, 1, 1, 2, 2, 3]);
  });

  test.each([
    ['X_UP', [-1, 0.5, 1.5]],
    ['Y_UP', [0.5, 1, 1.5]],
    ['Z_UP', [0.5, 1.5, -1]],
  ])('converts units and %s', async (up, expected) => {
    const asset = `<unit meter="0.5"/><up_axis>${up}</up_axis>`;
    const { vertices } = await show(collada(geometry('g', [1, 2, 3, 0, 0, 0, 1, 0, 0]), undefined, asset));
    expect(vertices().slice(0, 3)).toEqual(near(expected));
  });

  test.each([
    ['<translate>1 0 0</translate><rotate>0 0 2 90</rotate><scale>1 3 1</scale>', [-2, 0, 0]],
    ['<matrix>1 2 0 5 0 1 0 6 0 0 1 7 0 0 0 1</matrix>', [7, 7, 7]],
    ['<lookat>0 5 0 0 0 0 1 0 0</lookat>', [1, 5, 0]],
    ['<skew>45 0 1 0 1 0 0</skew>', [1, 1, 0]],
  ])('applies %s', async (transforms, expected) => {
    const { vertices } = await show(collada(geometry('g'), `<node>${transforms}<instance_geometry url="#g"/></node>`));
    expect(vertices().slice(6)).toEqual(near(expected));
  });

  const plain = collada(geometry('g', [0, 0, 0, 1.5, 0, 0, 0, 2.5, 0]));
  test.each([
    ['decimal commas', bytesOf(plain.replace('1.5 0 0 0 2.5', '1,5 0 0 0 2,5'))],
    [
      'a comment and an entity among its numbers',
      bytesOf(plain.replace('<p>0 1 2', '<p>0 <!-- <p>9 9</p> -->1&#32;2')),
    ],
    ['a list in a comment', bytesOf(plain.replace('<p>', '<!-- <p>9 --><p>'))],
    ['a wrong count', bytesOf(plain.replace('count="9"', 'count="4000000000"'))],
    ['blank lines before it and zeros after', bytesOf(`\r\n\r\n${plain}\0\0`)],
    ['UTF-16', new Uint8Array(Buffer.from(`\ufeff${plain}`, 'utf16le'))],
  ])('opens the same with %s', async (_, bytes) => {
    expect(await parse('a.dae', bytes)).toEqual(await parse('a.dae', plain));
  });
});

const effect = (id, content, parameters = '') =>
  `<library_effects><effect id="${id}-fx"><profile_COMMON>${parameters}<technique>${content}</technique></profile_COMMON></effect></library_effects>
<library_materials><material id="${id}"><instance_effect url="#${id}-fx"/></material></library_materials>`;
const bound = (bindings) =>
  `<node><instance_geometry url="#g"><bind_material><technique_common>${bindings}</technique_common></bind_material></instance_geometry></node>`;
const bind = (symbol, target, content = '') =>
  `<instance_material symbol="${symbol}" target="#${target}">${content}</instance_material>`;

describe('COLLADA materials', () => {
  test('each instance binds its own to a shared geometry', async () => {
    const mesh = geometry(
      'g',
      FRAME,
      primitive('triangles', '<p>0 1 2</p>', 'x') + primitive('triangles', '<p>4 5 6</p>', 'y'),
    );
    const red = effect(
      'red',
      '<phong><diffuse><color>0.5 0 0 1</color></diffuse><shininess><float>30</float></shininess></phong>',
    );
    const sign = effect('sign', '<constant><emission><color>0 1 0 1</color></emission></constant>');
    const nodes = bound(bind('x', 'red') + bind('y', 'sign')) + bound(bind('x', 'sign') + bind('y', 'red'));
    const { meshes, model } = await show(collada(mesh + red + sign, nodes));
    expect(meshes.map(({ material }) => material.name)).toEqual(['red', 'sign', 'sign', 'red']);
    expect([model.geometries.length, model.materials.length]).toEqual([2, 2]);
    expect(meshes[0].material).toMatchObject({ color: near([0.214, 0, 0], 3), roughness: 0.5 });
    expect(meshes[1].material).toMatchObject({ color: [0, 1, 0], unlit: true });
  });

  test.each([
    ['opaque="A_ONE"', '0 0 0 0.5', 0.5, 0.25],
    ['opaque="RGB_ZERO"', '0.5 0.5 0.5 1', 0.5, 0.75],
    ['', '1 1 1 1', 0, 1],
  ])('<transparent %s> of %s times %d', async (mode, color, factor, opacity) => {
    const content = `<transparent ${mode}><color>${color}</color></transparent><transparency><float>${factor}</float></transparency>`;
    const { meshes, warnings } = await show(
      collada(geometry('g') + effect('m', `<blinn>${content}</blinn>`), bound(bind('', 'm'))),
    );
    expect([meshes[0].material.opacity, warnings]).toEqual([expect.closeTo(opacity), []]);
  });

  test('a texture is found through its sampler and surface, and on its set of coordinates', async () => {
    const sets = input('TEXCOORD', 'uv', 1, 'set="1"') + input('TEXCOORD', 'uv', 2, 'set="2"');
    const mesh = geometry(
      'g',
      undefined,
      source('uv', [0, 0, 9, 0.5, 0.25, 9], 3) + primitive('triangles', `${sets}<p>0 0 1 1 0 1 2 0 1</p>`),
    );
    const parameters = `<newparam sid="surface"><surface><init_from>image</init_from></surface></newparam>
      <newparam sid="sampler"><sampler2D><source>surface</source><wrap_s>MIRROR</wrap_s></sampler2D></newparam>`;
    const wood = effect(
      'wood',
      '<lambert><diffuse><texture texture="sampler" texcoord="detail"/></diffuse></lambert>',
      parameters,
    );
    const image =
      '<library_images><image id="image"><init_from>file:///C:/art/old%20oak.png</init_from></image></library_images>';
    const text = collada(
      mesh + wood + image,
      bound(bind('', 'wood', '<bind_vertex_input semantic="detail" input_set="2"/>')),
    );
    const { meshes } = await openPosable(`${folderWith({ 'a.dae': text, 'Old Oak.png': png([1, 2, 3]) })}/a.dae`);
    const { color, colorMap } = meshes[0].material;
    expect([color, colorMap.uvSet, colorMap.texture.values.wrapU]).toEqual([[1, 1, 1], 1, 'mirror']);
    expect([...meshes[0].geometry.uvs1.subarray(0, 2)]).toEqual([0.5, 0.75]);
  });
});

describe('COLLADA scenes', () => {
  test('a camera keeps its view, and a lamp lights the model alike from any distance', async () => {
    const libraries = `${geometry('g', [-1, -1, 0, 1, -1, 0, 0, 1, 0])}
      <library_cameras><camera id="c"><optics><technique_common><perspective><xfov>90</xfov><aspect_ratio>${Math.sqrt(3)}</aspect_ratio>
      </perspective></technique_common></optics></camera></library_cameras>
      <library_lights><light id="l"><technique_common><point><color>1 1 0</color></point></technique_common></light></library_lights>`;
    for (const distance of [5, 500]) {
      const nodes = `<node><instance_geometry url="#g"/></node>
        <node><translate>0 0 ${distance}</translate><instance_camera url="#c"/><instance_light url="#l"/></node>`;
      const { world } = await show(collada(libraries, nodes));
      expect(world.query(Camera)[0].get(Camera).fov).toBeCloseTo(60);
      expect(world.query(Light)[0].get(Light).intensity / distance ** 2).toBeCloseTo(Math.PI / 2);
    }
  });

  test('a skin over a morph follows the joint of its own skeleton', async () => {
    const { vertices, seek } = await show(RIGGED_COLLADA);
    expect(vertices()).toEqual(near([0, 0, 10, 1, 0, 11, 0, 1, 10]));
    seek(1);
    expect(vertices()).toEqual(near([0, 0, 10, 1, 0, 12, 0, -1, 10]));
  });

  const NODE =
    '<node id="a"><translate sid="t">0 0 0</translate><matrix sid="m">1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</matrix></node>';
  const BEZIER = ['BEZIER', 'BEZIER'];
  test.each([
    ['a/t.Y', {}, 1],
    ['a/t(1)', { INTERPOLATION: ['STEP', 'STEP'] }, 0],
    ['a/m(3)(1)', {}, 1],
    ['a/t', { OUTPUT: [0, 0, 0, 0, 8, 0] }, 2],
    ['a/t.Y', { INTERPOLATION: BEZIER, OUT_TANGENT: [2 / 3, 0, 0, 0], IN_TANGENT: [0, 0, 4 / 3, 0] }, 4 / 64],
    ['a/t.Y', { INTERPOLATION: BEZIER, OUT_TANGENT: [0, 0], IN_TANGENT: [0, 4] }, 0.625],
    ['a/t.Y', { INTERPOLATION: ['HERMITE', 'HERMITE'], OUT_TANGENT: [0, 0], IN_TANGENT: [0, 8] }, 0.25],
  ])('animates %s with %j', async (target, sources, y) => {
    const { seek, part } = await show(
      collada(animation('go', target, { INPUT: [0, 2], OUTPUT: [0, 4], ...sources }), NODE),
    );
    seek(0.5);
    expect([...part('a').worldPosition]).toEqual(near([0, y, 0], 3));
  });

  test('matrices turn between their keys, and do not shrink', async () => {
    const OUTPUT = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
    const { seek, part } = await show(collada(animation('go', 'a/m', { INPUT: [0, 3], OUTPUT }), NODE));
    seek(1);
    expect([...part('a').worldMatrix].slice(0, 3)).toEqual(near([Math.sqrt(3) / 2, 0.5, 0]));
  });

  test('clips cut their spans out of an animation, and move every instance of a node', async () => {
    const clip = (name, start, end) =>
      `<animation_clip name="${name}" start="${start}" end="${end}"><instance_animation url="#go"/></animation_clip>`;
    const libraries = `${geometry('g')}${animation('go', 'a/t.Z', { INPUT: [0, 10], OUTPUT: [0, 10] })}
      <library_nodes><node id="a"><translate sid="t">0 0 0</translate><instance_geometry url="#g"/></node></library_nodes>
      <library_animation_clips>${clip('early', 0, 2)}${clip('late', 6, 9)}</library_animation_clips>`;
    const { model, seek, vertices } = await show(
      collada(libraries, '<node><instance_node url="#a"/></node>'.repeat(2)),
    );
    expect(model.animations.map(({ name, duration }) => `${name} ${duration}`)).toEqual(['early 2', 'late 3']);
    seek(1, 'late');
    expect(vertices().filter((_, i) => i % 3 === 2)).toEqual(near([7, 7, 7, 7, 7, 7]));
  });
});

describe('bad COLLADA', () => {
  const doubling = Array.from(
    { length: 40 },
    (_, i) => `<node id="n${i}">${`<instance_node url="#n${i + 1}"/>`.repeat(2)}</node>`,
  );
  test.each([
    ['<html></html>', 'line 1: it starts with <html>, so it is not COLLADA'],
    [collada('<a></b>'), 'line 3: not XML: unexpected close tag'],
    [`<!DOCTYPE COLLADA [<!ENTITY x SYSTEM "other.txt">]><COLLADA>&x;</COLLADA>`, 'line 1: not XML: undefined entity'],
    [
      collada(geometry('g', undefined, primitive('triangles', '<p>0 1 7</p>'))),
      '<geometry> "g": a face uses vertex 7, but there are 3',
    ],
    [
      collada(geometry('g', undefined, primitive('polylist', '<vcount>4e9</vcount><p>0 1 2</p>'))),
      'line 5: <polylist> lists 3 corners',
    ],
    [collada('', '<node id="a"><instance_node url="#a"/></node>'), 'line 4: <node> "a" holds an instance of itself'],
    [
      collada(`<library_nodes>${doubling.join('')}</library_nodes>`, '<instance_node url="#n0"/>'),
      'past the limit of 2,000,000 nodes',
    ],
    [collada('', '<node>'.repeat(5000)), 'past the limit of 1,000 levels'],
  ])('is refused: %#', async (text, message) => {
    expect((await failure(parse('a.dae', text))).message).toContain(message);
  });
});
